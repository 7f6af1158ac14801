//! A selection of entities, such as those that are due, cut into blocks.

use std::ops::Range;

use crate::mask::{BLOCK_LEN, as_run};

/// The entities of one block.
pub struct Members<'a> {
    /// Their rows in the entity table, ascending.
    pub rows: &'a [u32],
    /// Where the engine remembers each.
    pub slots: &'a [u32],
    /// As many slots to prefetch: the next block's, or the last ones if too few follow. Once entities have come and
    /// gone, no processor could foresee them.
    pub next_slots: &'a [u32],
    /// Set if neither rows nor slots have a gap, as is usual until entities have come and gone.
    pub runs: Option<(Range<usize>, Range<usize>)>,
}

/// Some entities, cut into blocks.
#[derive(Debug, Default, Clone)]
pub struct Selection {
    /// Their rows in the entity table, ascending, and the slot of each.
    pub rows: Vec<u32>,
    pub slots: Vec<u32>,
    /// `Members::runs` of each block.
    runs: Vec<Option<(Range<usize>, Range<usize>)>>,
}

impl Selection {
    /// To be called whenever rows and slots have been changed.
    pub fn find_runs(&mut self) {
        let chunks = self.rows.chunks(BLOCK_LEN).zip(self.slots.chunks(BLOCK_LEN));
        self.runs.clear();
        self.runs.extend(chunks.map(|(rows, slots)| as_run(rows).and_then(|rows| Some((rows, as_run(slots)?)))));
    }

    pub fn blocks(&self) -> impl Iterator<Item = Members<'_>> {
        let chunks = self.rows.chunks(BLOCK_LEN).zip(self.slots.chunks(BLOCK_LEN)).zip(&self.runs);
        chunks.enumerate().map(|(number, ((rows, slots), runs))| {
            let next_start = ((number + 1) * BLOCK_LEN).min(self.slots.len() - slots.len());
            Members { rows, slots, next_slots: &self.slots[next_start..][..slots.len()], runs: runs.clone() }
        })
    }
}
