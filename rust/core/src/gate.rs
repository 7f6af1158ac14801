//! The change gate of one component: what each entity last published of it.

use std::mem::replace;
use std::ops::Range;

use crate::block::{BLOCK_LEN, Holders, Mask, Members, places};
use crate::raw::RawMemory;
use crate::rows::{RowIndex, Rows};

#[derive(Debug)]
pub struct Gate {
    /// The component with nothing in it, which tells a reader that it is gone.
    marker: Vec<u8>,
    /// By slot. Empty where a reader holds no such component.
    published: Vec<Vec<u8>>,
    /// A short cut, for a component that one row decides.
    pub rows: Option<RowMemory>,
}

impl Gate {
    pub fn new(marker: Vec<u8>, raw: Option<RawMemory>) -> Self {
        Self { marker, published: Vec::new(), rows: raw.map(|raw| RowMemory { raw, had_row: Vec::new() }) }
    }

    pub fn grow(&mut self, slot_count: usize) {
        self.published.resize_with(slot_count, Vec::new);
        if let Some(rows) = &mut self.rows {
            rows.raw.grow(slot_count);
            rows.had_row.resize(slot_count, false);
        }
    }

    pub fn forget(&mut self, slot: u32) {
        self.published[slot as usize] = Vec::new();
        if let Some(rows) = &mut self.rows {
            rows.had_row[slot as usize] = false;
        }
    }

    pub fn published(&self, slot: u32) -> &[u8] {
        &self.published[slot as usize]
    }

    /// Has `write` append the component to `out`, and leaves there what must be published: it, the marker or nothing.
    #[inline]
    pub fn pass(&mut self, slot: u32, out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
        let start = out.len();
        write(out);
        let (published, current) = (&mut self.published[slot as usize], &out[start..]);
        if published.len() == current.len() && (current.is_empty() || published == current) {
            return out.truncate(start);
        }
        current.clone_into(published);
        if published.is_empty() {
            out.extend_from_slice(&self.marker);
        }
    }
}

/// The row that each entity had when the gate last saw it. The same row gives the same bytes.
#[derive(Debug)]
pub struct RowMemory {
    pub raw: RawMemory,
    had_row: Vec<bool>,
}

impl RowMemory {
    /// Remembers the members' rows, and marks those that differ from the last.
    #[inline]
    pub fn update(&mut self, members: &Members, index: &RowIndex, rows: &Rows) -> Mask {
        if index.is_aligned() {
            let mut changed = self.raw.member_differences(rows, members);
            let all_had_rows =
                |(_, slots): (_, Range<usize>)| self.had_row[slots].iter().fold(true, |all, had| all & had);
            if !members.runs.clone().is_some_and(all_had_rows) {
                for (place, &slot) in members.slots.iter().enumerate() {
                    changed |= Mask::from(!replace(&mut self.had_row[slot as usize], true)) << place;
                }
            }
            for place in places(changed) {
                self.raw.store(members.slots[place], rows.row(members.rows[place] as usize).bytes);
            }
            return changed;
        }
        let (mut changed, holders) = (0, Holders::new(members, index));
        for (place, &slot) in members.slots.iter().enumerate() {
            let has_row = holders.mask >> place & 1 == 1;
            changed |= Mask::from(replace(&mut self.had_row[slot as usize], has_row) != has_row) << place;
        }
        let mut slots = [0; BLOCK_LEN];
        slots.iter_mut().zip(places(holders.mask)).for_each(|(slot, place)| *slot = members.slots[place]);
        let differences = self.raw.differences(rows, holders.rows(), &slots);
        if differences | changed != 0 {
            for (holder, place) in places(holders.mask).enumerate() {
                changed |= (differences >> holder & 1) << place;
                if changed >> place & 1 == 1 {
                    self.raw.store(slots[holder], rows.row(holders.rows()[holder] as usize).bytes);
                }
            }
        }
        changed
    }
}
