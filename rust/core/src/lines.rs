//! The inner loops of the row encoder: each adds one field to the line of every row in a batch.
//!
//! Each line has a cursor, which says where in `out` it goes on. Moving every cursor costs as much as writing a small
//! field, so a loop whose field has one size in all lines leaves them alone and returns that size: the lag. The caller
//! cuts the lag off the start of `out`, which moves all lines on at once. A loop that moves the cursors returns 0.

use std::hint::select_unpredictable;

use heat_arrays::prefetch_range;

use crate::cell::{CellType, WIDEST_ASCII_BYTES, copy_ascii};
use crate::id_cache::IdCache;
use crate::leaf::{Columns, Leaf, Route, Value, WRITE_ROOM_BYTES, room_at};
use crate::mask::as_run;
use crate::plan::{Step, constant_bytes};
use crate::rows::Rows;
use crate::wire::{Key, close_nested};

/// The most rows in a batch.
pub const BATCH_LEN: usize = 128;

/// How far a cursor of 16 bits can point.
pub const SHORT_REACH_BYTES: usize = 1 << u16::BITS;

/// Room past a cursor for any write whose size is known beforehand.
pub const CURSOR_ROOM_BYTES: usize = WRITE_ROOM_BYTES + WIDEST_ASCII_BYTES;

/// Where a line goes on, less the lag. 16 bits do for all but the widest rows, and need no checking.
pub trait Cursor: Copy + Default {
    fn at(position: usize) -> Self;
    fn position(self) -> usize;
    /// As much of `out` as a cursor can reach, so that the compiler knows every write to be inside.
    fn reach(out: &mut [u8]) -> &mut [u8];

    #[inline(always)]
    fn advance(&mut self, size_bytes: usize) {
        *self = Self::at(self.position() + size_bytes);
    }
}

macro_rules! cursor {
    ($type:ty, $reach:expr) => {
        impl Cursor for $type {
            #[inline(always)]
            fn at(position: usize) -> Self {
                position as Self
            }

            #[inline(always)]
            fn position(self) -> usize {
                self as usize
            }

            #[inline(always)]
            fn reach(out: &mut [u8]) -> &mut [u8] {
                &mut out[$reach]
            }
        }
    };
}
cursor!(u16, ..SHORT_REACH_BYTES + CURSOR_ROOM_BYTES);
cursor!(u32, ..);

/// Some rows of a table.
pub struct Batch<'a> {
    rows: &'a Rows<'a>,
    numbers: &'a [u32],
    /// Their bytes, if they follow each other, as those of a list mostly do.
    run: Option<&'a [u8]>,
}

impl<'a> Batch<'a> {
    pub fn new(rows: &'a Rows<'a>, numbers: &'a [u32]) -> Self {
        let run = as_run(numbers).map(|run| rows.run(run));
        // The next batch will mostly be as long, and follow it.
        run.inspect(|run| prefetch_range(run, run.len(), run.len()));
        Self { rows, numbers, run }
    }

    /// Adds the fields that `steps` describe to each row's line in `out`. Returns the lag.
    pub fn put_steps<C: Cursor>(&self, steps: &[Step], cursors: &mut [C], out: &mut [u8], ids: &mut IdCache) -> usize {
        steps.iter().fold(0, |lag_bytes, step| {
            let out = &mut out[lag_bytes..];
            lag_bytes
                + match step {
                    Step::Constant(_, bytes) => put_constant(bytes, cursors, out),
                    Step::Nested(key, inner) => self.put_nested(*key, inner, cursors, out, ids),
                    Step::Leaf(leaf @ Leaf { route: Route::Id, cell: CellType::U64, known_input: None, .. }) => {
                        self.put_ids(leaf, cursors, out, ids)
                    }
                    Step::Leaf(leaf @ Leaf { route: Route::Text, .. }) => put_texts(self, leaf, cursors, out),
                    Step::Leaf(leaf) => put_values(self, leaf, cursors, out),
                }
        })
    }

    /// A message in which nothing is known is taken back.
    fn put_nested<C: Cursor>(
        &self,
        key: Key,
        inner: &[Step],
        cursors: &mut [C],
        out: &mut [u8],
        ids: &mut IdCache,
    ) -> usize {
        let (key, unknown_bytes) = (key.encoded(), constant_bytes(inner));
        let (starts, header_bytes) = (&mut [C::default(); BATCH_LEN][..cursors.len()], key.len + 1);
        starts.copy_from_slice(cursors);
        let headers = C::reach(out);
        starts.iter().for_each(|start| _ = key.write(room_at(headers, start.position())));
        let lag_bytes = header_bytes + self.put_steps(inner, cursors, &mut out[header_bytes..], ids);

        let (lengths, short_lengths) = (C::reach(&mut out[key.len..]), unknown_bytes + 1..0x80);
        let close_short = |(start, end): (&C, &C)| {
            let length = end.position() + (lag_bytes - header_bytes) - start.position();
            lengths[start.position()] = length as u8;
            short_lengths.contains(&length)
        };
        if starts.iter().zip(&*cursors).all(close_short) {
            return lag_bytes;
        }
        for (start, cursor) in starts.iter().zip(cursors) {
            let content = start.position() + header_bytes..cursor.position() + lag_bytes;
            *cursor = if content.len() > unknown_bytes { C::at(close_nested(out, content)) } else { *start };
        }
        0
    }

    #[inline(never)]
    fn put_ids<C: Cursor>(&self, leaf: &Leaf, cursors: &mut [C], out: &mut [u8], ids: &mut IdCache) -> usize {
        let (leaf, mut encoded_id) = (Leaf { cell: CellType::U64, ..*leaf }, ids.encoder(self.rows.len()));
        let (columns, out) = (leaf.columns(self.rows), C::reach(out));
        self.for_each_onward(
            cursors,
            #[inline(always)]
            move |row, at| {
                let key = leaf.cell.integer(leaf.cell_in(columns, row));
                if leaf.unknown == Some(key) {
                    return 0;
                }
                let (id, room) = (encoded_id(key), room_at(out, at));
                let prefix_bytes = leaf.prefix.write(room);
                room[prefix_bytes..][..id.bytes.len()].copy_from_slice(&id.bytes);
                prefix_bytes + usize::from(id.size_bytes)
            },
        );
        0
    }

    /// The bytes from each row's start to its table's end.
    #[inline(always)]
    fn onward_rows(&self) -> impl Iterator<Item = &'a [u8]> + Clone {
        let (table, stride_bytes) = (self.rows.onward(0), self.rows.stride_bytes());
        self.numbers.iter().map(move |&number| &table[number as usize * stride_bytes..])
    }

    /// Gives `write` each of those and its cursor's position, and moves the cursor on by the size that comes back.
    #[inline(always)]
    fn for_each_onward<C: Cursor>(&self, cursors: &mut [C], mut write: impl FnMut(&[u8], usize) -> usize) {
        for (onward, cursor) in self.onward_rows().zip(cursors) {
            cursor.advance(write(onward, cursor.position()));
        }
    }
}

fn put_constant<C: Cursor>(bytes: &[u8], cursors: &[C], out: &mut [u8]) -> usize {
    for (number, chunk) in bytes.chunks(8).enumerate() {
        let padded: [u8; 8] = std::array::from_fn(|at| chunk.get(at).copied().unwrap_or(0));
        let out = C::reach(&mut out[8 * number..]);
        cursors.iter().for_each(|cursor| room_at(out, cursor.position())[..8].copy_from_slice(&padded));
    }
    bytes.len()
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt"))]
fn put_texts<C: Cursor>(batch: &Batch, leaf: &Leaf, cursors: &mut [C], out: &mut [u8]) -> usize {
    let columns = leaf.columns(batch.rows);
    match (leaf.cell, leaf.known_input) {
        (CellType::Utf8(..=16), None) => put_ascii_texts::<C, 16>(batch, leaf, cursors, out),
        (CellType::Utf8(17..=32), None) => put_ascii_texts::<C, 32>(batch, leaf, cursors, out),
        (CellType::Utf8(33..=WIDEST_ASCII_BYTES), None) => {
            put_ascii_texts::<C, WIDEST_ASCII_BYTES>(batch, leaf, cursors, out);
        }
        _ => batch.for_each_onward(cursors, |row, at| leaf.write_text(columns, row, &mut out[at..])),
    }
    0
}

/// For cells of up to `N` bytes, which mostly hold ASCII.
#[inline(always)]
fn put_ascii_texts<C: Cursor, const N: usize>(batch: &Batch, leaf: &Leaf, cursors: &mut [C], out: &mut [u8]) {
    let (columns, prefix, width, out) = (leaf.columns(batch.rows), leaf.prefix, leaf.cell.size_bytes(), C::reach(out));
    batch.for_each_onward(
        cursors,
        #[inline(always)]
        |onward, at| {
            let room = &mut out[at..at + CURSOR_ROOM_BYTES];
            let prefix_bytes = prefix.write(room);
            match copy_ascii::<N>(columns.onward(onward), width, &mut room[prefix_bytes + 1..]) {
                Some(length) => {
                    room[prefix_bytes] = length as u8;
                    select_unpredictable(length == 0, 0, prefix_bytes + 1 + length)
                }
                None => leaf.write_text(columns, onward, &mut out[at..]),
            }
        },
    );
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt"))]
fn put_values<C: Cursor>(batch: &Batch, leaf: &Leaf, cursors: &mut [C], out: &mut [u8]) -> usize {
    let (columns, out) = (leaf.columns(batch.rows), C::reach(out));
    leaf.specialized(
        #[inline(always)]
        |leaf| match batch.run {
            Some(run) => put_values_of(run.chunks_exact(batch.rows.stride_bytes()), leaf, columns, cursors, out),
            None => put_values_of(batch.onward_rows(), leaf, columns, cursors, out),
        },
    )
}

/// Mostly every row knows the value, and it is a float or takes one byte.
#[inline(always)]
fn put_values_of<'a, C: Cursor>(
    rows: impl Iterator<Item = &'a [u8]> + Clone,
    leaf: Leaf,
    columns: Columns,
    cursors: &mut [C],
    out: &mut [u8],
) -> usize {
    let (mut usual_count, mut usual_bytes) = (0, 0);
    for (row, cursor) in rows.clone().zip(cursors.iter()) {
        let Some(value) = leaf.value(columns, row).filter(Value::has_usual_size) else { break };
        usual_bytes = value.write(leaf.prefix, room_at(out, cursor.position()));
        usual_count += 1;
    }
    if usual_count == cursors.len() {
        return usual_bytes;
    }
    cursors[..usual_count].iter_mut().for_each(|cursor| cursor.advance(usual_bytes));
    for (row, cursor) in rows.skip(usual_count).zip(&mut cursors[usual_count..]) {
        if let Some(value) = leaf.value(columns, row) {
            cursor.advance(value.write(leaf.prefix, room_at(out, cursor.position())));
        }
    }
    0
}
