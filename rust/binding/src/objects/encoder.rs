//! From gathered attributes to protobuf fields.

use heat_core::LIST_LIMIT;
use heat_wire::put_varint;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple, PyType};
use rustc_hash::FxHashMap;

use super::builtins::{Builtins, Value};
use super::gather::{BATCH_LEN, Batch, Fault, Gathered};
use super::plan::{Leaf, List, Part, Plan, Scalar};

/// Lasts for one tick.
pub struct Encoder<'py> {
    pub py: Python<'py>,
    pub gathered: Gathered<'py>,
    pub builtins: Builtins,
    /// Set on meeting a value that could change while it stays the same object, as a list can.
    pub has_met_mutable: bool,
    casts: Bound<'py, PyDict>,
    enum_class: Bound<'py, PyType>,
    /// By the addresses of a leaf and of an enum's member or name: that object, and its plain value.
    enums: FxHashMap<(usize, usize), [Bound<'py, PyAny>; 2]>,
}

impl<'py> Encoder<'py> {
    pub fn new(py: Python<'py>, plan: &Plan) -> Self {
        let (casts, enum_class) = (plan.casts.bind(py).clone(), plan.enum_class.bind(py).clone());
        let (gathered, builtins) = (Gathered::new(py), Builtins::new(py));
        Self { py, gathered, builtins, has_met_mutable: false, casts, enum_class, enums: FxHashMap::default() }
    }

    /// The id of a member's `key`, which must be known.
    pub fn id(&mut self, key: &Leaf, batch: Batch, member: usize) -> Result<u64, Box<Fault>> {
        let id = self.with_value(key, batch, member, |value| if let Value::Varint(id) = value { id } else { 0 })?;
        if id == 0 {
            let (object, declared) = (self.gathered.pinned(batch, key.attribute, member), key.declared.bind(self.py));
            declared.call_method1("key_text", (object,)).map_err(|cause| Fault::new(member, declared, cause))?;
        }
        Ok(id)
    }

    /// Calls `take`, which runs no Python code, with what a member gives the field of `leaf`.
    #[inline]
    pub fn with_value<Out>(
        &mut self,
        leaf: &Leaf,
        batch: Batch,
        member: usize,
        take: impl FnOnce(Value) -> Out,
    ) -> Result<Out, Box<Fault>> {
        let object = self.gathered.get(batch, leaf.attribute, member);
        let known = || self.builtins.value(leaf, self.enums.get(&enum_key(leaf, &object))?[1].as_borrowed());
        if let Some(value) = self.builtins.value(leaf, object).or_else(known) {
            return Ok(take(value));
        }
        let (object, declared) = (self.gathered.pinned(batch, leaf.attribute, member), leaf.declared.bind(self.py));
        let plain = self.plain(leaf, object).map_err(|cause| Fault::new(member, declared, cause))?;
        let value = self.builtins.value(leaf, plain.as_borrowed());
        value
            .map(take)
            .ok_or_else(|| Fault::new(member, declared, PyTypeError::new_err("its plain value does not fit")))
    }

    /// Appends the field that `part` fills, and says whether it holds anything known.
    pub fn put(&mut self, part: &Part, batch: Batch, member: usize, out: &mut Vec<u8>) -> Result<bool, Box<Fault>> {
        match part {
            Part::Leaf(leaf) => self.with_value(leaf, batch, member, |value| put_value(leaf, value, out)),
            Part::Constant(field) => {
                out.extend_from_slice(field);
                Ok(false)
            }
            Part::Message { key, parts } => self.put_message(key, parts, batch, member, out),
            Part::List(list) => self.put_list(list, batch, member, out),
        }
    }

    /// A message with nothing known is left out.
    fn put_message(
        &mut self,
        key: &[u8],
        parts: &[Part],
        batch: Batch,
        member: usize,
        out: &mut Vec<u8>,
    ) -> Result<bool, Box<Fault>> {
        let start = out.len();
        out.extend_from_slice(key);
        out.push(0);
        let (content_start, mut is_known) = (out.len(), false);
        for part in parts {
            is_known |= self.put(part, batch, member, out)?;
        }
        match out.len() - content_start {
            _ if !is_known => out.truncate(start),
            short @ ..0x80 => out[content_start - 1] = short as u8,
            long => {
                let mut length = Vec::new();
                put_varint(long as u64, &mut length);
                out.splice(content_start - 1..content_start, length);
            }
        }
        Ok(is_known)
    }

    fn put_list(&mut self, list: &List, batch: Batch, member: usize, out: &mut Vec<u8>) -> Result<bool, Box<Fault>> {
        if self.gathered.get(batch, list.attribute, member).is_none() {
            return Ok(false);
        }
        self.has_met_mutable = true;
        let (given, declared) = (self.gathered.pinned(batch, list.attribute, member), list.declared.bind(self.py));
        let elements = elements(declared, given).map_err(|cause| Fault::new(member, declared, cause))?;
        let mut is_known = false;
        let mut put_elements = || {
            for start in (0..elements.len()).step_by(BATCH_LEN) {
                let numbers = start..elements.len().min(start + BATCH_LEN);
                let members = numbers.clone().filter_map(|number| elements.get_borrowed_item(number).ok());
                let batch = self.gathered.gather(&list.scope, members)?;
                for element in 0..numbers.len() {
                    is_known |= self.put_message(&list.key, &list.parts, batch, element, out)?;
                }
                self.gathered.release(batch);
            }
            Ok(())
        };
        put_elements().map_err(|fault: Box<Fault>| Box::new(Fault { member, ..*fault }))?;
        Ok(is_known)
    }

    /// The value of a builtin type that stands for `object`.
    #[cold]
    fn plain(&mut self, leaf: &Leaf, object: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        if let Some(cast) = self.casts.get_item(object.get_type())?
            && let plain = cast.call1((&object,))?
            && self.builtins.value(leaf, plain.as_borrowed()).is_some()
        {
            return Ok(plain);
        }
        let plain = leaf.declared.bind(self.py).call_method1(intern!(self.py, "plain"), (&object,))?;
        if object.is_exact_instance_of::<PyString>() || object.is_instance(&self.enum_class)? {
            self.enums.insert(enum_key(leaf, &object), [object, plain.clone()]);
        } else {
            self.has_met_mutable = true;
        }
        Ok(plain)
    }
}

fn enum_key(leaf: &Leaf, object: &Bound<PyAny>) -> (usize, usize) {
    (leaf.declared.as_ptr().addr(), object.as_ptr().addr())
}

/// A list's elements as a tuple, which no property can change under the reader.
fn elements<'py>(declared: &Bound<'py, PyAny>, given: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
    let quick = match given.cast_exact::<PyList>() {
        Ok(list) => Some(list.to_tuple()),
        Err(_) => given.cast_exact::<PyTuple>().ok().cloned(),
    };
    match quick.filter(|elements| elements.len() <= LIST_LIMIT) {
        Some(elements) => Ok(elements),
        None => Ok(declared.call_method1(intern!(given.py(), "elements"), (&given,))?.cast_into()?),
    }
}

fn put_value(leaf: &Leaf, value: Value, out: &mut Vec<u8>) -> bool {
    if !matches!(value, Value::Unknown) {
        out.extend(leaf.key.iter().copied());
    }
    match value {
        Value::Unknown => return false,
        Value::Number(number) if leaf.scalar == Scalar::Double => out.extend(leaf.converted(number).to_le_bytes()),
        Value::Number(number) => out.extend((leaf.converted(number) as f32).to_le_bytes()),
        Value::Varint(number) => put_varint(number, out),
        Value::Bytes(bytes) => {
            put_varint(bytes.len() as u64, out);
            out.extend_from_slice(bytes);
        }
    }
    true
}
