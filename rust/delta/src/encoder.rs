//! Finds the track of each piece, and writes how the piece differs from it.

use heat_wire::put_varint;
use rustc_hash::FxHashMap;

use crate::frame::{Piece, find_slots, first_piece, opening_bytes};
use crate::mask::{Difference, Mask};
use crate::residuals::ResidualWriter;
use crate::streams::{Streams, op};
use crate::tracks::{Slots, TRACKS_LIMIT_BYTES, Track, Tracks};

/// Where the encoder writes. Its memory serves for one chunk after another.
#[derive(Default)]
pub struct Coded {
    ops: Vec<u8>,
    literals: Vec<u8>,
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

    #[inline(always)]
    fn put_numbers(&mut self, op: u8, piece: &[u8], track: Track) {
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

/// What a piece is. One that is the same thing, in the same shape, continues the same track.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    /// What the caller puts before each frame.
    Prefix,
    /// A frame's time and sequence.
    Opening,
    /// The start of an entity.
    Head { id: u64 },
    /// `repeat` counts those of its kind before it, as with wheels.
    Component { id: u64, kind: u32, repeat: u16 },
}

/// Codes bytes against what it has been given since it was last restarted. A `channel` keeps stations apart.
#[derive(Default)]
pub struct Encoder {
    tracks: Tracks,
    /// By shape.
    masks: Vec<Mask>,
    shape_numbers: FxHashMap<Slots, u32>,
    /// By track.
    subjects: Vec<Subject>,
    /// By channel, subject and shape.
    track_numbers: FxHashMap<(u16, Subject, u32), u32>,
    /// Those of the piece in hand.
    slots: Slots,
}

impl Encoder {
    /// Forgets everything, so that what follows can be decoded alone.
    pub fn restart(&mut self) {
        self.tracks.clear();
        self.masks.clear();
        self.subjects.clear();
        self.shape_numbers.clear();
        self.track_numbers.clear();
    }

    /// Whether it remembers so much that it should be restarted. At twice as much it predicts nothing new.
    pub fn is_full(&self) -> bool {
        self.tracks.size_bytes() > TRACKS_LIMIT_BYTES / 2
    }

    /// Codes bytes that are like no others.
    pub fn put_literal(&self, bytes: &[u8], out: &mut Coded) {
        if !bytes.is_empty() {
            out.ops.push(op::LITERAL);
            put_varint(bytes.len() as u64, &mut out.ops);
            out.literals.extend_from_slice(bytes);
        }
    }

    /// Codes bytes that stand before each message of a channel, and have their numbers in `slots`.
    pub fn put_prefix(&mut self, channel: u16, prefix: &[u8], slots: &Slots, out: &mut Coded) {
        assert_eq!(prefix.len(), slots.piece_bytes);
        self.slots.clone_from(slots);
        self.put_in_slots(channel, Subject::Prefix, prefix, out);
        self.flush(out);
    }

    /// Codes a serialized frame. Anything else comes back as it was too, but saves nothing.
    pub fn put_frame(&mut self, channel: u16, frame: &[u8], out: &mut Coded) {
        let (opening, mut rest) = frame.split_at(opening_bytes(frame));
        find_slots(opening, 0, &mut self.slots);
        self.put_in_slots(channel, Subject::Opening, opening, out);
        loop {
            rest = put_while_expected(self, rest, out);
            if rest.is_empty() {
                return self.flush(out);
            }
            rest = self.put_unexpected(channel, rest, out);
        }
    }

    fn flush(&mut self, out: &mut Coded) {
        out.wide.flush(&mut self.tracks.wide);
        out.narrow.flush(&mut self.tracks.narrow);
    }

    /// Codes the start of `rest` if that differs from the expected track in nothing but its numbers. Gives what is left.
    #[inline(always)]
    fn put_if_expected<'a>(&mut self, rest: &'a [u8], out: &mut Coded) -> Option<&'a [u8]> {
        let track = self.tracks.expected()?;
        let (piece, after) = rest.split_at_checked(track.slots.piece_bytes)?;
        match self.masks[track.shape as usize].compare(track.memory, rest)? {
            Difference::None => out.ops.push(op::SAME),
            Difference::InSlots => out.put_numbers(op::MOVED, piece, track),
            Difference::Elsewhere => return None,
        }
        self.tracks.advance();
        Some(after)
    }

    /// Parses and codes the piece with which `rest` starts. Gives what is left.
    fn put_unexpected<'a>(&mut self, channel: u16, rest: &'a [u8], out: &mut Coded) -> &'a [u8] {
        let (what, size_bytes) = first_piece(rest);
        let (piece, after) = rest.split_at(size_bytes);
        match (what, self.subjects.get(self.tracks.last() as usize)) {
            (Piece::Head { id, envelope_bytes }, _) => {
                find_slots(piece, envelope_bytes, &mut self.slots);
                self.put_in_slots(channel, Subject::Head { id }, piece, out);
            }
            (Piece::Component { kind }, Some(last @ &(Subject::Head { id } | Subject::Component { id, .. }))) => {
                let repeat = match *last {
                    Subject::Component { kind: last_kind, repeat, .. } if last_kind == kind => repeat.wrapping_add(1),
                    _ => 0,
                };
                find_slots(piece, 0, &mut self.slots);
                self.put_in_slots(channel, Subject::Component { id, kind, repeat }, piece, out);
            }
            _ => self.put_literal(piece, out),
        }
        after
    }

    /// Codes a piece that has `self.slots`, on the track of its subject.
    fn put_in_slots(&mut self, channel: u16, subject: Subject, piece: &[u8], out: &mut Coded) {
        let shape = self.shape_numbers.get(&self.slots).copied();
        if let Some(&number) = shape.and_then(|shape| self.track_numbers.get(&(channel, subject, shape))) {
            self.put_on_track(number, piece, out);
        } else if !piece.is_empty() && self.tracks.can_hold_with_shape(&self.slots) {
            out.ops.push(op::NEW);
            put_varint(shape.map_or(self.masks.len() as u64, u64::from), &mut out.ops);
            let shape = shape.unwrap_or_else(|| self.put_new_shape(out));
            out.literals.extend_from_slice(piece);
            let number = self.tracks.add(shape, piece).expect("there is memory for a track");
            self.subjects.push(subject);
            self.track_numbers.insert((channel, subject, shape), number);
        } else {
            self.put_literal(piece, out);
        }
    }

    fn put_on_track(&mut self, number: u32, piece: &[u8], out: &mut Coded) {
        if self.tracks.expect(number) {
            out.ops.push(op::EXPECT);
            put_varint(number.into(), &mut out.ops);
        }
        let track = self.tracks.expected().expect("the track exists");
        let start = out.literals.len();
        self.masks[track.shape as usize].put_patch(track.memory, piece, &mut out.literals);
        if out.literals[start..].iter().any(|&byte| byte != 0) {
            track.memory.iter_mut().zip(&out.literals[start..]).for_each(|(byte, patch)| *byte ^= patch);
            out.put_numbers(op::PATCHED, piece, track);
        } else {
            out.literals.truncate(start);
            match track.memory.starts_with(piece) {
                true => out.ops.push(op::SAME),
                false => out.put_numbers(op::MOVED, piece, track),
            }
        }
        self.tracks.advance();
    }

    fn put_new_shape(&mut self, out: &mut Coded) -> u32 {
        put_varint(self.slots.piece_bytes as u64, &mut out.ops);
        for (offsets, width) in [(&self.slots.wide, 8), (&self.slots.narrow, 4)] {
            put_varint(offsets.len() as u64, &mut out.ops);
            let mut end = 0;
            for &offset in offsets {
                put_varint((offset - end).into(), &mut out.ops);
                end = offset + width;
            }
        }
        let shape = self.tracks.add_shape(self.slots.clone()).expect("there is memory for a shape");
        self.masks.push(Mask::new(&self.slots));
        self.shape_numbers.insert(self.slots.clone(), shape);
        shape
    }
}

/// Nearly always a piece follows the same one as last time, and then it needs no parsing. Gives what is left.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn put_while_expected<'a>(encoder: &mut Encoder, mut rest: &'a [u8], out: &mut Coded) -> &'a [u8] {
    while let Some(after) = encoder.put_if_expected(rest, out) {
        rest = after;
    }
    rest
}
