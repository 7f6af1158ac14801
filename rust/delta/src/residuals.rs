//! The residuals of one width: each without the zeros at its high end, and beside them the size of each.

use std::collections::TryReserveError;

use crate::error::DecodeError;
use crate::number::Number;
use crate::streams::Residuals;
use crate::trends::{Batch, Trends, to_residuals, to_steps};
use crate::trim::{GROUP_LEN, SPARE_BYTES, Trim};

/// Enough for the loops over a batch to be long, and few enough to stay in the first-level cache.
const BATCH_LEN: usize = 2048;

/// Gathers steps piece by piece, and turns them into residuals a batch at a time.
#[derive(Default)]
pub struct ResidualWriter<N> {
    /// The first `count` are the chunk's residuals, and at their end the steps of the batch. The rest is room.
    values: Vec<N>,
    count: usize,
    batch: Batch,
    sizes: Vec<u8>,
    bytes: Vec<u8>,
}

impl<N: Trim> ResidualWriter<N> {
    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// Moves the numbers at `offsets` from `piece` to `last_piece`. Their trends are those from `first_trend` on.
    #[inline(always)]
    pub fn gather(&mut self, offsets: &[u32], piece: &[u8], last_piece: &mut [u8], first_trend: u32) {
        if offsets.is_empty() {
            return;
        }
        let end = self.count + offsets.len();
        grow(&mut self.values, end);
        self.batch.add(first_trend, offsets.len());
        let last_piece = &mut last_piece[..piece.len()];
        for (step, &offset) in self.values[self.count..end].iter_mut().zip(offsets) {
            let value = N::read(piece, offset);
            *step = value.minus(N::read(last_piece, offset));
            value.write(last_piece, offset);
        }
        self.count = end;
    }

    pub fn has_whole_batch(&self) -> bool {
        self.batch.len() >= BATCH_LEN
    }

    /// Turns the steps of the batch into residuals.
    pub fn flush(&mut self, trends: &mut Trends<N>) {
        let steps = &mut self.values[self.count - self.batch.len()..];
        to_residuals(&mut self.batch, steps, trends);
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
#[inline(always)]
fn grow<T: Clone + Default>(room: &mut Vec<T>, len: usize) {
    if room.len() < len {
        room.resize(len + BATCH_LEN, T::default());
    }
}

/// The memory of a `ResidualReader`, which serves for one chunk after another.
#[derive(Default)]
pub struct ReaderMemory<N> {
    /// One to a byte.
    sizes: Vec<u8>,
    steps: Vec<N>,
}

/// What is left of a chunk's residuals. It turns them into steps a batch at a time, and hands those out piece by piece.
pub struct ResidualReader<'a, N> {
    sizes: &'a [u8],
    bytes: &'a [u8],
    /// Past the end of `bytes` if those are too few.
    start: usize,
    pub batch: Batch,
    steps: &'a mut Vec<N>,
    used_step_count: usize,
}

impl<'a, N: Number> ResidualReader<'a, N> {
    pub fn new(residuals: Residuals<&'a [u8]>, memory: &'a mut ReaderMemory<N>) -> Result<Self, TryReserveError> {
        let ReaderMemory { sizes, steps } = memory;
        sizes.clear();
        sizes.try_reserve(2 * residuals.sizes.len())?;
        sizes.extend(residuals.sizes.iter().flat_map(|pair| [pair & 15, pair >> 4]));
        Ok(Self { sizes, bytes: residuals.bytes, start: 0, batch: Batch::default(), steps, used_step_count: 0 })
    }

    pub fn is_used_up(&self) -> bool {
        matches!(self.sizes, [] | [0]) && self.start == self.bytes.len()
    }

    /// Works out the steps of the batch.
    pub fn read_batch(&mut self, trends: &mut Trends<N>) -> Result<(), DecodeError> {
        let sizes = self.sizes.split_off(..self.batch.len()).ok_or(DecodeError::Malformed)?;
        self.steps.try_reserve(sizes.len().saturating_sub(self.steps.len()))?;
        self.steps.resize(self.steps.len().max(sizes.len()), N::default());
        let (bytes, mut start) = (self.bytes, self.start);
        for (residual, &size_bytes) in self.steps.iter_mut().zip(sizes) {
            *residual = N::from_bits(eight_bytes(bytes, start) & LOW_BYTES[usize::from(size_bytes)]);
            start += usize::from(size_bytes);
        }
        (self.start, self.used_step_count) = (start, 0);
        to_steps(&mut self.batch, self.steps, trends);
        Ok(())
    }

    /// Adds the next steps to the numbers at `offsets`, in `last_piece` and in its copy `piece`.
    #[inline(always)]
    pub fn scatter(&mut self, offsets: &[u32], piece: &mut [u8], last_piece: &mut [u8]) {
        let last_piece = &mut last_piece[..piece.len()];
        for (&offset, &step) in offsets.iter().zip(&self.steps[self.used_step_count..]) {
            let value = N::read(last_piece, offset).plus(step);
            value.write(last_piece, offset);
            value.write(piece, offset);
        }
        self.used_step_count += offsets.len();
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
    if start < bytes.len().saturating_sub(7) {
        u64::from_le_bytes(bytes[start..][..8].try_into().expect("the range has that size"))
    } else {
        near_end(bytes, start)
    }
}
