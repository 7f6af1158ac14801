//! Events, as the pairs that a frame holds.

use std::ops::Range;

use crate::cell::CellType;
use crate::error::{ErrorKind, Result};
use crate::frame::Buffer;
use crate::id::entity_id;
use crate::layout::Table;
use crate::plan::Plan;
use crate::row_encoder::RowEncoder;
use crate::schema::{self, ENVELOPE};
use crate::small_message::SmallMessage;
use crate::snapshot::{Event, Events};
use crate::wire::Key;

#[derive(Debug)]
struct EventTable {
    plan: Plan,
    encoder: RowEncoder,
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
            encoder: RowEncoder::new(plan.steps.clone()),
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

/// Orders a tick's events and appends them to its frame.
#[derive(Debug, Default)]
pub struct EventWriter {
    tables: Vec<EventTable>,
    ranks: Vec<Rank>,
    /// The payloads of this tick's rows, where each lies in there, and which of those is the first of each batch.
    payloads: Buffer,
    payload_ranges: Vec<Range<usize>>,
    first_payloads: Vec<usize>,
}

impl EventWriter {
    pub fn compile(tables: &[Table]) -> Result<Self> {
        Ok(Self { tables: tables.iter().map(EventTable::compile).collect::<Result<_>>()?, ..Self::default() })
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
    pub fn put(&mut self, batches: &[Events], out: &mut Buffer) {
        self.encode_payloads(batches);
        for &Rank { time_ns, batch, row, .. } in &self.ranks {
            let (address, payload) = match &batches[batch] {
                &Events::One(Event { key, verb, simulation_time_seconds, payload, .. }) => (
                    Address { entity_id: entity_id(key), verb: verb as u64, time_ns, simulation_time_seconds },
                    payload.map(|(number, bytes)| (Key::delimited(number), bytes)),
                ),
                Events::Rows { table, rows } => {
                    let (table, cells) = (&self.tables[*table], rows.row(row));
                    let address = Address {
                        entity_id: table.plan.format.cell_type(table.key).id(cells.cell(table.key)).unwrap_or(0),
                        verb: CellType::I32.integer(cells.cell(table.verb)),
                        time_ns,
                        simulation_time_seconds: CellType::F64.float(cells.cell(table.simulation_time)),
                    };
                    let range = self.payload_ranges[self.first_payloads[batch] + row].clone();
                    (address, table.payload_key.map(|key| (key, &self.payloads.bytes()[range])))
                }
            };
            let mut fields = address.fields();
            put_half(ENVELOPE.tracking_event, fields.bytes(), &[], out);
            if let Some((key, payload)) = payload {
                fields.add_header(key, payload.len());
                put_half(ENVELOPE.entity_data_event, fields.bytes(), payload, out);
            }
        }
    }

    /// A batch at a time, since many rows are far quicker to encode together than one by one.
    fn encode_payloads(&mut self, batches: &[Events]) {
        self.payloads.truncate(0);
        self.payload_ranges.clear();
        self.first_payloads.clear();
        for events in batches {
            self.first_payloads.push(self.payload_ranges.len());
            if let Events::Rows { table, rows } = events {
                let numbers: Vec<u32> = (0..rows.len() as u32).collect();
                self.tables[*table].encoder.encode(rows, &numbers, &mut self.payloads, &mut self.payload_ranges);
            }
        }
    }
}

/// Appends one half of a pair: its `fields`, and after them the content of the last one.
fn put_half(member: Key, fields: &[u8], content: &[u8], out: &mut Buffer) {
    out.put_two_headers([ENVELOPE.events, member], fields.len() + content.len());
    out.append(fields);
    out.append(content);
}

impl Address {
    fn fields(&self) -> SmallMessage {
        let (keys, mut fields) = (&ENVELOPE.event, SmallMessage::default());
        fields.add_nonzero(keys.entity_id, self.entity_id);
        fields.add_nonzero(keys.event_type, self.verb);
        fields.add_timestamp(keys.timestamp, self.time_ns);
        fields.add_known(keys.simulation_time, self.simulation_time_seconds);
        fields
    }
}
