//! Reads a program's own objects into a snapshot, by the plan that `heat_engine.engine.objects` makes of a layout.
//!
//! Objects are taken a batch at a time. All their attributes are gathered first, each shared step of a path once.
//! A component of floats alone then becomes the rows of a table. Any other is encoded here and kept, and is encoded
//! again only when one of its attributes is another object than it was.

mod builtins;
mod encoder;
mod gather;
mod instances;
mod kept;
mod plan;

use std::ops::Range;

use heat_core::{Rows, Snapshot};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use builtins::Value;
use encoder::Encoder;
use gather::{BATCH_LEN, Batch, Fault, NUMBER_WORDS};
use kept::{Cells, Kept};
use plan::{Leaf, Plan};

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<ObjectReader>()
}

/// The bytes of a cell of a table: an f64, or in the entity table a u64.
type Word = [u8; 8];

/// Holds what it last read, for the engine's tick.
#[pyclass(module = "heat_engine._native")]
pub struct ObjectReader {
    plan: Plan,
    /// Each entity's id and the stamp of its name.
    entities: Vec<[Word; 2]>,
    /// The rows of each of the plan's tables.
    tables: Vec<Vec<Word>>,
    cells: Cells,
    /// For each of the plan's fields.
    kept: Vec<Kept>,
}

#[pymethods]
impl ObjectReader {
    #[new]
    fn new(plan: &Bound<PyAny>, tables: Vec<Vec<Bound<PyAny>>>, encoded: Vec<Bound<PyAny>>) -> PyResult<Self> {
        let plan = Plan::compile(plan, &tables, &encoded)?;
        let (tables, kept) = (vec![Vec::new(); plan.tables.len()], plan.fields.iter().map(Kept::new).collect());
        Ok(Self { plan, entities: Vec::new(), tables, cells: Cells::default(), kept })
    }

    fn read(&mut self, objects: &Bound<PyTuple>) -> PyResult<()> {
        let py = objects.py();
        self.entities.resize(objects.len(), Default::default());
        for (rows, leaves) in self.tables.iter_mut().zip(&self.plan.tables) {
            rows.resize(objects.len() * leaves.len(), Word::default());
        }
        self.cells.start(objects.len());
        let mut encoder = Encoder::new(py, &self.plan);
        for start in (0..objects.len()).step_by(BATCH_LEN) {
            if let Err(fault) = self.read_batch(&mut encoder, objects, start..objects.len().min(start + BATCH_LEN)) {
                let Fault { member, path, cause } = *fault;
                if !cause.is_instance_of::<PyException>(py) {
                    return Err(cause);
                }
                let error = self.plan.refusal.call1(py, (objects, start + member, path, cause.into_value(py)))?;
                return Err(PyErr::from_value(error.into_bound(py)));
            }
        }
        for cell in self.cells.finish() {
            self.kept.iter_mut().for_each(|kept| kept.forget(cell));
        }
        Ok(())
    }
}

impl ObjectReader {
    pub fn snapshot(&self) -> Snapshot<'_> {
        let mut fields = self.kept.iter().map(|kept| kept.encoded(self.cells.by_row()));
        let tables = self.tables.iter().zip(&self.plan.tables);
        Snapshot {
            entities: Some(rows(self.entities.as_flattened(), 2)),
            tables: tables.map(|(words, leaves)| rows(words, leaves.len())).collect(),
            names: fields.next().unwrap_or_default(),
            encoded: self.plan.component_numbers.iter().copied().zip(fields).collect(),
            ..Snapshot::default()
        }
    }

    fn read_batch<'py>(
        &mut self,
        encoder: &mut Encoder<'py>,
        objects: &Bound<'py, PyTuple>,
        rows: Range<usize>,
    ) -> Result<(), Box<Fault>> {
        let members = rows.clone().filter_map(|row| objects.get_borrowed_item(row).ok());
        let batch = encoder.gathered.gather(&self.plan.scope, members)?;
        encoder.gathered.prefetch([self.plan.key.attribute].into_iter(), NUMBER_WORDS, batch);
        for (member, row) in rows.clone().enumerate() {
            let id = encoder.id(&self.plan.key, batch, member)?;
            self.entities[row][0] = id.to_ne_bytes();
            self.cells.assign(row, id);
        }
        encoder.gathered.prefetch(self.plan.tabled_attributes.iter().copied(), NUMBER_WORDS, batch);
        let cells = &self.cells.by_row()[rows.clone()];
        for (kept, field) in self.kept.iter_mut().zip(&self.plan.fields) {
            kept.grow(self.cells.len());
            kept.refresh(field, encoder, batch, cells)?;
        }
        for (words, leaves) in self.tables.iter_mut().zip(&self.plan.tables) {
            fill(&mut words[rows.start * leaves.len()..rows.end * leaves.len()], leaves, encoder, batch)?;
        }
        for (entity, &cell) in self.entities[rows].iter_mut().zip(cells) {
            entity[1] = self.kept[0].stamp(cell).to_ne_bytes();
        }
        encoder.gathered.release(batch);
        Ok(())
    }
}

/// Writes a row of `leaves` for each member of `batch`. NaN is unknown.
fn fill(rows: &mut [Word], leaves: &[Leaf], encoder: &mut Encoder, batch: Batch) -> Result<(), Box<Fault>> {
    for (column, leaf) in leaves.iter().enumerate() {
        for (member, row) in rows.chunks_exact_mut(leaves.len()).enumerate() {
            let number = match encoder.builtins.float(encoder.gathered.get(batch, leaf.attribute, member)) {
                Some(number) => number,
                None => encoder.with_value(leaf, batch, member, |value| match value {
                    Value::Number(number) => number,
                    _ => f64::NAN,
                })?,
            };
            row[column] = number.to_ne_bytes();
        }
    }
    Ok(())
}

fn rows(words: &[Word], column_count: usize) -> Rows<'_> {
    let offsets = (0..column_count).map(|column| Some(column * size_of::<Word>()));
    Rows::new(words.as_flattened(), column_count * size_of::<Word>(), offsets)
}
