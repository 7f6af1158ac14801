//! The change gate of one component: what each entity last published of it.

use std::ops::Range;

use crate::block::Members;
use crate::raw::RawMemory;
use crate::rows::Rows;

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
    /// Whether it is plain at a glance that nothing changed for a whole block of an aligned table.
    #[inline]
    pub fn block_is_unchanged(&self, members: Members, rows: &Rows) -> bool {
        let (Some(run), Some(slots)) = (as_run(members.rows), as_run(members.slots)) else { return false };
        self.raw.matches_run(slots.start as u32, rows, run)
            && self.had_row[slots].iter().fold(true, |all, had| all & had)
    }

    /// Remembers `row`, and says whether it differs from the last one.
    #[inline]
    pub fn update(&mut self, slot: u32, row: Option<&[u8]>) -> bool {
        let had_row = std::mem::replace(&mut self.had_row[slot as usize], row.is_some());
        let Some(row) = row else { return had_row };
        let changed = !(had_row && self.raw.matches(slot, row));
        if changed {
            self.raw.store(slot, row);
        }
        changed
    }
}

/// The range that `numbers` count through, if they do.
#[inline]
fn as_run(numbers: &[u32]) -> Option<Range<usize>> {
    let first = *numbers.first()?;
    let strays = numbers.iter().zip(0..).fold(0, |strays, (number, step)| strays | (number ^ first.wrapping_add(step)));
    (strays == 0).then(|| first as usize..first as usize + numbers.len())
}
