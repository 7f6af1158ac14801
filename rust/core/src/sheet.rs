//! Encodes any message for up to a block of rows, a field at a time.
//!
//! Each row has a line of its own with a cursor. Choosing how to write a field is then paid once for all the rows, and
//! unknowns, text and long integers need no other path.

use crate::block::BLOCK_LEN;
use crate::cell::CellType;
use crate::leaf::{Leaf, Route, Scalar, WRITE_ROOM_BYTES};
use crate::plan::Step;
use crate::rows::Rows;
use crate::wire::{Key, close_nested};

#[derive(Debug, Default)]
pub struct Sheet {
    bytes: Vec<u8>,
}

impl Sheet {
    /// Encodes `steps` for each of the rows in `numbers`, and hands `line` each result in turn.
    pub fn encode(&mut self, steps: &Steps, rows: &Rows, numbers: &[u32], mut line: impl FnMut(usize, &[u8])) {
        if numbers.is_empty() {
            return;
        }
        // An odd number of cache lines, so that the lines do not compete for the same few sets.
        let pitch_bytes = ((steps.most_bytes + WRITE_ROOM_BYTES).div_ceil(64) | 1) * 64;
        if self.bytes.len() < numbers.len() * pitch_bytes {
            self.bytes.resize(numbers.len() * pitch_bytes, 0);
        }
        let (mut cursors, mut row_bytes) = ([0; BLOCK_LEN], [&[][..]; BLOCK_LEN]);
        for (place, &number) in numbers.iter().enumerate() {
            (cursors[place], row_bytes[place]) = (place * pitch_bytes, rows.row(number as usize).bytes);
        }
        let (cursors, row_bytes) = (&mut cursors[..numbers.len()], &row_bytes[..numbers.len()]);
        put_steps(&steps.steps, rows, row_bytes, &mut self.bytes, cursors);
        for (place, &end) in cursors.iter().enumerate() {
            line(place, &self.bytes[place * pitch_bytes..end]);
        }
    }
}

/// Fields to write, with the most that they can take.
#[derive(Debug)]
pub struct Steps {
    steps: Vec<Step>,
    most_bytes: usize,
    /// What a row that knows nothing still gives.
    pub constant_bytes: usize,
}

impl Steps {
    pub fn new(steps: Vec<Step>) -> Self {
        Self { most_bytes: steps.iter().map(Step::most_bytes).sum(), constant_bytes: constant_bytes(&steps), steps }
    }
}

fn constant_bytes(steps: &[Step]) -> usize {
    steps.iter().map(|step| if let Step::Constant(_, bytes) = step { bytes.len() } else { 0 }).sum()
}

fn put_steps(steps: &[Step], rows: &Rows, row_bytes: &[&[u8]], out: &mut [u8], cursors: &mut [usize]) {
    for step in steps {
        match step {
            Step::Leaf(leaf) => put_leaf(leaf, rows, row_bytes, out, cursors),
            Step::Constant(_, bytes) => {
                for cursor in cursors.iter_mut() {
                    out[*cursor..].iter_mut().zip(bytes).for_each(|(to, &byte)| *to = byte);
                    *cursor += bytes.len();
                }
            }
            Step::Nested(key, inner) => put_nested(*key, inner, rows, row_bytes, out, cursors),
        }
    }
}

/// A message in which nothing is known is taken back.
fn put_nested(key: Key, inner: &[Step], rows: &Rows, row_bytes: &[&[u8]], out: &mut [u8], cursors: &mut [usize]) {
    let (key, unknown_bytes) = (key.encoded(), constant_bytes(inner));
    let mut starts = [0; BLOCK_LEN];
    for (cursor, start) in cursors.iter_mut().zip(&mut starts) {
        *cursor += key.write(&mut out[*cursor..]) + 1;
        *start = *cursor;
    }
    put_steps(inner, rows, row_bytes, out, cursors);
    for (cursor, &start) in cursors.iter_mut().zip(&starts) {
        *cursor = if *cursor - start > unknown_bytes { close_nested(out, start..*cursor) } else { start - 1 - key.len };
    }
}

fn put_leaf(leaf: &Leaf, rows: &Rows, row_bytes: &[&[u8]], out: &mut [u8], cursors: &mut [usize]) {
    // One loop serves all. Restating the commonest kinds as constants has the compiler make a lean copy for each.
    macro_rules! loop_for {
        ($($part:ident: $kind:expr),*) => {{
            let (leaf, columns) = (Leaf { $($part: $kind,)* ..*leaf }, leaf.columns(rows));
            for (&row, cursor) in row_bytes.iter().zip(cursors) {
                if let Some(value) = leaf.value(columns, row) {
                    *cursor += value.write(leaf.prefix, &mut out[*cursor..]);
                }
            }
        }};
    }
    use {CellType::*, Route::*, Scalar::Double, Scalar::Float};
    match (leaf.route, leaf.cell, leaf.scalar) {
        (Number, F32, Float) => loop_for!(route: Number, cell: F32, scalar: Float, unknown: None),
        (Number, F64, Float) => loop_for!(route: Number, cell: F64, scalar: Float, unknown: None),
        (Number, F64, Double) => loop_for!(route: Number, cell: F64, scalar: Double, unknown: None),
        (Flag, Bool | U8, _) => loop_for!(route: Flag, cell: U8),
        (Integer, U8, _) => loop_for!(route: Integer, cell: U8),
        (Integer, U16, _) => loop_for!(route: Integer, cell: U16),
        (Integer, U32, _) => loop_for!(route: Integer, cell: U32),
        (Text, Utf8(width), _) => loop_for!(route: Text, cell: Utf8(width), unknown: None),
        (Id, U64, _) => loop_for!(route: Id, cell: U64),
        _ => loop_for!(),
    }
}
