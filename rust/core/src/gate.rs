//! The change gate of one component: it remembers what each entity last published, and holds back what is the same.

use heat_arrays::{prefetch_range, prefetch_value};

use crate::block::Block;
use crate::content::Content;
use crate::entity_screen::EntityScreen;
use crate::frame::Buffer;
use crate::mask::{BLOCK_LEN, Mask, mask_of, places};
use crate::roster::Turn;
use crate::selection::Members;
use crate::snapshot::{Encoded, Snapshot};
use crate::table_memory::TableMemory;

#[derive(Debug, Default)]
pub struct Gate {
    /// The component with nothing in it, which tells a reader that it is gone.
    marker: Buffer,
    /// By slot. Empty where a reader holds no such component. A slot keeps its room for whoever comes next.
    published: Vec<Vec<u8>>,
    /// The short cut for each of the component's tables. Messages have none.
    memories: Vec<TableMemory>,
    /// The short cut for a component that comes encoded: by slot, the stamp of what was last screened.
    stamps: Vec<u64>,

    /// For each block of the tick, the members that `start_tick` found may have changed.
    suspects: Vec<Mask>,
    /// How many of those blocks have been screened.
    screened_count: usize,
    /// For each block of the stretch at hand, the members that may have changed, and after `screen` those that have.
    changed: Vec<Mask>,
    current: Vec<u8>,
}

impl Gate {
    pub fn new(content: &Content) -> Self {
        let mut gate = Self {
            memories: content.tables.iter().map(|table| TableMemory::new(table.has_many)).collect(),
            ..Self::default()
        };
        gate.marker.put_two_headers(content.keys, 0);
        gate
    }

    /// A gate that has never had any input takes no memory and no time.
    pub fn has_been_used(&self) -> bool {
        !self.published.is_empty()
    }

    /// Readies it for a tick in which there are `slot_count` slots, and compares the tables that only some have rows in.
    pub fn start_tick(&mut self, content: &Content, snapshot: &Snapshot, turn: &Turn, slot_count: usize) {
        self.published.resize_with(slot_count, Vec::new);
        self.suspects.clear();
        self.suspects.resize(turn.due.rows.len().div_ceil(BLOCK_LEN), 0);
        self.screened_count = 0;
        for (memory, table) in self.memories.iter_mut().zip(&content.tables) {
            if EntityScreen::covers(table, snapshot) {
                memory.forget_all(slot_count);
            } else if table.index.is_empty() {
                memory.grow(slot_count);
            } else {
                memory.locate(table.sources(snapshot), slot_count);
            }
            if !table.has_one_row_each() {
                memory.update(turn, &table.index, table.rows(snapshot), &mut self.suspects);
            }
        }
    }

    pub fn forget(&mut self, slot: u32) {
        if let Some(published) = self.published.get_mut(slot as usize) {
            published.clear();
            self.memories.iter_mut().for_each(|memory| memory.forget(slot));
        }
        if let Some(stamp) = self.stamps.get_mut(slot as usize) {
            *stamp = 0;
        }
    }

    pub fn published(&self, slot: u32) -> &[u8] {
        self.published.get(slot as usize).map_or(&[], |published| published)
    }

    /// Asks for what these slots have published, which lies all over the memory.
    pub fn prefetch(&self, slots: impl Iterator<Item = u32>) {
        slots.map(|slot| self.published(slot)).for_each(|bytes| prefetch_range(bytes, 0, bytes.len()));
    }

    /// Finds which members of `stretch` must publish the component or its marker. The bytes decide.
    pub fn screen(
        &mut self,
        content: &mut Content,
        stretch: &[Members],
        snapshot: &Snapshot,
        entities: &EntityScreen,
        trial: &mut Block,
    ) {
        self.find_suspects(content, stretch, snapshot, entities);
        // Suspects are few, so they are gathered from all blocks to be encoded together.
        let (mut suspects, mut count) = ([(0, 0); BLOCK_LEN], 0);
        for block in 0..stretch.len() {
            for place in places(self.changed[block]) {
                if count == BLOCK_LEN {
                    self.judge(&suspects, content, stretch, snapshot, trial);
                    count = 0;
                }
                suspects[count] = (block, place);
                count += 1;
            }
        }
        if count > 0 {
            self.judge(&suspects[..count], content, stretch, snapshot, trial);
        }
    }

    /// Does what `screen` does, for a component that comes encoded in every tick.
    pub fn screen_encoded(&mut self, encoded: &Encoded, stretch: &[Members]) {
        self.stamps.resize(self.published.len(), 0);
        self.changed.clear();
        for members in stretch {
            let is_suspect = |(&row, &slot): (&u32, &u32)| encoded.stamp(row) != self.stamps[slot as usize];
            let mut changed = mask_of(members.rows.iter().zip(members.slots), is_suspect);
            for place in places(changed) {
                let (row, slot) = (members.rows[place], members.slots[place] as usize);
                self.stamps[slot] = encoded.stamp(row);
                if *self.published[slot] == *encoded.bytes(row) {
                    changed &= !(1 << place);
                } else {
                    overwrite(&mut self.published[slot], encoded.bytes(row));
                }
            }
            self.changed.push(changed);
        }
    }

    fn find_suspects(
        &mut self,
        content: &mut Content,
        stretch: &[Members],
        snapshot: &Snapshot,
        entities: &EntityScreen,
    ) {
        self.changed.clear();
        if self.memories.is_empty() {
            let holders = |slots: &[u32]| mask_of(slots, |&slot| !self.published[slot as usize].is_empty());
            let suspects = stretch.iter().map(|members| {
                content.select(members.rows);
                content.message_holders() | holders(members.slots)
            });
            return self.changed.extend(suspects);
        }
        self.changed.extend_from_slice(&self.suspects[self.screened_count..][..stretch.len()]);
        self.screened_count += stretch.len();
        for (memory, table) in self.memories.iter_mut().zip(&content.tables).filter(|(_, t)| t.has_one_row_each()) {
            let (rows, is_covered) = (table.rows(snapshot), EntityScreen::covers(table, snapshot));
            for (number, (changed, members)) in self.changed.iter_mut().zip(stretch).enumerate() {
                *changed |= if is_covered { entities.changed[number] } else { memory.update_aligned(members, rows) };
            }
        }
    }

    /// Encodes the `suspects`, each a block and a place, and clears those whose bytes are as they were.
    fn judge(
        &mut self,
        suspects: &[(usize, usize)],
        content: &mut Content,
        stretch: &[Members],
        snapshot: &Snapshot,
        trial: &mut Block,
    ) {
        let mut entities = [0; BLOCK_LEN];
        entities.iter_mut().zip(suspects).for_each(|(entity, &(block, place))| *entity = stretch[block].rows[place]);
        let slots = suspects.iter().map(|&(block, place)| stretch[block].slots[place]);
        slots.clone().for_each(|slot| prefetch_value(&self.published[slot as usize]));
        content.select(&entities[..suspects.len()]);
        content.put(snapshot, trial);
        self.prefetch(slots);
        for (at, &(block, place)) in suspects.iter().enumerate() {
            self.current.clear();
            trial.gather(at, &mut self.current);
            let published = &mut self.published[stretch[block].slots[place] as usize];
            if self.current == *published {
                self.changed[block] &= !(1 << place);
            } else {
                overwrite(published, &self.current);
            }
        }
        trial.clear();
    }

    /// Gives `block` what `screen` found for the members of the stretch's block of this `number`.
    #[inline]
    pub fn deliver(&self, number: usize, members: &Members, block: &mut Block) {
        for place in places(self.changed[number]) {
            let published = self.published(members.slots[place]);
            block.give_copy(place, if published.is_empty() { self.marker.bytes() } else { published });
        }
    }
}

/// Takes no more room than `bytes` need, where a vector would double it.
fn overwrite(published: &mut Vec<u8>, bytes: &[u8]) {
    published.clear();
    published.reserve_exact(bytes.len());
    published.extend_from_slice(bytes);
}
