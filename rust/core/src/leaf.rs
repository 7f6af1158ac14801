//! From one cell to the value of one scalar field.

use std::borrow::Cow;

use prost_reflect::Kind;

use crate::cell::CellType;
use crate::rows::Row;
use crate::units::Conversion;
use crate::wire::{Key, Put};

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
    #[inline]
    pub fn round(self, number: f64) -> Option<Value<'static>> {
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

#[derive(Debug)]
pub enum Value<'a> {
    Double(f64),
    Float(f32),
    Varint(u64),
    Text(Cow<'a, str>),
}

impl Value<'_> {
    /// Appends the value without a key.
    #[inline]
    pub fn put(&self, out: &mut Vec<u8>) {
        match self {
            Self::Double(value) => out.extend_from_slice(&value.to_le_bytes()),
            Self::Float(value) => out.extend_from_slice(&value.to_le_bytes()),
            Self::Varint(value) => out.put_varint(*value),
            Self::Text(text) => {
                out.put_varint(text.len() as u64);
                out.extend_from_slice(text.as_bytes());
            }
        }
    }
}

/// The way from a cell to its value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Route {
    /// Through f64, converted and rounded once.
    Number,
    /// An integer as it is, which f64 could not carry whole.
    Integer,
    /// A key, hashed.
    Id,
    Text,
}

/// One column and the field that it fills.
#[derive(Debug, Clone)]
pub struct Leaf {
    pub key: Key,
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

    /// The value in `row`, or None if it is unknown.
    #[inline(always)]
    pub fn value<'a>(&self, row: Row<'a>) -> Option<Value<'a>> {
        let cell = row.cell(self.input);
        if self.known_input.is_some_and(|known| row.cell(known)[0] == 0)
            || self.unknown.is_some_and(|unknown| self.cell.integer(cell) == unknown)
        {
            return None;
        }
        match self.route {
            Route::Number => self.scalar.round(self.conversion.apply(self.cell.float(cell))),
            Route::Integer => Some(Value::Varint(self.cell.integer(cell))),
            Route::Id => self.cell.id(cell).map(Value::Varint),
            Route::Text => Some(self.cell.text(cell)).filter(|text| !text.is_empty()).map(Value::Text),
        }
    }

    /// Appends the field if it is known, and says whether it was.
    #[inline]
    pub fn put(&self, row: Row, out: &mut Vec<u8>) -> bool {
        let Some(value) = self.value(row) else { return false };
        out.put_key(self.key);
        value.put(out);
        true
    }
}
