//! Entities are encoded a block at a time: first each component for the whole block, then the entities around them.
//! A block is small enough that its rows and bytes stay in the first-level cache from one step to the next.

use std::ops::Range;

use crate::schema::Envelope;

pub const BLOCK_LEN: usize = Mask::BITS as usize;

/// One bit for each place in a block.
pub type Mask = u64;

/// The entities of one block.
#[derive(Clone, Copy)]
pub struct Members<'a> {
    /// Their rows in the entity table, ascending.
    pub rows: &'a [u32],
    /// Where the engine remembers each.
    pub slots: &'a [u32],
}

/// Serialized components that belong to the entity at one place in the block.
#[derive(Debug)]
struct Piece {
    place: usize,
    bytes: Range<usize>,
}

#[derive(Debug, Default)]
pub struct Block {
    /// The templates' copies, which outlast the block, and after them whatever else has been encoded for it.
    pub arena: Vec<u8>,
    templates_end: usize,
    pieces: Vec<Piece>,
}

impl Block {
    /// Makes a lasting home for a template's copies.
    pub fn reserve(&mut self, blanks: &[u8]) -> Range<usize> {
        self.arena.extend_from_slice(blanks);
        std::mem::replace(&mut self.templates_end, self.arena.len())..self.arena.len()
    }

    /// Gives `bytes` of the arena to the entity at `place`, after what it has so far.
    #[inline]
    pub fn add(&mut self, place: usize, bytes: Range<usize>) {
        self.pieces.push(Piece { place, bytes });
    }

    /// Gives the entity at `place` whatever `write` appends to the arena.
    #[inline]
    pub fn write(&mut self, place: usize, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.arena.len();
        write(&mut self.arena);
        if self.arena.len() > start {
            self.add(place, start..self.arena.len());
        }
    }

    /// Appends the entities to `frame` and empties the block. `heads` are their encoded ids and names.
    /// `written` is told where in the frame the components of each place lie.
    pub fn flush<'a>(
        &mut self,
        envelope: &Envelope,
        heads: impl Iterator<Item = &'a [u8]> + Clone,
        frame: &mut Vec<u8>,
        mut written: impl FnMut(usize, Range<usize>),
    ) {
        let mut sizes = [0; BLOCK_LEN];
        for piece in &self.pieces {
            sizes[piece.place % BLOCK_LEN] += piece.bytes.end - piece.bytes.start;
        }
        let mut at = frame.len();
        let content_bytes: usize = heads.clone().zip(&sizes).map(|(head, size)| head.len() + size).sum();
        frame.resize(at + content_bytes + BLOCK_LEN * LONGEST_HEADERS_BYTES, 0);
        let mut cursors = [0; BLOCK_LEN];
        for (place, (head, size)) in heads.zip(sizes).enumerate() {
            let entity_bytes = head.len() + size;
            at = envelope.entities.write_header(envelope.entity.size_around(entity_bytes), frame, at);
            at = envelope.entity.write_header(entity_bytes, frame, at);
            frame[at..at + head.len()].copy_from_slice(head);
            cursors[place] = at + head.len();
            at += entity_bytes;
            written(place, cursors[place]..at);
        }
        frame.truncate(at);
        for Piece { place, bytes } in self.pieces.drain(..) {
            let (cursor, bytes) = (&mut cursors[place % BLOCK_LEN], &self.arena[bytes]);
            frame[*cursor..*cursor + bytes.len()].copy_from_slice(bytes);
            *cursor += bytes.len();
        }
        self.arena.truncate(self.templates_end);
    }
}

/// Two one-byte keys, each with a length below 32 GiB.
const LONGEST_HEADERS_BYTES: usize = 12;
