//! What a source declares once.

use crate::cell::CellType;

/// Everything that a source hands over. A component with no table here may come as serialized messages.
#[derive(Debug, Clone, Default)]
pub struct Layout {
    /// The entity table: `key`, `name` and any of `interval_ns` (I64), `revision` (U64) and `leaving` (Bool).
    /// With `id` in place of `key`, it has `name_stamp` in place of `name` (both U64), and names come encoded.
    pub entities: Vec<Input>,
    /// Tables that fill components. Without an `entity` input (U32), a table has a row for each entity.
    pub tables: Vec<Table>,
    /// Tables of events, with `key`, `verb` (I32), `time_ns` (I64), `simulation_time_seconds` and maybe `order` (U64).
    pub event_tables: Vec<Table>,
    /// The field numbers in Component of those that go out only when their bytes change.
    pub gated: Vec<u32>,
}

/// A named column of packed rows.
#[derive(Debug, Clone)]
pub struct Input {
    /// What columns and errors call it.
    pub name: String,
    /// The type of its cells.
    pub cell: CellType,
}

/// Rows that fill one component, one list of a component, or one event payload.
#[derive(Debug, Clone, Default)]
pub struct Table {
    /// What errors call it.
    pub name: String,
    /// The message's field number in Component or in EntityDataEvent. None for events with no payload.
    pub field_number: Option<u32>,
    /// The columns of its rows.
    pub inputs: Vec<Input>,
    /// Which input fills which field.
    pub columns: Vec<Column>,
    /// Values by field path, written wherever their message holds something known.
    pub constants: Vec<(String, Constant)>,
}

/// How one input fills one field.
#[derive(Debug, Clone, Default)]
pub struct Column {
    /// The input's name.
    pub name: String,
    /// A dotted path from the table's message.
    pub field: String,
    /// The unit that values arrive in, if not the field's own.
    pub unit: Option<String>,
    /// A Bool input that is true where this one holds a value.
    pub known: Option<String>,
    /// The value that stands for unknown in an integer input.
    pub unknown: Option<i128>,
    /// The values are entity keys, and the field gets their ids.
    pub holds_key: bool,
    /// The source's axis points the other way.
    pub negate: bool,
}

/// The value of a field that is the same in every row.
#[derive(Debug, Clone)]
pub enum Constant {
    /// For any field but text, in the field's own unit.
    Number(f64),
    /// For a text field.
    Text(String),
}
