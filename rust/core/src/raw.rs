//! Raw cells, remembered as they came, so that an unchanged row need not be encoded to find that out.

use std::ops::Range;

use wide::u8x16;

use crate::mask::{Mask, mask_of};

const LANE_BYTES: usize = 16;

/// How many bytes follow the last packed cells, so that whole lanes can be read of them.
pub const SPARE_BYTES: usize = LANE_BYTES;

/// Up to 16 neighbouring bytes, which are compared in one step.
#[derive(Debug, Clone, Copy)]
struct Lane {
    in_row: u32,
    in_packed: u32,
    /// All ones where the bytes count.
    mask: u8x16,
}

/// Which bytes of a row are remembered, and how they are packed and compared.
#[derive(Debug, Default)]
pub struct Cells {
    /// Where they lie in a row, ascending, with neighbours joined.
    spans: Vec<Range<usize>>,
    lanes: Vec<Lane>,
    /// Their size when packed.
    pub width_bytes: usize,
}

impl Cells {
    pub fn new(mut cells: Vec<Range<usize>>) -> Self {
        let mut all = Self::default();
        cells.sort_by_key(|cell| cell.start);
        for cell in cells {
            match all.spans.last_mut() {
                Some(span) if cell.start <= span.end => span.end = span.end.max(cell.end),
                _ => all.spans.push(cell),
            }
        }
        for span in &all.spans {
            for in_row in span.clone().step_by(LANE_BYTES) {
                let size_bytes = LANE_BYTES.min(span.end - in_row);
                let mask = u8x16::from_array(std::array::from_fn(|at| if at < size_bytes { u8::MAX } else { 0 }));
                all.lanes.push(Lane { in_row: in_row as u32, in_packed: all.width_bytes as u32, mask });
                all.width_bytes += size_bytes;
            }
        }
        all
    }

    pub fn pack(&self, row: &[u8], mut packed: &mut [u8]) {
        for span in &self.spans {
            let cells;
            (cells, packed) = packed.split_at_mut(span.len());
            cells.copy_from_slice(&row[span.clone()]);
        }
    }

    /// Whether the cells of `row` may not be those in `packed`. Both go on past their own bytes, if there are more.
    #[inline(always)]
    pub fn differ(&self, packed: &[u8], row: &[u8]) -> bool {
        differ(&self.lanes, packed, row)
    }

    /// Marks the `pairs`, each of packed cells and a row, that differ.
    #[inline(always)]
    pub fn differences<'a>(&self, pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> Mask {
        // Most tables are this narrow, and then their lanes stay in registers.
        match self.lanes[..] {
            [first] => mask_of(pairs, |(packed, row)| differ(&[first], packed, row)),
            [first, second] => mask_of(pairs, |(packed, row)| differ(&[first, second], packed, row)),
            _ => mask_of(pairs, |(packed, row)| differ(&self.lanes, packed, row)),
        }
    }
}

#[inline(always)]
fn differ(lanes: &[Lane], packed: &[u8], row: &[u8]) -> bool {
    let mut different = u8x16::splat(0);
    for lane in lanes {
        // Only at the very end of a table is there less than a lane. Calling that a difference costs one encoding.
        let (Some(kept), Some(cells)) = (load(packed, lane.in_packed), load(row, lane.in_row)) else { return true };
        different |= (kept ^ cells) & lane.mask;
    }
    different.simd_eq(u8x16::splat(0)).to_bitmask() != 0xffff
}

#[inline(always)]
fn load(bytes: &[u8], at: u32) -> Option<u8x16> {
    bytes.get(at as usize..at as usize + LANE_BYTES)?.first_chunk().copied().map(u8x16::from_array)
}
