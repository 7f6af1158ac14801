//! The residuals of one width: each without the zeros at its high end, and beside them the size of each.

use std::collections::TryReserveError;
use std::ops::Range;

use heat_wire::Malformed;

use crate::number::{Number, Trends};
use crate::streams::Residuals;
use crate::trim::{GROUP_LEN, SPARE_BYTES, Trim};

/// Enough for the loops over a batch to be long, and few enough to stay in the first-level cache.
const BATCH_LEN: usize = 2048;

/// Gathers steps piece by piece, and turns them into residuals a batch at a time, in loops that are vectorized.
#[derive(Default)]
pub struct ResidualWriter<N> {
    /// The chunk's residuals up to `batch_start`, the steps of the batch up to `count`, and then room.
    values: Vec<N>,
    batch_start: usize,
    count: usize,
    /// Where the trends of the batch are. Tracks that lie side by side make one range, of which the last is open.
    closed_ranges: Vec<Range<usize>>,
    open_range: Range<usize>,
    sizes: Vec<u8>,
    bytes: Vec<u8>,
}

impl<N: Trim> ResidualWriter<N> {
    pub fn clear(&mut self) {
        (self.batch_start, self.count) = (0, 0);
    }

    /// Moves the numbers at `offsets` from `piece` to `last_piece`. Their trends are those from `first_trend` on.
    #[inline(always)]
    pub fn gather(&mut self, offsets: &[u32], piece: &[u8], last_piece: &mut [u8], first_trend: u32) {
        if offsets.is_empty() {
            return;
        }
        let (first_trend, end) = (first_trend as usize, self.count + offsets.len());
        if first_trend != self.open_range.end || self.values.len() < end {
            self.start_range(first_trend, end);
        }
        self.open_range.end += offsets.len();
        let last_piece = &mut last_piece[..piece.len()];
        for (step, &offset) in self.values[self.count..end].iter_mut().zip(offsets) {
            let value = N::read(piece, offset);
            *step = value.minus(N::read(last_piece, offset));
            value.write(last_piece, offset);
        }
        self.count = end;
    }

    #[inline(never)]
    fn start_range(&mut self, first_trend: usize, value_count: usize) {
        self.closed_ranges.push(std::mem::replace(&mut self.open_range, first_trend..first_trend));
        grow(&mut self.values, value_count + BATCH_LEN);
    }

    pub fn has_whole_batch(&self) -> bool {
        self.count - self.batch_start >= BATCH_LEN
    }

    /// Turns the steps of the batch into residuals.
    pub fn flush(&mut self, trends: &mut Trends<N>) {
        self.closed_ranges.push(std::mem::take(&mut self.open_range));
        predict(&mut self.values[self.batch_start..], &self.closed_ranges, trends);
        self.closed_ranges.clear();
        self.batch_start = self.count;
    }

    /// The residuals since it was cleared, which have all been flushed.
    pub fn trimmed(&mut self) -> Residuals<&[u8]> {
        let padded_count = self.count.next_multiple_of(GROUP_LEN);
        grow(&mut self.values, padded_count);
        grow(&mut self.sizes, padded_count / 2);
        grow(&mut self.bytes, padded_count * N::BYTES + SPARE_BYTES);
        self.values[self.count..padded_count].fill(N::default());
        let byte_count = N::trim(&self.values[..padded_count], &mut self.sizes, &mut self.bytes);
        Residuals { sizes: &self.sizes[..self.count.div_ceil(2)], bytes: &self.bytes[..byte_count] }
    }
}

/// It never shrinks, so that room is zeroed only once.
fn grow<T: Clone + Default>(room: &mut Vec<T>, len: usize) {
    if room.len() < len {
        room.resize(len, T::default());
    }
}

/// Replaces each step with its residual, and moves its trend on.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn predict<N: Number>(mut values: &mut [N], ranges: &[Range<usize>], trends: &mut Trends<N>) {
    for range in ranges {
        let (steps, bends) = (&mut trends.steps[range.clone()], &mut trends.bends[range.clone()]);
        let values = values.split_off_mut(..range.len()).expect("each trend has a value");
        for ((value, step), bend) in values.iter_mut().zip(steps).zip(bends) {
            let residual = value.minus(N::predicted_step(*step, *bend));
            (*bend, *step, *value) = (value.minus(*step), *value, residual.zigzag());
        }
    }
}

/// What is left of a chunk's residuals.
pub struct ResidualReader<'a> {
    /// One to a byte.
    sizes: &'a [u8],
    bytes: &'a [u8],
    /// Past the end of `bytes` if those are too few.
    start: usize,
}

impl<'a> ResidualReader<'a> {
    pub fn new(residuals: Residuals<&'a [u8]>, sizes: &'a mut Vec<u8>) -> Result<Self, TryReserveError> {
        sizes.clear();
        sizes.try_reserve(2 * residuals.sizes.len())?;
        sizes.extend(residuals.sizes.iter().flat_map(|pair| [pair & 15, pair >> 4]));
        Ok(Self { sizes, bytes: residuals.bytes, start: 0 })
    }

    pub fn is_used_up(&self) -> bool {
        matches!(self.sizes, [] | [0]) && self.start == self.bytes.len()
    }

    /// Moves on the numbers at `offsets`, in `last_piece` and in its copy `piece`.
    #[inline(always)]
    pub fn apply<N: Number>(
        &mut self,
        offsets: &[u32],
        piece: &mut [u8],
        last_piece: &mut [u8],
        trends: &mut Trends<N>,
        first_trend: u32,
    ) -> Result<(), Malformed> {
        if offsets.is_empty() {
            return Ok(());
        }
        let (sizes, mut start) = (self.sizes.split_off(..offsets.len()).ok_or(Malformed)?, self.start);
        let range = first_trend as usize..first_trend as usize + offsets.len();
        let (steps, bends) = (&mut trends.steps[range.clone()], &mut trends.bends[range]);
        let last_piece = &mut last_piece[..piece.len()];
        for place in 0..offsets.len() {
            let (offset, size_bytes) = (offsets[place], usize::from(sizes[place]));
            let residual = N::from_zigzag(eight_bytes(self.bytes, start) & LOW_BYTES[size_bytes]);
            let step = N::predicted_step(steps[place], bends[place]).plus(residual);
            (bends[place], steps[place]) = (step.minus(steps[place]), step);
            let value = N::read(last_piece, offset).plus(step);
            value.write(last_piece, offset);
            value.write(piece, offset);
            start += size_bytes;
        }
        self.start = start;
        Ok(())
    }
}

/// By a residual's size, the mask of its bytes. Only damage gives a size above 8.
static LOW_BYTES: [u64; 256] = {
    let (mut masks, mut size_bytes) = ([u64::MAX; 256], 0);
    while size_bytes < 8 {
        masks[size_bytes] = (1 << (8 * size_bytes)) - 1;
        size_bytes += 1;
    }
    masks
};

/// Those from `start`, with zeros for any past the end.
#[inline(always)]
fn eight_bytes(bytes: &[u8], start: usize) -> u64 {
    #[cold]
    fn near_end(bytes: &[u8], start: usize) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|place| bytes.get(start + place).copied().unwrap_or(0)))
    }
    match bytes.get(start..).and_then(<[u8]>::first_chunk) {
        Some(&whole) => u64::from_le_bytes(whole),
        None => near_end(bytes, start),
    }
}
