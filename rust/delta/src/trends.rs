//! Turns steps into residuals and back, a batch of many pieces at a time, in loops that are vectorized.

use std::collections::TryReserveError;
use std::ops::Range;

use crate::number::Number;

/// The steps and bends of all slots of one width, track after track.
#[derive(Default)]
pub struct Trends<N> {
    steps: Vec<N>,
    bends: Vec<N>,
}

impl<N: Number> Trends<N> {
    pub fn clear(&mut self) {
        self.steps.clear();
        self.bends.clear();
    }

    /// Adds so many that stand still, and gives the place of the first.
    pub fn add(&mut self, count: usize) -> Result<u32, TryReserveError> {
        let first = self.steps.len();
        for numbers in [&mut self.steps, &mut self.bends] {
            numbers.try_reserve(count)?;
            numbers.resize(first + count, N::default());
        }
        Ok(first as u32)
    }
}

/// The places of the trends that are to move on next. Tracks that lie side by side make one range.
#[derive(Default)]
pub struct Batch {
    closed: Vec<Range<usize>>,
    open: Range<usize>,
    len: usize,
}

impl Batch {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn add(&mut self, first_trend: u32, count: usize) {
        if count > 0 && first_trend as usize != self.open.end {
            self.open_range(first_trend as usize);
        }
        self.open.end += count;
        self.len += count;
    }

    #[inline(never)]
    fn open_range(&mut self, start: usize) {
        self.closed.push(std::mem::replace(&mut self.open, start..start));
    }

    /// Replaces each value with what `change` makes of it and the predicted step, and empties the batch.
    /// `change` also gives the new step.
    #[inline(always)]
    fn move_on<N: Number>(&mut self, mut values: &mut [N], trends: &mut Trends<N>, change: impl Fn(N, N) -> (N, N)) {
        self.open_range(0);
        self.len = 0;
        for range in self.closed.drain(..) {
            let values = values.split_off_mut(..range.len()).expect("each trend has a value");
            let (steps, bends) = (&mut trends.steps[range.clone()], &mut trends.bends[range]);
            for ((value, step), bend) in values.iter_mut().zip(steps).zip(bends) {
                let (changed, new_step) = change(*value, N::predicted_step(*step, *bend));
                (*value, *bend, *step) = (changed, new_step.minus(*step), new_step);
            }
        }
    }
}

/// Replaces the batch's steps with their residuals.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn to_residuals<N: Number>(batch: &mut Batch, values: &mut [N], trends: &mut Trends<N>) {
    batch.move_on(values, trends, |step, predicted| (step.minus(predicted).zigzag(), step));
}

/// Replaces the batch's residuals with their steps.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn to_steps<N: Number>(batch: &mut Batch, values: &mut [N], trends: &mut Trends<N>) {
    batch.move_on(values, trends, |residual, predicted| {
        let step = predicted.plus(residual.unzigzag());
        (step, step)
    });
}
