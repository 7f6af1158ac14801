//! A borrowed one-dimensional array.

use std::ops::Range;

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

/// A position that its array does not have.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("position {position} is outside an array of {len}")]
pub struct OutOfRange {
    /// The position.
    pub position: i64,
    /// The array's length.
    pub len: usize,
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

    /// The elements at `positions`, which are `N` bytes wide, each as `read` makes it.
    #[inline(always)]
    pub(crate) fn read_each<const N: usize, T>(
        &self,
        positions: Range<usize>,
        read: impl Fn([u8; N]) -> T,
        out: &mut Vec<T>,
    ) {
        let Some(last) = positions.clone().last() else { return };
        // All but the last are followed by a whole stride, and then the loop needs no checks.
        if self.stride_bytes >= N {
            let strides = self.bytes[positions.start * self.stride_bytes..last * self.stride_bytes]
                .chunks_exact(self.stride_bytes);
            out.extend(strides.map(|stride| read(*stride.first_chunk().expect("a stride holds an element"))));
            out.push(read(self.fixed(last)));
        } else {
            out.extend(positions.map(|position| read(self.fixed(position))));
        }
    }

    /// The elements as 64-bit integers, or None if they are not integers.
    pub fn integers(&self) -> Option<Vec<i64>> {
        let mut integers = Vec::with_capacity(self.len);
        macro_rules! widened {
            ($type:ty) => {
                self.read_each(0..self.len, |bytes| <$type>::from_ne_bytes(bytes) as i64, &mut integers)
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
            _ => return None,
        }
        Some(integers)
    }

    /// Makes sure that it has every one of `positions`.
    pub fn check(&self, positions: &[i64]) -> Result<(), OutOfRange> {
        let is_outside = |position: i64| position as u64 >= self.len as u64;
        if !positions.iter().fold(false, |any, &position| any | is_outside(position)) {
            return Ok(());
        }
        Err(OutOfRange { position: positions.iter().copied().find(|&at| is_outside(at)).unwrap_or(0), len: self.len })
    }
}
