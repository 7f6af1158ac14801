//! A block is up to 64 entities that are encoded together: first each component for all of them, as pieces in an
//! arena, and then each entity around its pieces. It is small enough to stay in the cache from one step to the next.

use std::ops::Range;

use crate::frame::Buffer;
use crate::head::{Heads, SPARE_BYTES};
use crate::mask::{BLOCK_LEN, Mask, places};
use crate::prefetch::prefetch;
use crate::schema::ENVELOPE;
use crate::wire::{Key, TWO_HEADERS_ROOM_BYTES};

/// Pieces are copied in steps of a fixed size, which takes no call. What follows overwrites the excess.
const STEP_BYTES: usize = SPARE_BYTES;
/// One step takes the head of an entity with a short name, and another its position or dynamics.
const SHORT_HEAD_BYTES: usize = 32;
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

/// The other pieces of each place, in the order in which they go out.
#[derive(Debug)]
struct Pieces {
    /// Every place's first piece, then every place's second, and so on: most have few, and this keeps those together.
    ranks: Vec<[Range<usize>; BLOCK_LEN]>,
    counts: [usize; BLOCK_LEN],
    /// The places whose count is not 0.
    holders: Mask,
    sizes: [usize; BLOCK_LEN],
}

impl Pieces {
    #[inline(always)]
    fn push(&mut self, place: usize, piece: Range<usize>) {
        let (place, rank) = (place % BLOCK_LEN, self.counts[place % BLOCK_LEN]);
        if rank >= self.ranks.len() {
            self.add_rank();
        }
        self.holders |= 1 << place;
        self.counts[place] += 1;
        self.sizes[place] += piece.end - piece.start;
        self.ranks[rank][place] = piece;
    }

    #[cold]
    fn add_rank(&mut self) {
        self.ranks.push([const { 0..0 }; BLOCK_LEN]);
    }

    #[inline(always)]
    fn of(&self, place: usize) -> impl Iterator<Item = Range<usize>> {
        self.ranks[..self.counts[place]].iter().map(move |rank| rank[place].clone())
    }
}

impl Block {
    pub fn new() -> Self {
        let pieces = Pieces { ranks: Vec::new(), counts: [0; BLOCK_LEN], holders: 0, sizes: [0; BLOCK_LEN] };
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
        if self.pieces.holders == 0 {
            return self.leads.push(start..start + size_bytes);
        }
        for place in 0..BLOCK_LEN {
            self.give(place, start + place * size_bytes..start + (place + 1) * size_bytes);
        }
    }

    /// Gives the entity at `place` a piece of the arena, after what it has so far.
    #[inline(always)]
    pub fn give(&mut self, place: usize, piece: Range<usize>) {
        self.pieces.push(place, piece);
    }

    /// Gives the entity at `place` whatever `write` appends to the arena.
    #[inline(always)]
    pub fn give_written(&mut self, place: usize, write: impl FnOnce(&mut Buffer)) {
        let start = self.arena.len();
        write(&mut self.arena);
        self.give(place, start..self.arena.len());
    }

    /// Gives each place whose size is not 0 the headers of a field that holds only a field of that size.
    pub fn give_headers(&mut self, keys: [Key; 2], sizes: &[usize; BLOCK_LEN]) {
        let filled = sizes.iter().rev().fold(0, |filled, &size| filled << 1 | Mask::from(size > 0));
        let (base, mut at) = (self.arena.len(), 0);
        let room = self.arena.spare(BLOCK_LEN * TWO_HEADERS_ROOM_BYTES);
        for place in places(filled) {
            let end = Key::write_two_headers(keys, sizes[place], room, at);
            self.pieces.push(place, base + at..base + end);
            at = end;
        }
        self.arena.commit(at);
    }

    #[inline]
    pub fn give_copy(&mut self, place: usize, bytes: &[u8]) {
        self.give_written(place, |arena| arena.append(bytes));
    }

    /// Appends to `out` what `give` has given the entity at `place`.
    pub fn gather(&self, place: usize, out: &mut Vec<u8>) {
        self.pieces.of(place).for_each(|piece| out.extend_from_slice(&self.arena.bytes()[piece]));
    }

    /// Appends the entities in `slots` to `frame`, notes in `written` where each one's components lie, and clears.
    pub fn flush(&mut self, heads: &Heads, slots: &[u32], frame: &mut Buffer, written: &mut Vec<Range<usize>>) {
        let lead_bytes: usize = self.leads.iter().map(|lead| lead.len()).sum();
        let shared_bytes = TWO_HEADERS_ROOM_BYTES + heads.longest_bytes() + lead_bytes;
        self.arena.append(&[0; LEAD_STEP_BYTES]);
        let (base, first) = (frame.len(), written.len());
        written.resize(first + slots.len(), 0..0);
        let out = frame.spare(slots.len() * shared_bytes + self.pieces.sizes.iter().sum::<usize>() + LEAD_STEP_BYTES);
        let written = &mut written[first..];
        let size_bytes = match &self.leads[..] {
            [first, second] => lay_out(self, [first.clone(), second.clone()], heads, slots, base, out, written),
            leads => lay_out(self, leads, heads, slots, base, out, written),
        };
        frame.commit(size_bytes);
        self.clear();
    }

    pub fn clear(&mut self) {
        self.arena.truncate(self.templates_end);
        self.leads.clear();
        for place in places(std::mem::take(&mut self.pieces.holders)) {
            (self.pieces.counts[place], self.pieces.sizes[place]) = (0, 0);
        }
    }
}

/// Writes each entity's headers, head and pieces to `out`, which lies at `base` in its frame. Returns their size.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn lay_out<Leads: AsRef<[Range<usize>]>>(
    block: &Block,
    leads: Leads,
    heads: &Heads,
    slots: &[u32],
    base: usize,
    out: &mut [u8],
    written: &mut [Range<usize>],
) -> usize {
    let (keys, arena, mut at) = ([ENVELOPE.entities, ENVELOPE.entity], block.arena.bytes(), 0);
    let lead_bytes: usize = leads.as_ref().iter().map(|lead| lead.len()).sum();
    for (place, (&slot, written)) in slots.iter().zip(written).enumerate().take(BLOCK_LEN) {
        let (head, size_bytes) = (heads.range(slot), lead_bytes + block.pieces.sizes[place]);
        prefetch(heads.bytes(), head.start + BLOCK_LEN * heads.pitch_bytes());
        at = Key::write_two_headers(keys, head.end - head.start + size_bytes, out, at);
        at = match heads.pitch_bytes() {
            ..=SHORT_HEAD_BYTES => copy_piece::<SHORT_HEAD_BYTES>(heads.bytes(), head, out, at),
            _ => copy_piece::<STEP_BYTES>(heads.bytes(), head, out, at),
        };
        *written = base + at..base + at + size_bytes;
        for lead in leads.as_ref() {
            let shift = place * (lead.end - lead.start);
            at = copy_piece::<LEAD_STEP_BYTES>(arena, lead.start + shift..lead.end + shift, out, at);
        }
        if block.pieces.holders >> place & 1 == 1 {
            for piece in block.pieces.of(place) {
                at = copy_piece::<STEP_BYTES>(arena, piece, out, at);
            }
        }
    }
    at
}

/// Copies `piece` of `source` to `at` in `out`, `STEP` bytes at a time, and returns where it ends there.
#[inline(always)]
fn copy_piece<const STEP: usize>(source: &[u8], piece: Range<usize>, out: &mut [u8], at: usize) -> usize {
    let (mut from, mut to) = (piece.start, at);
    loop {
        prefetch(out, to + FRAME_AHEAD_BYTES + STEP / 2);
        out[to..to + STEP].copy_from_slice(&source[from..from + STEP]);
        (from, to) = (from + STEP, to + STEP);
        if from >= piece.end {
            return at + (piece.end - piece.start);
        }
    }
}
