//! Finds the track of each piece, and writes how the piece differs from it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::coded::Coded;
use crate::frame::{Piece, find_slots, first_piece, for_each_gated_kind, opening_bytes};
use crate::mask::{Difference, Mask};
use crate::streams::op;
use crate::tracks::{Slots, TRACKS_LIMIT_BYTES, Tracks};

/// What a piece is about.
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

impl Subject {
    /// That of a component which comes next, if this belongs to an entity.
    fn followed_by(self, next_kind: u32) -> Option<Self> {
        match self {
            Self::Component { id, kind, repeat } if kind == next_kind => {
                Some(Self::Component { id, kind, repeat: repeat.wrapping_add(1) })
            }
            Self::Head { id } | Self::Component { id, .. } => Some(Self::Component { id, kind: next_kind, repeat: 0 }),
            Self::Prefix | Self::Opening => None,
        }
    }
}

/// Pieces with the same key share a track, as long as their slots are the same too.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    channel: u16,
    subject: Subject,
    piece_bytes: u32,
}

/// Codes bytes against what it has been given since it was last restarted. A `channel` keeps stations apart.
#[derive(Default)]
pub struct Encoder {
    tracks: Tracks,
    /// By shape.
    masks: Vec<Mask>,
    shape_numbers: FxHashMap<Slots, u32>,
    /// By track.
    keys: Vec<Key>,
    track_numbers: FxHashMap<Key, u32>,
    /// As the last keyframe listed them.
    gated_kinds: FxHashSet<u32>,
    /// Those of the piece in hand.
    slots: Slots,
}

impl Encoder {
    /// Forgets all tracks, so that what follows can be decoded alone.
    pub fn restart(&mut self) {
        self.tracks.clear();
        self.masks.clear();
        self.keys.clear();
        self.shape_numbers.clear();
        self.track_numbers.clear();
    }

    /// Whether it remembers so much that it should be restarted. At twice as much it predicts nothing new.
    pub fn is_full(&self) -> bool {
        self.tracks.size_bytes() > TRACKS_LIMIT_BYTES / 2
    }

    /// Codes bytes that stand before each message of a channel, and have their numbers in `slots`.
    pub fn put_prefix(&mut self, channel: u16, prefix: &[u8], slots: &Slots, out: &mut Coded) {
        assert_eq!(prefix.len(), slots.piece_bytes);
        self.put_piece(channel, Subject::Prefix, prefix, |found| found.clone_from(slots), out);
        out.flush(&mut self.tracks);
    }

    /// Codes a keyframe, as it is. Its gated components would lie among the tracks that move, and slow every frame.
    pub fn put_keyframe(&mut self, keyframe: &[u8], out: &mut Coded) {
        self.gated_kinds.clear();
        for_each_gated_kind(keyframe, |kind| _ = self.gated_kinds.insert(kind));
        out.put_literal(keyframe);
    }

    /// Codes a serialized frame. Anything else comes back as it was too, but saves nothing.
    pub fn put_frame(&mut self, channel: u16, frame: &[u8], out: &mut Coded) {
        let (opening, mut rest) = frame.split_at(opening_bytes(frame));
        self.put_piece(channel, Subject::Opening, opening, |slots| find_slots(opening, 0, slots), out);
        loop {
            rest = put_while_expected(self, rest, out);
            if rest.is_empty() {
                return out.flush(&mut self.tracks);
            }
            rest = self.put_unexpected(channel, rest, out);
        }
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
        let last_subject = self.keys.get(self.tracks.last() as usize).map(|key| key.subject);
        let is_after_new_track = self.tracks.expected().is_none();
        let (subject, fields_start) = match (what, last_subject) {
            (Piece::Head { id, envelope_bytes }, _) => (Some(Subject::Head { id }), envelope_bytes),
            // A new entity brings all its gated components, and most never come again.
            (Piece::Component { kind }, _) if is_after_new_track && self.gated_kinds.contains(&kind) => (None, 0),
            (Piece::Component { kind }, Some(last)) => (last.followed_by(kind), 0),
            _ => (None, 0),
        };
        match subject {
            Some(subject) => {
                self.put_piece(channel, subject, piece, |slots| find_slots(piece, fields_start, slots), out)
            }
            None => out.put_literal(piece),
        }
        after
    }

    /// Codes a piece on the track of its subject. `find_slots` is called only if more than numbers have changed.
    fn put_piece(
        &mut self,
        channel: u16,
        subject: Subject,
        piece: &[u8],
        find_slots: impl Fn(&mut Slots),
        out: &mut Coded,
    ) {
        let (key, expected) =
            (Key { channel, subject, piece_bytes: piece.len() as u32 }, self.tracks.expected_number());
        // The map is too large for the cache, so it is asked last.
        let is_expected = self.keys.get(expected as usize) == Some(&key);
        let known = if is_expected { Some(expected) } else { self.track_numbers.get(&key).copied() };
        let Some((number, track)) = known.and_then(|number| Some((number, self.tracks.get(number)?))) else {
            find_slots(&mut self.slots);
            return self.put_new_track(key, piece, out);
        };
        let patch_start = out.literals.len();
        self.masks[track.shape as usize].put_patch(track.memory, piece, &mut out.literals);
        let is_patched = out.literals[patch_start..].iter().fold(0, |all, byte| all | byte) != 0;
        if is_patched {
            find_slots(&mut self.slots);
            if self.slots != *track.slots {
                out.literals.truncate(patch_start);
                return self.put_new_track(key, piece, out);
            }
        }
        if number != expected {
            out.put_op(op::EXPECT, number as usize);
        }
        if is_patched {
            track.memory.iter_mut().zip(&out.literals[patch_start..]).for_each(|(byte, patch)| *byte ^= patch);
            out.put_numbers(op::PATCHED, piece, track);
        } else {
            out.literals.truncate(patch_start);
            if track.memory.starts_with(piece) {
                out.ops.push(op::SAME)
            } else {
                out.put_numbers(op::MOVED, piece, track)
            }
        }
        self.tracks.expect(number);
        self.tracks.advance();
    }

    /// Starts a track for a piece that has `self.slots`, if there is room.
    fn put_new_track(&mut self, key: Key, piece: &[u8], out: &mut Coded) {
        if piece.is_empty() || !self.tracks.can_hold_with_shape(&self.slots) {
            return out.put_literal(piece);
        }
        let known_shape = self.shape_numbers.get(&self.slots).copied();
        let shape = known_shape.unwrap_or_else(|| self.add_shape());
        out.put_op(op::NEW, shape as usize);
        if known_shape.is_none() {
            out.put_shape(&self.slots);
        }
        out.literals.extend_from_slice(piece);
        self.keys.push(key);
        self.track_numbers.insert(key, self.tracks.add(shape, piece).expect("there is memory for a track"));
    }

    fn add_shape(&mut self) -> u32 {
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
