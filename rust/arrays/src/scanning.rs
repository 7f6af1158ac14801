//! Questions about a whole column, each answered in one call. On a few rows a call of NumPy's costs more than its work.

use crate::array::{Array, BadPositions};
use crate::key_index::ABSENT;
use crate::marks::Marks;

/// The positions in `now` whose bytes differ from those at their `earlier` position in `before`, if they have one.
pub fn differing(now: &Array, before: &Array, earlier: &[i64]) -> Result<Vec<i64>, BadPositions> {
    let (now, before) = (*now, *before);
    match (now.width_bytes, before.width_bytes) {
        (1, 1) => differing_by(now, before, earlier, |at, earlier| now.fixed::<1>(at) != before.fixed(earlier)),
        _ => differing_by(now, before, earlier, |at, earlier| now.element(at) != before.element(earlier)),
    }
}

#[inline(always)]
fn differing_by(
    now: Array,
    before: Array,
    earlier: &[i64],
    differ: impl Fn(usize, usize) -> bool,
) -> Result<Vec<i64>, BadPositions> {
    let mut found = Vec::new();
    for (position, &earlier) in earlier[..now.len.min(earlier.len())].iter().enumerate() {
        if (earlier as u64) < before.len as u64 {
            if differ(position, earlier as usize) {
                found.push(position as i64);
            }
        } else if earlier != ABSENT {
            return Err(BadPositions::Outside { position: earlier, len: before.len });
        }
    }
    Ok(found)
}

/// How many elements of `column` are `value`.
pub fn count(column: &Array, value: i64) -> usize {
    column.len - Marks::other_than(column, value).count()
}

/// The positions of the elements of `column` that are not `value`.
pub fn other_than(column: &Array, value: i64) -> Vec<i64> {
    Marks::other_than(column, value).map(|position| position as i64)
}

/// For each of `len` groups, how many of the `values` are in it and the lowest of those. ABSENT is no group.
pub fn count_and_lowest(groups: &[i64], values: &[i64], len: usize) -> (Vec<u32>, Vec<u64>) {
    let (mut counts, mut lowest) = (vec![0; len], vec![u64::MAX; len]);
    for (&group, &value) in groups.iter().zip(values).filter(|&(&group, _)| (group as usize) < len) {
        counts[group as usize] += 1;
        lowest[group as usize] = lowest[group as usize].min(value as u64);
    }
    (counts, lowest)
}

/// How a column of integers runs.
#[derive(Debug, PartialEq, Eq)]
pub struct Extent {
    /// ABSENT if none is higher.
    pub highest: i64,
    /// Whether each is higher than the one before, and the first than ABSENT.
    pub is_ascending: bool,
}

/// Finds how `column` runs.
pub fn extent(column: &Array) -> Result<Extent, BadPositions> {
    let mut extent = Extent { highest: ABSENT, is_ascending: true };
    column.map_integers(|integer| {
        extent.is_ascending &= integer > extent.highest;
        extent.highest = extent.highest.max(integer);
    })?;
    Ok(extent)
}

/// Whether any of `doubles`, which are 8 bytes wide, is NaN.
pub fn has_nan(doubles: &Array) -> bool {
    (0..doubles.len).any(|position| f64::from_ne_bytes(doubles.fixed(position)).is_nan())
}
