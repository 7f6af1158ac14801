//! Components that are handed over as protobuf messages, serialized side by side.

use std::ops::Range;

use heat_core::ComponentMessage;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};

/// One tick's messages. Python gives them as `(pairs, check, entity count, size limit in bytes)`.
///
/// `check(row, message)` raises what is wrong with a pair, or else gives its field number in Component. It is asked once
/// for each type, and about any pair that is past a bound.
#[derive(Default)]
pub struct Messages {
    bytes: Vec<u8>,
    /// Each one's entity row, field number and place in `bytes`.
    index: Vec<(usize, u32, Range<usize>)>,
}

struct MessageType<'py> {
    class: Bound<'py, PyType>,
    field_number: u32,
    /// Unbound, since finding a method on a message takes about as long as serializing it.
    serialize: Bound<'py, PyAny>,
}

impl<'py> FromPyObject<'_, 'py> for Messages {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (pairs, check, entity_count, limit_bytes): (Bound<PyAny>, Bound<PyAny>, usize, usize) = given.extract()?;
        let mut messages = Self { bytes: Vec::new(), index: Vec::with_capacity(pairs.len()?) };
        let mut types: Vec<MessageType> = Vec::new();
        for pair in pairs.try_iter()? {
            let pair = pair?;
            let (row, message): (Bound<PyAny>, Bound<PyAny>) =
                pair.extract().or_else(|_| pair.extract().map(|[row, message]: [_; 2]| (row, message)))?;
            let at = match types.iter().position(|known| known.class.as_type_ptr() == message.get_type_ptr()) {
                Some(at) => at,
                None => {
                    let (field_number, class) = (check.call1((&row, &message))?.extract()?, message.get_type());
                    let serialize = class.getattr(intern!(given.py(), "SerializeToString"))?;
                    types.push(MessageType { class, field_number, serialize });
                    types.len() - 1
                }
            };
            let serialized = types[at].serialize.call1((&message,))?.cast_into::<PyBytes>()?;
            let (entity_row, bytes) = (row.extract().unwrap_or(usize::MAX), serialized.as_bytes());
            if entity_row >= entity_count || bytes.len() > limit_bytes {
                check.call1((&row, &message))?;
            }
            let start = messages.bytes.len();
            messages.bytes.extend_from_slice(bytes);
            messages.index.push((entity_row, types[at].field_number, start..messages.bytes.len()));
        }
        Ok(messages)
    }
}

impl Messages {
    pub fn borrowed(&self) -> Vec<ComponentMessage<'_>> {
        let borrow = |&(entity_row, field_number, ref place): &(usize, u32, Range<usize>)| ComponentMessage {
            entity_row,
            field_number,
            bytes: &self.bytes[place.clone()],
        };
        self.index.iter().map(borrow).collect()
    }
}
