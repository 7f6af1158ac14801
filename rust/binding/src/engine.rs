//! The engine and its frames.

use heat_core::{ErrorKind, Event, Events, Layout, Rows, Snapshot, TickMode, TickTime};
use pyo3::exceptions::PyValueError;
use pyo3::import_exception;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyBytes, PyTuple};

use crate::borrow::{AnyArray, borrow};
use crate::layout::{self, PyInput, PyTable};
use crate::messages::Messages;
use crate::objects::ObjectReader;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Engine>()?;
    module.add_class::<Frame>()
}

import_exception!(heat_engine.engine.errors, LayoutError);
import_exception!(heat_engine.engine.errors, UnitError);
import_exception!(heat_engine.engine.errors, DtypeError);
import_exception!(heat_engine.engine.errors, UnknownEntityError);
import_exception!(heat_engine.engine.errors, DuplicateRowError);
import_exception!(heat_engine.engine.errors, DuplicateKeyError);
import_exception!(heat_engine.engine.errors, LimitError);

fn to_python(heat_core::Error { kind, table, column, problem }: heat_core::Error) -> PyErr {
    match kind {
        ErrorKind::Layout => LayoutError::new_err((table, column, problem)),
        ErrorKind::Unit => UnitError::new_err((table, column, problem)),
        ErrorKind::Dtype => DtypeError::new_err((table, column, problem)),
        ErrorKind::UnknownEntity => UnknownEntityError::new_err((table, column, problem)),
        ErrorKind::DuplicateRow => DuplicateRowError::new_err((table, column, problem)),
        ErrorKind::Limit => LimitError::new_err((table, column, problem)),
        ErrorKind::DuplicateKey { rows } => DuplicateKeyError::new_err((table, column, problem, rows)),
    }
}

/// A contiguous array, and where each input starts in its rows.
#[derive(FromPyObject)]
struct PyRows<'py>(AnyArray<'py>, Vec<Option<usize>>);

impl PyRows<'_> {
    fn rows(&self) -> PyResult<Rows<'_>> {
        let array = borrow(&self.0)?;
        Ok(Rows::new(array.bytes, array.stride_bytes, self.1.iter().copied()))
    }
}

/// The entities and their components.
enum PyEntities<'py> {
    /// The entity table, and each of the layout's tables.
    Tables(PyRows<'py>, Vec<Option<PyRows<'py>>>),
    /// A reader that has just read them.
    Objects(PyRef<'py, ObjectReader>),
}

impl<'py> FromPyObject<'_, 'py> for PyEntities<'py> {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match given.cast::<ObjectReader>() {
            Ok(reader) => Ok(Self::Objects(reader.try_borrow()?)),
            Err(_) => given.extract().map(|(entities, tables)| Self::Tables(entities, tables)),
        }
    }
}

impl PyEntities<'_> {
    fn snapshot(&self) -> PyResult<Snapshot<'_>> {
        match self {
            Self::Objects(reader) => Ok(reader.snapshot()),
            Self::Tables(entities, tables) => {
                let tables = tables.iter().map(|table| table.as_ref().map_or(Ok(Rows::default()), PyRows::rows));
                let (entities, tables) = (Some(entities.rows()?), tables.collect::<PyResult<_>>()?);
                Ok(Snapshot { entities, tables, ..Snapshot::default() })
            }
        }
    }
}

enum PyEvents<'py> {
    Rows((usize, PyRows<'py>)),
    One((PyBackedStr, i32, i64, f64, Option<(u32, PyBackedBytes)>)),
}

impl<'py> PyEvents<'py> {
    /// Tells the two apart by length: a derived conversion would build an exception for each one that it tried in vain.
    fn new(tuple: &Bound<'py, PyTuple>) -> PyResult<Self> {
        if tuple.len() == 2 { tuple.extract().map(Self::Rows) } else { tuple.extract().map(Self::One) }
    }

    fn events(&self) -> PyResult<Events<'_>> {
        Ok(match self {
            Self::Rows((table, rows)) => Events::Rows { table: *table, rows: rows.rows()? },
            &Self::One((ref key, verb, time_ns, simulation_time_seconds, ref payload)) => {
                let payload = payload.as_ref().map(|(number, bytes)| (*number, &**bytes));
                Events::One(Event { key, verb, time_ns, simulation_time_seconds, payload })
            }
        })
    }
}

#[pyclass(module = "heat_engine._native")]
pub struct Engine(heat_core::Engine);

#[pymethods]
impl Engine {
    #[new]
    fn new(
        entities: Vec<PyInput>,
        tables: Vec<PyTable>,
        event_tables: Vec<PyTable>,
        gated: Vec<u32>,
        start_time_ns: i64,
    ) -> PyResult<Self> {
        let (tables, event_tables) = (layout::tables(tables)?, layout::tables(event_tables)?);
        let layout = Layout { entities: layout::inputs(entities)?, tables, event_tables, gated };
        heat_core::Engine::new(&layout, start_time_ns).map(Self).map_err(to_python)
    }

    #[getter]
    fn entity_count(&self) -> usize {
        self.0.entity_count()
    }

    /// Keeps the GIL: the arrays are only borrowed, and winning it back from a busy thread would cost 5 ms.
    fn tick(
        &mut self,
        entities: Option<PyEntities>,
        messages: Option<Messages>,
        events: Vec<Bound<PyTuple>>,
        time: (i64, f64, i64),
        mode: &str,
    ) -> PyResult<Option<Frame>> {
        let mode = match mode {
            "normal" => TickMode::Normal,
            "shed" => TickMode::Shed,
            "final" => TickMode::Final,
            _ => return Err(PyValueError::new_err(format!("there is no tick mode '{mode}'"))),
        };
        let events = events.iter().map(PyEvents::new).collect::<PyResult<Vec<_>>>()?;
        let snapshot = Snapshot {
            messages: messages.as_ref().map(Messages::borrowed).unwrap_or_default(),
            events: events.iter().map(PyEvents::events).collect::<PyResult<_>>()?,
            ..entities.as_ref().map(PyEntities::snapshot).transpose()?.unwrap_or_default()
        };
        let time = TickTime { time_ns: time.0, simulation_time_seconds: time.1, scheduled_ns: time.2 };
        Ok(self.0.tick(&snapshot, time, mode).map_err(to_python)?.map(Frame))
    }

    fn keyframe(&self) -> Frame {
        Frame(self.0.keyframe())
    }
}

#[pyclass(frozen, module = "heat_engine._native")]
pub struct Frame(pub heat_core::Frame);

#[pymethods]
impl Frame {
    #[getter]
    fn sequence(&self) -> u64 {
        self.0.sequence
    }

    #[getter]
    fn time_ns(&self) -> i64 {
        self.0.time_ns
    }

    #[getter]
    fn is_keyframe(&self) -> bool {
        self.0.is_keyframe
    }

    #[getter]
    fn entity_count(&self) -> usize {
        self.0.entity_count
    }

    #[getter]
    fn event_count(&self) -> usize {
        self.0.event_count
    }

    fn __len__(&self) -> usize {
        self.0.bytes().len()
    }

    fn __bytes__<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, self.0.bytes())
    }
}
