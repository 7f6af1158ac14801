//! The change gate of one component: what each entity last published of it.

use std::mem::replace;
use std::ops::Range;

use crate::block::{BLOCK_LEN, Block, Holders, Mask, Members, mask_of, places};
use crate::content::Content;
use crate::engine::Snapshot;
use crate::raw::RawMemory;
use crate::rows::{RowIndex, Rows};
use crate::sheet::Sheet;
use crate::wire::Put;

#[derive(Debug, Default)]
pub struct Gate {
    /// The component with nothing in it, which tells a reader that it is gone.
    marker: Vec<u8>,
    /// By slot. Empty where a reader holds no such component.
    published: Vec<Box<[u8]>>,
    /// A short cut, for a component that one row decides.
    rows: Option<RowMemory>,

    /// For each block of the stretch at hand, the members that may have changed, and after `screen` those that have.
    changed: Vec<Mask>,
    current: Vec<u8>,
}

impl Gate {
    pub fn new(content: &Content) -> Self {
        let mut marker = Vec::new();
        marker.put_two_headers(content.keys, 0);
        let format = content.single_row().map(|table| &table.plan.format);
        let rows =
            format.map(|format| RowMemory { raw: RawMemory::new(format, format.required()), had_row: Vec::new() });
        Self { marker, rows, ..Self::default() }
    }

    pub fn grow(&mut self, slot_count: usize) {
        self.published.resize_with(slot_count, Box::default);
        if let Some(rows) = &mut self.rows {
            rows.raw.grow(slot_count);
            rows.had_row.resize(slot_count, false);
        }
    }

    pub fn forget(&mut self, slot: u32) {
        self.published[slot as usize] = Box::default();
        if let Some(rows) = &mut self.rows {
            rows.had_row[slot as usize] = false;
        }
    }

    pub fn published(&self, slot: u32) -> &[u8] {
        &self.published[slot as usize]
    }

    /// Finds which members of `stretch` must publish the component or its marker. The bytes decide.
    pub fn screen(&mut self, content: &mut Content, stretch: &[Members], snapshot: &Snapshot, sheet: &mut Sheet) {
        self.find_suspects(content, stretch, snapshot);
        // Suspects are few, so they are gathered from all blocks to be encoded together.
        let (mut suspects, mut count) = ([(0, 0); BLOCK_LEN], 0);
        for block in 0..stretch.len() {
            for place in places(self.changed[block]) {
                if count == BLOCK_LEN {
                    self.judge(&suspects, content, stretch, snapshot, sheet);
                    count = 0;
                }
                suspects[count] = (block, place);
                count += 1;
            }
        }
        if count > 0 {
            self.judge(&suspects[..count], content, stretch, snapshot, sheet);
        }
    }

    fn find_suspects(&mut self, content: &Content, stretch: &[Members], snapshot: &Snapshot) {
        self.changed.clear();
        let (Some(memory), Some(table)) = (&mut self.rows, content.single_row()) else {
            let is_suspect =
                |(row, &slot): (&u32, &u32)| content.mentions(row) || !self.published[slot as usize].is_empty();
            let suspects = |members: &Members| mask_of(members.rows.iter().zip(members.slots).map(is_suspect));
            return self.changed.extend(stretch.iter().map(suspects));
        };
        let rows = table.rows(snapshot);
        memory.raw.locate(rows);
        self.changed.extend(stretch.iter().map(|members| memory.update(members, &table.index, rows)));
    }

    /// Encodes the `suspects`, each a block and a place, and clears those whose bytes are as they were.
    fn judge(
        &mut self,
        suspects: &[(usize, usize)],
        content: &mut Content,
        stretch: &[Members],
        snapshot: &Snapshot,
        sheet: &mut Sheet,
    ) {
        let mut entities = [0; BLOCK_LEN];
        entities.iter_mut().zip(suspects).for_each(|(entity, &(block, place))| *entity = stretch[block].rows[place]);
        self.current.clear();
        let bounds = content.put(&entities[..suspects.len()], snapshot, sheet, &mut self.current);
        for (at, &(block, place)) in suspects.iter().enumerate() {
            let published = &mut self.published[stretch[block].slots[place] as usize];
            match &self.current[bounds.of(at)] {
                current if *current == **published => self.changed[block] &= !(1 << place),
                current if current.len() == published.len() => published.copy_from_slice(current),
                current => *published = current.into(),
            }
        }
    }

    /// Gives `block` what `screen` found for the members of the stretch's block of this `number`.
    #[inline]
    pub fn deliver(&self, number: usize, members: &Members, block: &mut Block) {
        for place in places(self.changed[number]) {
            let published = self.published(members.slots[place]);
            block
                .write(place, |out| out.extend_from_slice(if published.is_empty() { &self.marker } else { published }));
        }
    }
}

/// The row that each entity had when the gate last saw it. The same row gives the same bytes.
#[derive(Debug)]
struct RowMemory {
    raw: RawMemory,
    had_row: Vec<bool>,
}

impl RowMemory {
    /// Remembers the members' rows, and marks those that differ from the last.
    #[inline]
    fn update(&mut self, members: &Members, index: &RowIndex, rows: &Rows) -> Mask {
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
