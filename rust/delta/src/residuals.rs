//! The residuals of one width: each without the zeros at its high end, and beside them the size of each.

use std::collections::TryReserveError;
use std::ops::Range;

use heat_wire::Malformed;

use crate::number::{Number, Trends};
use crate::streams::Residuals;

/// Enough for the loops over a batch to be long, and few enough to stay in the first-level cache.
const BATCH_LEN: usize = 2048;

/// So many residuals take less than 256 bytes, so their places fit a byte and need no check of bounds.
const GROUP_LEN: usize = 16;
const GROUP_ROOM_BYTES: usize = 256 + 8;

/// Gathers steps piece by piece, and turns them into residuals a batch at a time, in loops that are vectorized.
#[derive(Default)]
pub struct ResidualWriter<N> {
    /// The batch is its first `step_count`. The rest is room.
    steps: Vec<N>,
    step_count: usize,
    /// Where the trends of the batch are. Tracks that lie side by side make one range, of which the last is open.
    closed_ranges: Vec<Range<usize>>,
    open_range: Range<usize>,
    sizes: Vec<u8>,
    paired_sizes: Vec<u8>,
    /// The residuals are its first `byte_count`. The rest is room.
    bytes: Vec<u8>,
    byte_count: usize,
}

impl<N: Number> ResidualWriter<N> {
    pub fn clear(&mut self) {
        self.sizes.clear();
        self.byte_count = 0;
    }

    /// Moves the numbers at `offsets` from `piece` to `last_piece`. Their trends are those from `first_trend` on.
    #[inline(always)]
    pub fn gather(&mut self, offsets: &[u32], piece: &[u8], last_piece: &mut [u8], first_trend: u32) {
        if offsets.is_empty() {
            return;
        }
        let (first_trend, end) = (first_trend as usize, self.step_count + offsets.len());
        if first_trend != self.open_range.end {
            self.closed_ranges.push(std::mem::replace(&mut self.open_range, first_trend..first_trend));
        }
        self.open_range.end += offsets.len();
        if self.steps.len() < end {
            self.steps.resize(end, N::default());
        }
        let last_piece = &mut last_piece[..piece.len()];
        for (step, &offset) in self.steps[self.step_count..end].iter_mut().zip(offsets) {
            let value = N::read(piece, offset);
            *step = value.minus(N::read(last_piece, offset));
            value.write(last_piece, offset);
        }
        self.step_count = end;
    }

    pub fn has_whole_batch(&self) -> bool {
        self.step_count >= BATCH_LEN
    }

    /// Writes the residuals of all that has been gathered.
    pub fn flush(&mut self, trends: &mut Trends<N>) {
        let count = std::mem::take(&mut self.step_count);
        let padded_count = count.next_multiple_of(GROUP_LEN);
        self.steps.resize(self.steps.len().max(padded_count), N::default());
        self.steps[count..padded_count].fill(N::default());
        self.closed_ranges.push(std::mem::take(&mut self.open_range));
        predict(&mut self.steps, &self.closed_ranges, trends);
        self.closed_ranges.clear();

        let (first_size, room_end) = (self.sizes.len(), self.byte_count + count * N::BYTES + GROUP_ROOM_BYTES);
        self.sizes.resize(first_size + padded_count, 0);
        self.bytes.resize(self.bytes.len().max(room_end), 0);
        let (sizes, room) = (&mut self.sizes[first_size..], &mut self.bytes[self.byte_count..]);
        self.byte_count += trim(&self.steps[..padded_count], sizes, room);
        self.sizes.truncate(first_size + count);
    }

    /// All that has been flushed since it was cleared.
    pub fn written(&mut self) -> Residuals<&[u8]> {
        let (pairs, odd) = self.sizes.as_chunks::<2>();
        let pairs = pairs.iter().map(|&pair| u16::from_le_bytes(pair));
        self.paired_sizes.clear();
        self.paired_sizes.extend(pairs.map(|pair| (pair | pair >> 4) as u8));
        self.paired_sizes.extend_from_slice(odd);
        Residuals { sizes: &self.paired_sizes, bytes: &self.bytes[..self.byte_count] }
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

/// Writes whole groups of residuals without their zeros, and gives how many bytes that takes.
#[multiversion::multiversion(targets("x86_64+avx2+lzcnt"))]
fn trim<N: Number>(residuals: &[N], sizes: &mut [u8], out: &mut [u8]) -> usize {
    sizes.iter_mut().zip(residuals).for_each(|(size, residual)| *size = residual.size_bytes());
    let mut byte_count = 0;
    for (residuals, sizes) in residuals.as_chunks::<GROUP_LEN>().0.iter().zip(sizes.as_chunks::<GROUP_LEN>().0) {
        let (room, mut place) = (&mut out[byte_count..][..GROUP_ROOM_BYTES], 0_u8);
        for (residual, &size) in residuals.iter().zip(sizes) {
            residual.write(room, place.into());
            place = place.wrapping_add(size);
        }
        byte_count += usize::from(place);
    }
    byte_count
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
