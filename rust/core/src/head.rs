//! An entity's head: the encoded id and name that each of its publications starts with.

use std::ops::Range;

use heat_arrays::{prefetch, prefetch_at};
use rustc_hash::FxHashMap;

use crate::schema::ENVELOPE;
use crate::wire::Put;

/// How many bytes can be read past the end of any head.
pub const SPARE_BYTES: usize = 64;

/// A longer head gets a room of its own, so that one long name does not widen those of all slots.
const WIDEST_PITCH_BYTES: usize = 512;

/// The heads of all slots, side by side. Read in order, they need no pointer followed.
#[derive(Debug, Default)]
pub struct Heads {
    /// The rooms of long heads, and from `start` on those of the slots.
    bytes: Vec<u8>,
    start: usize,
    long_rooms: FxHashMap<u32, Range<usize>>,
    long_rooms_end: usize,
    shortest_bytes: Option<usize>,
    longest_bytes: usize,
    /// The room that each slot has, which grows with the longest head.
    pitch_bytes: usize,
    sizes: Vec<u32>,
    scratch: Vec<u8>,
}

impl Heads {
    pub fn grow(&mut self, slot_count: usize) {
        self.sizes.resize(slot_count, 0);
        self.bytes.resize(self.start + slot_count * self.pitch_bytes + SPARE_BYTES, 0);
    }

    pub fn set(&mut self, slot: u32, id: u64, name: &[u8]) {
        self.scratch.clear();
        self.scratch.put_nonzero(ENVELOPE.id, id);
        if !name.is_empty() {
            self.scratch.put_bytes(ENVELOPE.name, name);
        }
        self.shortest_bytes = Some(self.shortest_bytes.unwrap_or(usize::MAX).min(self.scratch.len()));
        self.longest_bytes = self.longest_bytes.max(self.scratch.len());
        if self.scratch.len() > WIDEST_PITCH_BYTES {
            self.make_long_room(slot, self.scratch.len().next_power_of_two());
        } else if self.scratch.len() > self.pitch_bytes {
            self.widen(self.scratch.len().next_power_of_two());
        }
        self.sizes[slot as usize] = self.scratch.len() as u32;
        let range = self.range(slot);
        self.bytes[range].copy_from_slice(&self.scratch);
    }

    fn make_long_room(&mut self, slot: u32, size_bytes: usize) {
        if self.long_rooms.get(&slot).is_some_and(|room| room.len() >= size_bytes) {
            return;
        }
        self.long_rooms.insert(slot, self.long_rooms_end..self.long_rooms_end + size_bytes);
        self.long_rooms_end += size_bytes;
        if self.long_rooms_end > self.start {
            let start = self.long_rooms_end.next_power_of_two();
            self.bytes.splice(self.start..self.start, std::iter::repeat_n(0, start - self.start));
            self.start = start;
        }
    }

    fn widen(&mut self, pitch_bytes: usize) {
        self.bytes.resize(self.start + self.sizes.len() * pitch_bytes + SPARE_BYTES, 0);
        for slot in (0..self.sizes.len()).rev().filter(|&slot| self.sizes[slot] as usize <= WIDEST_PITCH_BYTES) {
            let range = self.range(slot as u32);
            self.bytes.copy_within(range, self.start + slot * pitch_bytes);
        }
        self.pitch_bytes = pitch_bytes;
    }

    /// No head is shorter.
    pub fn shortest_bytes(&self) -> usize {
        self.shortest_bytes.unwrap_or(0)
    }

    /// No head is longer.
    pub fn longest_bytes(&self) -> usize {
        self.longest_bytes
    }

    pub fn pitch_bytes(&self) -> usize {
        self.pitch_bytes
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Asks for the head of `slot`.
    #[inline(always)]
    pub fn prefetch(&self, slot: u32) {
        prefetch_at(self.sizes.as_ptr().wrapping_add(slot as usize));
        prefetch(&self.bytes, self.start + slot as usize * self.pitch_bytes);
    }

    /// Where in `bytes` the head of `slot` lies.
    #[inline(always)]
    pub fn range(&self, slot: u32) -> Range<usize> {
        let size_bytes = self.sizes[slot as usize] as usize;
        let start = match size_bytes {
            ..=WIDEST_PITCH_BYTES => self.start + slot as usize * self.pitch_bytes,
            _ => self.long_room_start(slot),
        };
        start..start + size_bytes
    }

    #[cold]
    fn long_room_start(&self, slot: u32) -> usize {
        self.long_rooms[&slot].start
    }
}
