//! Remembers some cells of each entity's row, so that an unchanged row need not be encoded to find that out.

use std::ops::Range;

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

    #[inline]
    pub fn matches(&self, slot: u32, row: &[u8]) -> bool {
        let mut at = slot as usize * self.width_bytes;
        self.spans.iter().all(|span| {
            let cells = &row[span.clone()];
            at += cells.len();
            same_bytes(&self.bytes[at - cells.len()..at], cells)
        })
    }

    /// Whether a run of rows matches a run of slots. False also where that cannot be told in one comparison.
    #[inline]
    pub fn matches_run(&self, first_slot: u32, rows: &Rows, run: Range<usize>) -> bool {
        let start = first_slot as usize * self.width_bytes;
        self.spans.len() == 1
            && self.width_bytes == rows.stride_bytes()
            && self.bytes[start..start + run.len() * self.width_bytes] == *rows.run(run)
    }

    pub fn store(&mut self, slot: u32, row: &[u8]) {
        let mut at = slot as usize * self.width_bytes;
        for span in &self.spans {
            self.bytes[at..at + span.len()].copy_from_slice(&row[span.clone()]);
            at += span.len();
        }
    }
}

/// Equality for slices of one length, most of them so short that calling `memcmp` would cost more than comparing.
#[inline]
fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    fn same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        (left.first_chunk::<N>() == right.first_chunk()) & (left.last_chunk::<N>() == right.last_chunk())
    }
    match left.len() {
        4..8 => same_ends::<4>(left, right),
        8..16 => same_ends::<8>(left, right),
        16..=32 => same_ends::<16>(left, right),
        _ => left == right,
    }
}
