//! The fast way to encode a component: its bytes have a fixed shape, so only the values need writing.
//!
//! A block's copies of the template lie side by side and are filled column by column, which makes each inner loop one
//! load, one conversion and one store. A row that does not fit the shape is left to the sheet.

use std::ops::Range;

use prost::encoding::encoded_len_varint;

use crate::block::{BLOCK_LEN, Block, Holders, Mask, as_run, places};
use crate::cell::{CellType, Float};
use crate::leaf::{Leaf, Route, Scalar, Value};
use crate::plan::Step;
use crate::prefetch::prefetch;
use crate::rows::Rows;
use crate::wire::{Key, Put, write_varint};

#[derive(Debug)]
pub struct Template {
    shape: Shape,
    /// Where a block's worth of copies lies in the arena.
    copies: Range<usize>,
}

#[derive(Debug, Default)]
struct Shape {
    /// The field with every value known, and every varint of its usual size.
    bytes: Vec<u8>,
    /// Where in those bytes each value goes.
    holes: Vec<(usize, Leaf)>,
}

impl Shape {
    /// The shape of `steps`, nested in `keys` from the outside in. None if some value has no usual size.
    fn new(keys: &[Key], steps: &[Step]) -> Option<Self> {
        let mut shape = Self::default();
        if let Some((key, inner_keys)) = keys.split_first() {
            shape.add_nested(*key, Self::new(inner_keys, steps)?);
            return Some(shape);
        }
        for step in steps {
            match step {
                Step::Leaf(leaf) => shape.add_hole(leaf)?,
                Step::Constant(_, bytes) => shape.bytes.extend_from_slice(bytes),
                Step::Nested(key, steps) => shape.add_nested(*key, Self::new(&[], steps)?),
            }
        }
        Some(shape)
    }

    fn add_hole(&mut self, leaf: &Leaf) -> Option<()> {
        let size_bytes = match (leaf.route, leaf.scalar) {
            (Route::Id | Route::Text, _) => return None,
            (_, Scalar::Double) => 8,
            (_, Scalar::Float) => 4,
            _ => usual_varint_bytes(leaf),
        };
        self.bytes.put_key(leaf.key);
        self.holes.push((self.bytes.len(), *leaf));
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
}

impl Template {
    pub fn new(keys: &[Key], steps: &[Step], block: &mut Block) -> Option<Self> {
        let shape = Shape::new(keys, steps).filter(|shape| !shape.holes.is_empty())?;
        Some(Self { copies: block.reserve(&shape.bytes.repeat(BLOCK_LEN)), shape })
    }

    /// Gives each holder a filled copy, and marks the places of those whose row does not fit.
    pub fn fill(&self, rows: &Rows, holders: &Holders, block: &mut Block) -> Mask {
        let (numbers, copies) = (holders.rows(), &mut block.arena[self.copies.clone()]);
        let misfits = match as_run(numbers) {
            Some(run) => self.fill_from(rows, numbers, rows.run(run).chunks_exact(rows.stride_bytes()), copies),
            None => self.fill_from(rows, numbers, numbers.iter().map(|&row| rows.row(row as usize).bytes), copies),
        };
        let (first, size_bytes) = (self.copies.start, self.shape.bytes.len());
        if holders.mask == Mask::MAX && misfits == 0 {
            block.give_each(first, size_bytes);
            return 0;
        }
        let mut left_over = 0;
        for (copy, place) in places(holders.mask).enumerate() {
            match misfits >> copy & 1 {
                0 => block.give(place, first + copy * size_bytes, size_bytes),
                _ => left_over |= 1 << place,
            }
        }
        left_over
    }

    fn fill_from<'a>(
        &self,
        rows: &Rows,
        numbers: &[u32],
        row_bytes: impl Iterator<Item = &'a [u8]> + Clone,
        copies: &mut [u8],
    ) -> Mask {
        let (mut misfits, mut holes) = (0, &self.shape.holes[..]);
        while let Some((_, leaf)) = holes.first() {
            let group;
            (group, holes) = holes.split_at(neighbour_count(holes, rows).max(1));
            let (pairs, offset) =
                (row_bytes.clone().zip(copies.chunks_exact_mut(self.shape.bytes.len())), rows.offset(leaf.input));
            let all_known = match (leaf.is_scaled_float(), leaf.cell, leaf.scalar) {
                (true, CellType::F64, Scalar::Double) => fill_group::<f64, f64>(pairs, offset, group),
                (true, CellType::F64, Scalar::Float) => fill_group::<f64, f32>(pairs, offset, group),
                (true, CellType::F32, Scalar::Double) => fill_group::<f32, f64>(pairs, offset, group),
                (true, CellType::F32, Scalar::Float) => fill_group::<f32, f32>(pairs, offset, group),
                _ => false,
            };
            for (at, leaf) in group.iter().filter(|_| !all_known) {
                misfits |= self.fill_any(*at, leaf, rows, numbers, copies);
            }
        }
        misfits
    }

    fn fill_any(&self, at: usize, leaf: &Leaf, rows: &Rows, numbers: &[u32], copies: &mut [u8]) -> Mask {
        let mut misfits = 0;
        for (place, (&row, copy)) in numbers.iter().zip(copies.chunks_exact_mut(self.shape.bytes.len())).enumerate() {
            match leaf.value(leaf.columns(rows), rows.row(row as usize).bytes) {
                Some(Value::Double(value)) => copy[at..at + 8].copy_from_slice(&value.to_le_bytes()),
                Some(Value::Float(value)) => copy[at..at + 4].copy_from_slice(&value.to_le_bytes()),
                Some(Value::Varint(value)) if encoded_len_varint(value) == usual_varint_bytes(leaf) => {
                    write_varint(value, copy, at);
                }
                _ => misfits |= 1 << place,
            }
        }
        misfits
    }
}

/// A 64-bit integer is taken for a time in milliseconds, which has six bytes from 1971 to 2109.
fn usual_varint_bytes(leaf: &Leaf) -> usize {
    if (leaf.route, leaf.cell) == (Route::Integer, CellType::I64) { 6 } else { 1 }
}

/// How many holes from the first on, up to three, are floats of one kind that are neighbours in row and copy alike.
fn neighbour_count(holes: &[(usize, Leaf)], rows: &Rows) -> usize {
    let (at, first) = &holes[0];
    let field_bytes = if first.scalar == Scalar::Double { 9 } else { 5 };
    let is_neighbour = |(step, (next_at, next)): &(usize, &(usize, Leaf))| {
        next.is_scaled_float()
            && (next.cell, next.scalar, *next_at) == (first.cell, first.scalar, at + step * field_bytes)
            && rows.offset(next.input) == rows.offset(first.input) + step * first.cell.size_bytes()
    };
    holes.iter().take(3).enumerate().take_while(is_neighbour).count()
}

#[inline(always)]
fn fill_group<'a, 'b, In: Float, Out: Float>(
    pairs: impl Iterator<Item = (&'a [u8], &'b mut [u8])>,
    offset: usize,
    group: &[(usize, Leaf)],
) -> bool {
    match group.len() {
        1 => fill_floats::<In, Out, _, 1>(pairs, offset, group),
        2 => fill_floats::<In, Out, _, 2>(pairs, offset, group),
        _ => fill_floats::<In, Out, _, 3>(pairs, offset, group),
    }
}

/// Fills `N` neighbouring holes in every copy, which the compiler does in vector registers. True if all were known.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn fill_floats<'a, 'b, In: Float, Out: Float, Pairs: Iterator<Item = (&'a [u8], &'b mut [u8])>, const N: usize>(
    pairs: Pairs,
    offset: usize,
    group: &[(usize, Leaf)],
) -> bool {
    let (at, scales) = (group[0].0, std::array::from_fn::<_, N, _>(|lane| group[lane].1.conversion.scale()));
    // A NaN survives any sum. So may two infinities make one, which only costs a second look.
    let mut sums = [0.0; N];
    for (row, copy) in pairs {
        let (cells, fields) = (&row[offset..][..N * In::BYTES], &mut copy[at..][..N * (Out::BYTES + 1) - 1]);
        prefetch(cells, BLOCK_LEN * row.len());
        let values: [f64; N] = std::array::from_fn(|lane| In::read(&cells[lane * In::BYTES..]) * scales[lane]);
        for (lane, value) in values.into_iter().enumerate() {
            sums[lane] += value;
            Out::write(value, &mut fields[lane * (Out::BYTES + 1)..]);
        }
    }
    !sums.iter().any(|sum| sum.is_nan())
}
