//! Raw cells, remembered as they came, so that an unchanged row need not be encoded to find that out.

use std::ops::Range;

use heat_arrays::{prefetch, prefetch_range};

use crate::rows::AHEAD_BYTES;

const LANE_BYTES: usize = 32;

/// So many lanes are compared in one pass over the rows. Their masks stay in registers.
const PASS_LEN: usize = 8;

/// How many bytes follow the last packed cells, so that whole lanes can be read of them.
pub const SPARE_BYTES: usize = LANE_BYTES;

/// Neighbouring bytes that are compared in one step.
#[derive(Debug, Clone, Copy)]
pub struct Lane {
    row_start: u32,
    packed_start: u32,
    /// Up to the last byte that counts.
    size_bytes: usize,
    /// All ones where the bytes count.
    mask: [u8; LANE_BYTES],
}

/// Which bytes of a row are remembered, and how they are packed and compared.
#[derive(Debug, Default)]
pub struct Cells {
    lanes: Vec<Lane>,
    /// Their size when packed.
    pub width_bytes: usize,
}

impl Cells {
    pub fn new(cells: Vec<Range<usize>>) -> Self {
        let mut offsets: Vec<usize> = cells.into_iter().flatten().collect();
        offsets.sort_unstable();
        let (mut cells, mut rest) = (Self::default(), &offsets[..]);
        while let Some(&start) = rest.first() {
            let (own, later) = rest.split_at(rest.partition_point(|&offset| offset < start + LANE_BYTES));
            let mut mask = [0; LANE_BYTES];
            own.iter().for_each(|offset| mask[offset - start] = u8::MAX);
            let size_bytes = own[own.len() - 1] + 1 - start;
            cells.lanes.push(Lane {
                row_start: start as u32,
                packed_start: cells.width_bytes as u32,
                size_bytes,
                mask,
            });
            (cells.width_bytes, rest) = (cells.width_bytes + size_bytes, later);
        }
        cells
    }

    pub fn pack(&self, row: &[u8], packed: &mut [u8]) {
        for &Lane { row_start, packed_start, size_bytes, .. } in &self.lanes {
            packed[packed_start as usize..][..size_bytes].copy_from_slice(&row[row_start as usize..][..size_bytes]);
        }
    }

    /// A comparer for each pass that it takes to compare them all, and at least one.
    pub fn comparers(&self) -> impl Iterator<Item = Comparer<'_>> {
        let count = self.lanes.len().div_ceil(PASS_LEN).max(1);
        self.lanes.chunks(PASS_LEN).chain([&[][..]]).take(count).map(Comparer)
    }
}

/// Compares some of the packed cells with those of a row.
#[derive(Clone, Copy)]
pub struct Comparer<'a>(&'a [Lane]);

impl Comparer<'_> {
    /// Calls `run` with it. The compiler makes a copy of `run` for each number of lanes, so a loop over rows belongs
    /// inside it.
    #[inline(always)]
    pub fn specialized<Out>(self, run: impl FnOnce(Comparer) -> Out) -> Out {
        match *self.0 {
            [a] => run(Comparer(&[a])),
            [a, b] => run(Comparer(&[a, b])),
            [a, b, c] => run(Comparer(&[a, b, c])),
            [a, b, c, d] => run(Comparer(&[a, b, c, d])),
            [a, b, c, d, ..] => {
                let last = self.0.len() - 1;
                let [e, f, g, h] = [4, 5, 6, 7].map(|at| self.0[last.min(at)]);
                run(Comparer(&[a, b, c, d, e, f, g, h]))
            }
            [] => run(self),
        }
    }

    /// Asks for the cells at `packed_start` in `packed`.
    #[inline(always)]
    pub fn prefetch(self, packed: &[u8], packed_start: usize) {
        let first_start = self.0.first().map_or(0, |lane| lane.packed_start as usize);
        prefetch_range(packed, packed_start + first_start, self.0.len() * LANE_BYTES);
    }

    /// Whether the cells of the row at `row_start` in `table` may not be those at `packed_start` in `packed`.
    #[inline(always)]
    pub fn differ(self, packed: &[u8], packed_start: usize, table: &[u8], row_start: usize) -> bool {
        let Some(last) = self.0.last() else { return false };
        // Only at the very end of a table is there less than a lane. Calling that a difference costs one encoding.
        let Some(row) = window(table, row_start, last.row_start as usize + LANE_BYTES) else { return true };
        let Some(kept) = window(packed, packed_start, last.packed_start as usize + LANE_BYTES) else { return true };
        let mut different = [0; LANE_BYTES];
        for lane in self.0 {
            let cells = &row[lane.row_start.min(last.row_start) as usize..][..LANE_BYTES];
            let kept = &kept[lane.packed_start.min(last.packed_start) as usize..][..LANE_BYTES];
            prefetch(cells, AHEAD_BYTES);
            different = std::array::from_fn(|at| different[at] | (kept[at] ^ cells[at]) & lane.mask[at]);
        }
        different.iter().fold(0, |any, byte| any | byte) != 0
    }
}

#[inline(always)]
fn window(bytes: &[u8], start: usize, size_bytes: usize) -> Option<&[u8]> {
    // No slice is long enough for this to change `start`, and the compiler then knows that the sum cannot overflow.
    let start = start & isize::MAX as usize;
    bytes.get(start..start + size_bytes)
}
