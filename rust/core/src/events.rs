//! Events, as the pairs that a frame holds.

use crate::cell::CellType;
use crate::error::{ErrorKind, Result};
use crate::id::entity_id;
use crate::layout::Table;
use crate::plan::Plan;
use crate::rows::Rows;
use crate::schema::{self, ENVELOPE, EventKeys};
use crate::sheet::{Sheet, Steps};
use crate::wire::{Key, Put};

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

#[derive(Debug)]
struct EventTable {
    plan: Plan,
    steps: Steps,
    payload_key: Option<Key>,
    key: usize,
    verb: usize,
    time: usize,
    simulation_time: usize,
    order: Option<usize>,
}

impl EventTable {
    fn compile(table: &Table) -> Result<Self> {
        let message = match table.field_number {
            Some(number) => schema::oneof_member("EntityDataEvent", number),
            None => table.columns.is_empty().then(|| schema::message("TrackingEvent")),
        };
        let message = message.ok_or_else(|| ErrorKind::Layout.at(&table.name, "verb", "there is no such payload"))?;
        let mut plan = Plan::compile(table, &message)?;
        Ok(Self {
            payload_key: table.field_number.map(Key::delimited),
            key: plan.format.require("key", |cell| !cell.is_float())?,
            verb: plan.format.require("verb", |cell| cell == CellType::I32)?,
            time: plan.format.require("time_ns", |cell| cell == CellType::I64)?,
            simulation_time: plan.format.require("simulation_time_seconds", |cell| cell == CellType::F64)?,
            order: plan.format.optional("order", |cell| cell == CellType::U64)?,
            steps: Steps::new(plan.steps.clone()),
            plan,
        })
    }
}

/// An event's place in the frame, in the order that its fields compare, and where to find it.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    time_ns: i64,
    order: u64,
    batch: usize,
    row: usize,
}

/// What both halves of a pair say.
struct Address {
    entity_id: u64,
    verb: u64,
    time_ns: i64,
    simulation_time_seconds: f64,
}

#[derive(Debug)]
pub struct EventWriter {
    tables: Vec<EventTable>,
    ranks: Vec<Rank>,
}

impl EventWriter {
    pub fn compile(tables: &[Table]) -> Result<Self> {
        Ok(Self { tables: tables.iter().map(EventTable::compile).collect::<Result<_>>()?, ranks: Vec::new() })
    }

    /// Checks and orders this tick's events, and counts them.
    pub fn prepare(&mut self, batches: &[Events]) -> Result<usize> {
        self.ranks.clear();
        for (batch, events) in batches.iter().enumerate() {
            let (table, rows) = match events {
                Events::One(event) => {
                    self.ranks.push(Rank { time_ns: event.time_ns, order: u64::MAX, batch, row: 0 });
                    continue;
                }
                Events::Rows { table, rows } => (self.tables.get(*table), rows),
            };
            let table =
                table.ok_or_else(|| ErrorKind::Layout.at("events", "verb", "the table is not in the layout"))?;
            table.plan.format.check(rows)?;
            let order = rows.optional_offset(table.order);
            self.ranks.extend((0..rows.len()).map(|row| Rank {
                time_ns: CellType::I64.integer(rows.row(row).cell(table.time)) as i64,
                order: order.map_or(u64::MAX, |at| CellType::U64.integer(&rows.row(row).bytes[at..])),
                batch,
                row,
            }));
        }
        self.ranks.sort_unstable();
        Ok(self.ranks.len())
    }

    /// Appends the events that `prepare` accepted.
    pub fn put(&self, batches: &[Events], sheet: &mut Sheet, out: &mut Vec<u8>) {
        for &Rank { time_ns, batch, row, .. } in &self.ranks {
            match &batches[batch] {
                &Events::One(Event { key, verb, simulation_time_seconds, payload, .. }) => {
                    let address =
                        Address { entity_id: entity_id(key), verb: verb as u64, time_ns, simulation_time_seconds };
                    address.put(&ENVELOPE.tracking_event, out, |_| {});
                    if let Some((number, bytes)) = payload {
                        address
                            .put(&ENVELOPE.entity_data_event, out, |out| out.put_bytes(Key::delimited(number), bytes));
                    }
                }
                Events::Rows { table, rows } => {
                    let (table, number, row) = (&self.tables[*table], row as u32, rows.row(row));
                    let address = Address {
                        entity_id: table.plan.format.cell_type(table.key).id(row.cell(table.key)).unwrap_or(0),
                        verb: CellType::I32.integer(row.cell(table.verb)),
                        time_ns,
                        simulation_time_seconds: CellType::F64.float(row.cell(table.simulation_time)),
                    };
                    address.put(&ENVELOPE.tracking_event, out, |_| {});
                    if let Some(key) = table.payload_key {
                        address.put(&ENVELOPE.entity_data_event, out, |out| {
                            sheet.encode(&table.steps, rows, &[number], |_, payload| out.put_bytes(key, payload));
                        });
                    }
                }
            }
        }
    }
}

impl Address {
    fn put(&self, keys: &EventKeys, out: &mut Vec<u8>, payload: impl FnOnce(&mut Vec<u8>)) {
        out.put_message(ENVELOPE.events, |out| {
            out.put_message(keys.member, |out| {
                out.put_nonzero(keys.entity_id, self.entity_id);
                out.put_nonzero(keys.event_type, self.verb);
                put_timestamp(keys.timestamp, self.time_ns, out);
                out.put_known(keys.simulation_time, self.simulation_time_seconds);
                payload(out);
            });
        });
    }
}

/// Appends a Timestamp, which floors the time to milliseconds.
pub fn put_timestamp(key: Key, time_ns: i64, out: &mut Vec<u8>) {
    out.put_message(key, |out| {
        out.put_key(ENVELOPE.unix_milliseconds);
        out.put_varint(time_ns.div_euclid(1_000_000) as u64);
    });
}
