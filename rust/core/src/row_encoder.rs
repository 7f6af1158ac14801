//! Encodes rows of any shape, 64 at a time and a field at a time.
//!
//! Each row is written to a line of its own, with a cursor. Choosing how to write a field is then paid once for all the
//! rows, and unknowns, text and long integers need no other path.

use std::ops::Range;

use crate::frame::Buffer;
use crate::leaf::{Leaf, WRITE_ROOM_BYTES};
use crate::mask::BLOCK_LEN;
use crate::plan::Step;
use crate::rows::Rows;
use crate::wire::{Key, close_nested};

/// Lines have room for the longest that a row could give. In an arena larger than this, the gaps are closed.
const MOST_SPARSE_BYTES: usize = 256 << 10;

/// Turns rows into the fields that some steps describe.
#[derive(Debug)]
pub struct RowEncoder {
    steps: Vec<Step>,
    /// From one line to the next: an odd number of cache lines, so that lines do not compete for the same few sets.
    pitch_bytes: usize,
    /// What a row that knows nothing still gives.
    pub constant_bytes: usize,
}

impl RowEncoder {
    pub fn new(steps: Vec<Step>) -> Self {
        let most_bytes: usize = steps.iter().map(Step::most_bytes).sum();
        let pitch_bytes = ((most_bytes + WRITE_ROOM_BYTES).div_ceil(64) | 1) * 64;
        Self { pitch_bytes, constant_bytes: constant_bytes(&steps), steps }
    }

    /// Encodes the rows in `numbers` at the end of `arena`, and appends to `lines` where each one lies.
    pub fn encode(&self, rows: &Rows, numbers: &[u32], arena: &mut Buffer, lines: &mut Vec<Range<usize>>) {
        let (mut cursors, mut row_bytes) = ([0; BLOCK_LEN], [&[][..]; BLOCK_LEN]);
        for numbers in numbers.chunks(BLOCK_LEN) {
            let (cursors, row_bytes) = (&mut cursors[..numbers.len()], &mut row_bytes[..numbers.len()]);
            for (line, &number) in numbers.iter().enumerate() {
                (cursors[line], row_bytes[line]) = (line * self.pitch_bytes, rows.onward(number));
            }
            let (base, size_bytes) = (arena.len(), numbers.len() * self.pitch_bytes);
            put_steps(&self.steps, rows, row_bytes, arena.spare(size_bytes), cursors);
            arena.commit(size_bytes);
            let first = lines.len();
            lines.extend(cursors.iter().enumerate().map(|(line, end)| base + line * self.pitch_bytes..base + end));
            if arena.len() > MOST_SPARSE_BYTES {
                close_gaps(&mut lines[first..], base, arena);
            }
        }
    }
}

fn close_gaps(lines: &mut [Range<usize>], mut end: usize, arena: &mut Buffer) {
    for line in lines {
        arena.bytes_mut().copy_within(line.clone(), end);
        *line = end..end + line.len();
        end = line.end;
    }
    arena.truncate(end);
}

fn constant_bytes(steps: &[Step]) -> usize {
    steps.iter().map(|step| if let Step::Constant(_, bytes) = step { bytes.len() } else { 0 }).sum()
}

fn put_steps(steps: &[Step], rows: &Rows, row_bytes: &[&[u8]], out: &mut [u8], cursors: &mut [usize]) {
    for step in steps {
        match step {
            Step::Leaf(leaf) => put_leaf(leaf, rows, row_bytes, out, cursors),
            Step::Constant(_, bytes) => put_constant(bytes, out, cursors),
            Step::Nested(key, inner) => put_nested(*key, inner, rows, row_bytes, out, cursors),
        }
    }
}

fn put_constant(bytes: &[u8], out: &mut [u8], cursors: &mut [usize]) {
    for chunk in bytes.chunks(8) {
        let padded: [u8; 8] = std::array::from_fn(|at| chunk.get(at).copied().unwrap_or(0));
        for cursor in cursors.iter_mut() {
            out[*cursor..*cursor + 8].copy_from_slice(&padded);
            *cursor += chunk.len();
        }
    }
}

/// A message in which nothing is known is taken back.
fn put_nested(key: Key, inner: &[Step], rows: &Rows, row_bytes: &[&[u8]], out: &mut [u8], cursors: &mut [usize]) {
    let (key, unknown_bytes) = (key.encoded(), constant_bytes(inner));
    let mut starts = [0; BLOCK_LEN];
    for (cursor, start) in cursors.iter_mut().zip(&mut starts) {
        *cursor += key.write(&mut out[*cursor..]) + 1;
        *start = *cursor;
    }
    put_steps(inner, rows, row_bytes, out, cursors);
    for (cursor, &start) in cursors.iter_mut().zip(&starts) {
        *cursor = if *cursor - start > unknown_bytes { close_nested(out, start..*cursor) } else { start - 1 - key.len };
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt"))]
fn put_leaf(leaf: &Leaf, rows: &Rows, row_bytes: &[&[u8]], out: &mut [u8], cursors: &mut [usize]) {
    leaf.specialized(
        #[inline(always)]
        |leaf| {
            let columns = leaf.columns(rows);
            for (&row, cursor) in row_bytes.iter().zip(cursors) {
                *cursor += leaf.write(columns, row, &mut out[*cursor..]);
            }
        },
    );
}
