//! Declarations, from Python's into the core's.

use heat_core::{CellType, Column, Constant, Input, Table};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

/// A column's name, NumPy kind letter and item size.
pub type PyInput = (String, char, usize);

/// A table's name, field number, inputs, columns with their full field paths, and constants.
#[derive(FromPyObject)]
pub struct PyTable(String, Option<u32>, Vec<PyInput>, Vec<(PyColumn, String)>, Vec<(String, PyConstant)>);

#[derive(FromPyObject)]
struct PyColumn {
    name: String,
    unit: Option<String>,
    known: Option<String>,
    unknown: Option<i128>,
    holds_key: bool,
    negate: bool,
}

#[derive(FromPyObject)]
enum PyConstant {
    Number(f64),
    Text(String),
}

pub fn inputs(inputs: Vec<PyInput>) -> PyResult<Vec<Input>> {
    let convert = |(name, kind, size_bytes): PyInput| match CellType::from_numpy(kind, size_bytes) {
        Some(cell) => Ok(Input { name, cell }),
        None => Err(PyTypeError::new_err(format!("column '{name}' has an unsupported type"))),
    };
    inputs.into_iter().map(convert).collect()
}

pub fn tables(tables: Vec<PyTable>) -> PyResult<Vec<Table>> {
    let column = |(PyColumn { name, unit, known, unknown, holds_key, negate }, field)| Column {
        name,
        field,
        unit,
        known,
        unknown,
        holds_key,
        negate,
    };
    let constant = |(field, value)| match value {
        PyConstant::Number(number) => (field, Constant::Number(number)),
        PyConstant::Text(text) => (field, Constant::Text(text)),
    };
    let convert = |PyTable(name, field_number, declared, columns, constants)| {
        let (columns, constants) = (columns.into_iter().map(column), constants.into_iter().map(constant));
        Ok(Table {
            name,
            field_number,
            inputs: inputs(declared)?,
            columns: columns.collect(),
            constants: constants.collect(),
        })
    };
    tables.into_iter().map(convert).collect()
}
