//! Raw cells, remembered as they came, so that an unchanged row need not be encoded to find that out.

use std::ops::Range;

use heat_arrays::prefetch_range;

use crate::rows::AHEAD_BYTES;

const LANE_BYTES: usize = 32;

/// The masks of so many lanes stay in registers.
const MOST_LANES: usize = 6;

/// Neighbouring bytes that are compared in one step.
type Lane = [u8; LANE_BYTES];

/// How many bytes follow the last packed cells, so that whole lanes can be read of them.
pub const SPARE_BYTES: usize = LANE_BYTES;

/// Cells that lie close together, with the gaps between them.
#[derive(Debug, Default)]
pub struct Span {
    in_row: Range<usize>,
    packed_start: usize,
    /// All ones where the bytes count.
    masks: [Lane; MOST_LANES],
}

/// Which bytes of a row are remembered, and how they are packed and compared.
#[derive(Debug)]
pub struct Cells {
    /// There is at least one.
    pub spans: Vec<Span>,
    /// Their size when packed.
    pub width_bytes: usize,
}

impl Default for Cells {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl Cells {
    pub fn new(cells: Vec<Range<usize>>) -> Self {
        let mut offsets: Vec<usize> = cells.into_iter().flatten().collect();
        offsets.sort_unstable();
        let first = offsets.first().copied().unwrap_or(0);
        let (mut spans, mut span) = (Vec::new(), Span { in_row: first..first, ..Span::default() });
        for offset in offsets {
            if offset > span.in_row.end + LANE_BYTES / 2 || offset >= span.in_row.start + MOST_LANES * LANE_BYTES {
                let next = Span { in_row: offset..offset, packed_start: span.packed_end(), ..Span::default() };
                spans.push(std::mem::replace(&mut span, next));
            }
            span.masks.as_flattened_mut()[offset - span.in_row.start] = u8::MAX;
            span.in_row.end = offset + 1;
        }
        let width_bytes = span.packed_end();
        spans.push(span);
        Self { spans, width_bytes }
    }

    pub fn pack(&self, row: &[u8], packed: &mut [u8]) {
        for span in &self.spans {
            packed[span.packed_start..span.packed_end()].copy_from_slice(&row[span.in_row.clone()]);
        }
    }
}

impl Span {
    fn packed_end(&self) -> usize {
        self.packed_start + self.in_row.len()
    }

    /// Calls `run` with a comparer for the rows of `table`. The compiler makes a copy of `run` for each number of lanes,
    /// so a loop over rows belongs inside it.
    #[inline(always)]
    pub fn comparing<Out>(&self, table: &[u8], run: impl FnOnce(Comparer) -> Out) -> Out {
        let (masks, packed_start) = (self.masks, self.packed_start);
        let cells = table.get(self.in_row.start..).unwrap_or_default();
        match self.in_row.len().div_ceil(LANE_BYTES) {
            ..=1 => run(Comparer { masks: &masks[..1], cells, packed_start }),
            2 => run(Comparer { masks: &masks[..2], cells, packed_start }),
            3 => run(Comparer { masks: &masks[..3], cells, packed_start }),
            4 => run(Comparer { masks: &masks[..4], cells, packed_start }),
            5 => run(Comparer { masks: &masks[..5], cells, packed_start }),
            _ => run(Comparer { masks: &masks, cells, packed_start }),
        }
    }
}

/// Compares one span of packed cells with that of a row.
#[derive(Clone, Copy)]
pub struct Comparer<'a> {
    masks: &'a [Lane],
    /// The table, from its first row's span on.
    cells: &'a [u8],
    packed_start: usize,
}

impl Comparer<'_> {
    /// Whether the cells of the row at `row_start` may not be those at `packed_start` in `packed`.
    #[inline(always)]
    pub fn differ(self, packed: &[u8], packed_start: usize, row_start: usize) -> bool {
        // Only at the very end of a table is there less than a lane. Calling that a difference costs one encoding.
        let Some(cells) = lanes(self.cells, row_start, self.masks.len()) else { return true };
        let Some(kept) = lanes(packed, packed_start + self.packed_start, self.masks.len()) else { return true };
        prefetch_range(kept.as_flattened(), AHEAD_BYTES, size_of_val(kept));
        prefetch_range(cells.as_flattened(), AHEAD_BYTES, size_of_val(cells));
        let mut different = [0; LANE_BYTES];
        for ((mask, kept), cells) in self.masks.iter().zip(kept).zip(cells) {
            different = std::array::from_fn(|at| different[at] | (kept[at] ^ cells[at]) & mask[at]);
        }
        different.iter().fold(0, |any, byte| any | byte) != 0
    }
}

#[inline(always)]
fn lanes(bytes: &[u8], start: usize, count: usize) -> Option<&[Lane]> {
    let last_start = bytes.len().checked_sub(count * LANE_BYTES)?;
    (start <= last_start).then(|| bytes[start..][..count * LANE_BYTES].as_chunks().0)
}
