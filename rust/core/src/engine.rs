//! One tick from start to finish, and keyframes.

use std::ops::Range;
use std::sync::Arc;

use heat_wire::{Value, Wire};

use crate::block::Block;
use crate::component::Component;
use crate::entity_screen::EntityScreen;
use crate::error::{ErrorKind, Result};
use crate::events::EventWriter;
use crate::frame::{Buffer, BufferPool, Frame};
use crate::gate::Gate;
use crate::history::History;
use crate::layout::Layout;
use crate::mask::BLOCK_LEN;
use crate::roster::{Roster, Turn};
use crate::rows::Rows;
use crate::schema::{self, ENVELOPE};
use crate::small_message::SmallMessage;
use crate::snapshot::{Snapshot, TickMode, TickTime};
use crate::wire::Put;

/// How much of the entity table is gated before it is encoded. Long passes are the quickest, but one wide table often
/// feeds many components, and it should still be in the second-level cache for the last of them.
const STRETCH_BYTES: usize = 256 << 10;

/// Turns snapshots into frames, remembering what each entity last published.
#[derive(Debug)]
pub struct Engine {
    roster: Roster,
    /// Every type of component, in number order.
    components: Vec<Component>,
    table_count: usize,
    entity_screen: EntityScreen,
    events: EventWriter,
    history: History,
    sequence: u64,
    /// That of the latest frame.
    time: TickTime,

    // Working memory, kept from tick to tick so that it is not allocated again.
    turn: Turn,
    busy_components: Vec<usize>,
    /// By field number in Component: the positions of the snapshot's messages of that type.
    message_positions: Vec<Vec<usize>>,
    block: Block,
    /// Where gates encode what may have changed, before it is known to go out.
    trial_block: Block,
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
        let message_positions = vec![Vec::new(); components.last().map_or(0, |last| last.number as usize + 1)];
        Ok(Self {
            roster: Roster::new(&layout.entities)?,
            components,
            table_count: layout.tables.len(),
            entity_screen: EntityScreen::default(),
            events: EventWriter::compile(&layout.event_tables)?,
            history: History::default(),
            sequence: 0,
            time: TickTime { time_ns: start_time_ns, simulation_time_seconds: f64::NAN, scheduled_ns: start_time_ns },
            turn: Turn::default(),
            busy_components: Vec::new(),
            message_positions,
            block,
            trial_block: Block::new(),
            written: Vec::new(),
            buffers: BufferPool::default(),
        })
    }

    /// How many entities are live.
    pub fn entity_count(&self) -> usize {
        self.roster.live().slots.len()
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
        if self.turn.is_everyone_due {
            self.history.let_go();
        }
        let mut buffer = self.start_frame(self.history.latest_bytes);
        self.put_entities(snapshot, &mut buffer);
        self.events.put(&snapshot.events, &mut buffer);
        self.turn.departed.sort_unstable_by_key(|&slot| self.roster.id(slot));
        let mut tail = Vec::new();
        tail.put_packed(ENVELOPE.removed_entity_ids, self.turn.departed.iter().map(|&slot| self.roster.id(slot)));
        buffer.append(&tail);
        let frame = Frame { event_count, ..self.finish_frame(buffer, self.turn.due.rows.len()) };
        if !self.turn.is_everyone_due {
            self.history.keep_left_out(&frame, &self.turn.due.slots, self.roster.slot_count());
        }
        self.history.advance(&frame, &self.turn.due.slots, &mut self.written);
        self.forget_departed();
        Ok(Some(frame))
    }

    /// The state that replaying every frame so far gives, with the latest frame's sequence and time.
    pub fn keyframe(&self) -> Frame {
        let gates: Vec<_> = self.components.iter().filter_map(|c| Some((c.number, c.gate.as_ref()?))).collect();
        let used_gates: Vec<_> = gates.iter().copied().filter(|(_, gate)| gate.has_been_used()).collect();
        // The largest frame is mostly the first, which held the whole state too.
        let mut buffer = self.start_frame(self.history.largest_bytes);
        let (mut block, mut written) = (Block::new(), Vec::new());
        let last_published = self.history.components(self.roster.slot_count());
        for members in self.roster.live().blocks() {
            used_gates.iter().for_each(|(_, gate)| gate.prefetch(members.slots.iter().copied()));
            for (place, &slot) in members.slots.iter().enumerate() {
                block.give_written(place, |arena| {
                    put_whole_state(last_published[slot as usize], &used_gates, slot, arena)
                });
            }
            block.flush(&self.roster.heads, &members, &mut buffer, &mut written);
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
        self.message_positions.iter_mut().for_each(Vec::clear);
        for (position, message) in snapshot.messages.iter().enumerate() {
            if let Some(positions) = self.message_positions.get_mut(message.field_number as usize) {
                positions.push(position);
            }
        }
        self.busy_components.clear();
        for (position, component) in self.components.iter_mut().enumerate() {
            if component.prepare(snapshot, &self.message_positions[component.number as usize], entities.len())? {
                self.busy_components.push(position);
            }
        }
        self.roster.identify(entities)
    }

    fn put_entities(&mut self, snapshot: &Snapshot, out: &mut Buffer) {
        let Some(entities) = snapshot.entities.as_ref().filter(|_| !self.turn.due.rows.is_empty()) else { return };
        let Self { roster, components, entity_screen, turn, block, trial_block, written, .. } = self;
        for &position in &self.busy_components {
            components[position].start_tick(snapshot, turn, roster.slot_count());
        }
        let (name, gated) = (roster.name_cell(entities), components.iter().flat_map(Component::gated_tables));
        let is_screened = entity_screen.locate((self.table_count, name), gated, snapshot, roster.slot_count());
        let blocks: Vec<_> = turn.due.blocks().collect();
        for stretch in blocks.chunks(STRETCH_BYTES.div_ceil(BLOCK_LEN * entities.stride_bytes())) {
            if is_screened || !roster.is_steady() {
                entity_screen.screen(entities, stretch);
                roster.update_heads(entities, &snapshot.names, stretch, &entity_screen.changed);
            }
            for &position in &self.busy_components {
                components[position].screen(stretch, snapshot, entity_screen, trial_block);
            }
            for (number, members) in stretch.iter().enumerate() {
                for &position in &self.busy_components {
                    components[position].encode(number, members, snapshot, block);
                }
                block.flush(&roster.heads, members, out, written);
            }
        }
    }

    fn forget_departed(&mut self) {
        let Self { roster, components, entity_screen, history, turn, .. } = self;
        for &slot in &turn.departed {
            roster.forget(slot);
            entity_screen.forget(slot);
            history.forget(slot);
        }
        for gate in components.iter_mut().filter_map(|component| component.gate.as_mut()) {
            turn.departed.iter().for_each(|&slot| gate.forget(slot));
        }
    }

    fn start_frame(&self, expected_bytes: usize) -> Buffer {
        let (mut buffer, mut start) = (self.buffers.take(expected_bytes), SmallMessage::default());
        start.add_known(ENVELOPE.simulation_time, self.time.simulation_time_seconds);
        start.add_timestamp(ENVELOPE.timestamp, self.time.time_ns);
        start.add_nonzero(ENVELOPE.sequence, self.sequence);
        buffer.append(start.bytes());
        buffer
    }

    fn finish_frame(&self, buffer: Buffer, entity_count: usize) -> Frame {
        let (sequence, time_ns) = (self.sequence, self.time.time_ns);
        Frame { buffer: Arc::new(buffer), sequence, time_ns, is_keyframe: false, entity_count, event_count: 0 }
    }
}

/// Merges the ungated components that `slot` last published with what its gates hold, in number order.
fn put_whole_state(last_published: &[u8], gates: &[(u32, &Gate)], slot: u32, out: &mut Buffer) {
    let (mut gates, mut components) = (gates.iter().peekable(), Wire(last_published));
    // Ungated components that follow each other are copied together.
    let (mut run_start, mut component_start) = (0, 0);
    while let Ok(Some((_, Value::Bytes(component)))) = components.field() {
        let number = Wire(component).field().ok().flatten().map_or(0, |(number, _)| number as u32);
        let component_end = last_published.len() - components.0.len();
        while let Some((gated_number, gate)) = gates.next_if(|gate| gate.0 <= number) {
            out.append(&last_published[run_start..component_start]);
            out.append(gate.published(slot));
            run_start = if *gated_number == number { component_end } else { component_start };
        }
        component_start = component_end;
    }
    out.append(&last_published[run_start..]);
    gates.for_each(|(_, gate)| out.append(gate.published(slot)));
}
