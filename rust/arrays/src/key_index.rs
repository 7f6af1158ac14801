//! Finds rows by their key, which may have several columns of integers and text.

use std::hint::select_unpredictable;
use std::sync::OnceLock;

use crate::array::Array;

/// The position of what is not there.
pub const ABSENT: i64 = -1;

const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// Up to this size a hash table is nearly empty, so that looking for what it lacks takes no branch by chance.
const MOST_SPARSE_LEN: usize = 4096;

const SIEVE_BITS: u32 = 13;

/// After a longer gap than this, two tables no longer count as running alike.
const MOST_SKIPPED_ROWS: usize = 16;

/// One 64-bit number for each row of `columns`, whatever their widths. Rows of one integer each never share one, and
/// other rows that differ practically never do.
pub fn identities(columns: &[Array]) -> Vec<u64> {
    let mut ids = vec![0; columns.first().map_or(0, |column| column.len)];
    for column in columns {
        if column.update_with_integers(&mut ids, |id, integer| *id = mix(*id, integer as u64)).is_err() {
            ids.iter_mut().enumerate().for_each(|(position, id)| *id = mix_text(*id, column.element(position)));
        }
    }
    ids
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
    let last = match text.last_chunk() {
        Some(&word) => u64::from_le_bytes(word).unbounded_shr(u64::BITS - 8 * rest.len() as u32),
        None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    let words = words.iter().map(|&word| u64::from_le_bytes(word)).chain([last]);
    words.fold(mix(mixed, 1), |mixed, word| select_unpredictable(word == 0, mixed, mix(mixed, word)))
}

/// The rows of one table by their identities.
#[derive(Debug)]
pub struct KeyIndex {
    ids: Vec<u64>,
    /// A hash table of first rows, each plus 1, addressed by an identity's top bits. It is made when first needed.
    table: OnceLock<Vec<u32>>,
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
        Self { ids, table: OnceLock::new() }
    }

    /// Gives the first row with an identity, or ABSENT.
    #[inline(always)]
    fn finder(&self) -> impl Fn(u64) -> i64 {
        let ids = &self.ids[..];
        let table = &self.table.get_or_init(|| {
            let len = (3 * ids.len()).max(MOST_SPARSE_LEN.min(32 * ids.len())).next_power_of_two().max(2);
            let mut table = vec![0; len];
            for (row, &id) in ids.iter().enumerate().rev() {
                let slot = slot_of(id, &table, ids);
                table[slot] = row as u32 + 1;
            }
            table
        })[..];
        move |id| i64::from(table[slot_of(id, table, ids)]) - 1
    }

    /// The first row with each of the `sought` identities, or ABSENT.
    pub fn find(&self, sought: &[u64]) -> Vec<i64> {
        sought.iter().copied().map(self.finder()).collect()
    }

    /// The first row of each identity, ascending.
    pub fn distinct(&self) -> Vec<i64> {
        let first_row = self.finder();
        (0..).zip(&self.ids).filter(|&(row, &id)| first_row(id) == row).map(|(row, _)| row).collect()
    }

    /// Compares its rows with those of `before`. Most keep their order, and only the strays are ever hashed.
    pub fn changes_since(&self, before: &Self) -> Changes {
        let (earlier, new, earlier_strays) = self.pair_with(before);
        Changes { earlier, gone: before.seek(&earlier_strays, &self.ids).1, new }
    }

    /// Only the `earlier` of those changes.
    pub fn positions_in(&self, before: &Self) -> Vec<i64> {
        self.pair_with(before).0
    }

    /// Gives `earlier` and `new`, and the rows of `before` that may be gone.
    fn pair_with(&self, before: &Self) -> (Vec<i64>, Vec<i64>, Vec<usize>) {
        let InOrder { mut earlier, strays, earlier_strays } = pair_in_order(&self.ids, &before.ids);
        let (found, new) = self.seek(&strays, &before.ids);
        for (&row, first) in strays.iter().zip(found) {
            let next = row.checked_sub(1).map_or(0, |above| earlier[above] + 1);
            earlier[row] = if before.ids.get(next as usize) == Some(&self.ids[row]) { next } else { first };
        }
        (earlier, new, earlier_strays)
    }

    /// Looks for some of its `rows` among `others`. Gives where each first occurs there, or ABSENT, and of those that
    /// do not occur the first of each identity.
    fn seek(&self, rows: &[usize], others: &[u64]) -> (Vec<i64>, Vec<i64>) {
        if rows.is_empty() {
            return Default::default();
        }
        let sought = Self::new(rows.iter().map(|&row| self.ids[row]).collect());
        let (first_sought, mut found, mut lacking) = (sought.finder(), vec![ABSENT; rows.len()], Vec::new());
        // Nearly all of `others` are not sought, which one look at this tells.
        let mut may_be_sought = [false; 1 << SIEVE_BITS];
        sought.ids.iter().for_each(|id| may_be_sought[(id >> (64 - SIEVE_BITS)) as usize] = true);
        for (position, &id) in others.iter().enumerate().rev() {
            if may_be_sought[(id >> (64 - SIEVE_BITS)) as usize]
                && let Some(found) = found.get_mut(first_sought(id) as usize)
            {
                *found = position as i64;
            }
        }
        for (at, &id) in sought.ids.iter().enumerate() {
            let first = first_sought(id) as usize;
            found[at] = found[first];
            lacking.extend((first == at && found[at] == ABSENT).then_some(rows[at] as i64));
        }
        (found, lacking)
    }
}

/// The slot of `table` that holds `id`, or the empty one that would.
#[inline(always)]
fn slot_of(id: u64, table: &[u32], ids: &[u64]) -> usize {
    let mut slot = (id >> (64 - table.len().trailing_zeros())) as usize;
    while table[slot] != 0 && ids[table[slot] as usize - 1] != id {
        slot = (slot + 1) & (table.len() - 1);
    }
    slot
}

/// Two tables, paired as far as they run alike.
struct InOrder {
    /// For each row, its earlier one, or ABSENT if it is among the `strays`.
    earlier: Vec<i64>,
    strays: Vec<usize>,
    /// The earlier rows that got no partner.
    earlier_strays: Vec<usize>,
}

fn pair_in_order(ids: &[u64], earlier_ids: &[u64]) -> InOrder {
    let (mut earlier, mut strays, mut earlier_strays) = (Vec::with_capacity(ids.len()), Vec::new(), Vec::new());
    let mut next = 0;
    while let rest @ [id, ..] = &ids[earlier.len()..] {
        let Some(skipped) = earlier_ids[next..].iter().take(MOST_SKIPPED_ROWS).position(|other| other == id) else {
            strays.push(earlier.len());
            earlier.push(ABSENT);
            continue;
        };
        earlier_strays.extend(next..next + skipped);
        next += skipped;
        let count = common_len(rest, &earlier_ids[next..]);
        earlier.extend((next..next + count).map(|row| row as i64));
        next += count;
    }
    earlier_strays.extend(next..earlier_ids.len());
    InOrder { earlier, strays, earlier_strays }
}

/// For how many identities from the first on two tables agree. Most runs are long, so several are compared in one step.
fn common_len(ids: &[u64], others: &[u64]) -> usize {
    const STEP_LEN: usize = 8;
    let steps = ids.as_chunks::<STEP_LEN>().0.iter().zip(others.as_chunks::<STEP_LEN>().0);
    let agree =
        |ids: &[u64], others: &[u64]| ids.iter().zip(others).fold(0, |bits, (id, other)| bits | id ^ other) == 0;
    let start = STEP_LEN * steps.take_while(|(ids, others)| agree(*ids, *others)).count();
    start + ids[start..].iter().zip(&others[start..]).take_while(|(id, other)| id == other).count()
}
