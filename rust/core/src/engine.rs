//! One tick from start to finish, and keyframes.

use std::ops::Range;
use std::sync::Arc;

use crate::block::{BLOCK_LEN, Block};
use crate::component::Component;
use crate::error::{ErrorKind, Result};
use crate::events::{EventWriter, Events, put_timestamp};
use crate::frame::{Buffer, BufferPool, Frame};
use crate::gate::Gate;
use crate::history::History;
use crate::layout::Layout;
use crate::roster::{Roster, Turn};
use crate::rows::Rows;
use crate::schema::{self, ENVELOPE};
use crate::sheet::Sheet;
use crate::wire::{Put, take_field};

/// How much of the entity table is gated before it is encoded. Long passes are the quickest, but one wide table often
/// feeds many components, and it should still be in the second-level cache for the last of them.
const STRETCH_BYTES: usize = 256 << 10;

/// The complete state of a source: an entity that is missing has left, and a missing row is a component gone.
#[derive(Debug, Clone, Default)]
pub struct Snapshot<'a> {
    /// The entity table, or None if there is no news of the entities and the tick carries only events.
    pub entities: Option<Rows<'a>>,
    /// The rows of each of the layout's tables, in its order.
    pub tables: Vec<Rows<'a>>,
    /// Components that have no table.
    pub messages: Vec<ComponentMessage<'a>>,
    /// What has happened since the last tick.
    pub events: Vec<Events<'a>>,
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

/// Turns snapshots into frames, remembering what each entity last published.
#[derive(Debug)]
pub struct Engine {
    roster: Roster,
    /// Every type of component, in number order.
    components: Vec<Component>,
    table_count: usize,
    events: EventWriter,
    history: History,
    sequence: u64,
    /// That of the latest frame.
    time: TickTime,

    // Working memory, kept so that a steady tick allocates nothing.
    turn: Turn,
    busy_components: Vec<usize>,
    sheet: Sheet,
    block: Block,
    /// The events and removals that follow the entities.
    tail: Vec<u8>,
    written: Vec<Range<usize>>,
    buffers: BufferPool,
}

impl Engine {
    /// Compiles `layout`. `start_time_ns` is the time of keyframe 0, the empty state before the first frame.
    pub fn new(layout: &Layout, start_time_ns: i64) -> Result<Self> {
        let member = |number| schema::oneof_member("Component", number);
        if let Some(table) = layout.tables.iter().find(|table| table.field_number.and_then(member).is_none()) {
            return Err(ErrorKind::Layout.at(&table.name, "entity", "there is no such component"));
        }
        if let Some(number) = layout.gated.iter().find(|&&number| member(number).is_none_or(|m| schema::repeats(&m))) {
            return Err(ErrorKind::Layout.at("gated", "entity", format!("component {number} cannot be gated")));
        }
        let mut block = Block::new();
        let mut components = schema::message("Component")
            .fields()
            .filter_map(|field| Some(Component::compile(field.number(), &member(field.number())?, layout, &mut block)))
            .collect::<Result<Vec<_>>>()?;
        components.sort_by_key(|component| component.number);
        Ok(Self {
            roster: Roster::new(&layout.entities)?,
            components,
            table_count: layout.tables.len(),
            events: EventWriter::compile(&layout.event_tables)?,
            history: History::default(),
            sequence: 0,
            time: TickTime { time_ns: start_time_ns, simulation_time_seconds: f64::NAN, scheduled_ns: start_time_ns },
            turn: Turn::default(),
            busy_components: Vec::new(),
            sheet: Sheet::default(),
            block,
            tail: Vec::new(),
            written: Vec::new(),
            buffers: BufferPool::default(),
        })
    }

    /// How many entities are live.
    pub fn entity_count(&self) -> usize {
        self.roster.live_slots().len()
    }

    /// The next frame, or None if no entity is due, none has left and nothing happened.
    pub fn tick(&mut self, snapshot: &Snapshot, time: TickTime, mode: TickMode) -> Result<Option<Frame>> {
        let event_count = self.events.prepare(&snapshot.events)?;
        if let Some(entities) = &snapshot.entities {
            self.prepare(snapshot, entities)?;
            // All checks are done. Nothing remembered has changed before here, and nothing can fail after.
            self.roster.advance(entities, time.scheduled_ns, mode, &mut self.turn);
        } else {
            self.turn.clear();
        }
        if self.turn.due.rows.is_empty() && self.turn.departed.is_empty() && event_count == 0 {
            return Ok(None);
        }
        self.sequence += 1;
        self.time = time;
        let mut buffer = self.start_frame();
        self.put_entities(snapshot, &mut buffer);
        self.tail.clear();
        self.events.put(&snapshot.events, &mut self.sheet, &mut self.tail);
        self.turn.departed.sort_unstable_by_key(|&slot| self.roster.id(slot));
        self.tail.put_packed(ENVELOPE.removed_entity_ids, self.turn.departed.iter().map(|&slot| self.roster.id(slot)));
        buffer.append(&self.tail);
        let frame = Frame { event_count, ..self.finish_frame(buffer, self.turn.due.rows.len()) };
        self.history.advance(&frame, &self.turn.due.slots, &mut self.written);
        self.forget_departed();
        Ok(Some(frame))
    }

    /// The state that replaying every frame so far gives, with the latest frame's sequence and time.
    pub fn keyframe(&self) -> Frame {
        let gates: Vec<_> = self.components.iter().filter_map(|c| Some((c.number, c.gate.as_ref()?))).collect();
        let mut buffer = self.start_frame();
        let (mut block, mut written) = (Block::new(), Vec::new());
        for slots in self.roster.live_slots().chunks(BLOCK_LEN) {
            for (place, &slot) in slots.iter().enumerate() {
                block.write(place, |out| put_whole_state(self.history.components(slot), &gates, slot, out));
            }
            block.flush(&self.roster.heads, slots, &mut buffer, &mut written);
            written.clear();
        }
        let mut tail = Vec::new();
        tail.put_packed(ENVELOPE.gated_components, gates.iter().map(|gate| gate.0.into()));
        buffer.append(&tail);
        Frame { is_keyframe: true, ..self.finish_frame(buffer, self.entity_count()) }
    }

    fn prepare(&mut self, snapshot: &Snapshot, entities: &Rows) -> Result<()> {
        if snapshot.tables.len() != self.table_count {
            let problem = format!("expected {} tables, found {}", self.table_count, snapshot.tables.len());
            return Err(ErrorKind::Dtype.at("entities", "key", problem));
        }
        self.busy_components.clear();
        for (position, component) in self.components.iter_mut().enumerate() {
            if component.prepare(snapshot, entities.len())? {
                self.busy_components.push(position);
            }
        }
        self.roster.identify(entities)
    }

    fn put_entities(&mut self, snapshot: &Snapshot, out: &mut Buffer) {
        if self.turn.due.rows.is_empty() {
            return;
        }
        let Self { roster, components, history, turn, sheet, block, written, .. } = self;
        history.grow(roster.slot_count());
        gates(components).for_each(|gate| gate.grow(roster.slot_count()));
        let blocks: Vec<_> = turn.due.blocks().collect();
        let row_bytes = snapshot.entities.as_ref().map_or(1, Rows::stride_bytes);
        for stretch in blocks.chunks(STRETCH_BYTES.div_ceil(BLOCK_LEN * row_bytes)) {
            self.busy_components.iter().for_each(|&position| components[position].screen(stretch, snapshot, sheet));
            for (number, members) in stretch.iter().enumerate() {
                for &position in &self.busy_components {
                    components[position].encode(number, members, snapshot, sheet, block);
                }
                block.flush(&roster.heads, members.slots, out, written);
            }
        }
    }

    fn forget_departed(&mut self) {
        let Self { roster, components, history, turn, .. } = self;
        for &slot in &turn.departed {
            roster.forget(slot);
            history.forget(slot);
        }
        gates(components).for_each(|gate| turn.departed.iter().for_each(|&slot| gate.forget(slot)));
    }

    fn start_frame(&self) -> Buffer {
        let (mut buffer, mut start) = (self.buffers.take(), Vec::with_capacity(32));
        start.put_known(ENVELOPE.simulation_time, self.time.simulation_time_seconds);
        put_timestamp(ENVELOPE.timestamp, self.time.time_ns, &mut start);
        start.put_nonzero(ENVELOPE.sequence, self.sequence);
        buffer.append(&start);
        buffer
    }

    fn finish_frame(&self, buffer: Buffer, entity_count: usize) -> Frame {
        let (sequence, time_ns) = (self.sequence, self.time.time_ns);
        Frame { buffer: Arc::new(buffer), sequence, time_ns, is_keyframe: false, entity_count, event_count: 0 }
    }
}

fn gates(components: &mut [Component]) -> impl Iterator<Item = &mut Gate> {
    components.iter_mut().filter_map(|component| component.gate.as_mut())
}

/// Merges the ungated components that `slot` last published with what its gates hold, in number order.
fn put_whole_state(mut last_published: &[u8], gates: &[(u32, &Gate)], slot: u32, out: &mut Vec<u8>) {
    let mut gates = gates.iter().peekable();
    while let Some(component) = take_field(&mut last_published) {
        let number = take_field(&mut &*component.content).map_or(0, |member| member.key.number());
        let mut is_gated = false;
        while let Some((gated_number, gate)) = gates.next_if(|gate| gate.0 <= number) {
            out.extend_from_slice(gate.published(slot));
            is_gated = *gated_number == number;
        }
        if !is_gated {
            out.put_bytes(component.key, component.content);
        }
    }
    gates.for_each(|(_, gate)| out.extend_from_slice(gate.published(slot)));
}
