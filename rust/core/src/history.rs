//! The components that each entity last published, for keyframes.
//!
//! They already lie in a frame, so the latest frame is kept and pointed into. Only an entity that the next frame leaves
//! out has its bytes copied, and a tick that publishes the same entities as the last does next to nothing here.

use std::ops::Range;

use crate::frame::Frame;

/// An entity's position in the frames of one era: a run of frames that hold the same entities in the same order.
#[derive(Debug, Default, Clone, Copy)]
struct Place {
    era: u64,
    position: usize,
}

#[derive(Debug, Default)]
pub struct History {
    latest: Option<Frame>,
    /// For each entity of the latest frame: its slot, and where its components lie.
    slots: Vec<u32>,
    ranges: Vec<Range<usize>>,
    era: u64,
    /// A slot has been freed, so the same slots need not mean the same entities.
    has_era_ended: bool,
    /// By slot.
    places: Vec<Place>,
    /// By slot: its components, unless the latest frame holds them.
    copies: Vec<Vec<u8>>,
}

impl History {
    pub fn grow(&mut self, slot_count: usize) {
        self.places.resize_with(slot_count, Place::default);
        self.copies.resize_with(slot_count, Vec::new);
    }

    pub fn forget(&mut self, slot: u32) {
        self.has_era_ended = true;
        self.places[slot as usize] = Place::default();
        self.copies[slot as usize] = Vec::new();
    }

    /// Makes `frame` the latest. It holds `slots`, at `ranges`, which is swapped for an empty vector to use next.
    pub fn advance(&mut self, frame: &Frame, slots: &[u32], ranges: &mut Vec<Range<usize>>) {
        let previous = self.latest.replace(frame.clone());
        if std::mem::take(&mut self.has_era_ended) || self.slots != slots {
            self.era += 1;
            for (position, &slot) in slots.iter().enumerate() {
                self.places[slot as usize] = Place { era: self.era, position };
            }
            let previous = previous.as_ref().map_or(&[][..], Frame::bytes);
            for (&slot, range) in self.slots.iter().zip(&self.ranges) {
                if self.places[slot as usize].era == self.era - 1 {
                    previous[range.clone()].clone_into(&mut self.copies[slot as usize]);
                }
            }
            slots.clone_into(&mut self.slots);
        }
        std::mem::swap(&mut self.ranges, ranges);
        ranges.clear();
    }

    /// The serialized Entity.components of `slot`, as last published.
    pub fn components(&self, slot: u32) -> &[u8] {
        let place = self.places[slot as usize];
        match &self.latest {
            Some(latest) if place.era == self.era => &latest.bytes()[self.ranges[place.position].clone()],
            _ => &self.copies[slot as usize],
        }
    }
}
