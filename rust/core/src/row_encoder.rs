//! Encodes rows of any shape, a batch at a time and a field at a time.
//!
//! Each row is written to a line of its own, with a cursor. Choosing how to write a field is then paid once for all the
//! rows, and unknowns, text and long integers need no other path.

use std::ops::Range;

use crate::frame::Buffer;
use crate::id_cache::IdCache;
use crate::leaf::WRITE_ROOM_BYTES;
use crate::lines::{BATCH_LEN, Batch, CURSOR_ROOM_BYTES, Cursor, SHORT_REACH_BYTES};
use crate::plan::{Step, constant_bytes};
use crate::rows::Rows;
use crate::wire::TWO_HEADERS_ROOM_BYTES;

/// Lines have room for the longest that a row could give. In an arena larger than this, the gaps are closed.
const MOST_SPARSE_BYTES: usize = 256 << 10;

/// Turns rows into the fields that some steps describe.
#[derive(Debug)]
pub struct RowEncoder {
    steps: Vec<Step>,
    /// From one line to the next: an odd number of cache lines, so that lines do not compete for the same few sets.
    pitch_bytes: usize,
    ids: IdCache,
    /// What a row that knows nothing still gives.
    pub constant_bytes: usize,
}

impl RowEncoder {
    pub fn new(steps: Vec<Step>) -> Self {
        let most_bytes: usize = steps.iter().map(Step::most_bytes).sum();
        let pitch_bytes = ((most_bytes + WRITE_ROOM_BYTES.max(TWO_HEADERS_ROOM_BYTES)).div_ceil(64) | 1) * 64;
        Self { pitch_bytes, ids: IdCache::default(), constant_bytes: constant_bytes(&steps), steps }
    }

    /// Encodes the rows in `numbers` at the end of `arena`, and appends to `lines` where each one lies. Each
    /// has `TWO_HEADERS_ROOM_BYTES` free before it.
    pub fn encode(&mut self, rows: &Rows, numbers: &[u32], arena: &mut Buffer, lines: &mut Vec<Range<usize>>) {
        let short_batch_len = (SHORT_REACH_BYTES / self.pitch_bytes).min(BATCH_LEN);
        for numbers in numbers.chunks(short_batch_len.max(1)) {
            let (base, first) = (arena.len(), lines.len());
            arena.append(&[0; TWO_HEADERS_ROOM_BYTES]);
            match short_batch_len {
                0 => self.encode_batch::<u32>(rows, numbers, arena, lines),
                _ => self.encode_batch::<u16>(rows, numbers, arena, lines),
            }
            if arena.len() > MOST_SPARSE_BYTES {
                close_gaps(&mut lines[first..], base, arena);
            }
        }
    }

    fn encode_batch<C: Cursor>(
        &mut self,
        rows: &Rows,
        numbers: &[u32],
        arena: &mut Buffer,
        lines: &mut Vec<Range<usize>>,
    ) {
        let (base, pitch_bytes, size_bytes) = (arena.len(), self.pitch_bytes, numbers.len() * self.pitch_bytes);
        let cursors = &mut [C::default(); BATCH_LEN][..numbers.len()];
        cursors.iter_mut().enumerate().for_each(|(line, cursor)| *cursor = C::at(line * pitch_bytes));
        // Cursors lag by less than a line, and reach as far from there.
        let out = arena.spare(size_bytes.max(SHORT_REACH_BYTES) + pitch_bytes + CURSOR_ROOM_BYTES);
        let lag_bytes = Batch::new(rows, numbers).put_steps(&self.steps, cursors, out, &mut self.ids);
        arena.commit(size_bytes);
        let ends = cursors.iter().map(|cursor| base + lag_bytes + cursor.position());
        lines.extend(ends.enumerate().map(|(line, end)| base + line * pitch_bytes..end));
    }
}

fn close_gaps(lines: &mut [Range<usize>], mut end: usize, arena: &mut Buffer) {
    for line in lines {
        let start = end + TWO_HEADERS_ROOM_BYTES;
        arena.bytes_mut().copy_within(line.clone(), start);
        *line = start..start + line.len();
        end = line.end;
    }
    arena.truncate(end);
}
