//! What a source hands over in one tick.

use crate::rows::Rows;

/// The complete state of a source: an entity that is missing has left, and a missing row is a component gone.
#[derive(Debug, Clone, Default)]
pub struct Snapshot<'a> {
    /// The entity table, or None if there is no news of the entities and the tick carries only events.
    pub entities: Option<Rows<'a>>,
    /// The rows of each of the layout's tables, in its order.
    pub tables: Vec<Rows<'a>>,
    /// Components that have no table.
    pub messages: Vec<ComponentMessage<'a>>,
    /// Components that come encoded for every entity, each with its field number in Component.
    pub encoded: Vec<(u32, Encoded<'a>)>,
    /// Each entity's name, if the entity table has `name_stamp` in place of `name`.
    pub names: Encoded<'a>,
    /// What has happened since the last tick.
    pub events: Vec<Events<'a>>,
}

/// Some fields of each entity's Entity message, which the source has encoded and keeps from tick to tick.
#[derive(Debug, Clone, Copy, Default)]
pub struct Encoded<'a> {
    /// The cell of each row of the entity table.
    pub cell_of_row: &'a [u32],
    /// By cell: the fields with their headers, or nothing if the entity lacks them.
    pub cells: &'a [Vec<u8>],
    /// By cell: a number other than 0 that no other bytes have ever had.
    pub stamps: &'a [u64],
}

impl<'a> Encoded<'a> {
    #[inline]
    pub(crate) fn bytes(&self, row: u32) -> &'a [u8] {
        &self.cells[self.cell_of_row[row as usize] as usize]
    }

    #[inline]
    pub(crate) fn stamp(&self, row: u32) -> u64 {
        self.stamps[self.cell_of_row[row as usize] as usize]
    }
}

/// A component that is already serialized.
#[derive(Debug, Clone)]
pub struct ComponentMessage<'a> {
    /// Its entity's row in the entity table.
    pub entity_row: usize,
    /// Its field number in Component.
    pub field_number: u32,
    /// The message.
    pub bytes: &'a [u8],
}

/// Some of one tick's events.
#[derive(Debug, Clone)]
pub enum Events<'a> {
    /// An event for each row.
    Rows {
        /// The table's place among the layout's event tables.
        table: usize,
        /// Its rows.
        rows: Rows<'a>,
    },
    /// One event whose payload, if any, is already serialized.
    One(Event<'a>),
}

/// One occurrence.
#[derive(Debug, Clone)]
pub struct Event<'a> {
    /// The key of the entity that it concerns, or empty for nobody.
    pub key: &'a str,
    /// A TrackingEventType.
    pub verb: i32,
    /// When it happened: UTC, in nanoseconds since 1970.
    pub time_ns: i64,
    /// NaN if unknown.
    pub simulation_time_seconds: f64,
    /// The payload's field number in EntityDataEvent, and its bytes.
    pub payload: Option<(u32, &'a [u8])>,
}

/// When a tick takes place.
#[derive(Debug, Clone, Copy)]
pub struct TickTime {
    /// UTC, in nanoseconds since 1970.
    pub time_ns: i64,
    /// NaN if unknown.
    pub simulation_time_seconds: f64,
    /// When the tick was due. Publish intervals count in this time, so that jitter skips no tick.
    pub scheduled_ns: i64,
}

/// Which entities a tick publishes. Events, arrivals and departures always go out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TickMode {
    /// Those that are due.
    Normal,
    /// No others. Their gate and cadence stay put.
    Shed,
    /// All that have news, due or not.
    Final,
}
