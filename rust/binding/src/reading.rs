//! Replaying frames. What is wrong with a frame raises ValueError.

use std::collections::BTreeMap;

use heat_replay::{Column, Field, Frame, Kind, Life, Malformed, Rows, Selection, Values};
use numpy::IntoPyArray;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Replay>()?;
    module.add_class::<Tally>()
}

fn frame_error(error: Malformed) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// `(number, is_list, kind, fields)`.
#[derive(FromPyObject)]
struct FieldPlan(u16, bool, String, Vec<FieldPlan>);

fn fields(plans: Vec<FieldPlan>) -> PyResult<Vec<Field>> {
    let field = |FieldPlan(number, is_list, kind, inner)| {
        let kind = match kind.as_str() {
            "fixed32" => Kind::Fixed32,
            "fixed64" => Kind::Fixed64,
            "varint32" => Kind::Varint32,
            "varint64" => Kind::Varint64,
            "time" => Kind::Time,
            "text" => Kind::Text,
            "message" => Kind::Message(fields(inner)?),
            _ => return Err(PyValueError::new_err(format!("there is no kind '{kind}'"))),
        };
        Ok(Field { number, is_list, kind })
    };
    plans.into_iter().map(field).collect()
}

#[pyclass(module = "heat_engine._native")]
pub struct Replay(heat_replay::Replay);

#[pymethods]
impl Replay {
    #[new]
    fn new(
        station_count: usize,
        components: Vec<FieldPlan>,
        entities: Option<(Vec<u64>, Vec<String>)>,
        sides: Option<Vec<u64>>,
    ) -> PyResult<Self> {
        let entities = entities.map(|(ids, names)| (ids.into_iter().collect(), names.into_iter().collect()));
        Ok(Self(heat_replay::Replay::new(station_count, &fields(components)?, Selection { entities, sides })))
    }

    fn apply(
        &mut self,
        py: Python,
        station: u32,
        is_keyframe: bool,
        time_ns: i64,
        clock_offset_ms: i64,
        bytes: &[u8],
    ) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.apply(Frame { station, is_keyframe, time_ns, clock_offset_ms, bytes })).map_err(frame_error)
    }

    fn begin(&mut self, time_ns: i64, with_all: bool) -> PyResult<()> {
        self.0.begin(time_ns, with_all).map_err(frame_error)
    }

    fn end(&mut self) {
        self.0.end();
    }

    #[getter]
    fn batch_bytes(&self) -> usize {
        self.0.batch_bytes()
    }

    /// Gives `(tables, names, texts, lives, kills)`. The arrays take over the decoder's memory.
    fn take_batch<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let batch = self.0.take_batch();
        let column = |Column { values, known }| {
            let values = match values {
                Values::Narrow(values) => values.into_pyarray(py).into_any(),
                Values::Wide(values) => values.into_pyarray(py).into_any(),
            };
            (values, known.map(|known| known.into_pyarray(py)))
        };
        let table = |Rows { component, times_ns, ids, names, stations, lives, columns }| {
            let (times_ns, ids, lives) = (times_ns.into_pyarray(py), ids.into_pyarray(py), lives.into_pyarray(py));
            let columns: Vec<_> = columns.into_iter().map(column).collect();
            (component, times_ns, stations.into_pyarray(py), ids, names.into_pyarray(py), lives, columns)
        };
        let life = |l: Life| (l.number, l.station, l.first_ns, l.last_ns, l.left_ns, l.update_count, l.state);
        let tables: Vec<_> = batch.tables.into_iter().map(table).collect();
        let names: Vec<_> = batch.names.iter().map(|name| String::from_utf8_lossy(name)).collect();
        let texts: Vec<_> = batch.texts.iter().map(|text| PyBytes::new(py, text)).collect();
        let lives: Vec<_> = batch.lives.into_iter().map(life).collect();
        (tables, names, texts, lives, batch.kills).into_bound_py_any(py)
    }

    /// Gives `(name, side, life)`.
    fn party(&self, station: u32, id: u64) -> Option<(String, u64, u64)> {
        let entity = self.0.entity(station, id)?;
        Some((String::from_utf8_lossy(&entity.name).into_owned(), entity.side, entity.life))
    }

    fn wants(&self, station: u32, id: u64) -> bool {
        self.0.wants(station, id)
    }

    fn state(&self, station: u32, id: u64) -> Option<Vec<u8>> {
        self.0.entity(station, id).map(|entity| self.0.serialize(entity))
    }

    /// Gives `(last_ns, state)` for each selected entity.
    fn states(&self, station: u32) -> Vec<(i64, Vec<u8>)> {
        let selected = self.0.entities(station).iter().filter(|entity| entity.is_selected);
        selected.map(|entity| (entity.last_ns, self.0.serialize(entity))).collect()
    }
}

#[pyclass(module = "heat_engine._native")]
pub struct Tally(heat_core::Tally);

#[pymethods]
impl Tally {
    #[new]
    fn new() -> Self {
        Self(heat_core::Tally::default())
    }

    fn add(&mut self, frame: &[u8]) -> PyResult<()> {
        self.0.add(frame).map_err(|error| PyValueError::new_err(error.to_string()))
    }

    #[getter]
    fn entity_count(&self) -> usize {
        self.0.entity_ids.len()
    }

    #[getter]
    fn entity_update_count(&self) -> u64 {
        self.0.entity_update_count
    }

    #[getter]
    fn component_counts(&self) -> Vec<u64> {
        self.0.component_counts.clone()
    }

    #[getter]
    fn event_counts(&self) -> BTreeMap<i32, u64> {
        self.0.event_counts.clone()
    }
}
