//! Remembers some cells of each entity's row, so that an unchanged row need not be encoded to find that out.

use std::ops::Range;

use crate::block::{BLOCK_LEN, Mask, Members};
use crate::rows::{Format, Rows};

#[derive(Debug)]
pub struct RawMemory {
    /// The remembered inputs, each with its size.
    inputs: Vec<(usize, usize)>,
    /// Where they lie in this tick's rows, with neighbours joined.
    spans: Vec<Range<usize>>,
    width_bytes: usize,
    /// The cells of each slot, packed.
    bytes: Vec<u8>,
}

impl RawMemory {
    pub fn new(format: &Format, inputs: impl IntoIterator<Item = usize>) -> Self {
        let inputs: Vec<_> = inputs.into_iter().map(|input| (input, format.cell_type(input).size_bytes())).collect();
        Self { width_bytes: inputs.iter().map(|input| input.1).sum(), inputs, spans: Vec::new(), bytes: Vec::new() }
    }

    pub fn grow(&mut self, slot_count: usize) {
        self.bytes.resize(slot_count * self.width_bytes, 0);
    }

    /// Finds the remembered inputs in this tick's rows.
    pub fn locate(&mut self, rows: &Rows) {
        self.spans.clear();
        for &(input, size_bytes) in self.inputs.iter().take_while(|_| rows.len() > 0) {
            let start = rows.offset(input);
            match self.spans.last_mut() {
                Some(span) if span.end == start => span.end += size_bytes,
                _ => self.spans.push(start..start + size_bytes),
            }
        }
    }

    pub fn store(&mut self, slot: u32, row: &[u8]) {
        let mut at = slot as usize * self.width_bytes;
        for span in &self.spans {
            self.bytes[at..at + span.len()].copy_from_slice(&row[span.clone()]);
            at += span.len();
        }
    }

    /// Whether these are the remembered cells of `slot`.
    #[inline]
    pub fn holds(&self, slot: u32, cells: &[u8]) -> bool {
        let kept = &self.bytes[slot as usize * self.width_bytes..][..cells.len()];
        match cells.len() {
            8..=16 => !ends_differ::<8>((kept, cells)),
            17..=32 => !ends_differ::<16>((kept, cells)),
            _ => kept == cells,
        }
    }

    /// Marks the members whose row differs from what is remembered, in a table that has a row for every entity.
    #[inline]
    pub fn member_differences(&self, rows: &Rows, members: &Members) -> Mask {
        let Some((run, slots)) = members.runs.clone() else {
            return self.differences(rows, members.rows, members.slots);
        };
        let remembered = &self.bytes[slots.start * self.width_bytes..slots.end * self.width_bytes];
        if self.spans.len() == 1 && self.width_bytes == rows.stride_bytes() && remembered == rows.run(run.clone()) {
            return 0;
        }
        self.compare(remembered.chunks_exact(self.width_bytes).zip(rows.run(run).chunks_exact(rows.stride_bytes())))
    }

    /// Marks the places at which the row in `numbers` differs from what is remembered of the slot in `slots`.
    pub fn differences(&self, rows: &Rows, numbers: &[u32], slots: &[u32]) -> Mask {
        let remembered = |&slot: &u32| &self.bytes[slot as usize * self.width_bytes..][..self.width_bytes];
        self.compare(slots.iter().map(remembered).zip(numbers.iter().map(|&row| rows.row(row as usize).bytes)))
    }

    /// Most spans are so short that calling `memcmp` would cost more than comparing, so each size has its own loop.
    #[inline(always)]
    fn compare<'a>(&self, pairs: impl Iterator<Item = (&'a [u8], &'a [u8])> + Clone) -> Mask {
        let (mut differs, mut at) = ([false; BLOCK_LEN], 0);
        for span in &self.spans {
            let cells = pairs.clone().map(|(kept, row)| (&kept[at..][..span.len()], &row[span.start..][..span.len()]));
            let marks = differs.iter_mut().zip(cells);
            match span.len() {
                1 => marks.for_each(|(mark, (kept, cell))| *mark |= kept[0] != cell[0]),
                2..=4 => marks.for_each(|(mark, cells)| *mark |= ends_differ::<2>(cells)),
                5..8 => marks.for_each(|(mark, cells)| *mark |= ends_differ::<4>(cells)),
                8..=16 => marks.for_each(|(mark, cells)| *mark |= ends_differ::<8>(cells)),
                17..=32 => marks.for_each(|(mark, cells)| *mark |= ends_differ::<16>(cells)),
                33..=64 => marks.for_each(|(mark, cells)| *mark |= ends_differ::<32>(cells)),
                _ => marks.for_each(|(mark, (kept, cell))| *mark |= kept != cell),
            }
            at += span.len();
        }
        if differs == [false; BLOCK_LEN] {
            return 0;
        }
        differs.iter().rev().fold(0, |mask, &mark| mask << 1 | Mask::from(mark))
    }
}

/// Compares slices of `N` to `2 * N` bytes.
#[inline(always)]
fn ends_differ<const N: usize>((left, right): (&[u8], &[u8])) -> bool {
    (left.first_chunk::<N>() != right.first_chunk()) | (left.last_chunk::<N>() != right.last_chunk())
}
