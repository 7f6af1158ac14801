//! Copying and comparing whole elements. NumPy goes through a structured row field by field, many times slower.

use std::ops::Range;

use crate::array::{Array, OutOfRange};
use crate::key_index::ABSENT;

/// So many rows are copied a column at a time. They stay in the cache from one column to the next.
const STRETCH_LEN: usize = 64;

/// The bytes of the elements at `positions`.
pub fn take(array: &Array, positions: &[i64]) -> Result<Vec<u8>, OutOfRange> {
    /// A narrow element is one move, if the compiler knows its size.
    fn fixed<const N: usize>(array: Array, positions: &[i64]) -> Vec<u8> {
        positions.iter().map(|&position| array.fixed::<N>(position as usize)).collect::<Vec<_>>().into_flattened()
    }
    array.check(positions)?;
    Ok(match array.width_bytes {
        1 => fixed::<1>(*array, positions),
        2 => fixed::<2>(*array, positions),
        4 => fixed::<4>(*array, positions),
        8 => fixed::<8>(*array, positions),
        12 => fixed::<12>(*array, positions),
        _ => take_wide(array, positions),
    })
}

/// Neighbours are copied together.
fn take_wide(array: &Array, positions: &[i64]) -> Vec<u8> {
    let (mut taken, is_packed) =
        (Vec::with_capacity(positions.len() * array.width_bytes), array.stride_bytes == array.width_bytes);
    for run in positions.chunk_by(|&position, &next| is_packed && next == position + 1) {
        taken.extend_from_slice(&array.bytes[run[0] as usize * array.stride_bytes..][..run.len() * array.width_bytes]);
    }
    taken
}

/// The bytes of each of some columns of one length. Rows that hold them all are read from memory only once.
pub fn side_by_side(columns: &[Array]) -> Vec<Vec<u8>> {
    fn append<const N: usize>(column: &Array, positions: Range<usize>, copy: &mut Vec<u8>, scratch: &mut Vec<[u8; N]>) {
        scratch.clear();
        column.read_each(positions, |element| element, scratch);
        copy.extend_from_slice(scratch.as_flattened());
    }
    let mut copies: Vec<_> = columns.iter().map(|column| Vec::with_capacity(column.len * column.width_bytes)).collect();
    let mut scratch = (Vec::new(), Vec::new(), Vec::new());
    for start in (0..columns.first().map_or(0, |column| column.len)).step_by(STRETCH_LEN) {
        for (column, copy) in columns.iter().zip(&mut copies) {
            let positions = start..column.len.min(start + STRETCH_LEN);
            match column.width_bytes {
                1 => append::<1>(column, positions, copy, &mut scratch.0),
                2 => append::<2>(column, positions, copy, &mut scratch.1),
                8 => append::<8>(column, positions, copy, &mut scratch.2),
                _ => positions.for_each(|position| copy.extend_from_slice(column.element(position))),
            }
        }
    }
    copies
}

/// The positions of the elements whose first byte is not zero, or None if that is all of them.
pub fn marked(marks: &Array) -> Option<Vec<i64>> {
    let mut is_marked = Vec::with_capacity(marks.len);
    marks.read_each(0..marks.len, |[mark]| mark != 0, &mut is_marked);
    if is_marked.iter().fold(true, |all, is_marked| all & is_marked) {
        return None;
    }
    let (mut positions, mut count) = (vec![0; marks.len], 0);
    // Marks follow no pattern, so no branch depends on them.
    for (position, is_marked) in (0..).zip(is_marked) {
        positions[count] = position;
        count += usize::from(is_marked);
    }
    positions.truncate(count);
    Some(positions)
}

/// Where some bytes start in the rows that have them and in the rows that get them, and their size.
pub type Span = (usize, usize, usize);

/// A copy of `blank` for each of the `rows` at `positions`, with the `spans` of that row copied in.
pub fn convert(rows: &Array, positions: &[i64], blank: &[u8], spans: &[Span]) -> Result<Vec<u8>, OutOfRange> {
    rows.check(positions)?;
    let mut converted = blank.repeat(positions.len());
    for (to, &position) in converted.chunks_exact_mut(blank.len()).zip(positions) {
        let from = rows.element(position as usize);
        for &(source, target, size_bytes) in spans {
            to[target..][..size_bytes].copy_from_slice(&from[source..][..size_bytes]);
        }
    }
    Ok(converted)
}

/// The positions in `now` whose bytes differ from those at their `earlier` position in `before`, if they have one.
pub fn differing(now: &Array, before: &Array, earlier: &[i64]) -> Result<Vec<i64>, OutOfRange> {
    let mut found = Vec::new();
    for (position, &earlier) in earlier.iter().enumerate().take(now.len).filter(|&(_, &earlier)| earlier != ABSENT) {
        before.check(&[earlier])?;
        let differs = match (now.width_bytes, before.width_bytes) {
            (1, 1) => now.fixed::<1>(position) != before.fixed(earlier as usize),
            _ => now.element(position) != before.element(earlier as usize),
        };
        if differs {
            found.push(position as i64);
        }
    }
    Ok(found)
}
