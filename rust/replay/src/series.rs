//! Decodes messages into a series of values for each field. A field that is never sent costs nothing.

use std::mem::take;
use std::ops::Range;

use rustc_hash::FxHashMap;

use heat_wire::{DELIMITED, Malformed, Value, Wire};

use crate::schema::{Field, Type};

/// The caller holds a text as an object of its own, and again in an array.
const TEXT_COPIES: usize = 3;

/// The bits of a series of values, which the caller views as the right type.
#[derive(Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Values {
    Narrow(Vec<u32>),
    Wide(Vec<u64>),
}

/// A decoded field. For a list it holds the row that each element belongs to, and the elements' series follow it.
#[derive(Debug, PartialEq, Eq)]
pub struct Series {
    /// Empty if no row has a value.
    pub values: Values,
    /// Which rows have a value, unless all or none do.
    pub known: Option<Vec<bool>>,
    /// For text and bytes, what `values` are the numbers of.
    pub words: Words,
}

/// The distinct values of a series of text or of bytes.
#[derive(Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Words {
    None,
    /// It may not be UTF-8.
    Text(Vec<Box<[u8]>>),
    Bytes(Vec<Box<[u8]>>),
}

/// Each text of a series, once.
#[derive(Default)]
pub struct Texts {
    numbers: FxHashMap<Box<[u8]>, u32>,
}

impl Texts {
    pub fn number(&mut self, text: &[u8], size_bytes: &mut usize) -> u32 {
        if let Some(&number) = self.numbers.get(text) {
            return number;
        }
        let number = self.numbers.len() as u32;
        self.numbers.insert(text.into(), number);
        *size_bytes += TEXT_COPIES * text.len();
        number
    }

    pub fn take(&mut self) -> Vec<Box<[u8]>> {
        let mut texts = vec![Box::default(); self.numbers.len()];
        self.numbers.drain().for_each(|(text, number)| texts[number as usize] = text);
        texts
    }
}

/// What the series of a batch share.
#[derive(Default)]
pub struct Shared {
    pub clock_offset_ms: i64,
    /// About how much memory the batch takes.
    pub size_bytes: usize,
}

#[derive(Default)]
pub struct Cells<T> {
    values: Vec<T>,
    gaps: Vec<Range<usize>>,
}

impl<T: Copy + Default> Cells<T> {
    #[inline(always)]
    fn set(&mut self, row: usize, value: T) {
        if self.values.len() != row {
            self.skip_to(row);
        }
        self.values.push(value);
    }

    /// Sets one row after another.
    #[inline]
    pub fn set_from(&mut self, first_row: usize, values: impl Iterator<Item = T>) {
        if self.values.len() != first_row {
            self.skip_to(first_row);
        }
        self.values.extend(values);
    }

    /// Also takes back a value that `row` already has, since in protobuf the last one holds.
    #[cold]
    fn skip_to(&mut self, row: usize) {
        if self.values.len() < row {
            self.gaps.push(self.values.len()..row);
        }
        self.values.resize(row, T::default());
    }

    fn take(&mut self, row_count: usize, wrap: fn(Vec<T>) -> Values) -> Series {
        if !self.values.is_empty() {
            self.skip_to(row_count);
        }
        let known = (!self.gaps.is_empty()).then(|| {
            let mut known = vec![true; row_count];
            self.gaps.drain(..).for_each(|gap| known[gap].fill(false));
            known
        });
        Series { values: wrap(take_keeping_room(&mut self.values)), known, words: Words::None }
    }
}

/// The next batch will be about as long as this one, and growing to that would copy it several times.
pub fn take_keeping_room<T>(values: &mut Vec<T>) -> Vec<T> {
    std::mem::replace(values, Vec::with_capacity(values.len() + values.len() / 8))
}

/// The series of one field, or of a whole message.
#[repr(u8)]
pub enum Node {
    Unknown,
    Narrow(Cells<u32>),
    Wide(Cells<u64>),
    Time(Cells<u64>),
    Text(Cells<u32>, Texts, fn(Vec<Box<[u8]>>) -> Words),
    /// By field number.
    Message(Vec<Node>),
    List {
        owners: Vec<u32>,
        element: Box<Node>,
        packed_as: Option<u64>,
    },
}

impl Node {
    /// A builder for one value of `field`, though that may be a list.
    pub fn new(field: &Field) -> Self {
        if field.kind != Type::Message {
            return if field.is_time() { Self::Time(Cells::default()) } else { Self::plain(field.kind) };
        }
        let mut nodes = Vec::new();
        for inner in &field.fields {
            let (node, packed_as) = (Self::new(inner), Some(inner.wire_type()).filter(|&kind| kind != DELIMITED));
            nodes.resize_with(nodes.len().max(usize::from(inner.number) + 1), || Self::Unknown);
            nodes[usize::from(inner.number)] = if inner.is_list { Self::list(node, packed_as) } else { node };
        }
        Self::Message(nodes)
    }

    pub fn plain(kind: Type) -> Self {
        match kind {
            Type::String => Self::Text(Cells::default(), Texts::default(), Words::Text),
            Type::Bytes => Self::Text(Cells::default(), Texts::default(), Words::Bytes),
            Type::Double | Type::Int64 | Type::Uint64 | Type::Sint64 | Type::Fixed64 | Type::Sfixed64 => {
                Self::Wide(Cells::default())
            }
            _ => Self::Narrow(Cells::default()),
        }
    }

    pub fn list(element: Self, packed_as: Option<u64>) -> Self {
        Self::List { owners: Vec::new(), element: Box::new(element), packed_as }
    }

    /// Sets a plain value, or adds one to a list. It may be unknown.
    #[inline]
    pub fn put(&mut self, row: usize, value: Option<Value>, shared: &mut Shared) {
        match (self, value) {
            (node, Some(value)) => node.set(row, value, shared).expect("a plain value needs no parsing"),
            (Self::List { owners, .. }, None) => owners.push(row as u32),
            (_, None) => {}
        }
    }

    /// A field of this message, if the file's schema has it.
    pub fn field(&self, number: usize) -> Option<&Self> {
        let Self::Message(nodes) = self else { return None };
        nodes.get(number).filter(|node| !matches!(node, Self::Unknown))
    }

    /// The field that `path` leads to, by steps that [`Self::field`] has found.
    pub fn descendant(&mut self, path: &[usize]) -> &mut Self {
        path.iter().fold(self, |node, &number| match node {
            Self::Message(nodes) => &mut nodes[number],
            _ => unreachable!("only a message has fields"),
        })
    }

    /// Like protobuf's own parsers, it passes over a value of the wrong wire type.
    #[inline(always)]
    pub fn set(&mut self, row: usize, value: Value, shared: &mut Shared) -> Result<(), Malformed> {
        match (self, value) {
            (Self::Narrow(cells), Value::Number(bits)) => cells.set(row, bits as u32),
            (Self::Wide(cells), Value::Number(bits)) => cells.set(row, bits),
            (Self::Message(nodes), Value::Bytes(bytes)) => set_fields(nodes, row, bytes, shared)?,
            (node, value) => node.set_uncommon(row, value, shared)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn set_uncommon(&mut self, row: usize, value: Value, shared: &mut Shared) -> Result<(), Malformed> {
        match (self, value) {
            (Self::Time(cells), Value::Number(ms)) => cells.set(row, ms.wrapping_add_signed(shared.clock_offset_ms)),
            (Self::Text(cells, texts, _), Value::Bytes(text)) => {
                cells.set(row, texts.number(text, &mut shared.size_bytes))
            }
            (Self::List { owners, element, packed_as }, value) => {
                let mut add = |value| {
                    owners.push(row as u32);
                    element.set(owners.len() - 1, value, shared)
                };
                let (Some(wire_type), Value::Bytes(packed)) = (*packed_as, value) else { return add(value) };
                let mut wire = Wire(packed);
                while !wire.0.is_empty() {
                    add(wire.value(wire_type)?)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Moves out the series, depth first.
    pub fn take(&mut self, row_count: usize, out: &mut Vec<Series>) {
        match self {
            Self::Unknown => {}
            Self::Narrow(cells) => out.push(cells.take(row_count, Values::Narrow)),
            Self::Text(cells, texts, words) => {
                out.push(Series { words: words(texts.take()), ..cells.take(row_count, Values::Narrow) });
            }
            Self::Wide(cells) | Self::Time(cells) => out.push(cells.take(row_count, Values::Wide)),
            Self::Message(nodes) => nodes.iter_mut().for_each(|node| node.take(row_count, out)),
            Self::List { owners, element, .. } => {
                let element_count = owners.len();
                out.push(Series { values: Values::Narrow(take(owners)), known: None, words: Words::None });
                element.take(element_count, out);
            }
        }
    }
}

fn set_fields(nodes: &mut [Node], row: usize, message: &[u8], shared: &mut Shared) -> Result<(), Malformed> {
    let mut wire = Wire(message);
    while let Some((number, value)) = wire.field()? {
        if let Some(node) = nodes.get_mut(number as usize) {
            node.set(row, value, shared)?;
        }
    }
    Ok(())
}
