//! A borrowed one-dimensional array.

use crate::prefetch::prefetch;

/// So many elements ahead, a column of wide rows is asked for.
const AHEAD_LEN: usize = 64;

/// How the elements of an array are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Signed integers.
    Signed,
    /// Unsigned integers, or bools.
    Unsigned,
    /// Text, floats or whole rows, all taken as bytes.
    Bytes,
}

/// Why an array cannot serve as positions in another.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadPositions {
    /// It holds something else.
    #[error("expected an array of integers")]
    NotIntegers,
    /// The other array does not have one of them.
    #[error("position {position} is outside an array of {len}")]
    Outside {
        /// The position.
        position: i64,
        /// The other array's length.
        len: usize,
    },
}

/// Elements of one size at equal steps, such as one column of packed rows.
#[derive(Debug, Clone, Copy)]
pub struct Array<'a> {
    /// From the start of the first element to the end of the last.
    pub bytes: &'a [u8],
    /// How many elements there are.
    pub len: usize,
    /// From one to the next.
    pub stride_bytes: usize,
    /// The size of one.
    pub width_bytes: usize,
    /// What they are.
    pub kind: Kind,
}

impl<'a> Array<'a> {
    #[inline(always)]
    pub(crate) fn element(&self, position: usize) -> &'a [u8] {
        &self.bytes[position * self.stride_bytes..][..self.width_bytes]
    }

    #[inline(always)]
    pub(crate) fn fixed<const N: usize>(&self, position: usize) -> [u8; N] {
        *self.bytes[position * self.stride_bytes..].first_chunk().expect("the element is that wide")
    }

    /// Gives `update` each of `out` with the element at its position, which is `N` bytes wide.
    #[inline(always)]
    fn update_each<const N: usize, T>(&self, out: &mut [T], mut update: impl FnMut(&mut T, [u8; N])) {
        let Some((out_last, out)) = out[..self.len].split_last_mut() else { return };
        let (stride_bytes, last) = (self.stride_bytes, out.len());
        let before_last = &self.bytes[..last * stride_bytes];
        // All but the last are followed by a whole stride, and then the loop needs no checks.
        if stride_bytes == N {
            for (out, &element) in out.iter_mut().zip(before_last.as_chunks().0) {
                update(out, element);
            }
        } else if stride_bytes > N {
            for (out, stride) in out.iter_mut().zip(before_last.chunks_exact(stride_bytes)) {
                prefetch(stride, AHEAD_LEN * stride_bytes);
                update(out, *stride.first_chunk().expect("a stride holds an element"));
            }
        } else {
            out.iter_mut().enumerate().for_each(|(position, out)| update(out, self.fixed(position)));
        }
        update(out_last, self.fixed(last));
    }

    /// The same, with each element as a 64-bit integer.
    #[inline(always)]
    pub(crate) fn update_with_integers<T>(
        &self,
        out: &mut [T],
        mut update: impl FnMut(&mut T, i64),
    ) -> Result<(), BadPositions> {
        macro_rules! widened {
            ($type:ty) => {
                self.update_each(
                    out,
                    #[inline(always)]
                    move |out, bytes| update(out, <$type>::from_ne_bytes(bytes) as i64),
                )
            };
        }
        match (self.kind, self.width_bytes) {
            (Kind::Signed, 1) => widened!(i8),
            (Kind::Signed, 2) => widened!(i16),
            (Kind::Signed, 4) => widened!(i32),
            (Kind::Unsigned, 1) => widened!(u8),
            (Kind::Unsigned, 2) => widened!(u16),
            (Kind::Unsigned, 4) => widened!(u32),
            (Kind::Signed | Kind::Unsigned, 8) => widened!(i64),
            _ => return Err(BadPositions::NotIntegers),
        }
        Ok(())
    }

    /// Each element as `read` makes it from a 64-bit integer.
    #[inline(always)]
    pub fn map_integers<T: Copy + Default>(&self, mut read: impl FnMut(i64) -> T) -> Result<Vec<T>, BadPositions> {
        let mut mapped = vec![T::default(); self.len];
        self.update_with_integers(
            &mut mapped,
            #[inline(always)]
            move |out, integer| *out = read(integer),
        )?;
        Ok(mapped)
    }

    /// The elements as 64-bit integers.
    pub fn integers(&self) -> Result<Vec<i64>, BadPositions> {
        self.map_integers(|integer| integer)
    }

    /// Makes sure that it has every one of `positions`.
    pub fn check(&self, positions: &[i64]) -> Result<(), BadPositions> {
        match positions.iter().find(|&&position| position as u64 >= self.len as u64) {
            Some(&position) => Err(BadPositions::Outside { position, len: self.len }),
            None => Ok(()),
        }
    }
}
