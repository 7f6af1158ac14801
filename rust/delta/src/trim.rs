//! Writes residuals without the zeros at their high end.
//!
//! Each is written whole, and the next one over its zeros, which takes no branch.

use crate::number::Number;

/// So many residuals take less than 256 bytes, so their places fit a byte and need no check of bounds.
pub const GROUP_LEN: usize = 16;

/// What `out` has to spare past the largest residuals that could come.
pub const SPARE_BYTES: usize = 256 + 8;

/// How many pairs are joined at a time.
const JOINED_LEN: usize = 256;

pub trait Trim: Number {
    /// Writes whole groups of residuals to `out`, and their sizes in pairs. Gives the sum of the sizes.
    fn trim(residuals: &[Self], size_pairs: &mut [u8], out: &mut [u8]) -> usize;
}

impl Trim for i64 {
    fn trim(residuals: &[Self], size_pairs: &mut [u8], out: &mut [u8]) -> usize {
        trim_wide(residuals, size_pairs, out)
    }
}

impl Trim for i32 {
    fn trim(residuals: &[Self], size_pairs: &mut [u8], out: &mut [u8]) -> usize {
        trim_narrow(residuals, size_pairs, out)
    }
}

#[multiversion::multiversion(targets("x86_64+lzcnt"))]
fn trim_wide(residuals: &[i64], size_pairs: &mut [u8], out: &mut [u8]) -> usize {
    let mut byte_count = 0;
    for (pair, size_pair) in residuals.as_chunks::<2>().0.iter().zip(size_pairs) {
        let sizes = pair.map(|residual| (71 - residual.leading_zeros()) as u8 / 8);
        byte_count += put(&pair.map(i64::cast_unsigned), &sizes, &mut out[byte_count..]);
        *size_pair = sizes[0] | sizes[1] << 4;
    }
    byte_count
}

/// Each two are first joined into one word, in a loop that is vectorized, which halves the writes.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn trim_narrow(residuals: &[i32], size_pairs: &mut [u8], out: &mut [u8]) -> usize {
    let (mut words, mut word_sizes, mut byte_count) = ([0; JOINED_LEN], [0; JOINED_LEN], 0);
    for (pairs, size_pairs) in residuals.as_chunks::<2>().0.chunks(JOINED_LEN).zip(size_pairs.chunks_mut(JOINED_LEN)) {
        for (((pair, size_pair), word), word_size) in pairs.iter().zip(size_pairs).zip(&mut words).zip(&mut word_sizes)
        {
            let (first, second) = (pair[0].cast_unsigned(), pair[1].cast_unsigned());
            let (first_size, second_size) = (narrow_size(first), narrow_size(second));
            *word = u64::from(first) | u64::from(second) << (8 * first_size);
            (*size_pair, *word_size) = ((first_size | second_size << 4) as u8, (first_size + second_size) as u8);
        }
        let groups = words[..pairs.len()].as_chunks::<{ GROUP_LEN / 2 }>().0;
        for (words, sizes) in groups.iter().zip(word_sizes.as_chunks().0) {
            byte_count += put(words, sizes, &mut out[byte_count..]);
        }
    }
    byte_count
}

/// By comparisons, since AVX2 cannot count leading zeros.
#[inline(always)]
fn narrow_size(bits: u32) -> u32 {
    u32::from(bits > 0) + u32::from(bits > 0xff) + u32::from(bits > 0xffff) + u32::from(bits > 0xff_ffff)
}

#[inline(always)]
fn put<const N: usize>(words: &[u64; N], sizes: &[u8; N], out: &mut [u8]) -> usize {
    let (room, mut place) = (&mut out[..SPARE_BYTES], 0_u8);
    for (word, &size) in words.iter().zip(sizes) {
        room[usize::from(place)..][..8].copy_from_slice(&word.to_le_bytes());
        place = place.wrapping_add(size);
    }
    place.into()
}
