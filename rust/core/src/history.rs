//! The components that each entity last published, for keyframes.
//!
//! They already lie in a frame, so the latest frame is kept and pointed into. Only an entity that the next frame leaves
//! out has its bytes copied, and a tick that publishes everyone does next to nothing here.

use std::ops::Range;

use crate::frame::Frame;

#[derive(Debug, Default)]
pub struct History {
    latest: Option<Frame>,
    /// The sizes of the latest frame, and of the largest so far.
    pub latest_bytes: usize,
    pub largest_bytes: usize,
    /// For each entity of the latest frame: its slot, and where its components lie.
    slots: Vec<u32>,
    ranges: Vec<Range<usize>>,
    /// By slot: its components, unless the latest frame holds them. Empty until an entity has been left out.
    copies: Vec<Vec<u8>>,
    /// By slot: the sequence of a frame that held it, which is up to date only while a frame is compared with the last.
    seen_in: Vec<u64>,
}

impl History {
    pub fn forget(&mut self, slot: u32) {
        if let Some(copy) = self.copies.get_mut(slot as usize) {
            *copy = Vec::new();
        }
    }

    /// Copies aside the entities of the latest frame that `next` leaves out. It holds `slots`, of `slot_count`.
    pub fn keep_left_out(&mut self, next: &Frame, slots: &[u32], slot_count: usize) {
        let Some(latest) = self.latest.as_ref().filter(|_| self.slots != slots) else { return };
        self.copies.resize_with(slot_count, Vec::new);
        self.seen_in.resize(slot_count, 0);
        slots.iter().for_each(|&slot| self.seen_in[slot as usize] = next.sequence);
        for (&slot, range) in self.slots.iter().zip(&self.ranges) {
            if self.seen_in[slot as usize] != next.sequence {
                latest.bytes()[range.clone()].clone_into(&mut self.copies[slot as usize]);
            }
        }
    }

    /// For when the next frame holds everyone. It can then have the same memory, unless an output still holds that.
    pub fn let_go(&mut self) {
        self.latest = None;
    }

    /// Makes `frame` the latest. It holds `slots`, at `ranges`, which is swapped for an empty vector to use next.
    pub fn advance(&mut self, frame: &Frame, slots: &[u32], ranges: &mut Vec<Range<usize>>) {
        (self.latest, self.latest_bytes) = (Some(frame.clone()), frame.bytes().len());
        self.largest_bytes = self.largest_bytes.max(self.latest_bytes);
        slots.clone_into(&mut self.slots);
        std::mem::swap(&mut self.ranges, ranges);
        ranges.clear();
    }

    /// By slot, the serialized Entity.components as last published.
    pub fn components(&self, slot_count: usize) -> Vec<&[u8]> {
        let mut components: Vec<&[u8]> = self.copies.iter().map(Vec::as_slice).collect();
        components.resize(slot_count, &[]);
        let latest = self.latest.as_ref().map_or(&[][..], Frame::bytes);
        for (&slot, range) in self.slots.iter().zip(&self.ranges) {
            components[slot as usize] = &latest[range.clone()];
        }
        components
    }
}
