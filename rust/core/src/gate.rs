//! The change gate of one component: what each entity last published of it.

use std::mem::replace;
use std::ops::Range;

use crate::block::{BLOCK_LEN, Block, Holders, Mask, Members, Selection, places};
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
    published: Vec<Vec<u8>>,
    /// A short cut, for a component that one row decides.
    rows: Option<RowMemory>,

    /// The positions among the due entities of those that may have changed.
    suspects: Vec<usize>,
    /// Those that have, each with where its bytes lie in `outgoing`, and how many have been delivered.
    changes: Vec<(usize, Range<usize>)>,
    delivered_count: usize,
    outgoing: Vec<u8>,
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
        self.published.resize_with(slot_count, Vec::new);
        if let Some(rows) = &mut self.rows {
            rows.raw.grow(slot_count);
            rows.had_row.resize(slot_count, false);
        }
    }

    /// The slot keeps its capacity, since the next to arrive will take it over.
    pub fn forget(&mut self, slot: u32) {
        self.published[slot as usize].clear();
        if let Some(rows) = &mut self.rows {
            rows.had_row[slot as usize] = false;
        }
    }

    pub fn published(&self, slot: u32) -> &[u8] {
        &self.published[slot as usize]
    }

    /// Finds what each due entity must publish: the component, its marker or nothing. The bytes decide.
    pub fn screen(&mut self, content: &mut Content, due: &Selection, snapshot: &Snapshot, sheet: &mut Sheet) {
        self.find_suspects(content, due, snapshot);
        self.changes.clear();
        self.delivered_count = 0;
        self.outgoing.clone_from(&self.marker);
        for positions in self.suspects.chunks(BLOCK_LEN) {
            let mut entities = [0; BLOCK_LEN];
            entities.iter_mut().zip(positions).for_each(|(entity, &position)| *entity = due.rows[position]);
            let (start, change_count) = (self.outgoing.len(), self.changes.len());
            let bounds = content.put(&entities[..positions.len()], snapshot, sheet, &mut self.outgoing);
            for (place, &position) in positions.iter().enumerate() {
                let (published, current) =
                    (&mut self.published[due.slots[position] as usize], &self.outgoing[bounds.of(place)]);
                if published != current {
                    current.clone_into(published);
                    self.changes
                        .push((position, if current.is_empty() { 0..self.marker.len() } else { bounds.of(place) }));
                }
            }
            if self.changes.len() == change_count {
                self.outgoing.truncate(start);
            }
        }
    }

    fn find_suspects(&mut self, content: &Content, due: &Selection, snapshot: &Snapshot) {
        self.suspects.clear();
        let (Some(memory), Some(table)) = (&mut self.rows, content.single_row()) else {
            let is_suspect =
                |&at: &usize| content.mentions(&due.rows[at]) || !self.published[due.slots[at] as usize].is_empty();
            return self.suspects.extend((0..due.rows.len()).filter(is_suspect));
        };
        let rows = table.rows(snapshot);
        memory.raw.locate(rows);
        for members in due.blocks() {
            let changed = memory.update(&members, &table.index, rows);
            self.suspects.extend(places(changed).map(|place| members.block * BLOCK_LEN + place));
        }
    }

    /// Gives `block`, which is the next in turn, what `screen` found for its members.
    #[inline]
    pub fn deliver(&mut self, number: usize, block: &mut Block) {
        while let Some((position, bytes)) = self.changes.get(self.delivered_count).filter(|c| c.0 / BLOCK_LEN == number)
        {
            block.write(position % BLOCK_LEN, |out| out.extend_from_slice(&self.outgoing[bytes.clone()]));
            self.delivered_count += 1;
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
