//! Packed rows, checked against their declared format and grouped by entity.

use std::ops::Range;

use crate::block::as_run;
use crate::cell::{CellType, bytes};
use crate::error::{ErrorKind, Result};
use crate::layout::Input;

/// The most rows that one entity may have in one table.
pub const LIST_LIMIT: usize = 65_535;

const ABSENT: usize = usize::MAX;

/// The rows of one table in one tick, borrowed from the source.
#[derive(Debug, Clone, Default)]
pub struct Rows<'a> {
    bytes: &'a [u8],
    stride_bytes: usize,
    offsets: Vec<usize>,
    len: usize,
}

impl<'a> Rows<'a> {
    /// `offsets` says where each declared input starts in a row; None is an optional input that these rows lack.
    pub fn new(bytes: &'a [u8], stride_bytes: usize, offsets: impl IntoIterator<Item = Option<usize>>) -> Self {
        let offsets = offsets.into_iter().map(|offset| offset.unwrap_or(ABSENT)).collect();
        Self { bytes, stride_bytes, offsets, len: bytes.len().checked_div(stride_bytes).unwrap_or(0) }
    }

    pub(crate) fn to_owned(&self) -> OwnedRows {
        OwnedRows { bytes: self.bytes.into(), stride_bytes: self.stride_bytes, offsets: self.offsets.clone() }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn stride_bytes(&self) -> usize {
        self.stride_bytes
    }

    #[inline]
    pub(crate) fn run(&self, rows: Range<usize>) -> &'a [u8] {
        &self.bytes[rows.start * self.stride_bytes..rows.end * self.stride_bytes]
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &'a [u8]> {
        self.bytes.chunks_exact(self.stride_bytes.max(1))
    }

    #[inline]
    pub(crate) fn row(&self, row: usize) -> Row<'_> {
        Row { bytes: self.run(row..row + 1), offsets: &self.offsets }
    }

    /// Where a required input starts.
    #[inline]
    pub(crate) fn offset(&self, input: usize) -> usize {
        self.offsets[input]
    }

    /// Where an optional input starts, if it is declared and these rows have it.
    pub(crate) fn optional_offset(&self, input: Option<usize>) -> Option<usize> {
        self.offsets.get(input?).copied().filter(|&offset| offset != ABSENT)
    }
}

/// A copy of some rows, to compare later ones with.
#[derive(Debug)]
pub struct OwnedRows {
    bytes: Vec<u8>,
    stride_bytes: usize,
    offsets: Vec<usize>,
}

impl OwnedRows {
    pub fn equals(&self, rows: &Rows) -> bool {
        (self.stride_bytes, &self.offsets, &self.bytes[..]) == (rows.stride_bytes, &rows.offsets, rows.bytes)
    }
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub bytes: &'a [u8],
    offsets: &'a [usize],
}

impl<'a> Row<'a> {
    /// The bytes from a required input's cell to the row's end.
    #[inline]
    pub fn cell(self, input: usize) -> &'a [u8] {
        &self.bytes[self.offsets[input]..]
    }
}

/// The declared inputs of one table.
#[derive(Debug)]
pub struct Format {
    pub table: String,
    inputs: Vec<Input>,
    required: Vec<bool>,
}

impl Format {
    pub fn new(table: &str, inputs: &[Input]) -> Self {
        Self { table: table.into(), inputs: inputs.into(), required: vec![false; inputs.len()] }
    }

    pub fn cell_type(&self, input: usize) -> CellType {
        self.inputs[input].cell
    }

    /// Of a row that holds every input and nothing else.
    pub fn size_bytes(&self) -> usize {
        self.inputs.iter().map(|input| input.cell.size_bytes()).sum()
    }

    /// The input of this name, which all rows must have from now on. `fits` says which types will do.
    pub fn require(&mut self, name: &str, fits: impl Fn(CellType) -> bool) -> Result<usize> {
        let input = self.optional(name, fits)?;
        let input = input.ok_or_else(|| ErrorKind::Layout.at(&self.table, name, "no such input is declared"))?;
        self.required[input] = true;
        Ok(input)
    }

    pub fn optional(&self, name: &str, fits: impl Fn(CellType) -> bool) -> Result<Option<usize>> {
        match self.inputs.iter().position(|input| input.name == name) {
            Some(input) if !fits(self.cell_type(input)) => {
                Err(ErrorKind::Layout.at(&self.table, name, format!("{:?} will not do here", self.cell_type(input))))
            }
            found => Ok(found),
        }
    }

    /// The inputs that all rows have.
    pub fn required(&self) -> impl Iterator<Item = usize> {
        (0..self.inputs.len()).filter(|&input| self.required[input])
    }

    /// Makes sure that every cell lies within its row, which all reading relies on.
    pub fn check(&self, rows: &Rows) -> Result<()> {
        if rows.bytes.is_empty() {
            return Ok(());
        }
        for (number, input) in self.inputs.iter().enumerate() {
            let fits = match rows.optional_offset(Some(number)) {
                Some(offset) => offset.saturating_add(input.cell.size_bytes()) <= rows.stride_bytes,
                None => !self.required[number],
            };
            if !fits || rows.len * rows.stride_bytes != rows.bytes.len() || u32::try_from(rows.len).is_err() {
                return Err(ErrorKind::Dtype.at(&self.table, &input.name, "it does not lie within whole rows"));
            }
        }
        Ok(())
    }
}

/// Which rows belong to which entity.
#[derive(Debug, Default)]
pub struct RowIndex {
    /// Row n is entity n's, and the vectors below are not in use.
    aligned: bool,
    /// Entity n's rows are `rows[starts[n]..starts[n + 1]]`. Empty if there are no rows at all.
    starts: Vec<u32>,
    rows: Vec<u32>,
    /// The entity of each row, side by side, so that wide rows are read only once.
    entities: Vec<u32>,
}

impl RowIndex {
    /// Indexes a table by its `entity` input. Unless `many`, an entity has at most one row.
    pub fn index_table(
        &mut self,
        table: &str,
        rows: &Rows,
        entity_input: Option<usize>,
        entity_count: usize,
        many: bool,
    ) -> Result<()> {
        let Some(offset) = rows.optional_offset(entity_input) else {
            (self.aligned, self.starts) = (rows.len() > 0, Vec::new());
            if self.aligned && rows.len() != entity_count {
                let problem = format!("it needs a row for each of {entity_count} entities, but has {}", rows.len());
                return Err(ErrorKind::UnknownEntity.at(table, "entity", problem));
            }
            return Ok(());
        };
        let entities = rows.all().map(|row| u32::from_ne_bytes(bytes(&row[offset..])));
        self.index(table, entities, entity_count, many)
    }

    /// Indexes rows that belong to `entities`. Those of one entity keep their order.
    pub fn index(
        &mut self,
        table: &str,
        entities: impl Iterator<Item = u32>,
        entity_count: usize,
        many: bool,
    ) -> Result<()> {
        self.starts.clear();
        self.entities.clear();
        self.entities.extend(entities);
        self.aligned = as_run(&self.entities) == Some(0..entity_count);
        if self.aligned || self.entities.is_empty() {
            return Ok(());
        }
        if let Some(row) = self.entities.iter().position(|&entity| entity as usize >= entity_count) {
            let problem = format!("row {row} names entity row {}, but there are {entity_count}", self.entities[row]);
            return Err(ErrorKind::UnknownEntity.at(table, "entity", problem));
        }
        self.rows.clear();
        self.rows.extend(0..self.entities.len() as u32);
        if !self.entities.is_sorted() {
            self.rows.sort_by_key(|&row| self.entities[row as usize]);
            self.entities.sort_unstable();
        }
        let limit = if many { LIST_LIMIT } else { 1 };
        let later = self.entities.get(limit..).unwrap_or_default();
        if let Some((entity, _)) = self.entities.iter().zip(later).find(|(entity, later)| entity == later) {
            let (kind, problem) = match many {
                true => (ErrorKind::Limit, format!("entity row {entity} has more than {LIST_LIMIT} rows")),
                false => (ErrorKind::DuplicateRow, format!("entity row {entity} has this component twice")),
            };
            return Err(kind.at(table, "entity", problem));
        }
        self.starts.resize(entity_count + 1, 0);
        self.entities.iter().zip(1..).for_each(|(&entity, end)| self.starts[entity as usize + 1] = end);
        // An entity with no row ends where it starts.
        let mut end = 0;
        for start in &mut self.starts {
            end = end.max(*start);
            *start = end;
        }
        Ok(())
    }

    pub fn is_aligned(&self) -> bool {
        self.aligned
    }

    pub fn is_empty(&self) -> bool {
        !self.aligned && self.starts.is_empty()
    }

    /// The rows of one entity, in table order.
    #[inline]
    pub fn rows_of<'a>(&'a self, entity: &'a u32) -> &'a [u32] {
        if self.aligned {
            return std::slice::from_ref(entity);
        }
        match self.starts.get(*entity as usize..*entity as usize + 2) {
            Some(&[start, end]) => &self.rows[start as usize..end as usize],
            _ => &[],
        }
    }
}
