//! The rows that each entity had in a table when it was last published. The same rows give the same bytes, so a gate
//! encodes only the entities whose rows differ.

use std::ops::Range;

use crate::mask::{Mask, first_places, mask_of, places};
use crate::prefetch::prefetch;
use crate::raw::{Cells, SPARE_BYTES};
use crate::row_index::BlockRows;
use crate::rows::Rows;
use crate::selection::Members;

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
            self.had.fill(Had::Unknown);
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
        if let Some(list) = self.lists.get_mut(slot as usize) {
            *list = Box::default();
        }
    }

    /// Remembers the members' rows in a table that has one for every entity, and marks the members that differ.
    pub fn update_aligned(&mut self, members: &Members, rows: &Rows) -> Mask {
        let changed = self.note_holders(members, first_places(members.rows.len()))
            | match &members.runs {
                Some((run, slots)) if self.holds_run(slots, rows.run(run.clone())) => 0,
                _ => self.differences(members.slots.iter().copied(), members.rows, rows),
            };
        places(changed).for_each(|place| self.store(members.slots[place], rows.onward(members.rows[place])));
        changed
    }

    /// The same for any table, of which `selected` are the members' rows.
    pub fn update(&mut self, members: &Members, selected: &BlockRows, rows: &Rows) -> Mask {
        let holders = selected.holders();
        let mut changed = self.note_holders(members, holders);
        if self.has_lists {
            return self.update_lists(members.slots, selected, rows, changed);
        }
        let slots = selected.places.iter().map(|&place| members.slots[usize::from(place)]);
        for holder in places(self.differences(slots, &selected.numbers, rows)) {
            changed |= 1 << selected.places[holder];
        }
        for place in places(changed & holders) {
            let holder = (holders & !(Mask::MAX << place)).count_ones() as usize;
            self.store(members.slots[place], rows.onward(selected.numbers[holder]));
        }
        changed
    }

    /// Notes which members have rows, and marks those of which that is news.
    fn note_holders(&mut self, members: &Members, holders: Mask) -> Mask {
        if let Some((_, slots)) = members.runs.as_ref().filter(|_| holders == Mask::MAX)
            && self.had[slots.clone()].iter().fold(true, |all, &had| all & (had == Had::Rows))
        {
            return 0;
        }
        let (had, mut rest) = (&mut self.had[..], holders);
        let has = |holders: Mask| if holders & 1 == 1 { Had::Rows } else { Had::NoRows };
        let news = mask_of(members.slots, |&slot| {
            let is_news = had[slot as usize] != has(rest);
            rest >>= 1;
            is_news
        });
        places(news).for_each(|place| had[members.slots[place] as usize] = has(holders >> place));
        news
    }

    /// Whether `rows` are what is remembered of `slots`, which can be so only if all of a row is remembered.
    fn holds_run(&self, slots: &Range<usize>, rows: &[u8]) -> bool {
        self.packed[slots.start * self.cells.width_bytes..slots.end * self.cells.width_bytes] == *rows
    }

    /// Marks the positions at which the row in `numbers` differs from what is remembered of the slot in `slots`.
    #[inline(always)]
    fn differences(&self, slots: impl Iterator<Item = u32>, numbers: &[u32], rows: &Rows) -> Mask {
        let (packed, width_bytes) = (&self.packed[..], self.cells.width_bytes);
        let pair = |(slot, &number): (u32, &u32)| (&packed[slot as usize * width_bytes..], rows.onward(number));
        self.cells.differences(slots.zip(numbers).map(pair))
    }

    fn store(&mut self, slot: u32, row: &[u8]) {
        self.cells.pack(row, &mut self.packed[slot as usize * self.cells.width_bytes..]);
    }

    /// Stores the lists that differ or are marked as `changed` already, and marks them all.
    fn update_lists(&mut self, slots: &[u32], selected: &BlockRows, rows: &Rows, mut changed: Mask) -> Mask {
        let (cells, width_bytes) = (&self.cells, self.cells.width_bytes);
        // Each list is an allocation of its own. Asking for all at once has them come from memory together.
        for list in selected.places.iter().map(|&place| &self.lists[slots[usize::from(place)] as usize]) {
            prefetch(list, 0);
            prefetch(list, width_bytes);
        }
        for (place, numbers) in selected.by_holder() {
            let (list, size_bytes) =
                (&mut self.lists[slots[place] as usize], numbers.len() * width_bytes + SPARE_BYTES);
            let differs = |(at, &number): (usize, &u32)| cells.differ(&list[at * width_bytes..], rows.onward(number));
            if changed >> place & 1 == 1 || list.len() != size_bytes || numbers.iter().enumerate().any(differs) {
                changed |= 1 << place;
                *list = vec![0; size_bytes].into();
                let packed_rows = list.chunks_exact_mut(width_bytes).zip(numbers);
                packed_rows.for_each(|(packed, &number)| cells.pack(rows.onward(number), packed));
            }
        }
        changed
    }
}
