//! One bit for each element of a column, so that the marked ones can be counted and visited without the others.

use std::ops::Range;

use crate::array::{Array, Kind};

const WORD_LEN: usize = u64::BITS as usize;

/// Which elements of a column differ from some value.
pub struct Marks(Vec<u64>);

impl Marks {
    /// Marks the elements that are not `value`. A text counts as its first byte, so 0 is the empty one.
    pub fn other_than(column: &Array, value: i64) -> Self {
        let first_bytes = Array { width_bytes: 1, kind: Kind::Unsigned, ..*column };
        let integers = if column.kind == Kind::Bytes { &first_bytes } else { column };
        let flags = match (integers, u8::try_from(value)) {
            // Compared as bytes, many go in one instruction.
            (Array { width_bytes: 1, kind: Kind::Unsigned, .. }, Ok(value)) => {
                integers.map_integers(|integer| u8::from(integer as u8 != value))
            }
            _ => integers.map_integers(|integer| u8::from(integer != value)),
        };
        let mut flags = flags.expect("they are integers");
        flags.resize(flags.len().next_multiple_of(WORD_LEN), 0);
        Self(flags.as_chunks().0.iter().map(word_of).collect())
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// What `read` makes of each marked position, ascending.
    #[inline(always)]
    pub fn map<T>(&self, mut read: impl FnMut(usize) -> T) -> Vec<T> {
        let mut mapped = Vec::with_capacity(self.count());
        for (number, &(mut word)) in self.0.iter().enumerate() {
            mapped.extend((0..word.count_ones()).map(|_| {
                let bit = word.trailing_zeros() as usize;
                word &= word - 1;
                read(number * WORD_LEN + bit)
            }));
        }
        mapped
    }

    /// Visits each run of marked positions, ascending.
    pub fn for_each_run(&self, mut visit: impl FnMut(Range<usize>)) {
        let (mut start, mut last_bit) = (None, 0);
        for (number, &word) in self.0.iter().chain([&0]).enumerate() {
            let mut edges = word ^ (word << 1 | last_bit);
            while edges != 0 {
                let position = number * WORD_LEN + edges.trailing_zeros() as usize;
                match start.take() {
                    Some(start) => visit(start..position),
                    None => start = Some(position),
                }
                edges &= edges - 1;
            }
            last_bit = word >> (WORD_LEN - 1);
        }
    }
}

/// A bit for each of `flags`, which are 0 or 1. Multiplying gathers the lowest bits of eight bytes in the highest.
#[inline(always)]
fn word_of(flags: &[u8; WORD_LEN]) -> u64 {
    let eighths =
        flags.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080));
    eighths.fold(0, |word, eighth| word >> 8 | eighth & 0xff << 56)
}
