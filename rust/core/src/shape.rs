//! A shape is the bytes of a component with holes for its values. Rows share one if they know the same values, and
//! their integers are as long.

use prost::encoding::encoded_len_varint;

use crate::leaf::{Columns, Leaf, Route, Value};
use crate::plan::Step;
use crate::rows::Rows;
use crate::wire::{Key, Put};

/// Where one value goes.
#[derive(Debug, Clone, Copy)]
pub struct Hole {
    pub at: usize,
    pub size_bytes: usize,
    pub leaf: Leaf,
}

#[derive(Debug, Default)]
pub struct Shape {
    pub bytes: Vec<u8>,
    pub holes: Vec<Hole>,
    /// The values that its rows do not know.
    pub unknowns: Vec<Leaf>,
}

impl Shape {
    /// The shape that `steps` give for one of `rows`. None if that knows a text or an id, whose lengths are by chance.
    pub fn of(steps: &[Step], rows: &Rows, number: u32) -> Option<Self> {
        let mut shape = Self::default();
        for step in steps {
            match step {
                Step::Leaf(leaf) => shape.add_leaf(leaf, leaf.columns(rows), rows.onward(number))?,
                Step::Constant(_, bytes) => shape.bytes.extend_from_slice(bytes),
                Step::Nested(key, steps) => shape.add_nested(*key, Self::of(steps, rows, number)?),
            }
        }
        Some(shape)
    }

    fn add_leaf(&mut self, leaf: &Leaf, columns: Columns, row: &[u8]) -> Option<()> {
        if !leaf.is_known(columns, row) {
            self.unknowns.push(*leaf);
            return Some(());
        }
        let size_bytes = match leaf.value(columns, row).filter(|_| leaf.route != Route::Id)? {
            Value::Double(_) => 8,
            Value::Float(_) => 4,
            Value::Varint(value) => encoded_len_varint(value),
        };
        self.bytes.put_key(leaf.key);
        self.holes.push(Hole { at: self.bytes.len(), size_bytes, leaf: *leaf });
        self.bytes.resize(self.bytes.len() + size_bytes, 0);
        Some(())
    }

    fn add_nested(&mut self, key: Key, inner: Self) {
        self.unknowns.extend(inner.unknowns);
        // A message of constants alone is not known.
        if !inner.holes.is_empty() {
            self.bytes.put_bytes(key, &inner.bytes);
            let start = self.bytes.len() - inner.bytes.len();
            self.holes.extend(inner.holes.into_iter().map(|hole| Hole { at: start + hole.at, ..hole }));
        }
    }
}
