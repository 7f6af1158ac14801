//! Writes numbers and columns as text, for CSV, JSON and Tacview. Numbers come out as Python writes them.

use std::fmt::{Debug, Write};

/// How a format spells NaN, infinity and minus infinity.
pub type NonFinite<'a> = [&'a str; 3];

/// Appends the shortest text that reads back as `value`, such as `0.1`, `3.0` or `1e-07`.
pub fn put_float<F: ryu::Float + Into<f64> + Debug>(value: F, [nan, above, below]: NonFinite, out: &mut String) {
    let wide: f64 = value.into();
    let plain_below = if size_of::<F>() == size_of::<f64>() { 1e16 } else { 1e12 };
    if wide == 0.0 || (1e-4..plain_below).contains(&wide.abs()) {
        return out.push_str(ryu::Buffer::new().format_finite(value));
    }
    if !wide.is_finite() {
        let infinity = if wide > 0.0 { above } else { below };
        return out.push_str(if wide.is_nan() { nan } else { infinity });
    }
    // The standard library is slower, but turns to an exponent where Python does.
    let text = format!("{value:?}");
    match text.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) => _ = write!(out, "{digits}e{exponent:+03}"),
        None => out.push_str(&text),
    }
}

/// Appends an integer in decimal.
pub fn put_integer(value: impl itoa::Integer, out: &mut String) {
    out.push_str(itoa::Buffer::new().format(value));
}

/// A column's values, and how each is written.
#[allow(missing_docs)]
pub enum Cells<'a> {
    Float(&'a [f32], NonFinite<'a>),
    Double(&'a [f64], NonFinite<'a>),
    /// With this many digits after the point.
    Rounded(&'a [f64], usize),
    Signed(&'a [i64]),
    Unsigned(&'a [u64]),
    Hexadecimal(&'a [u64]),
    /// Numbers into a list of ready-made texts.
    Words(&'a [u32], Vec<&'a str>),
}

/// One piece of every line.
pub enum Piece<'a> {
    /// The same in each.
    Text(&'a str),
    /// A label and a cell, or nothing in the rows that are not `known`.
    #[allow(missing_docs)]
    Column { label: &'a str, cells: Cells<'a>, known: Option<&'a [bool]> },
}

/// Appends the line of one row.
pub fn put_line(pieces: &[Piece], row: usize, out: &mut String) {
    for piece in pieces {
        match piece {
            Piece::Text(text) => out.push_str(text),
            Piece::Column { known: Some(known), .. } if !known[row] => {}
            Piece::Column { label, cells, .. } => {
                out.push_str(label);
                match cells {
                    Cells::Float(values, non_finite) => put_float(values[row], *non_finite, out),
                    Cells::Double(values, non_finite) => put_float(values[row], *non_finite, out),
                    Cells::Rounded(values, digits) => _ = write!(out, "{:.digits$}", values[row]),
                    Cells::Signed(values) => put_integer(values[row], out),
                    Cells::Unsigned(values) => put_integer(values[row], out),
                    Cells::Hexadecimal(values) => _ = write!(out, "{:x}", values[row]),
                    Cells::Words(codes, words) => out.push_str(words[codes[row] as usize]),
                }
            }
        }
    }
}
