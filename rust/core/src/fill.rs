//! The inner loops of a template: each writes one to three values into every copy of a shape.

use heat_arrays::prefetch;
use prost::encoding::encoded_len_varint;

use crate::cell::{CellType, Float, FloatCell, Unscaled};
use crate::leaf::{Leaf, Scalar, Value};
use crate::mask::{BLOCK_LEN, Mask, mask_of};
use crate::rows::Rows;
use crate::shape::{Hole, Shape};
use crate::wire::write_varint;

/// Fills a copy for each of `row_bytes`, and marks the rows that have another shape.
pub fn fill_copies<'a>(
    shape: &Shape,
    rows: &Rows,
    row_bytes: impl Iterator<Item = &'a [u8]> + Clone,
    copies: &mut [u8],
) -> Mask {
    let (mut misfits, mut holes) = (0, &shape.holes[..]);
    while let Some(Hole { leaf, .. }) = holes.first() {
        let group;
        (group, holes) = holes.split_at(neighbour_count(holes, rows).max(1));
        let (pairs, offset) =
            (row_bytes.clone().zip(copies.chunks_exact_mut(shape.bytes.len())), rows.offset(leaf.input));
        let all_known = match (leaf.is_scaled_float(), leaf.cell, leaf.scalar) {
            (true, CellType::F64, Scalar::Double) => fill_group::<f64, f64>(pairs, offset, group),
            (true, CellType::F64, Scalar::Float) => fill_group::<f64, f32>(pairs, offset, group),
            (true, CellType::F32, Scalar::Double) => fill_group::<f32, f64>(pairs, offset, group),
            (true, CellType::F32, Scalar::Float) if group.iter().all(|hole| hole.leaf.conversion.scale() == 1.0) => {
                fill_group::<Unscaled, f32>(pairs, offset, group)
            }
            (true, CellType::F32, Scalar::Float) => fill_group::<f32, f32>(pairs, offset, group),
            _ => false,
        };
        for hole in group.iter().filter(|_| !all_known) {
            misfits |= fill_any(hole, rows, row_bytes.clone().zip(copies.chunks_exact_mut(shape.bytes.len())));
        }
    }
    let is_plain = |leaf: &Leaf| leaf.is_scaled_float() && leaf.cell == CellType::F32;
    let are_neighbours = |leaf: &Leaf, next: &Leaf| {
        is_plain(leaf) && is_plain(next) && rows.offset(next.input) == rows.offset(leaf.input) + size_of::<f32>()
    };
    for group in shape.unknowns.chunk_by(are_neighbours).flat_map(|run| run.chunks(9)) {
        let (cells, offset) = (row_bytes.clone(), rows.offset(group[0].input));
        let is_unknown_to_all = match group.len() {
            9 => are_all_nan::<_, 9>(cells, offset),
            6 => are_all_nan::<_, 6>(cells, offset),
            3 => are_all_nan::<_, 3>(cells, offset),
            count => {
                is_plain(&group[0])
                    && (0..count).all(|at| are_all_nan::<_, 1>(cells.clone(), offset + at * size_of::<f32>()))
            }
        };
        if !is_unknown_to_all {
            misfits |= group.iter().fold(0, |knowers, leaf| knowers | knowing(leaf, rows, row_bytes.clone()));
        }
    }
    misfits
}

/// Whether every row has `N` of `f32` at `offset` that are all NaN, as it has for vectors that are never known.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn are_all_nan<'a, RowBytes: Iterator<Item = &'a [u8]>, const N: usize>(row_bytes: RowBytes, offset: usize) -> bool {
    // Only a NaN has all of these bits, and those that NumPy and .NET make do.
    const QUIET_NAN: u32 = 0x7fc0_0000;
    let mut common_bits = [QUIET_NAN; N];
    for row in row_bytes {
        let cells = row[offset..][..N * size_of::<f32>()].as_chunks().0;
        common_bits = std::array::from_fn(|at| common_bits[at] & u32::from_ne_bytes(cells[at]));
    }
    common_bits == [QUIET_NAN; N]
}

/// Fills one hole of any kind in every copy, and marks the rows whose value does not fit it.
fn fill_any<'a, 'b>(hole: &Hole, rows: &Rows, pairs: impl Iterator<Item = (&'a [u8], &'b mut [u8])>) -> Mask {
    let &Hole { at, size_bytes, .. } = hole;
    hole.leaf.specialized(
        #[inline(always)]
        |leaf| {
            let columns = leaf.columns(rows);
            mask_of(
                pairs,
                #[inline(always)]
                |(row, copy)| {
                    match leaf.value(columns, row) {
                        Some(Value::Double(value)) => copy[at..at + 8].copy_from_slice(&value.to_le_bytes()),
                        Some(Value::Float(value)) => copy[at..at + 4].copy_from_slice(&value.to_le_bytes()),
                        Some(Value::Varint(value)) if encoded_len_varint(value) == size_bytes => {
                            write_varint(value, copy, at);
                        }
                        _ => return true,
                    }
                    false
                },
            )
        },
    )
}

/// Marks the rows that know the value of `leaf`.
fn knowing<'a>(leaf: &Leaf, rows: &Rows, row_bytes: impl Iterator<Item = &'a [u8]>) -> Mask {
    leaf.specialized(
        #[inline(always)]
        |leaf| {
            let columns = leaf.columns(rows);
            mask_of(
                row_bytes,
                #[inline(always)]
                |row| leaf.is_known(columns, row),
            )
        },
    )
}

/// How many holes from the first on, up to three, are floats of one kind that are neighbours in row and copy alike.
fn neighbour_count(holes: &[Hole], rows: &Rows) -> usize {
    let Hole { at, leaf: first, .. } = &holes[0];
    let field_bytes = if first.scalar == Scalar::Double { 9 } else { 5 };
    let is_neighbour = |(step, Hole { at: next_at, leaf: next, .. }): &(usize, &Hole)| {
        next.is_scaled_float()
            && (next.cell, next.scalar, *next_at) == (first.cell, first.scalar, at + step * field_bytes)
            && rows.offset(next.input) == rows.offset(first.input) + step * first.cell.size_bytes()
    };
    holes.iter().take(3).enumerate().take_while(is_neighbour).count()
}

#[inline(always)]
fn fill_group<'a, 'b, In: FloatCell, Out: Float>(
    pairs: impl Iterator<Item = (&'a [u8], &'b mut [u8])>,
    offset: usize,
    group: &[Hole],
) -> bool {
    match group.len() {
        1 => fill_floats::<In, Out, _, 1>(pairs, offset, group),
        2 => fill_floats::<In, Out, _, 2>(pairs, offset, group),
        _ => fill_floats::<In, Out, _, 3>(pairs, offset, group),
    }
}

/// Fills `N` neighbouring holes in every copy, which the compiler does in vector registers. True if all were known.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn fill_floats<'a, 'b, In: FloatCell, Out: Float, Pairs: Iterator<Item = (&'a [u8], &'b mut [u8])>, const N: usize>(
    pairs: Pairs,
    offset: usize,
    group: &[Hole],
) -> bool {
    let (at, scales) = (group[0].at, std::array::from_fn::<_, N, _>(|lane| group[lane].leaf.conversion.scale()));
    // A NaN survives any sum. So may two infinities make one, which only costs a second look.
    let mut sums = [In::Scaled::default(); N];
    for (row, copy) in pairs {
        let (cells, fields) = (&row[offset..][..N * In::BYTES], &mut copy[at..][..N * (Out::BYTES + 1) - 1]);
        prefetch(cells, BLOCK_LEN * row.len());
        let values: [_; N] = std::array::from_fn(|lane| In::scaled(&cells[lane * In::BYTES..], scales[lane]));
        for (lane, value) in values.into_iter().enumerate() {
            sums[lane] += value;
            Out::write(value.into(), &mut fields[lane * (Out::BYTES + 1)..]);
        }
    }
    !sums.iter().any(|&sum| sum.into().is_nan())
}
