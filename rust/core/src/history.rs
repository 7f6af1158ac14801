//! The components that each entity last published, for keyframes.
//!
//! They already lie in a frame, so the latest frame is kept and pointed into. Only an entity that the next frame leaves
//! out has its bytes copied, and a tick that publishes everyone copies nothing.

use std::ops::Range;

use crate::frame::Frame;

#[derive(Debug, Default, Clone)]
struct Place {
    sequence: u64,
    bytes: Range<usize>,
}

#[derive(Debug, Default)]
pub struct History {
    latest: Option<Frame>,
    /// The slots that the latest frame holds.
    latest_slots: Vec<u32>,
    /// By slot: the frame that last held it, and where.
    places: Vec<Place>,
    /// By slot: its components, unless the latest frame holds them.
    copies: Vec<Vec<u8>>,
}

impl History {
    pub fn grow(&mut self, slot_count: usize) {
        self.places.resize_with(slot_count, Place::default);
        self.copies.resize_with(slot_count, Vec::new);
    }

    /// Notes where the frame being written holds the components of `slot`.
    #[inline]
    pub fn note(&mut self, slot: u32, sequence: u64, bytes: Range<usize>) {
        self.places[slot as usize] = Place { sequence, bytes };
    }

    pub fn forget(&mut self, slot: u32) {
        self.places[slot as usize] = Place::default();
        self.copies[slot as usize] = Vec::new();
    }

    /// Makes `frame`, which holds `slots`, the latest.
    pub fn advance(&mut self, frame: &Frame, slots: &[u32]) {
        if let Some(previous) = self.latest.replace(frame.clone()).filter(|_| self.latest_slots != slots) {
            for &slot in &self.latest_slots {
                let place = &self.places[slot as usize];
                if place.sequence == previous.sequence {
                    previous.bytes()[place.bytes.clone()].clone_into(&mut self.copies[slot as usize]);
                }
            }
        }
        slots.clone_into(&mut self.latest_slots);
    }

    /// The serialized Entity.components of `slot`, as last published.
    pub fn components(&self, slot: u32) -> &[u8] {
        let place = &self.places[slot as usize];
        match &self.latest {
            Some(latest) if latest.sequence == place.sequence => &latest.bytes()[place.bytes.clone()],
            _ => &self.copies[slot as usize],
        }
    }
}
