//! Reads the values of Python's builtin types. No Python code runs in here, not even the garbage collector.

#![allow(unsafe_code)]

use heat_core::{decimal_id, fnv1a};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyInt, PyString};

use super::instances::is_layout_known;
use super::plan::{Leaf, Scalar};

/// What a field gets.
pub enum Value<'a> {
    Unknown,
    /// Still in its attribute's unit.
    Number(f64),
    Varint(u64),
    Bytes(&'a [u8]),
}

pub struct Builtins {
    is_layout_known: bool,
}

impl Builtins {
    pub fn new(py: Python) -> Self {
        Self { is_layout_known: is_layout_known(py) }
    }

    /// The value of a `float`.
    #[inline(always)]
    pub fn float(&self, object: Borrowed<PyAny>) -> Option<f64> {
        let float = object.cast_exact::<PyFloat>().ok()?;
        // SAFETY: in the versions whose layout is known, a float is an object's header and then its value.
        Some(if self.is_layout_known { unsafe { *float.as_ptr().add(1).cast() } } else { float.value() })
    }

    /// What `object` gives the field of `leaf`, or None if its type is not builtin or it does not plainly fit.
    pub fn value<'a>(&self, leaf: &Leaf, object: Borrowed<'a, '_, PyAny>) -> Option<Value<'a>> {
        if object.is_none() {
            Some(Value::Unknown)
        } else if let Some(number) = self.float(object) {
            from_float(leaf, number)
        } else if object.is_exact_instance_of::<PyInt>() {
            from_integer(leaf, integer(object)?)
        } else if let Ok(flag) = object.cast_exact::<PyBool>() {
            from_integer(leaf, flag.is_true().into()).filter(|_| !matches!(leaf.scalar, Scalar::Id | Scalar::Enum))
        } else {
            let bytes = match leaf.scalar {
                Scalar::Text | Scalar::Id if object.is_exact_instance_of::<PyString>() => utf8(object)?,
                Scalar::Bytes if object.is_exact_instance_of::<PyBytes>() => bytes(object),
                _ => return None,
            };
            Some(match leaf.scalar {
                _ if bytes.is_empty() => Value::Unknown,
                Scalar::Id => Value::Varint(fnv1a(bytes)),
                _ => Value::Bytes(bytes),
            })
        }
    }
}

fn from_float(leaf: &Leaf, number: f64) -> Option<Value<'static>> {
    match leaf.scalar {
        _ if number.is_nan() => Some(Value::Unknown),
        Scalar::Double | Scalar::Float => Some(Value::Number(number)),
        Scalar::Bool => Some(Value::Varint((number != 0.0).into())),
        Scalar::Integer { low, high } => within(leaf.converted(number).round_ties_even() as i128, low, high),
        _ => None,
    }
}

#[inline]
fn from_integer(leaf: &Leaf, number: i128) -> Option<Value<'static>> {
    match leaf.scalar {
        Scalar::Id => u64::try_from(number).ok().map(|key| Value::Varint(decimal_id(key))),
        Scalar::Enum => within(number, i32::MIN.into(), i128::from(i32::MAX) + 1),
        Scalar::Integer { low, high } if leaf.conversion.is_none() => within(number, low, high),
        _ => from_float(leaf, number as f64),
    }
}

fn within(number: i128, low: i128, high: i128) -> Option<Value<'static>> {
    (low..high).contains(&number).then_some(Value::Varint(number as u64))
}

/// The value of an `int`, if an i64 or a u64 holds it.
fn integer(int: Borrowed<PyAny>) -> Option<i128> {
    let mut overflow = 0;
    // SAFETY: it is an int, for which this cannot fail.
    match (unsafe { ffi::PyLong_AsLongLongAndOverflow(int.as_ptr(), &raw mut overflow) }, overflow) {
        (number, 0) => Some(number.into()),
        // SAFETY: it is an int.
        _ => quietly(int.py(), || unsafe { ffi::PyLong_AsUnsignedLongLong(int.as_ptr()) }).map(i128::from),
    }
}

/// The UTF-8 of a `str`, unless it has a lone surrogate.
fn utf8<'a>(text: Borrowed<'a, '_, PyAny>) -> Option<&'a [u8]> {
    let mut len = 0;
    // SAFETY: it is a str.
    let start = quietly(text.py(), || unsafe { ffi::PyUnicode_AsUTF8AndSize(text.as_ptr(), &raw mut len) })?;
    // SAFETY: a str keeps these bytes, unchanged, for as long as it lives.
    Some(unsafe { std::slice::from_raw_parts(start.cast(), len as usize) })
}

fn bytes<'a>(bytes: Borrowed<'a, '_, PyAny>) -> &'a [u8] {
    let object = bytes.as_ptr();
    // SAFETY: it is a `bytes`, which keeps them, unchanged, for as long as it lives.
    unsafe { std::slice::from_raw_parts(ffi::PyBytes_AsString(object).cast(), ffi::PyBytes_Size(object) as usize) }
}

/// The result of a call, or None if it raises. Making an exception could start the garbage collector, so that is off.
fn quietly<Out>(_: Python, call: impl FnOnce() -> Out) -> Option<Out> {
    // SAFETY: the thread is attached to the interpreter, which is all that these need.
    unsafe {
        let was_enabled = ffi::PyGC_Disable() != 0;
        let result = Some(call()).filter(|_| ffi::PyErr_Occurred().is_null());
        ffi::PyErr_Clear();
        if was_enabled {
            ffi::PyGC_Enable();
        }
        result
    }
}
