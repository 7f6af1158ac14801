//! The rows that each entity had in a table when it was last published. The same rows give the same bytes, so a gate
//! encodes only the entities whose rows differ.

use std::ops::Range;

use heat_arrays::{prefetch_all, prefetch_at};
use multiversion::multiversion;

use crate::mask::{Mask, mark, mask_of, places};
use crate::raw::{Cells, Comparer, SPARE_BYTES};
use crate::roster::Turn;
use crate::row_index::{DueRows, RowIndex};
use crate::rows::Rows;
use crate::selection::Members;

/// So many rows ahead, what is remembered of them is asked for.
const AHEAD_LEN: usize = 64;

/// A cell that is remembered: the number of the table that declares it, and where it lies in a row.
pub type Source = (usize, Range<usize>);

/// What an entity had of a table.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Had {
    NoRows,
    Rows,
    /// It is not remembered, so the entity may have changed.
    Unknown,
}

#[derive(Debug, Default)]
pub struct TableMemory {
    /// Whether an entity may have several rows.
    has_lists: bool,
    sources: Vec<Source>,
    cells: Cells,
    /// By slot.
    had: Vec<Had>,
    /// By slot, the packed cells of its row. With lists, `lists` has those of each row in turn.
    packed: Vec<u8>,
    lists: Vec<Box<[u8]>>,
}

impl TableMemory {
    pub fn new(has_lists: bool) -> Self {
        Self { has_lists, ..Self::default() }
    }

    /// Says which cells are remembered, and for how many slots. If they are other cells now, all is forgotten.
    pub fn locate(&mut self, sources: impl Iterator<Item = Source> + Clone, slot_count: usize) {
        if !sources.clone().eq(self.sources.iter().cloned()) {
            self.sources = sources.collect();
            self.cells = Cells::new(self.sources.iter().map(|source| source.1.clone()).collect());
            self.had.iter_mut().filter(|had| **had == Had::Rows).for_each(|had| *had = Had::Unknown);
        }
        self.grow(slot_count);
    }

    pub fn grow(&mut self, slot_count: usize) {
        self.had.resize(slot_count, Had::NoRows);
        match self.has_lists {
            true => self.lists.resize_with(slot_count, Box::default),
            false => self.packed.resize(slot_count * self.cells.width_bytes + SPARE_BYTES, 0),
        }
    }

    /// For a time in which another memory stands in for this one.
    pub fn forget_all(&mut self, slot_count: usize) {
        self.had.clear();
        self.had.resize(slot_count, Had::Unknown);
    }

    pub fn forget(&mut self, slot: u32) {
        if let Some(had) = self.had.get_mut(slot as usize) {
            *had = Had::NoRows;
        }
    }

    /// Remembers the members' rows in a table that has one for every entity, and marks the members that differ.
    pub fn update_aligned(&mut self, members: &Members, rows: &Rows) -> Mask {
        if members.runs.as_ref().is_some_and(|(run, slots)| self.holds_run(slots, rows.run(run.clone()))) {
            return 0;
        }
        let changed =
            self.cells.comparers().fold(0, |any, comparer| any | differing_members(self, comparer, members, rows));
        places(changed).for_each(|place| self.store_row(members.slots[place], rows.onward(members.rows[place])));
        changed
    }

    /// Does the same for all who are due, in any table. `changed` has a mask for each of their blocks.
    ///
    /// The work goes by the number of rows, unless some entity is not due or has lost its rows.
    pub fn update(&mut self, turn: &Turn, index: &RowIndex, rows: &Rows, changed: &mut [Mask]) {
        prefetch_all(&self.had);
        let due = index.due_rows(&turn.due.rows, turn.is_everyone_due);
        let slots = slots_of(&due.positions, &turn.due.slots);
        let (mut holder_count, mut differing) = (0, Vec::new());
        for comparer in self.cells.comparers() {
            holder_count = find_differing_holders(self, comparer, &slots, &due.numbers, rows, &mut differing);
        }
        for ranks in differing {
            let (slot, numbers) = (slots[ranks.start], &due.numbers[ranks.clone()]);
            match self.has_lists {
                true => self.store_list(slot, numbers, rows),
                false => self.store_row(slot, rows.onward(numbers[0])),
            }
            mark(changed, due.positions[ranks.start] as usize);
        }
        if !turn.is_everyone_due || self.live_holder_count(turn) > holder_count {
            self.forget_lost(&due, turn, changed);
        }
    }

    /// How many slots may have rows, not counting the entities that are missing from this tick's table.
    fn live_holder_count(&self, turn: &Turn) -> usize {
        let count_in = |chunk: &[Had]| chunk.iter().map(|&had| u8::from(had != Had::NoRows)).sum::<u8>();
        let all: usize = self.had.chunks(128).map(|chunk| usize::from(count_in(chunk))).sum();
        all - turn.missing().iter().filter(|&&slot| self.had[slot as usize] != Had::NoRows).count()
    }

    /// Forgets and marks those who are due, may have had rows, and have none now.
    fn forget_lost(&mut self, due: &DueRows, turn: &Turn, changed: &mut [Mask]) {
        let mut holders = vec![0; changed.len()];
        due.positions.iter().for_each(|&position| mark(&mut holders, position as usize));
        for ((members, holders), changed) in turn.due.blocks().zip(holders).zip(changed) {
            let had = &self.had[..];
            let earlier = members.slots.iter().rev().map(|&slot| Mask::from(had[slot as usize] != Had::NoRows));
            let lost = earlier.fold(0, |holders, is_holder| holders << 1 | is_holder) & !holders;
            places(lost).for_each(|place| self.forget(members.slots[place]));
            *changed |= lost;
        }
    }

    /// Whether `rows` are what is remembered of `slots`, which can be so only if all of a row is remembered.
    fn holds_run(&self, slots: &Range<usize>, rows: &[u8]) -> bool {
        self.packed[slots.start * self.cells.width_bytes..slots.end * self.cells.width_bytes] == *rows
            && self.had[slots.clone()].iter().fold(true, |all, &had| all & (had == Had::Rows))
    }

    fn store_row(&mut self, slot: u32, row: &[u8]) {
        self.had[slot as usize] = Had::Rows;
        self.cells.pack(row, &mut self.packed[slot as usize * self.cells.width_bytes..]);
    }

    fn store_list(&mut self, slot: u32, numbers: &[u32], rows: &Rows) {
        let (list, size_bytes) = (&mut self.lists[slot as usize], numbers.len() * self.cells.width_bytes + SPARE_BYTES);
        if list.len() != size_bytes {
            *list = vec![0; size_bytes].into();
        }
        for (at, &number) in numbers.iter().enumerate() {
            self.cells.pack(rows.onward(number), &mut list[at * self.cells.width_bytes..]);
        }
        self.had[slot as usize] = Had::Rows;
    }
}

/// Marks the members whose row is not what is remembered, as far as `comparer` goes.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn differing_members(memory: &TableMemory, comparer: Comparer, members: &Members, rows: &Rows) -> Mask {
    let (had, packed, width_bytes) = (&memory.had[..], &memory.packed[..], memory.cells.width_bytes);
    let (table, stride_bytes) = (rows.onward(0), rows.stride_bytes());
    comparer.specialized(
        #[inline(always)]
        |comparer| {
            mask_of(
                members.slots.iter().zip(members.rows).zip(members.next_slots),
                #[inline(always)]
                |((&slot, &number), &next_slot)| {
                    comparer.prefetch(packed, next_slot as usize * width_bytes);
                    let (packed_start, row_start) = (slot as usize * width_bytes, number as usize * stride_bytes);
                    had[slot as usize] != Had::Rows || comparer.differ(packed, packed_start, table, row_start)
                },
            )
        },
    )
}

/// The slot at each of `positions`, and then some more for looking ahead.
fn slots_of(positions: &[u32], slots: &[u32]) -> Vec<u32> {
    let mut found = vec![0; positions.len() + 2 * AHEAD_LEN];
    found.iter_mut().zip(positions).for_each(|(found, &position)| *found = slots[position as usize]);
    found
}

/// Goes through the rows in `numbers`, each with the slot of its entity, and counts those entities. For each one whose
/// rows are not what is remembered, as far as `comparer` goes, notes their ranks: where they stand in `numbers`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn find_differing_holders(
    memory: &TableMemory,
    comparer: Comparer,
    slots: &[u32],
    numbers: &[u32],
    rows: &Rows,
    differing: &mut Vec<Range<usize>>,
) -> usize {
    let (had, packed, width_bytes) = (&memory.had[..], &memory.packed[..], memory.cells.width_bytes);
    let [slots, next_slots, later_slots] = [0, 1, 2].map(|steps| &slots[steps * AHEAD_LEN..][..numbers.len()]);
    let (table, stride_bytes) = (rows.onward(0), rows.stride_bytes());
    comparer.specialized(
        #[inline(always)]
        |comparer| {
            if !memory.has_lists {
                for (rank, &number) in numbers.iter().enumerate() {
                    let (slot, row_start) = (slots[rank] as usize, number as usize * stride_bytes);
                    comparer.prefetch(packed, later_slots[rank] as usize * width_bytes);
                    if had[slot] != Had::Rows || comparer.differ(packed, slot * width_bytes, table, row_start) {
                        note(differing, rank..rank + 1);
                    }
                }
                return numbers.len();
            }
            let (lists, mut holder_count, mut rank) = (&memory.lists[..had.len()], 0, 0);
            while let Some(&slot) = slots.get(rank) {
                let (list, first, mut at) = (&lists[slot as usize][..], rank, 0);
                let mut differs = had[slot as usize] != Had::Rows;
                prefetch_at(lists.as_ptr().wrapping_add(later_slots[rank] as usize));
                while slots.get(rank) == Some(&slot) {
                    comparer.prefetch(&lists[next_slots[rank] as usize], at);
                    differs |= comparer.differ(list, at, table, numbers[rank] as usize * stride_bytes);
                    (rank, at) = (rank + 1, at + width_bytes);
                }
                if differs || list.len() != at + SPARE_BYTES {
                    note(differing, first..rank);
                }
                holder_count += 1;
            }
            holder_count
        },
    )
}

#[cold]
fn note(differing: &mut Vec<Range<usize>>, ranks: Range<usize>) {
    differing.push(ranks);
}
