//! Which rows of a table belong to which entity. The work goes by the number of rows, however many entities there are.

use std::borrow::Cow;

use heat_arrays::{prefetch, prefetch_at};
use multiversion::multiversion;

use crate::cell::bytes;
use crate::error::{Error, ErrorKind, Result};
use crate::mask::{BLOCK_LEN, Mask, first_places, places};
use crate::rows::{AHEAD_BYTES, Rows};

/// The most rows that one entity may have in one table.
pub const LIST_LIMIT: usize = 65_535;

/// How many row numbers of entities fill a cache line.
const ENTITIES_A_LINE: usize = 16;

/// The rows that the entities of one block have in a table.
#[derive(Debug, Default)]
pub struct BlockRows {
    /// Their numbers. Those of one place are in table order.
    pub numbers: Vec<u32>,
    /// The place of each one's entity.
    pub places: Vec<u8>,
}

impl BlockRows {
    pub fn clear(&mut self) {
        self.numbers.clear();
        self.places.clear();
    }

    /// Marks the places that have any.
    pub fn holders(&self) -> Mask {
        self.places.iter().fold(0, |holders, place| holders | 1 << (place % BLOCK_LEN as u8))
    }

    /// Moves the rows of the places that `moved` marks to `other`, in place of its own. A place has at most one row.
    pub fn split_off(&mut self, moved: Mask, other: &mut Self) {
        let positions = match self.places.len() {
            BLOCK_LEN => moved,
            _ => self.places.iter().rev().fold(0, |positions, place| positions << 1 | moved >> place & 1),
        };
        other.clear();
        other.append(self);
        other.keep(positions & self.positions());
        self.keep(!positions & self.positions());
    }

    fn positions(&self) -> Mask {
        if self.places.is_empty() { 0 } else { first_places(self.places.len()) }
    }

    /// Adds the rows of other places.
    pub fn append(&mut self, other: &Self) {
        self.numbers.extend_from_slice(&other.numbers);
        self.places.extend_from_slice(&other.places);
    }

    /// Keeps only the rows whose positions `kept` marks. There is at most one for each place.
    pub fn keep(&mut self, kept: Mask) {
        let (numbers, owners) = (&mut self.numbers[..], &mut self.places[..]);
        for (to, from) in places(kept).enumerate() {
            (numbers[to], owners[to]) = (numbers[from], owners[from]);
        }
        self.numbers.truncate(kept.count_ones() as usize);
        self.places.truncate(kept.count_ones() as usize);
    }
}

/// The rows that all who are due have in a table, in the order of their entities.
#[derive(Debug, Default)]
pub struct DueRows<'a> {
    /// For each, the position of its entity among those who are due.
    pub positions: Cow<'a, [u32]>,
    pub numbers: Cow<'a, [u32]>,
}

/// One tick's rows of a table, in the order of their entities.
#[derive(Debug, Default)]
pub struct RowIndex {
    /// Row n is entity n's, and the vectors below are not in use.
    is_aligned: bool,
    /// The entity of each row, ascending.
    entities: Vec<u32>,
    /// The rows in that order. Empty if it is the table's own.
    order: Vec<u32>,
    /// Where in `entities` those from 0, 64, 128 and so on start.
    starts: Vec<u32>,
}

impl RowIndex {
    /// Indexes a table by its `entity` input. Unless `many`, an entity has at most one row.
    pub fn index_table(
        &mut self,
        table: &str,
        rows: &Rows,
        entity_input: Option<usize>,
        entity_count: usize,
        many: bool,
    ) -> Result<()> {
        let Some(offset) = rows.optional_offset(entity_input) else {
            self.entities.clear();
            self.order.clear();
            self.is_aligned = rows.len() > 0;
            if self.is_aligned && rows.len() != entity_count {
                let problem = format!("it needs a row for each of {entity_count} entities, but has {}", rows.len());
                return Err(ErrorKind::UnknownEntity.at(table, "entity", problem));
            }
            return Ok(());
        };
        let entities = rows.all().map(move |row| {
            prefetch(row, offset + AHEAD_BYTES);
            u32::from_ne_bytes(bytes(&row[offset..]))
        });
        self.index(table, entities, entity_count, many)
    }

    /// Indexes rows that belong to `entities`. Those of one entity keep their order.
    pub fn index(
        &mut self,
        table: &str,
        entities: impl Iterator<Item = u32>,
        entity_count: usize,
        many: bool,
    ) -> Result<()> {
        self.is_aligned = false;
        self.order.clear();
        self.entities.clear();
        self.entities.extend(entities);
        let (is_in_order, are_distinct) = order_of(&self.entities);
        let highest = if is_in_order { self.entities.last() } else { self.entities.iter().max() };
        let Some(&highest) = highest else { return Ok(()) };
        if highest as usize >= entity_count {
            let row = self.entities.iter().position(|&entity| entity as usize >= entity_count).unwrap_or_default();
            let problem = format!("row {row} names entity row {}, but there are {entity_count}", self.entities[row]);
            return Err(ErrorKind::UnknownEntity.at(table, "entity", problem));
        }
        if !is_in_order {
            self.order.extend(0..self.entities.len() as u32);
            self.order.sort_by_key(|&row| self.entities[row as usize]);
            self.entities.sort_unstable();
        }
        let limit = if many { LIST_LIMIT } else { 1 };
        let mut pairs = self.entities.iter().zip(self.entities.get(limit..).unwrap_or_default());
        if !(is_in_order && are_distinct) && pairs.any(|(entity, later)| entity == later) {
            return Err(self.refuse_excess(table, limit));
        }
        self.is_aligned = is_in_order && are_distinct && self.entities.len() == entity_count;
        find_starts(&self.entities, entity_count, &mut self.starts);
        Ok(())
    }

    fn refuse_excess(&self, table: &str, limit: usize) -> Error {
        let entity = self.entities.chunk_by(u32::eq).find(|same| same.len() > limit).map_or(0, |same| same[0]);
        match limit {
            1 => ErrorKind::DuplicateRow.at(table, "entity", format!("entity row {entity} has this component twice")),
            _ => ErrorKind::Limit.at(table, "entity", format!("entity row {entity} has more than {limit} rows")),
        }
    }

    pub fn is_aligned(&self) -> bool {
        self.is_aligned
    }

    pub fn is_empty(&self) -> bool {
        !self.is_aligned && self.entities.is_empty()
    }

    /// Finds the rows of up to a block of `entities`, which ascend.
    pub fn select(&self, entities: &[u32], found: &mut BlockRows) {
        found.clear();
        let (Some(&first), Some(&last), false) = (entities.first(), entities.last(), self.is_empty()) else { return };
        if self.is_aligned {
            found.numbers.extend_from_slice(entities);
            found.places.extend(0..entities.len() as u8);
            return;
        }
        if (last - first) as usize + 1 == entities.len() {
            let (start, end) = (self.start_of(first), self.start_of(last + 1));
            // The next block has about as many, and too few for the processor to see them coming.
            (end..2 * end - start + ENTITIES_A_LINE)
                .step_by(ENTITIES_A_LINE)
                .for_each(|at| prefetch_at(self.entities.as_ptr().wrapping_add(at)));
            found.numbers.extend(start as u32..end as u32);
            found.places.extend(self.entities[start..end].iter().map(|entity| (entity - first) as u8));
        } else {
            for (&entity, place) in entities.iter().zip(0..) {
                let start = self.start_of(entity);
                for at in (start..self.entities.len()).take_while(|&at| self.entities[at] == entity) {
                    found.numbers.push(at as u32);
                    found.places.push(place);
                }
            }
        }
        if !self.order.is_empty() {
            found.numbers.iter_mut().for_each(|at| *at = self.order[*at as usize]);
        }
    }

    /// The rows of the `due` entities, which ascend. `are_all` says that none is left out.
    pub fn due_rows(&self, due: &[u32], are_all: bool) -> DueRows<'_> {
        if are_all && !self.is_aligned {
            let count = self.entities.len() as u32;
            let numbers = if self.order.is_empty() { (0..count).collect() } else { Cow::from(&self.order) };
            return DueRows { positions: Cow::from(&self.entities), numbers };
        }
        let (mut rows, mut found) = (DueRows::default(), BlockRows::default());
        for (entities, first) in due.chunks(BLOCK_LEN).zip((0..).step_by(BLOCK_LEN)) {
            self.select(entities, &mut found);
            rows.positions.to_mut().extend(found.places.iter().map(|&place| first + u32::from(place)));
            rows.numbers.to_mut().extend_from_slice(&found.numbers);
        }
        rows
    }

    /// Where in `entities` the rows of `entity` start, or would if it had any.
    #[inline]
    fn start_of(&self, entity: u32) -> usize {
        let (stretch, place) = (entity as usize / BLOCK_LEN, entity as usize % BLOCK_LEN);
        let start = self.starts[stretch] as usize;
        if place == 0 {
            return start;
        }
        start + self.entities[start..self.starts[stretch + 1] as usize].partition_point(|&other| other < entity)
    }
}

/// Whether none of `entities` is lower than the one before, and whether none is the same as that.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn order_of(entities: &[u32]) -> (bool, bool) {
    let (mut fall_count, mut repeat_count) = (0u32, 0u32);
    for (entity, next) in entities.iter().zip(entities.get(1..).unwrap_or_default()) {
        fall_count += u32::from(next < entity);
        repeat_count += u32::from(next == entity);
    }
    (fall_count == 0, repeat_count == 0)
}

/// Fills `starts` with where each block's rows start among `entities`, which ascend, and where the last one's end.
fn find_starts(entities: &[u32], entity_count: usize, starts: &mut Vec<u32>) {
    let firsts = (0..entity_count + BLOCK_LEN).step_by(BLOCK_LEN);
    starts.clear();
    starts.extend(firsts.map(|first| entities.partition_point(|&entity| (entity as usize) < first) as u32));
}
