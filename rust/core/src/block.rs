//! A block is up to 64 entities that are encoded together: first each component for all of them, as pieces in an
//! arena, and then each entity around its pieces. It is small enough to stay in the cache from one step to the next.

use std::ops::Range;

use heat_arrays::prefetch;

use crate::frame::Buffer;
use crate::head::{Heads, SPARE_BYTES};
use crate::mask::{BLOCK_LEN, Mask, places};
use crate::schema::ENVELOPE;
use crate::selection::Members;
use crate::wire::{TWO_HEADERS_ROOM_BYTES, TwoKeys};

/// Pieces are copied in steps of a fixed size, which takes no call. What follows overwrites the excess.
const STEP_BYTES: usize = SPARE_BYTES;
/// The head of an entity with a short name fits one step of this size.
const SHORT_HEAD_BYTES: usize = 32;
/// A position or dynamics fits one step of this size.
const LEAD_STEP_BYTES: usize = 80;

/// About one block of plain entities.
const FRAME_AHEAD_BYTES: usize = 12 << 10;

#[derive(Debug)]
pub struct Block {
    /// The templates' copies, which outlast the block, and after them whatever else has been encoded for it.
    pub arena: Buffer,
    templates_end: usize,
    /// The pieces that every place starts with, each as that of place 0. Those of the others follow it.
    leads: Vec<Range<usize>>,
    pieces: Pieces,
}

/// Some bytes of the arena.
#[derive(Debug, Clone, Copy, Default)]
struct Piece {
    start: usize,
    size_bytes: usize,
}

impl From<Range<usize>> for Piece {
    #[inline(always)]
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start, size_bytes: range.end - range.start }
    }
}

/// The other pieces of each place, in the order in which they go out.
#[derive(Debug)]
struct Pieces {
    /// Every place's first piece, then every place's second, and so on: most have few, and this keeps those together.
    ranks: Vec<[Piece; BLOCK_LEN]>,
    counts: [usize; BLOCK_LEN],
    sizes: [usize; BLOCK_LEN],
    is_empty: bool,
}

impl Pieces {
    /// Adds each piece to those of its place.
    #[inline(always)]
    fn extend(&mut self, pieces: impl Iterator<Item = (usize, Range<usize>)>) {
        self.is_empty = false;
        let mut ranks = &mut self.ranks[..];
        for (place, piece) in pieces {
            let (place, piece, count) = (place % BLOCK_LEN, Piece::from(piece), self.counts[place % BLOCK_LEN]);
            match ranks.get_mut(count) {
                Some(rank) => rank[place] = piece,
                None => ranks = with_another_rank(&mut self.ranks, piece),
            }
            self.counts[place] = count + 1;
            self.sizes[place] += piece.size_bytes;
        }
    }

    #[inline(always)]
    fn of(&self, place: usize) -> impl Iterator<Item = Piece> {
        self.ranks[..self.counts[place % BLOCK_LEN]].iter().map(move |rank| rank[place % BLOCK_LEN])
    }
}

#[cold]
fn with_another_rank(ranks: &mut Vec<[Piece; BLOCK_LEN]>, piece: Piece) -> &mut [[Piece; BLOCK_LEN]] {
    ranks.push([piece; BLOCK_LEN]);
    ranks
}

impl Block {
    pub fn new() -> Self {
        let pieces = Pieces { ranks: Vec::new(), counts: [0; BLOCK_LEN], sizes: [0; BLOCK_LEN], is_empty: true };
        Self { arena: Buffer::default(), templates_end: 0, leads: Vec::new(), pieces }
    }

    /// Makes a lasting home for a template's copies, and says where it starts.
    pub fn reserve(&mut self, size_bytes: usize) -> usize {
        self.arena.spare(size_bytes);
        self.arena.commit(size_bytes);
        std::mem::replace(&mut self.templates_end, self.arena.len())
    }

    /// Gives each place of a full block one of the equal pieces that lie side by side from `start` on.
    #[inline]
    pub fn give_each(&mut self, start: usize, size_bytes: usize) {
        if self.pieces.is_empty {
            return self.leads.push(start..start + size_bytes);
        }
        self.give((0..BLOCK_LEN).map(|place| (place, start + place * size_bytes..start + (place + 1) * size_bytes)));
    }

    /// Gives pieces of the arena to the entities at their places, after what those have so far.
    #[inline(always)]
    pub fn give(&mut self, pieces: impl Iterator<Item = (usize, Range<usize>)>) {
        self.pieces.extend(pieces);
    }

    /// Gives the entity at `place` whatever `write` appends to the arena.
    #[inline(always)]
    pub fn give_written(&mut self, place: usize, write: impl FnOnce(&mut Buffer)) {
        let start = self.arena.len();
        write(&mut self.arena);
        self.give(std::iter::once((place, start..self.arena.len())));
    }

    /// Puts the headers of two fields before whatever pieces `give` gives each of the `holders`, unless they are empty.
    /// The first piece grows by them, so each must have `TWO_HEADERS_ROOM_BYTES` of the arena free before it.
    #[inline(always)]
    pub fn enclose(&mut self, keys: TwoKeys, holders: Mask, give: impl FnOnce(&mut Self)) {
        let (firsts, sizes_before) = (self.pieces.counts, self.pieces.sizes);
        give(self);
        let (arena, ranks) = (self.arena.bytes_mut(), &mut self.pieces.ranks[..]);
        for place in places(holders) {
            let length = self.pieces.sizes[place] - sizes_before[place];
            if length > 0 {
                let first = &mut ranks[firsts[place]][place];
                let header_bytes = keys.write_headers_before(length, arena, first.start);
                *first = Piece { start: first.start - header_bytes, size_bytes: header_bytes + first.size_bytes };
                self.pieces.sizes[place] += header_bytes;
            }
        }
    }

    #[inline]
    pub fn give_copy(&mut self, place: usize, bytes: &[u8]) {
        self.give_written(place, |arena| arena.append(bytes));
    }

    /// Appends to `out` what `give` has given the entity at `place`.
    pub fn gather(&self, place: usize, out: &mut Vec<u8>) {
        for Piece { start, size_bytes } in self.pieces.of(place) {
            out.extend_from_slice(&self.arena.bytes()[start..][..size_bytes]);
        }
    }

    /// Appends the `members` to `frame`, notes in `written` where each one's components lie, and clears.
    pub fn flush(&mut self, heads: &Heads, members: &Members, frame: &mut Buffer, written: &mut Vec<Range<usize>>) {
        let count = members.slots.len();
        let lead_bytes: usize = self.leads.iter().map(|lead| lead.len()).sum();
        let shared_bytes = TWO_HEADERS_ROOM_BYTES + heads.longest_bytes() + lead_bytes;
        self.arena.append(&[0; LEAD_STEP_BYTES]);
        let (base, first) = (frame.len(), written.len());
        written.resize(first + count, 0..0);
        let out = frame.spare(count * shared_bytes + self.pieces.sizes.iter().sum::<usize>() + LEAD_STEP_BYTES);
        let written = &mut written[first..];
        let size_bytes = match &self.leads[..] {
            [first, second] => lay_out(self, [first.clone(), second.clone()], heads, members, base, out, written),
            leads => lay_out(self, leads, heads, members, base, out, written),
        };
        frame.commit(size_bytes);
        self.clear();
    }

    pub fn clear(&mut self) {
        self.arena.truncate(self.templates_end);
        self.leads.clear();
        if !std::mem::replace(&mut self.pieces.is_empty, true) {
            (self.pieces.counts, self.pieces.sizes) = ([0; BLOCK_LEN], [0; BLOCK_LEN]);
        }
    }
}

/// Writes each entity's headers, head and pieces to `out`, which lies at `base` in its frame. Returns their size.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn lay_out<Leads: AsRef<[Range<usize>]>>(
    block: &Block,
    leads: Leads,
    heads: &Heads,
    members: &Members,
    base: usize,
    out: &mut [u8],
    written: &mut [Range<usize>],
) -> usize {
    let (keys, arena, mut at) = (TwoKeys::new([ENVELOPE.entities, ENVELOPE.entity]), block.arena.bytes(), 0);
    let lead_bytes: usize = leads.as_ref().iter().map(|lead| lead.len()).sum();
    let slots = members.slots.iter().zip(members.next_slots);
    // A length of 0x80 or more takes two bytes or more, which spares the headers their test for one.
    let are_all_long = heads.shortest_bytes() + lead_bytes >= 0x80;
    // Said once, this spares each step a check.
    assert!(arena.len() >= LEAD_STEP_BYTES && out.len() >= LEAD_STEP_BYTES && heads.bytes().len() >= STEP_BYTES);
    for (place, ((&slot, &next_slot), written)) in slots.zip(written).enumerate().take(BLOCK_LEN) {
        let (head, size_bytes) = (heads.range(slot), lead_bytes + block.pieces.sizes[place]);
        heads.prefetch(next_slot);
        let length = head.end - head.start + size_bytes;
        at = if are_all_long {
            keys.write_headers(length.max(0x80), out, at)
        } else {
            keys.write_headers(length, out, at)
        };
        at = match heads.pitch_bytes() {
            ..=SHORT_HEAD_BYTES => copy_piece::<SHORT_HEAD_BYTES>(heads.bytes(), head.into(), out, at),
            _ => copy_piece::<STEP_BYTES>(heads.bytes(), head.into(), out, at),
        };
        *written = base + at..base + at + size_bytes;
        for lead in leads.as_ref() {
            let Piece { start, size_bytes } = lead.clone().into();
            at = copy_piece::<LEAD_STEP_BYTES>(arena, Piece { start: start + place * size_bytes, size_bytes }, out, at);
        }
        for piece in block.pieces.of(place) {
            at = copy_piece::<STEP_BYTES>(arena, piece, out, at);
        }
    }
    at
}

/// Copies `piece` of `source` to `at` in `out`, `STEP` bytes at a time, and returns where it ends there.
#[inline(always)]
fn copy_piece<const STEP: usize>(source: &[u8], piece: Piece, out: &mut [u8], at: usize) -> usize {
    copy_step::<STEP>(source, piece.start, out, at);
    let mut done_bytes = STEP;
    while done_bytes < piece.size_bytes {
        copy_step::<STEP>(source, piece.start + done_bytes, out, at + done_bytes);
        done_bytes += STEP;
    }
    at + piece.size_bytes
}

#[inline(always)]
fn copy_step<const STEP: usize>(source: &[u8], from: usize, out: &mut [u8], to: usize) {
    // Put this way, each side takes one comparison.
    assert!(from <= source.len().checked_sub(STEP).expect("it has room to spare"));
    assert!(to <= out.len().checked_sub(STEP).expect("it has room to spare"));
    prefetch(out, to + FRAME_AHEAD_BYTES + STEP / 2);
    out[to..][..STEP].copy_from_slice(&source[from..][..STEP]);
}
