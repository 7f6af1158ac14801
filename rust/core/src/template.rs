//! The fast way to encode a component: its bytes have a fixed shape, so only the values need writing.
//!
//! A block's copies of the template lie side by side and are filled column by column, which makes each inner loop one
//! load, one conversion and one store. A row that does not fit the shape is left to the interpreter.

use crate::block::{BLOCK_LEN, Mask};
use crate::cell::{CellType, bytes};
use crate::leaf::{Leaf, Route, Scalar, Value};
use crate::plan::Step;
use crate::rows::Rows;
use crate::wire::{Key, Put};

#[derive(Debug, Default)]
pub struct Template {
    /// The field with every value known, and every varint in one byte.
    bytes: Vec<u8>,
    /// Where in those bytes each value goes.
    holes: Vec<(usize, Leaf)>,
}

impl Template {
    /// The template of `steps`, nested in `keys` from the outside in. None if some value has no usual size.
    pub fn new(keys: &[Key], steps: &[Step]) -> Option<Self> {
        let mut template = Self::default();
        let Some((key, inner_keys)) = keys.split_first() else {
            for step in steps {
                match step {
                    Step::Leaf(leaf) => template.add_hole(leaf)?,
                    Step::Constant(_, bytes) => template.bytes.extend_from_slice(bytes),
                    Step::Nested(key, steps) => template.add_nested(*key, Self::new(&[], steps)?),
                }
            }
            return Some(template);
        };
        template.add_nested(*key, Self::new(inner_keys, steps)?);
        Some(template).filter(|template| !template.holes.is_empty())
    }

    fn add_hole(&mut self, leaf: &Leaf) -> Option<()> {
        let size_bytes = match (leaf.route, leaf.scalar) {
            (Route::Id | Route::Text, _) => return None,
            (Route::Integer, _) if leaf.cell.size_bytes() == 8 => return None,
            (_, Scalar::Double) => 8,
            (_, Scalar::Float) => 4,
            _ => 1,
        };
        self.bytes.put_key(leaf.key);
        self.holes.push((self.bytes.len(), leaf.clone()));
        self.bytes.resize(self.bytes.len() + size_bytes, 0);
        Some(())
    }

    fn add_nested(&mut self, key: Key, inner: Self) {
        // A message of constants alone is never known.
        if !inner.holes.is_empty() {
            self.bytes.put_bytes(key, &inner.bytes);
            let start = self.bytes.len() - inner.bytes.len();
            self.holes.extend(inner.holes.into_iter().map(|(at, leaf)| (start + at, leaf)));
        }
    }

    pub fn size_bytes(&self) -> usize {
        self.bytes.len()
    }

    /// A block's worth of unfilled copies.
    pub fn blanks(&self) -> Vec<u8> {
        self.bytes.repeat(BLOCK_LEN)
    }

    /// Fills a copy for each of `numbers`, and marks those rows that do not fit.
    pub fn fill(&self, rows: &Rows, numbers: &[u32], copies: &mut [u8]) -> Mask {
        let is_run = numbers.windows(2).all(|pair| pair[1] == pair[0] + 1);
        match numbers.first().map(|&first| first as usize) {
            Some(first) if is_run => {
                let run = rows.run(first..first + numbers.len());
                self.fill_from(rows, numbers, run.chunks_exact(rows.stride_bytes()), copies)
            }
            _ => self.fill_from(rows, numbers, numbers.iter().map(|&row| rows.row(row as usize).bytes), copies),
        }
    }

    fn fill_from<'a>(
        &self,
        rows: &Rows,
        numbers: &[u32],
        row_bytes: impl Iterator<Item = &'a [u8]> + Clone,
        copies: &mut [u8],
    ) -> Mask {
        let mut misfits = 0;
        for (at, leaf) in &self.holes {
            let (at, offset, conversion) = (*at, rows.offset(leaf.input), leaf.conversion);
            let pairs = row_bytes.clone().zip(copies.chunks_exact_mut(self.bytes.len()));
            let from_f64 = |row: &[u8]| conversion.apply(f64::from_ne_bytes(bytes(&row[offset..])));
            let from_f32 = |row: &[u8]| conversion.apply(f32::from_ne_bytes(bytes(&row[offset..])).into());
            let (as_double, as_float) = (f64::to_le_bytes, |value: f64| (value as f32).to_le_bytes());
            let all_known = match (leaf.cell, leaf.scalar, leaf.known_input) {
                (CellType::F64, Scalar::Double, None) => fill_floats(pairs, at, from_f64, as_double),
                (CellType::F64, Scalar::Float, None) => fill_floats(pairs, at, from_f64, as_float),
                (CellType::F32, Scalar::Float, None) => fill_floats(pairs, at, from_f32, as_float),
                _ => false,
            };
            if !all_known {
                misfits |= self.fill_any(at, leaf, rows, numbers, copies);
            }
        }
        misfits
    }

    fn fill_any(&self, at: usize, leaf: &Leaf, rows: &Rows, numbers: &[u32], copies: &mut [u8]) -> Mask {
        let mut misfits = 0;
        for (place, (&row, copy)) in numbers.iter().zip(copies.chunks_exact_mut(self.bytes.len())).enumerate() {
            match leaf.value(rows.row(row as usize)) {
                Some(Value::Double(value)) => copy[at..at + 8].copy_from_slice(&value.to_le_bytes()),
                Some(Value::Float(value)) => copy[at..at + 4].copy_from_slice(&value.to_le_bytes()),
                Some(Value::Varint(value)) if value < 0x80 => copy[at] = value as u8,
                _ => misfits |= 1 << place,
            }
        }
        misfits
    }
}

/// Fills one hole in every copy, and says whether all its values were known.
#[inline(always)]
fn fill_floats<'a, 'b, const N: usize>(
    pairs: impl Iterator<Item = (&'a [u8], &'b mut [u8])>,
    at: usize,
    read: impl Fn(&[u8]) -> f64,
    encode: impl Fn(f64) -> [u8; N],
) -> bool {
    let mut any_unknown = false;
    for (row, copy) in pairs {
        let value = read(row);
        any_unknown |= value.is_nan();
        copy[at..at + N].copy_from_slice(&encode(value));
    }
    !any_unknown
}
