//! Writes a serialized message as JSON, by protobuf's mapping and with the schema's own field names.

use std::fmt::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use heat_text::{NonFinite, put_float, put_integer};
use heat_wire::{DELIMITED, Malformed, Value, Wire};
use smallvec::SmallVec;

use crate::schema::{Field, Type};

const NON_FINITE: NonFinite = ["\"NaN\"", "\"Infinity\"", "\"-Infinity\""];

/// `clock_offset_ms` is added to the times in it.
pub fn text(message: &Field, bytes: &[u8], clock_offset_ms: i64) -> Result<String, Malformed> {
    let mut out = String::with_capacity(1024);
    put_message(message, bytes, clock_offset_ms, &mut out)?;
    Ok(out)
}

fn put_message(message: &Field, bytes: &[u8], clock_offset_ms: i64, out: &mut String) -> Result<(), Malformed> {
    let (mut wire, mut values) = (Wire(bytes), SmallVec::<[(&Field, Value); 20]>::new());
    while let Some((number, value)) = wire.field()? {
        let Some(field) = message.field(number) else { continue };
        match (value, field.wire_type() == DELIMITED) {
            (Value::Bytes(_), true) | (Value::Number(_), false) => values.push((field, value)),
            (Value::Bytes(packed), false) if field.is_list => {
                let mut packed = Wire(packed);
                while !packed.0.is_empty() {
                    values.push((field, packed.value(field.wire_type())?));
                }
            }
            _ => {}
        }
    }
    values.sort_by_key(|(field, _)| field.number);
    out.push('{');
    for (place, same) in values.chunk_by(|(one, _), (other, _)| one.number == other.number).enumerate() {
        let (field, last) = same[same.len() - 1];
        out.extend([if place == 0 { "\"" } else { ", \"" }, &field.name, "\": "]);
        if !field.is_list {
            put_value(field, last, clock_offset_ms, out)?;
            continue;
        }
        for (place, &(_, element)) in same.iter().enumerate() {
            out.push_str(if place == 0 { "[" } else { ", " });
            put_value(field, element, clock_offset_ms, out)?;
        }
        out.push(']');
    }
    out.push('}');
    Ok(())
}

fn put_value(field: &Field, value: Value, clock_offset_ms: i64, out: &mut String) -> Result<(), Malformed> {
    match (field.kind, value) {
        (Type::String, Value::Bytes(text)) => put_text(str::from_utf8(text).map_err(|_| Malformed)?, out),
        (Type::Bytes, Value::Bytes(bytes)) => put_text(&BASE64_STANDARD.encode(bytes), out),
        (_, Value::Bytes(bytes)) => put_message(field, bytes, clock_offset_ms, out)?,
        (_, Value::Number(ms)) if field.is_time() => {
            put_number(field, (ms as i64).saturating_add(clock_offset_ms) as u64, out);
        }
        (_, Value::Number(bits)) => put_number(field, bits, out),
    }
    Ok(())
}

fn put_number(field: &Field, bits: u64, out: &mut String) {
    let unzigzagged = (bits >> 1) as i64 ^ -((bits & 1) as i64);
    // JavaScript would round a 64-bit integer, so the mapping makes it text.
    let is_wide = matches!(field.kind, Type::Int64 | Type::Uint64 | Type::Sint64 | Type::Fixed64 | Type::Sfixed64);
    out.extend(is_wide.then_some('"'));
    match field.kind {
        Type::Double => put_float(f64::from_bits(bits), NON_FINITE, out),
        Type::Float => put_float(f32::from_bits(bits as u32), NON_FINITE, out),
        Type::Bool => out.push_str(if bits == 0 { "false" } else { "true" }),
        Type::Uint64 | Type::Fixed64 => put_integer(bits, out),
        Type::Int64 | Type::Sfixed64 => put_integer(bits as i64, out),
        Type::Sint64 | Type::Sint32 => put_integer(unzigzagged, out),
        Type::Uint32 | Type::Fixed32 => put_integer(bits as u32, out),
        _ => match field.labels.get(&(bits as i32)) {
            Some(label) => out.extend(["\"", label, "\""]),
            None => put_integer(bits as i32, out),
        },
    }
    out.extend(is_wide.then_some('"'));
}

fn put_text(text: &str, out: &mut String) {
    out.push('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(letter.escape_default()),
            '\x08' => out.push_str("\\b"),
            '\x0c' => out.push_str("\\f"),
            ..' ' => _ = write!(out, "\\u{:04x}", u32::from(letter)),
            _ => out.push(letter),
        }
    }
    out.push('"');
}
