//! From one cell to the value of one scalar field.

use prost_reflect::Kind;

use crate::cell::CellType;
use crate::rows::Rows;
use crate::units::Conversion;
use crate::wire::{Key, LONGEST_VARINT_BYTES, Prefix, write_padded_varint};

/// The scalar types that a table can fill.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scalar {
    Double,
    Float,
    Bool,
    /// Holds `low <= value < high`. Both bounds are exact as f64.
    Integer {
        low: f64,
        high: f64,
    },
    Text,
}

impl Scalar {
    pub fn of(kind: &Kind) -> Option<Self> {
        let power = |bits: u32| (1u128 << bits) as f64;
        Some(match kind {
            Kind::Double => Self::Double,
            Kind::Float => Self::Float,
            Kind::Bool => Self::Bool,
            Kind::Int32 | Kind::Enum(_) => Self::Integer { low: -power(31), high: power(31) },
            Kind::Int64 => Self::Integer { low: -power(63), high: power(63) },
            Kind::Uint32 => Self::Integer { low: 0.0, high: power(32) },
            Kind::Uint64 => Self::Integer { low: 0.0, high: power(64) },
            Kind::String => Self::Text,
            _ => return None,
        })
    }

    /// `number` rounded once to this type, or None if it is NaN or no integer of this type is near.
    #[inline(always)]
    pub fn round(self, number: f64) -> Option<Value> {
        match self {
            _ if number.is_nan() => None,
            Self::Double => Some(Value::Double(number)),
            Self::Float => Some(Value::Float(number as f32)),
            Self::Bool => Some(Value::Varint((number != 0.0).into())),
            Self::Integer { low, high } => {
                let whole = Some(number.round_ties_even()).filter(|whole| (low..high).contains(whole))?;
                Some(Value::Varint(if whole < 0.0 { whole as i64 as u64 } else { whole as u64 }))
            }
            Self::Text => None,
        }
    }
}

/// The value of a field that is not text.
#[derive(Debug, Clone, Copy)]
pub enum Value {
    Double(f64),
    Float(f32),
    Varint(u64),
}

/// Writing a value needs this much room, and its text's on top, however little of it then counts.
pub const WRITE_ROOM_BYTES: usize = 24;

/// The room for a value that is written at `at`.
#[inline(always)]
pub fn room_at(out: &mut [u8], at: usize) -> &mut [u8; WRITE_ROOM_BYTES] {
    (&mut out[at..at + WRITE_ROOM_BYTES]).try_into().expect("the range has that size")
}

impl Value {
    /// Whether it is a float, or takes one byte.
    #[inline(always)]
    pub fn has_usual_size(&self) -> bool {
        !matches!(self, Self::Varint(0x80..))
    }

    /// Writes the field at the start of `out`, and returns its size.
    #[inline(always)]
    pub fn write(self, prefix: Prefix, out: &mut [u8]) -> usize {
        let room = room_at(out, 0);
        let at = prefix.write(room);
        let tail = room[at..].first_chunk_mut().expect("a prefix is short");
        match self {
            Self::Double(value) => at + write_array(value.to_le_bytes(), tail),
            Self::Float(value) => at + write_array(value.to_le_bytes(), tail),
            Self::Varint(value) => at + write_padded_varint(value, tail),
        }
    }
}

/// Writes a field of text at the start of `out`, and returns its size: 0 if the text is empty.
pub fn write_text(text: &[u8], prefix: Prefix, out: &mut [u8]) -> usize {
    if text.is_empty() {
        return 0;
    }
    let at = Value::Varint(text.len() as u64).write(prefix, out);
    out[at..at + text.len()].copy_from_slice(text);
    at + text.len()
}

#[inline(always)]
fn write_array<const N: usize>(bytes: [u8; N], out: &mut [u8; LONGEST_VARINT_BYTES]) -> usize {
    out[..N].copy_from_slice(&bytes);
    N
}

/// The way from a cell to its value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Route {
    /// Through f64, converted and rounded once.
    Number,
    /// An integer as it is, which f64 could not carry whole.
    Integer,
    /// Whether an integer is other than zero.
    Flag,
    /// A key, hashed.
    Id,
    Text,
}

/// One column and the field that it fills.
#[derive(Debug, Clone, Copy)]
pub struct Leaf {
    pub key: Key,
    /// What precedes each value: the key, or in a packed list nothing.
    pub prefix: Prefix,
    pub input: usize,
    pub cell: CellType,
    pub scalar: Scalar,
    pub route: Route,
    pub conversion: Conversion,
    pub known_input: Option<usize>,
    pub unknown: Option<u64>,
}

impl Leaf {
    /// Whether it only multiplies one float to get another.
    #[inline]
    pub fn is_scaled_float(&self) -> bool {
        let is_float = self.cell.is_float() && matches!(self.scalar, Scalar::Double | Scalar::Float);
        is_float && self.known_input.is_none() && !self.conversion.has_offset()
    }

    /// The most that the field can take. A byte of text that is not valid becomes three.
    pub fn most_bytes(&self) -> usize {
        let text_bytes = if self.route == Route::Text { 3 * self.cell.size_bytes() } else { 0 };
        self.prefix.len + LONGEST_VARINT_BYTES + text_bytes
    }

    #[inline]
    pub fn columns(&self, rows: &Rows) -> Columns {
        Columns { value: rows.offset(self.input) as u32, known: self.known_input.map_or(0, |known| rows.offset(known)) }
    }

    /// Its cell in `row`.
    #[inline(always)]
    pub fn cell_in<'a>(&self, columns: Columns, row: &'a [u8]) -> &'a [u8] {
        &row[columns.value as usize..columns.value as usize + self.cell.size_bytes()]
    }

    /// Calls `run` with this leaf. Restating the commonest kinds as constants has the compiler make a lean copy of
    /// `run` for each, so a loop over rows belongs inside it.
    #[inline(always)]
    pub fn specialized<Out>(&self, run: impl FnOnce(Self) -> Out) -> Out {
        use {CellType::*, Route::*, Scalar::Double, Scalar::Float};
        let plain = Self { known_input: None, ..*self };
        let number = Self { route: Number, unknown: None, ..plain };
        // No narrow cell holds this value, and the loop is spared asking whether there is one.
        let narrow = Self { unknown: Some(self.unknown.unwrap_or(u64::MAX)), ..plain };
        let (is_unconverted, unconverted) =
            (self.conversion == Conversion::NONE, Self { conversion: Conversion::NONE, ..number });
        match (self.known_input, self.route, self.cell, self.scalar) {
            (None, Number, F32, Float) if is_unconverted => run(Self { cell: F32, scalar: Float, ..unconverted }),
            (None, Number, F32, Float) => run(Self { cell: F32, scalar: Float, ..number }),
            (None, Number, F64, Float) => run(Self { cell: F64, scalar: Float, ..number }),
            (None, Number, F64, Double) if is_unconverted => run(Self { cell: F64, scalar: Double, ..unconverted }),
            (None, Number, F64, Double) => run(Self { cell: F64, scalar: Double, ..number }),
            (None, Integer, U8, _) => run(Self { route: Integer, cell: U8, ..narrow }),
            (None, Integer, U16, _) => run(Self { route: Integer, cell: U16, ..narrow }),
            (None, Integer, U32, _) => run(Self { route: Integer, cell: U32, ..narrow }),
            (None, Flag, Bool | U8, _) => run(Self { route: Flag, cell: U8, ..narrow }),
            (None, Text, Utf8(width), _) => run(Self { route: Text, cell: Utf8(width), unknown: None, ..plain }),
            (None, Id, Utf8(width), _) => run(Self { route: Id, cell: Utf8(width), unknown: None, ..plain }),
            _ => run(*self),
        }
    }

    /// Writes the text that `row` gives at the start of `out`, and returns the field's size: 0 if it is unknown.
    #[inline(never)]
    pub fn write_text(&self, columns: Columns, row: &[u8], out: &mut [u8]) -> usize {
        if self.is_marked_unknown(columns, row) {
            return 0;
        }
        write_text(&self.cell.utf8(self.cell_in(columns, row)), self.prefix, out)
    }

    /// Whether `row` knows the value.
    #[inline(always)]
    pub fn is_known(&self, columns: Columns, row: &[u8]) -> bool {
        match self.route {
            Route::Text => {
                !self.is_marked_unknown(columns, row) && !self.cell.is_empty_text(self.cell_in(columns, row))
            }
            _ => self.value(columns, row).is_some(),
        }
    }

    /// The value in `row`, or None if it is unknown or text.
    #[inline(always)]
    pub fn value(&self, columns: Columns, row: &[u8]) -> Option<Value> {
        let cell = self.cell_in(columns, row);
        if self.is_marked_unknown(columns, row) {
            return None;
        }
        match self.route {
            Route::Number => self.scalar.round(self.conversion.apply(self.cell.float(cell))),
            Route::Integer => Some(Value::Varint(self.cell.integer(cell))),
            Route::Flag => Some(Value::Varint((self.cell.integer(cell) != 0).into())),
            Route::Id => self.cell.id(cell).map(Value::Varint),
            Route::Text => None,
        }
    }

    /// Whether `row` says so in its `known` column, or by holding the value that stands for unknown.
    #[inline(always)]
    fn is_marked_unknown(&self, columns: Columns, row: &[u8]) -> bool {
        (self.known_input.is_some() && row[columns.known] == 0)
            || (self.unknown.is_some() && self.unknown == Some(self.cell.integer(self.cell_in(columns, row))))
    }
}

/// Where in this tick's rows a leaf's cells start.
#[derive(Clone, Copy)]
pub struct Columns {
    value: u32,
    /// Only if the leaf has a `known_input`.
    known: usize,
}

impl Columns {
    /// All of `row` from the value's cell on.
    #[inline(always)]
    pub fn onward(self, row: &[u8]) -> &[u8] {
        &row[self.value as usize..]
    }
}
