//! Finds rows by their key, which may have several columns of integers and text.

use crate::array::Array;

/// The position of what is not there.
pub const ABSENT: i64 = -1;

const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// One 64-bit number for each row of `columns`, whatever their widths. Rows of one integer each never share one, and
/// other rows that differ practically never do.
pub fn identities(columns: &[Array]) -> Vec<u64> {
    let mut mixed = vec![0; columns.first().map_or(0, |column| column.len)];
    for column in columns {
        if let Some(integers) = column.integers() {
            mixed.iter_mut().zip(integers).for_each(|(mixed, integer)| *mixed = mix(*mixed, integer as u64));
        } else {
            for (position, mixed) in mixed.iter_mut().enumerate().take(column.len) {
                *mixed = mix_text(*mixed, column.element(position));
            }
        }
    }
    mixed
}

#[inline(always)]
fn mix(mixed: u64, word: u64) -> u64 {
    let product = (mixed ^ word).wrapping_mul(MULTIPLIER);
    product ^ product >> 32
}

/// Padding does not count, so a text has the same identity in a column of any width.
#[inline(always)]
fn mix_text(mixed: u64, text: &[u8]) -> u64 {
    let (words, rest) = text.as_chunks();
    let last = rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let words = words.iter().map(|&word| u64::from_le_bytes(word)).chain([last]);
    words.fold(mix(mixed, 1), |mixed, word| if word == 0 { mixed } else { mix(mixed, word) })
}

/// The rows of one table by their identities.
#[derive(Debug)]
pub struct KeyIndex {
    ids: Vec<u64>,
    /// For each row, the first that has its identity.
    firsts: Vec<u32>,
    /// A hash table of first rows, each plus 1. It is addressed by an identity's top bits.
    table: Vec<u32>,
}

/// How one table's rows differ from an earlier one's.
#[derive(Debug, PartialEq, Eq)]
pub struct Changes {
    /// For each row, an earlier row with its identity, or ABSENT. Rows that repeat are paired in their order.
    pub earlier: Vec<i64>,
    /// The first earlier row of each identity that is no longer there.
    pub gone: Vec<i64>,
    /// The first row of each identity that was not there.
    pub new: Vec<i64>,
}

impl KeyIndex {
    /// Indexes rows by what `identities` gave for them.
    pub fn new(ids: Vec<u64>) -> Self {
        let table = vec![0; (3 * ids.len()).next_power_of_two().max(2)];
        let mut index = Self { firsts: vec![0; ids.len()], table, ids };
        for row in 0..index.ids.len() {
            let slot = index.slot_of(index.ids[row]);
            if index.table[slot] == 0 {
                index.table[slot] = row as u32 + 1;
            }
            index.firsts[row] = index.table[slot] - 1;
        }
        index
    }

    /// The slot that holds `id`, or the empty one that would.
    #[inline(always)]
    fn slot_of(&self, id: u64) -> usize {
        let mut slot = (id >> (64 - self.table.len().trailing_zeros())) as usize;
        while self.table[slot] != 0 && self.ids[self.table[slot] as usize - 1] != id {
            slot = (slot + 1) & (self.table.len() - 1);
        }
        slot
    }

    /// A row with each of the `sought` identities, or ABSENT. Most follow the one before, and need no look-up.
    fn pair(&self, sought: &[u64]) -> Vec<i64> {
        let mut next = 0;
        let find = |&id: &u64| {
            if self.ids.get(next) != Some(&id) {
                let Some(row) = self.table[self.slot_of(id)].checked_sub(1) else { return ABSENT };
                next = row as usize;
            }
            next += 1;
            next as i64 - 1
        };
        sought.iter().map(find).collect()
    }

    /// The first row with each of the `sought` identities, or ABSENT.
    pub fn find(&self, sought: &[u64]) -> Vec<i64> {
        sought.iter().map(|&id| i64::from(self.table[self.slot_of(id)]) - 1).collect()
    }

    /// The first row of each identity, ascending.
    pub fn distinct(&self) -> Vec<i64> {
        self.distinct_where(|_| true)
    }

    fn distinct_where(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<i64> {
        let rows = (0..self.ids.len()).filter(|&row| is_wanted(row) && self.firsts[row] as usize == row);
        rows.map(|row| row as i64).collect()
    }

    /// Compares its rows with those of `before`.
    pub fn changes_since(&self, before: &Self) -> Changes {
        let earlier = before.pair(&self.ids);
        let mut is_kept = vec![false; before.ids.len()];
        for first in earlier.iter().filter_map(|&row| before.firsts.get(row as usize)) {
            is_kept[*first as usize] = true;
        }
        let (gone, new) =
            (before.distinct_where(|row| !is_kept[row]), self.distinct_where(|row| earlier[row] == ABSENT));
        Changes { earlier, gone, new }
    }
}
