//! Copying whole elements. NumPy goes through a structured row field by field, many times slower.

use std::cell::Cell;
use std::ops::Range;

use crate::array::{Array, BadPositions};
use crate::marks::Marks;

/// The bytes of the elements at `positions`.
pub fn take(array: &Array, positions: &Array) -> Result<Vec<u8>, BadPositions> {
    let (outside, len) = (&Cell::new(None), array.len);
    let taken = gather(
        array,
        positions,
        #[inline(always)]
        move |position| {
            if position as u64 >= len as u64 {
                outside.set(outside.get().or(Some(position)));
                return 0;
            }
            position as usize
        },
    )?;
    outside.get().map_or(Ok(taken), |position| Err(BadPositions::Outside { position, len: array.len }))
}

/// The bytes of the entry of `table` for each of `codes`. Its last stands for every code that it lacks.
pub fn look_up(table: &Array, codes: &Array) -> Result<Vec<u8>, BadPositions> {
    let last = table.len.saturating_sub(1);
    gather(table, codes, move |code| (code as usize).min(last))
}

/// The bytes of the elements at the positions that `place` makes of `numbers`.
#[inline(always)]
fn gather(array: &Array, numbers: &Array, mut place: impl FnMut(i64) -> usize) -> Result<Vec<u8>, BadPositions> {
    // A narrow element is one move, if the compiler knows its size.
    macro_rules! fixed {
        ($width:literal) => {
            match (*array, array.bytes.as_chunks::<$width>().0) {
                (Array { stride_bytes: $width, .. }, elements) => numbers.map_integers(
                    #[inline(always)]
                    move |number| elements[place(number)],
                ),
                (array, _) => numbers.map_integers(
                    #[inline(always)]
                    move |number| array.fixed::<$width>(place(number)),
                ),
            }?
            .into_flattened()
        };
    }
    Ok(match array.width_bytes {
        _ if array.len == 0 => return array.check(&numbers.integers()?).map(|()| Vec::new()),
        1 => fixed!(1),
        4 => fixed!(4),
        8 => fixed!(8),
        _ => {
            let (positions, mut taken) = (numbers.map_integers(place)?, Vec::new());
            taken.reserve_exact(positions.len() * array.width_bytes);
            for run in positions.chunk_by(|&position, &next| next == position + 1) {
                append_run(array, run[0]..run[0] + run.len(), &mut taken);
            }
            taken
        }
    })
}

/// Neighbours are copied together.
#[inline(always)]
pub(crate) fn append_run(array: &Array, run: Range<usize>, out: &mut Vec<u8>) {
    if array.stride_bytes == array.width_bytes {
        out.extend_from_slice(&array.bytes[run.start * array.width_bytes..run.end * array.width_bytes]);
    } else {
        run.for_each(|position| out.extend_from_slice(array.element(position)));
    }
}

/// The bytes of the elements whose mark is not `unwanted`, or None if that is all of them.
pub fn keep(array: &Array, marks: &Array, unwanted: i64) -> Option<Vec<u8>> {
    let wanted = Marks::other_than(marks, unwanted);
    Some(match (array.width_bytes, array.stride_bytes) {
        _ if wanted.count() == marks.len => return None,
        (1, 1) => keep_narrow::<1>(array, &wanted),
        (8, 8) => keep_narrow::<8>(array, &wanted),
        (12, 12) => keep_narrow::<12>(array, &wanted),
        _ => {
            let mut kept = Vec::with_capacity(wanted.count() * array.width_bytes);
            wanted.for_each_run(|run| append_run(array, run, &mut kept));
            kept
        }
    })
}

fn keep_narrow<const N: usize>(array: &Array, wanted: &Marks) -> Vec<u8> {
    let elements = array.bytes.as_chunks::<N>().0;
    wanted.map(|position| elements[position]).into_flattened()
}

/// The bytes of all the elements.
pub fn copied(array: &Array) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(array.len * array.width_bytes);
    append_run(array, 0..array.len, &mut bytes);
    bytes
}

/// Writes each element of `source` over the one at its position in `target`. Of two at one position the later stays.
pub fn put(target: &mut [u8], positions: &[i64], source: &Array) -> Result<(), BadPositions> {
    let width_bytes = source.width_bytes;
    Array { len: target.len().checked_div(width_bytes).unwrap_or(0), ..*source }.check(positions)?;
    for (at, &position) in positions.iter().enumerate().take(source.len) {
        target[position as usize * width_bytes..][..width_bytes].copy_from_slice(source.element(at));
    }
    Ok(())
}

/// Each of `numbers` in decimal, padded with NUL to the 20 bytes that the longest takes. `blank` is left empty.
pub fn decimals(numbers: &Array, blank: u64) -> Result<Vec<u8>, BadPositions> {
    let texts = numbers.map_integers(|number| {
        let mut text = [0; 20];
        if number as u64 != blank {
            let mut buffer = itoa::Buffer::new();
            let digits = buffer.format(number as u64).as_bytes();
            text[..digits.len()].copy_from_slice(digits);
        }
        text
    });
    Ok(texts?.into_flattened())
}
