//! The fast way to decode a component. One row after another usually has the same fields at the same places, so a
//! row need only be compared with that shape and set aside. The rows of such a run are then decoded column by column.

use std::ops::Range;

use crate::series::{Node, Shared};
use heat_wire::{FIXED_32, FIXED_64, Malformed, VARINT, Value, Wire};

/// Few enough that they stay in the first-level cache from one column to the next.
const RUN_LIMIT_BYTES: usize = 16 << 10;

/// After this many rows in succession that do not fit, the last one's shape is tried instead.
const MISFIT_LIMIT: usize = 8;

/// The bytes that are compared at once.
type Word = [u8; 16];

/// Where one value lies in each row.
struct Hole {
    /// The field numbers that lead to its column.
    path: Vec<usize>,
    wire_type: u64,
    bytes: Range<usize>,
}

#[derive(Default)]
struct Shape {
    /// A message of this shape.
    example: Vec<u8>,
    /// The bits that every such message shares with it: keys, lengths, and where each varint ends.
    mask: Vec<u8>,
    holes: Vec<Hole>,
}

impl Shape {
    /// The shape of a message. None if it is malformed or has a list, whose elements must be decoded row by row to stay
    /// in order.
    fn of(message: &[u8], root: &Node) -> Option<Self> {
        let mut shape = Self { example: message.into(), mask: vec![u8::MAX; message.len()], holes: Vec::new() };
        shape.add_fields(message, message.len(), root, &[])?;
        Some(shape)
    }

    /// `message` ends at `end` of the example.
    fn add_fields(&mut self, message: &[u8], end: usize, parent: &Node, parent_path: &[usize]) -> Option<()> {
        let mut wire = Wire(message);
        while !wire.0.is_empty() {
            let key = wire.varint().ok()?;
            let (number, wire_type, start) = ((key >> 3) as usize, key & 7, end - wire.0.len());
            let (value, bytes) = (wire.value(wire_type).ok()?, start..end - wire.0.len());
            let path = [parent_path, &[number]].concat();
            match (parent.field(number), value) {
                (Some(Node::List { .. }), _) => return None,
                (Some(node @ Node::Message(_)), Value::Bytes(inner)) => {
                    self.add_fields(inner, bytes.end, node, &path)?
                }
                (node, value) => {
                    match value {
                        Value::Bytes(text) => self.mask[bytes.end - text.len()..bytes.end].fill(0),
                        Value::Number(_) => self.mask[bytes.clone()].fill(if wire_type == VARINT { 0x80 } else { 0 }),
                    }
                    self.holes.extend(node.map(|_| Hole { path, wire_type, bytes }));
                }
            }
        }
        Some(())
    }

    #[inline]
    fn fits(&self, message: &[u8]) -> bool {
        if message.len() != self.example.len() || message.is_empty() {
            return false;
        }
        let parts = [message, &self.example, &self.mask];
        let [Some(last), Some(example), Some(mask)] = parts.map(<[u8]>::last_chunk) else {
            return message.iter().zip(&self.example).zip(&self.mask).all(|((a, b), mask)| (a ^ b) & mask == 0);
        };
        let [words, examples, masks] = parts.map(|bytes| bytes.as_chunks().0);
        let strays = |word: &Word, example: &Word, mask: &Word| {
            (u128::from_ne_bytes(*word) ^ u128::from_ne_bytes(*example)) & u128::from_ne_bytes(*mask)
        };
        let all = words.iter().zip(examples).zip(masks);
        all.fold(strays(last, example, mask), |all, ((word, example), mask)| all | strays(word, example, mask)) == 0
    }
}

/// Decodes the rows of one component, in order. The columns are whole only after [`Self::flush`].
#[derive(Default)]
pub struct Run {
    shape: Shape,
    /// The rows that wait, side by side, and the number of the first.
    waiting: Vec<u8>,
    first_row: usize,
    misfit_count: usize,
}

impl Run {
    #[inline]
    pub fn add(&mut self, root: &mut Node, row: usize, message: &[u8], shared: &mut Shared) -> Result<(), Malformed> {
        if !self.shape.fits(message) {
            return self.add_misfit(root, row, message, shared);
        }
        if self.waiting.is_empty() {
            (self.first_row, self.misfit_count) = (row, 0);
        }
        self.waiting.extend_from_slice(message);
        if self.waiting.len() >= RUN_LIMIT_BYTES {
            self.flush(root, shared);
        }
        Ok(())
    }

    #[inline(never)]
    fn add_misfit(
        &mut self,
        root: &mut Node,
        row: usize,
        message: &[u8],
        shared: &mut Shared,
    ) -> Result<(), Malformed> {
        self.flush(root, shared);
        self.misfit_count += 1;
        // Ever more rarely, since some components never have the same shape twice.
        if self.misfit_count >= MISFIT_LIMIT && self.misfit_count.is_power_of_two() {
            self.shape = Shape::of(message, root).unwrap_or_default();
        }
        root.set(row, Value::Bytes(message), shared)
    }

    pub fn flush(&mut self, root: &mut Node, shared: &mut Shared) {
        if self.waiting.is_empty() {
            return;
        }
        for Hole { path, wire_type, bytes } in &self.shape.holes {
            let rows = self.waiting.chunks_exact(self.shape.example.len());
            match (root.descendant(path), *wire_type) {
                (Node::Narrow(cells), FIXED_32) => {
                    cells.set_from(self.first_row, rows.map(|row| u32::from_le_bytes(array(row, bytes.start))));
                }
                (Node::Wide(cells), FIXED_64) => {
                    cells.set_from(self.first_row, rows.map(|row| u64::from_le_bytes(array(row, bytes.start))));
                }
                (node, _) => {
                    for (row, number) in rows.zip(self.first_row..) {
                        let value = Wire(&row[bytes.clone()]).value(*wire_type);
                        value.and_then(|value| node.set(number, value, shared)).expect("the row fits a sound shape");
                    }
                }
            }
        }
        self.waiting.clear();
    }
}

#[inline(always)]
fn array<const N: usize>(row: &[u8], start: usize) -> [u8; N] {
    *row[start..].first_chunk().expect("a hole lies within its row")
}
