//! Entities are encoded a block at a time: first each component for the whole block, then the entities around them.
//! A block is small enough that its rows and bytes stay in the first-level cache from one step to the next.

use std::ops::Range;

use crate::frame::Buffer;
use crate::head::Heads;
use crate::prefetch::prefetch;
use crate::rows::RowIndex;
use crate::schema::ENVELOPE;
use crate::wire::Key;

pub const BLOCK_LEN: usize = Mask::BITS as usize;

/// One bit for each place in a block.
pub type Mask = u64;

/// The places that `mask` marks, ascending.
#[inline]
pub fn places(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(place)
    })
}

/// Marks the places at which `marks` is true.
#[inline]
pub fn mask_of(marks: impl Iterator<Item = bool>) -> Mask {
    marks.enumerate().fold(0, |mask, (place, mark)| mask | Mask::from(mark) << place)
}

/// The range that `numbers` count through, if they do.
#[inline]
pub fn as_run(numbers: &[u32]) -> Option<Range<usize>> {
    let first = *numbers.first()?;
    let strays = numbers.iter().zip(0..).fold(0, |strays, (number, step)| strays | (number ^ first.wrapping_add(step)));
    (strays == 0).then(|| first as usize..first as usize + numbers.len())
}

/// The entities of one block.
pub struct Members<'a> {
    /// Their rows in the entity table, ascending.
    pub rows: &'a [u32],
    /// Where the engine remembers each.
    pub slots: &'a [u32],
    /// Set if neither rows nor slots have a gap, as is usual until entities have come and gone.
    pub runs: Option<(Range<usize>, Range<usize>)>,
}

/// Some entities, cut into blocks.
#[derive(Debug, Default, Clone)]
pub struct Selection {
    /// Their rows in the entity table, ascending, and the slot of each.
    pub rows: Vec<u32>,
    pub slots: Vec<u32>,
    /// `Members::runs` of each block.
    runs: Vec<Option<(Range<usize>, Range<usize>)>>,
}

impl Selection {
    /// To be called whenever rows and slots have been changed.
    pub fn find_runs(&mut self) {
        let chunks = self.rows.chunks(BLOCK_LEN).zip(self.slots.chunks(BLOCK_LEN));
        self.runs.clear();
        self.runs.extend(chunks.map(|(rows, slots)| as_run(rows).and_then(|rows| Some((rows, as_run(slots)?)))));
    }

    pub fn blocks(&self) -> impl Iterator<Item = Members<'_>> {
        let chunks = self.rows.chunks(BLOCK_LEN).zip(self.slots.chunks(BLOCK_LEN)).zip(&self.runs);
        chunks.map(|((rows, slots), runs)| Members { rows, slots, runs: runs.clone() })
    }
}

/// The members that have a row in a table of at most one row each.
pub struct Holders {
    pub mask: Mask,
    rows: [u32; BLOCK_LEN],
}

impl Holders {
    #[inline]
    pub fn new(members: &Members, index: &RowIndex) -> Self {
        let (mut mask, mut rows, mut count) = (0, [0; BLOCK_LEN], 0);
        if index.is_aligned() {
            rows[..members.rows.len()].copy_from_slice(members.rows);
            return Self { mask: Mask::MAX >> (BLOCK_LEN - members.rows.len()), rows };
        }
        for (place, entity) in members.rows.iter().enumerate() {
            if let Some(&row) = index.rows_of(entity).first() {
                rows[count % BLOCK_LEN] = row;
                mask |= 1 << place;
                count += 1;
            }
        }
        Self { mask, rows }
    }

    /// Their rows, in the order of their places.
    pub fn rows(&self) -> &[u32] {
        &self.rows[..self.mask.count_ones() as usize]
    }
}

/// Where in the arena one type of component lies, for the places of a block.
#[derive(Debug, Clone)]
enum Piece {
    /// One for each place of a full block, all of one size and side by side.
    Each {
        start: usize,
        size_bytes: usize,
    },
    One {
        place: usize,
        start: usize,
        size_bytes: usize,
    },
}

#[derive(Debug)]
pub struct Block {
    /// The templates' copies, which outlast the block, and after them whatever else has been encoded for it.
    pub arena: Vec<u8>,
    templates_end: usize,
    /// Those of one place are in the order of their components' numbers.
    pieces: Vec<Piece>,
    /// Of the components of each place, not counting `Piece::Each`.
    sizes: [usize; BLOCK_LEN],
    size_of_each: usize,
}

/// Two one-byte keys, each with a length.
const LONGEST_HEADERS_BYTES: usize = 12;

/// Copied whatever a lead's size, since a fixed size takes no call. What follows overwrites the excess.
const LEAD_BYTES: usize = 80;

/// About one block of plain entities.
const FRAME_AHEAD_BYTES: usize = 12 << 10;

impl Block {
    pub fn new() -> Self {
        Self { arena: Vec::new(), templates_end: 0, pieces: Vec::new(), sizes: [0; BLOCK_LEN], size_of_each: 0 }
    }

    /// Makes a lasting home for a template's copies.
    pub fn reserve(&mut self, blanks: &[u8]) -> Range<usize> {
        self.arena.extend_from_slice(blanks);
        std::mem::replace(&mut self.templates_end, self.arena.len())..self.arena.len()
    }

    /// Gives each place of a full block one of the equal pieces that lie side by side from `start` on.
    #[inline]
    pub fn give_each(&mut self, start: usize, size_bytes: usize) {
        self.pieces.push(Piece::Each { start, size_bytes });
        self.size_of_each += size_bytes;
    }

    /// Gives the entity at `place` some of the arena, after what it has so far.
    #[inline]
    pub fn give(&mut self, place: usize, start: usize, size_bytes: usize) {
        self.pieces.push(Piece::One { place, start, size_bytes });
        self.sizes[place] += size_bytes;
    }

    /// Gives the entity at `place` whatever `write` appends to the arena.
    #[inline]
    pub fn write(&mut self, place: usize, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.arena.len();
        write(&mut self.arena);
        if self.arena.len() > start {
            self.give(place, start, self.arena.len() - start);
        }
    }

    /// Appends the entities in `slots` to `frame`, notes in `written` where each one's components lie, and starts afresh.
    pub fn flush(&mut self, heads: &Heads, slots: &[u32], frame: &mut Buffer, written: &mut Vec<Range<usize>>) {
        self.sizes.iter_mut().for_each(|size| *size += self.size_of_each);
        let base = frame.len();
        let headers_bytes = BLOCK_LEN * (heads.room_bytes() + LONGEST_HEADERS_BYTES);
        let out = frame.spare(self.sizes.iter().sum::<usize>() + headers_bytes + LEAD_BYTES);
        let mut cursors = [0; BLOCK_LEN];
        self.arena.extend_from_slice(&[0; LEAD_BYTES]);
        // Most entities start with position and dynamics, which are best written in the same pass as their heads.
        let lead = |at| match self.pieces.get(at) {
            Some(&Piece::Each { start, size_bytes }) if size_bytes <= LEAD_BYTES => {
                Some(Lead { pieces: &self.arena[start..], size_bytes })
            }
            _ => None,
        };
        let (lead_count, end) = match (lead(0), lead(1)) {
            (Some(first), Some(second)) => (2, lay_out(heads, slots, &self.sizes, [first, second], out, &mut cursors)),
            (Some(first), None) => (1, lay_out(heads, slots, &self.sizes, [first], out, &mut cursors)),
            _ => (0, lay_out(heads, slots, &self.sizes, [], out, &mut cursors)),
        };
        written.extend(cursors[..slots.len()].iter().zip(&self.sizes).map(|(at, size)| base + at..base + at + size));
        if lead_count < self.pieces.len() {
            let lead_bytes: usize = (0..lead_count).filter_map(lead).map(|lead| lead.size_bytes).sum();
            cursors.iter_mut().for_each(|cursor| *cursor += lead_bytes);
        }
        for piece in self.pieces.drain(..).skip(lead_count) {
            match piece {
                Piece::Each { start, size_bytes } => {
                    copy_each(&self.arena[start..][..BLOCK_LEN * size_bytes], out, &mut cursors);
                }
                Piece::One { place, start, size_bytes } => {
                    out[cursors[place]..][..size_bytes].copy_from_slice(&self.arena[start..][..size_bytes]);
                    cursors[place] += size_bytes;
                }
            }
        }
        frame.commit(end);
        self.arena.truncate(self.templates_end);
        (self.sizes, self.size_of_each) = ([0; BLOCK_LEN], 0);
    }
}

/// A `Piece::Each` that comes before any other.
#[derive(Clone, Copy)]
struct Lead<'a> {
    /// With `LEAD_BYTES` to spare at the end.
    pieces: &'a [u8],
    size_bytes: usize,
}

/// Writes each entity's head and `leads`, and leaves a gap for the rest. Notes in `cursors` where its components start,
/// and returns where the last entity ends.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn lay_out<const N: usize>(
    heads: &Heads,
    slots: &[u32],
    sizes: &[usize],
    leads: [Lead; N],
    out: &mut [u8],
    cursors: &mut [usize],
) -> usize {
    let (keys, mut at) = ([ENVELOPE.entities, ENVELOPE.entity], 0);
    for (place, ((&slot, size), cursor)) in slots.iter().zip(sizes).zip(cursors).enumerate() {
        let head = heads.get(slot);
        at = Key::write_two_headers(keys, head.len() + size, out, at);
        head.write(&mut out[at..]);
        prefetch(out, at + FRAME_AHEAD_BYTES);
        *cursor = at + head.len();
        let mut to = *cursor;
        for Lead { pieces, size_bytes } in leads {
            prefetch(out, to + FRAME_AHEAD_BYTES + LEAD_BYTES / 2);
            out[to..to + LEAD_BYTES].copy_from_slice(&pieces[place * size_bytes..][..LEAD_BYTES]);
            to += size_bytes;
        }
        at = *cursor + size;
    }
    at
}

/// Deals `pieces` out to `cursors`. A loop for each class of size takes a few moves a piece, in place of a call.
fn copy_each(pieces: &[u8], out: &mut [u8], cursors: &mut [usize; BLOCK_LEN]) {
    /// For pieces of `N` to `N + 16` bytes, or with 0 of any size.
    #[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
    fn deal<const N: usize>(pieces: &[u8], out: &mut [u8], cursors: &mut [usize; BLOCK_LEN]) {
        for (piece, cursor) in pieces.chunks_exact(pieces.len() / BLOCK_LEN).zip(cursors) {
            let to = &mut out[*cursor..*cursor + piece.len()];
            prefetch(to, FRAME_AHEAD_BYTES + N / 2);
            *cursor += piece.len();
            if N == 0 {
                to.copy_from_slice(piece);
            } else {
                to[..N].copy_from_slice(&piece[..N]);
                to[piece.len() - 16..].copy_from_slice(&piece[piece.len() - 16..]);
            }
        }
    }
    match pieces.len() / BLOCK_LEN {
        16..=32 => deal::<16>(pieces, out, cursors),
        33..=48 => deal::<32>(pieces, out, cursors),
        49..=64 => deal::<48>(pieces, out, cursors),
        65..=80 => deal::<64>(pieces, out, cursors),
        _ => deal::<0>(pieces, out, cursors),
    }
}
