//! The ids of the numbers that rows have named of late, ready encoded. A sensor names the same targets tick after tick.

use heat_arrays::prefetch_at;

use crate::id::decimal_id;
use crate::wire::{LONGEST_VARINT_BYTES, write_padded_varint};

const MOST_ENTRIES: usize = 1 << 17;

/// So many places on, an entry is asked for.
const AHEAD_LEN: usize = 256;

/// A key, and its id as a varint.
#[derive(Debug, Clone, Copy)]
pub struct EncodedId {
    key: u64,
    pub bytes: [u8; LONGEST_VARINT_BYTES],
    pub size_bytes: u8,
}

impl EncodedId {
    #[inline(never)]
    fn of(key: u64) -> Self {
        let mut bytes = [0; LONGEST_VARINT_BYTES];
        Self { size_bytes: write_padded_varint(decimal_id(key), &mut bytes) as u8, key, bytes }
    }
}

/// Each key has one place, which it shares with others.
#[derive(Debug, Default)]
pub struct IdCache(Vec<EncodedId>);

impl IdCache {
    /// Gives the id of a key, for a table of `row_count` rows.
    #[inline(always)]
    pub fn encoder(&mut self, row_count: usize) -> impl FnMut(u64) -> EncodedId {
        let len = row_count.min(MOST_ENTRIES).next_power_of_two();
        if self.0.len() < len {
            self.0 = vec![EncodedId::of(0); len];
        }
        let entries = &mut self.0[..];
        #[inline(always)]
        move |key| {
            // Keys mostly count up, and neighbours then get neighbouring places.
            let entry = &mut entries[(key ^ key >> 32) as usize & (entries.len() - 1)];
            prefetch_at(std::ptr::from_ref(entry).wrapping_add(AHEAD_LEN));
            if entry.key != key {
                *entry = EncodedId::of(key);
            }
            *entry
        }
    }
}
