//! An entity's head: the encoded id and name that each of its publications starts with.

use std::ops::Range;

use crate::schema::ENVELOPE;
use crate::wire::Put;

/// How many bytes can be read past the end of any head.
pub const SPARE_BYTES: usize = 64;

/// The heads of all slots, side by side. Read in order, they need no pointer followed.
#[derive(Debug, Default)]
pub struct Heads {
    bytes: Vec<u8>,
    /// The room that each slot has, which grows with the longest head.
    pitch_bytes: usize,
    sizes: Vec<u32>,
    scratch: Vec<u8>,
}

impl Heads {
    pub fn grow(&mut self, slot_count: usize) {
        self.sizes.resize(slot_count, 0);
        self.bytes.resize(slot_count * self.pitch_bytes + SPARE_BYTES, 0);
    }

    pub fn set(&mut self, slot: u32, id: u64, name: &[u8]) {
        self.scratch.clear();
        self.scratch.put_nonzero(ENVELOPE.id, id);
        if !name.is_empty() {
            self.scratch.put_bytes(ENVELOPE.name, name);
        }
        if self.scratch.len() > self.pitch_bytes {
            self.widen(self.scratch.len().next_power_of_two());
        }
        self.sizes[slot as usize] = self.scratch.len() as u32;
        let range = self.range(slot);
        self.bytes[range].copy_from_slice(&self.scratch);
    }

    fn widen(&mut self, pitch_bytes: usize) {
        self.bytes.resize(self.sizes.len() * pitch_bytes + SPARE_BYTES, 0);
        for slot in (0..self.sizes.len()).rev() {
            let range = self.range(slot as u32);
            self.bytes.copy_within(range, slot * pitch_bytes);
        }
        self.pitch_bytes = pitch_bytes;
    }

    /// No head is longer.
    pub fn pitch_bytes(&self) -> usize {
        self.pitch_bytes
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Where in `bytes` the head of `slot` lies.
    #[inline(always)]
    pub fn range(&self, slot: u32) -> Range<usize> {
        let start = slot as usize * self.pitch_bytes;
        start..start + self.sizes[slot as usize] as usize
    }
}
