//! The streams of one chunk while they are being written.

use heat_wire::put_varint;

use crate::residuals::ResidualWriter;
use crate::streams::{Streams, op};
use crate::tracks::{Slots, Track, Tracks};

/// Where the encoder writes. Its memory serves for one chunk after another.
#[derive(Default)]
pub struct Coded {
    pub(crate) ops: Vec<u8>,
    pub(crate) literals: Vec<u8>,
    wide: ResidualWriter<i64>,
    narrow: ResidualWriter<i32>,
}

impl Coded {
    /// Empties it for the next chunk.
    pub fn clear(&mut self) {
        self.ops.clear();
        self.literals.clear();
        self.wide.clear();
        self.narrow.clear();
    }

    /// All that has been written since it was cleared. Some work is left for this, which another thread can do.
    pub fn streams(&mut self) -> Streams<&[u8]> {
        Streams { ops: &self.ops, literals: &self.literals, wide: self.wide.trimmed(), narrow: self.narrow.trimmed() }
    }

    /// Adds bytes that are like no others, and need no encoder.
    pub fn put_literal(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.put_op(op::LITERAL, bytes.len());
            self.literals.extend_from_slice(bytes);
        }
    }

    pub(crate) fn put_op(&mut self, op: u8, argument: usize) {
        self.ops.push(op);
        put_varint(argument as u64, &mut self.ops);
    }

    pub(crate) fn put_shape(&mut self, slots: &Slots) {
        put_varint(slots.piece_bytes as u64, &mut self.ops);
        for (offsets, width) in [(&slots.wide, 8), (&slots.narrow, 4)] {
            put_varint(offsets.len() as u64, &mut self.ops);
            let mut end = 0;
            for &offset in offsets {
                put_varint((offset - end).into(), &mut self.ops);
                end = offset + width;
            }
        }
    }

    /// Completes the work of `put_numbers`, which is done in batches.
    pub(crate) fn flush(&mut self, tracks: &mut Tracks) {
        self.wide.flush(&mut tracks.wide);
        self.narrow.flush(&mut tracks.narrow);
    }

    /// Moves the numbers of `track` on to those of `piece`.
    #[inline(always)]
    pub(crate) fn put_numbers(&mut self, op: u8, piece: &[u8], track: Track) {
        self.ops.push(op);
        self.wide.gather(&track.slots.wide, piece, track.memory, track.wide.1);
        self.narrow.gather(&track.slots.narrow, piece, track.memory, track.narrow.1);
        if self.wide.has_whole_batch() {
            self.wide.flush(track.wide.0);
        }
        if self.narrow.has_whole_batch() {
            self.narrow.flush(track.narrow.0);
        }
    }
}
