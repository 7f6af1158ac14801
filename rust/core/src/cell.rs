//! The types that a column can have, and reading one cell.

use std::borrow::Cow;
use std::ops::AddAssign;

use wide::u8x16;

use crate::id::{ascii_id, decimal_id, fnv1a};

/// The type of a column. Numbers are in the machine's byte order; text has a width in bytes and ends at its first NUL.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum CellType {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F32,
    F64,
    Utf8(usize),
    Utf32(usize),
}

/// The first `N` bytes of a cell.
#[inline]
pub fn bytes<const N: usize>(cell: &[u8]) -> [u8; N] {
    *cell.first_chunk().expect("columns were checked to lie within their rows")
}

/// `f32` or `f64`, as a field.
pub trait Float {
    const BYTES: usize;
    fn write(value: f64, field: &mut [u8]);
}

/// A kind of cell that holds a float.
pub trait FloatCell {
    const BYTES: usize;
    type Scaled: Copy + Default + AddAssign + Into<f64>;
    fn scaled(cell: &[u8], scale: f64) -> Self::Scaled;
}

macro_rules! float {
    ($($type:ty),*) => {$(
        impl Float for $type {
            const BYTES: usize = size_of::<Self>();

            #[inline(always)]
            fn write(value: f64, field: &mut [u8]) {
                field[..size_of::<Self>()].copy_from_slice(&(value as Self).to_le_bytes());
            }
        }

        impl FloatCell for $type {
            const BYTES: usize = size_of::<Self>();
            type Scaled = f64;

            #[inline(always)]
            fn scaled(cell: &[u8], scale: f64) -> f64 {
                f64::from(Self::from_ne_bytes(bytes(cell))) * scale
            }
        }
    )*};
}
float!(f32, f64);

/// An `f32` whose scale is known to be 1, which then reaches a field of its own type by a plain copy.
pub struct Unscaled;

impl FloatCell for Unscaled {
    const BYTES: usize = size_of::<f32>();
    type Scaled = f32;

    #[inline(always)]
    fn scaled(cell: &[u8], _: f64) -> f32 {
        f32::from_ne_bytes(bytes(cell))
    }
}

impl CellType {
    /// The type that NumPy gives this kind letter and item size.
    pub fn from_numpy(kind: char, size_bytes: usize) -> Option<Self> {
        Some(match (kind, size_bytes) {
            ('b', 1) => Self::Bool,
            ('i', 1) => Self::I8,
            ('i', 2) => Self::I16,
            ('i', 4) => Self::I32,
            ('i', 8) => Self::I64,
            ('u', 1) => Self::U8,
            ('u', 2) => Self::U16,
            ('u', 4) => Self::U32,
            ('u', 8) => Self::U64,
            ('f', 4) => Self::F32,
            ('f', 8) => Self::F64,
            ('S', width) => Self::Utf8(width),
            ('U', width) => Self::Utf32(width),
            _ => return None,
        })
    }

    /// The size of one cell.
    pub fn size_bytes(self) -> usize {
        match self {
            Self::Bool | Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
            Self::Utf8(width) | Self::Utf32(width) => width,
        }
    }

    pub(crate) fn is_text(self) -> bool {
        matches!(self, Self::Utf8(_) | Self::Utf32(_))
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// The value of an integer or bool cell, sign-extended as a varint holds it.
    #[inline(always)]
    pub(crate) fn integer(self, cell: &[u8]) -> u64 {
        match self {
            Self::Bool => (cell[0] != 0).into(),
            Self::I8 => cell[0] as i8 as u64,
            Self::I16 => i16::from_ne_bytes(bytes(cell)) as u64,
            Self::I32 => i32::from_ne_bytes(bytes(cell)) as u64,
            Self::U8 => cell[0].into(),
            Self::U16 => u16::from_ne_bytes(bytes(cell)).into(),
            Self::U32 => u32::from_ne_bytes(bytes(cell)).into(),
            Self::I64 | Self::U64 => u64::from_ne_bytes(bytes(cell)),
            Self::F32 | Self::F64 | Self::Utf8(_) | Self::Utf32(_) => 0,
        }
    }

    #[inline(always)]
    pub(crate) fn float(self, cell: &[u8]) -> f64 {
        match self {
            Self::F64 => f64::from_ne_bytes(bytes(cell)),
            Self::F32 => f32::from_ne_bytes(bytes(cell)).into(),
            Self::U64 => self.integer(cell) as f64,
            _ => self.integer(cell) as i64 as f64,
        }
    }

    /// The text of a cell, with U+FFFD for what is not valid. An integer is in decimal.
    pub(crate) fn text(self, cell: &[u8]) -> Cow<'_, str> {
        match self {
            Self::Utf8(width) => String::from_utf8_lossy(up_to_nul(&cell[..width])),
            Self::Utf32(width) => {
                let codes = cell[..width].as_chunks().0.iter().map(|&code| u32::from_ne_bytes(code));
                let valid = |code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                codes.take_while(|&code| code != 0).map(valid).collect()
            }
            Self::U64 => self.integer(cell).to_string().into(),
            _ => (self.integer(cell) as i64).to_string().into(),
        }
    }

    /// Whether a text cell starts with its end.
    #[inline(always)]
    pub(crate) fn is_empty_text(self, cell: &[u8]) -> bool {
        if let Self::Utf32(_) = self { bytes(cell) == [0; 4] } else { cell[0] == 0 }
    }

    /// The bytes of `text`. ASCII needs no closer look.
    #[inline(always)]
    pub(crate) fn utf8(self, cell: &[u8]) -> Cow<'_, [u8]> {
        if let Self::Utf8(width) = self
            && let text = up_to_nul(&cell[..width])
            && text.is_ascii()
        {
            return text.into();
        }
        match self.text(cell) {
            Cow::Borrowed(text) => text.as_bytes().into(),
            Cow::Owned(text) => text.into_bytes().into(),
        }
    }

    /// The id of the key in a cell, or None for an empty key.
    #[inline(always)]
    pub(crate) fn id(self, cell: &[u8]) -> Option<u64> {
        match self {
            Self::U64 => Some(decimal_id(self.integer(cell))),
            _ if !self.is_text() && self.integer(cell) as i64 >= 0 => Some(decimal_id(self.integer(cell))),
            Self::Utf8(width) => ascii_id(&cell[..width]).or_else(|| self.text_id(cell)),
            _ => self.text_id(cell),
        }
    }

    fn text_id(self, cell: &[u8]) -> Option<u64> {
        Some(self.utf8(cell)).filter(|key| !key.is_empty()).map(|key| fnv1a(&key))
    }
}

#[inline]
fn up_to_nul(cell: &[u8]) -> &[u8] {
    &cell[..memchr::memchr(0, cell).unwrap_or(cell.len())]
}

/// The widest cell that `copy_ascii` takes.
pub const WIDEST_ASCII_BYTES: usize = u64::BITS as usize;

/// Copies the text cell that `onward` starts with to `out`, as `N` bytes, and gives the text's length. No branch
/// depends on the text. None if the cell is too near the end of `onward`, or holds more than ASCII.
#[inline(always)]
pub fn copy_ascii<const N: usize>(onward: &[u8], width: usize, out: &mut [u8]) -> Option<usize> {
    let cell: [u8; N] = *onward.first_chunk()?;
    *out.first_chunk_mut()? = cell;
    let (mut ends, mut high_bytes) = (1u64.unbounded_shl(width as u32), 0u64);
    for (number, &chunk) in cell.as_chunks().0.iter().enumerate() {
        let lanes = u8x16::from_array(chunk);
        ends |= u64::from(lanes.simd_eq(u8x16::splat(0)).to_bitmask()) << (16 * number);
        high_bytes |= u64::from(lanes.to_bitmask()) << (16 * number);
    }
    let before_end = !ends & ends.wrapping_sub(1);
    (high_bytes & before_end == 0).then_some(ends.trailing_zeros() as usize)
}
