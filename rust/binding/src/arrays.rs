//! The array kernels. `_native/arrays.pyi` says what each does.

use heat_arrays::{Array, OutOfRange, Span};
use numpy::{IntoPyArray, PyArray1, PyUntypedArrayMethods};
use pyo3::exceptions::{PyIndexError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::borrow::{AnyArray, borrow};

type Positions<'py> = Bound<'py, PyArray1<i64>>;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(take, module)?)?;
    module.add_function(wrap_pyfunction!(look_up, module)?)?;
    module.add_function(wrap_pyfunction!(keep, module)?)?;
    module.add_function(wrap_pyfunction!(side_by_side, module)?)?;
    module.add_function(wrap_pyfunction!(convert, module)?)?;
    module.add_function(wrap_pyfunction!(differing, module)?)?;
    module.add_class::<KeyIndex>()
}

fn index_error(error: OutOfRange) -> PyErr {
    PyIndexError::new_err(error.to_string())
}

fn integers(array: &AnyArray) -> PyResult<Vec<i64>> {
    borrow(array)?.integers().ok_or_else(|| PyTypeError::new_err("expected an array of integers"))
}

fn of_one_length<'a>(arrays: &'a [AnyArray]) -> PyResult<Vec<Array<'a>>> {
    if arrays.iter().any(|array| array.len() != arrays[0].len()) {
        return Err(PyValueError::new_err("expected arrays of one length"));
    }
    arrays.iter().map(borrow).collect()
}

/// An array of the type of `like` that owns `bytes`.
fn array_like<'py>(like: &AnyArray<'py>, bytes: Vec<u8>) -> PyResult<Bound<'py, PyAny>> {
    static FROM_BUFFER: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    FROM_BUFFER.import(like.py(), "numpy", "frombuffer")?.call1((bytes.into_pyarray(like.py()), like.dtype()))
}

fn taken<'py>(array: &AnyArray<'py>, positions: &[i64]) -> PyResult<Bound<'py, PyAny>> {
    array_like(array, heat_arrays::take(&borrow(array)?, positions).map_err(index_error)?)
}

#[pyfunction]
fn take<'py>(array: AnyArray<'py>, positions: AnyArray) -> PyResult<Bound<'py, PyAny>> {
    taken(&array, &integers(&positions)?)
}

#[pyfunction]
fn look_up<'py>(table: AnyArray<'py>, codes: AnyArray) -> PyResult<Bound<'py, PyAny>> {
    let (mut codes, last) = (integers(&codes)?, table.len().saturating_sub(1) as u64);
    codes.iter_mut().for_each(|code| *code = last.min(*code as u64) as i64);
    taken(&table, &codes)
}

#[pyfunction]
fn keep<'py>(array: AnyArray<'py>, is_wanted: AnyArray<'py>) -> PyResult<Bound<'py, PyAny>> {
    match heat_arrays::marked(&of_one_length(&[array.clone(), is_wanted])?[1]) {
        Some(positions) => taken(&array, &positions),
        None => Ok(array.into_any()),
    }
}

#[pyfunction(signature = (*columns))]
fn side_by_side<'py>(columns: Vec<AnyArray<'py>>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let copies = heat_arrays::side_by_side(&of_one_length(&columns)?);
    columns.iter().zip(copies).map(|(column, bytes)| array_like(column, bytes)).collect()
}

#[pyfunction]
fn convert<'py>(
    rows: AnyArray,
    positions: AnyArray,
    blank: AnyArray<'py>,
    spans: Vec<Span>,
) -> PyResult<Bound<'py, PyAny>> {
    let converted = heat_arrays::convert(&borrow(&rows)?, &integers(&positions)?, borrow(&blank)?.bytes, &spans);
    array_like(&blank, converted.map_err(index_error)?)
}

#[pyfunction]
fn differing<'py>(now: AnyArray<'py>, before: AnyArray, earlier: AnyArray) -> PyResult<Positions<'py>> {
    let found = heat_arrays::differing(&borrow(&now)?, &borrow(&before)?, &integers(&earlier)?);
    Ok(found.map_err(index_error)?.into_pyarray(now.py()))
}

#[pyclass(frozen, module = "heat_engine._native")]
struct KeyIndex(heat_arrays::KeyIndex);

#[pymethods]
impl KeyIndex {
    #[new]
    #[pyo3(signature = (*columns))]
    fn new(columns: Vec<AnyArray>) -> PyResult<Self> {
        Ok(Self(heat_arrays::KeyIndex::new(heat_arrays::identities(&of_one_length(&columns)?))))
    }

    #[pyo3(signature = (*columns))]
    fn find<'py>(&self, py: Python<'py>, columns: Vec<AnyArray>) -> PyResult<Positions<'py>> {
        Ok(self.0.find(&heat_arrays::identities(&of_one_length(&columns)?)).into_pyarray(py))
    }

    fn distinct<'py>(&self, py: Python<'py>) -> Positions<'py> {
        self.0.distinct().into_pyarray(py)
    }

    fn changes_since<'py>(&self, py: Python<'py>, before: &Self) -> (Positions<'py>, Positions<'py>, Positions<'py>) {
        let heat_arrays::Changes { earlier, gone, new } = self.0.changes_since(&before.0);
        (earlier.into_pyarray(py), gone.into_pyarray(py), new.into_pyarray(py))
    }
}
