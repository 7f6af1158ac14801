//! What encoder and decoder both remember: the tracks, and the order in which they were last used.

use std::collections::TryReserveError;

use crate::trends::Trends;

/// The most that tracks may take. A million entities with position and dynamics take a third of it.
pub const TRACKS_LIMIT_BYTES: usize = 1 << 30;

/// What a track or a set of slots counts for beside its contents, so that many small ones meet the limit too.
const OVERHEAD_BYTES: usize = 32;

const NO_TRACK: u32 = u32::MAX;

/// Where the numbers are in a piece. They do not overlap.
#[derive(Debug, Default, Clone, PartialEq, Eq, Hash)]
pub struct Slots {
    /// The size of the whole piece.
    pub piece_bytes: usize,
    /// The offsets of the numbers of 8 bytes, ascending.
    pub wide: Vec<u32>,
    /// The offsets of the numbers of 4 bytes, ascending.
    pub narrow: Vec<u32>,
}

impl Slots {
    pub(crate) fn reset(&mut self, piece_bytes: usize) {
        self.piece_bytes = piece_bytes;
        self.wide.clear();
        self.narrow.clear();
    }

    fn count(&self) -> usize {
        self.wide.len() + self.narrow.len()
    }

    /// The piece, and a step and a bend for each number.
    fn track_bytes(&self) -> usize {
        self.piece_bytes + 2 * (8 * self.wide.len() + 4 * self.narrow.len())
    }
}

/// One track's memory.
pub struct Track<'a> {
    /// The number of its slots among all that are known.
    pub shape: u32,
    pub slots: &'a Slots,
    /// Starts with what it held last time. Other tracks follow.
    pub memory: &'a mut [u8],
    /// The trends of all tracks, and the first that is this one's.
    pub wide: (&'a mut Trends<i64>, u32),
    pub narrow: (&'a mut Trends<i32>, u32),
}

#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    first_wide: u32,
    first_narrow: u32,
    shape: u32,
    successor: u32,
}

/// All tracks since the last restart, numbered from 0 as they were added, and likewise their shapes.
pub struct Tracks {
    shapes: Vec<Slots>,
    entries: Vec<Entry>,
    /// Tracks lie side by side as they first came, so a frame passes through this much in order.
    memory: Vec<u8>,
    pub wide: Trends<i64>,
    pub narrow: Trends<i32>,
    size_bytes: usize,
    last: u32,
    expected: u32,
}

impl Default for Tracks {
    fn default() -> Self {
        let (shapes, entries, memory, wide, narrow) = Default::default();
        Self { shapes, entries, memory, wide, narrow, size_bytes: 0, last: NO_TRACK, expected: NO_TRACK }
    }
}

impl Tracks {
    pub fn clear(&mut self) {
        self.shapes.clear();
        self.entries.clear();
        self.memory.clear();
        self.wide.clear();
        self.narrow.clear();
        (self.size_bytes, self.last, self.expected) = (0, NO_TRACK, NO_TRACK);
    }

    pub fn size_bytes(&self) -> usize {
        self.size_bytes
    }

    /// Whether one more track with these slots stays within the limit.
    pub fn can_hold(&self, slots: &Slots) -> bool {
        self.size_bytes + slots.track_bytes() + OVERHEAD_BYTES <= TRACKS_LIMIT_BYTES
    }

    /// The same for a track whose shape may still have to be added, which takes less than the track.
    pub fn can_hold_with_shape(&self, slots: &Slots) -> bool {
        self.size_bytes + 2 * (slots.track_bytes() + OVERHEAD_BYTES) <= TRACKS_LIMIT_BYTES
    }

    /// The number of the track that was used last. Before any was, it is that of no track.
    pub fn last(&self) -> u32 {
        self.last
    }

    pub fn shapes(&self) -> &[Slots] {
        &self.shapes
    }

    pub fn add_shape(&mut self, slots: Slots) -> Result<u32, TryReserveError> {
        self.shapes.try_reserve(1)?;
        self.size_bytes += 4 * slots.count() + OVERHEAD_BYTES;
        self.shapes.push(slots);
        Ok(self.shapes.len() as u32 - 1)
    }

    /// Adds a track that holds `piece`, which counts as a use of it.
    pub fn add(&mut self, shape: u32, piece: &[u8]) -> Result<u32, TryReserveError> {
        let (number, start) = (self.entries.len() as u32, self.memory.len() as u32);
        let slots = &self.shapes[shape as usize];
        let (first_wide, first_narrow) = (self.wide.add(slots.wide.len())?, self.narrow.add(slots.narrow.len())?);
        self.memory.try_reserve(piece.len())?;
        self.entries.try_reserve(1)?;
        self.memory.extend_from_slice(piece);
        self.entries.push(Entry { start, first_wide, first_narrow, shape, successor: NO_TRACK });
        self.size_bytes += slots.track_bytes() + OVERHEAD_BYTES;
        self.expect(number);
        self.advance();
        Ok(number)
    }

    /// Makes a track the successor of the one that was used last.
    pub fn expect(&mut self, number: u32) {
        if let Some(last) = self.entries.get_mut(self.last as usize) {
            last.successor = number;
        }
        self.expected = number;
    }

    /// The successor of the track that was used last.
    #[inline(always)]
    pub fn expected(&mut self) -> Option<Track<'_>> {
        self.get(self.expected)
    }

    /// Its number. If there is none, it is that of no track.
    pub fn expected_number(&self) -> u32 {
        self.expected
    }

    #[inline(always)]
    pub fn get(&mut self, number: u32) -> Option<Track<'_>> {
        let Entry { start, first_wide, first_narrow, shape, .. } = *self.entries.get(number as usize)?;
        let (slots, memory) = (&self.shapes[shape as usize], &mut self.memory[start as usize..]);
        Some(Track {
            shape,
            slots,
            memory,
            wide: (&mut self.wide, first_wide),
            narrow: (&mut self.narrow, first_narrow),
        })
    }

    #[inline(always)]
    pub fn successor(&self, number: u32) -> u32 {
        self.entries[number as usize].successor
    }

    /// Notes that the expected track has been used.
    #[inline(always)]
    pub fn advance(&mut self) {
        (self.last, self.expected) = (self.expected, self.successor(self.expected));
    }
}
