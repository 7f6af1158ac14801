//! Finds the pieces of a frame and the numbers in a piece, from the wire format alone.
//!
//! A wrong guess here costs only size. So any bytes at all can be coded, and a new component needs nothing.

use heat_wire::{DELIMITED, FIXED_32, FIXED_64, Malformed, VARINT, Value, Wire, for_each_varint};

use crate::tracks::Slots;

/// `SimulationFrame.entities`. The frame's time and sequence have lower numbers.
const ENTITIES: u64 = 4;
/// `SimulationFrame.gated_components`.
const GATED_COMPONENTS: u64 = 7;
/// `Entity.id` and `Entity.components`.
const ID: u64 = 1;
const COMPONENTS: u64 = 3;

/// How many components belong to an entity's head. The first ones are seldom gated, so they are there each time, and
/// one piece takes less time than three.
const HEAD_COMPONENT_COUNT: usize = 2;

/// Deeper than any message of the schema.
const DEPTH_LIMIT: usize = 8;

/// What a piece of a frame is.
pub enum Piece {
    /// The start of an entity: its keys and lengths, its id, its name and its first components.
    Head { id: u64, envelope_bytes: usize },
    /// `kind` is the number of its one field.
    Component { kind: u32 },
    /// Events, removals, and whatever else there is.
    Other,
}

/// The size of the fields that stand before a frame's entities.
pub fn opening_bytes(frame: &[u8]) -> usize {
    fields_while(frame, |number, _| number < ENTITIES)
}

/// The piece with which the rest of a frame starts, and its size, which is never 0.
pub fn first_piece(rest: &[u8]) -> (Piece, usize) {
    let mut wire = Wire(rest);
    match wire.field() {
        Ok(Some((ENTITIES, Value::Bytes(state)))) => {
            let (mut entity, mut id) = (Wire(state), 0);
            let mut component_count = 0;
            // The key and length of `EntityState.entity`.
            _ = (entity.varint(), entity.varint());
            let fields_bytes = fields_while(entity.0, |number, value| {
                if let (ID, Value::Number(bits)) = (number, value) {
                    id = bits;
                }
                component_count += usize::from(number == COMPONENTS);
                component_count <= HEAD_COMPONENT_COUNT
            });
            let envelope_bytes = rest.len() - wire.0.len() - entity.0.len();
            (Piece::Head { id, envelope_bytes }, envelope_bytes + fields_bytes)
        }
        Ok(Some((COMPONENTS, Value::Bytes(component)))) => (
            Piece::Component { kind: Wire(component).varint().map_or(0, |key| key >> 3) as u32 },
            rest.len() - wire.0.len(),
        ),
        Ok(_) => {
            let is_other = |number, _| number != ENTITIES && number != COMPONENTS;
            (Piece::Other, rest.len() - wire.0.len() + fields_while(wire.0, is_other))
        }
        Err(Malformed) => (Piece::Other, rest.len()),
    }
}

/// Visits the kinds of component that a keyframe lists as gated.
pub fn for_each_gated_kind(keyframe: &[u8], mut visit: impl FnMut(u32)) {
    fields_while(keyframe, |number, value| {
        number != GATED_COMPONENTS || for_each_varint(value, |kind| visit(kind as u32)).is_ok()
    });
}

/// The size of the whole fields at the start of `message` that pass a test.
fn fields_while<'a>(message: &'a [u8], mut passes: impl FnMut(u64, Value<'a>) -> bool) -> usize {
    let (mut wire, mut size_bytes) = (Wire(message), 0);
    while matches!(wire.field(), Ok(Some((number, value))) if passes(number, value)) {
        size_bytes = message.len() - wire.0.len();
    }
    size_bytes
}

/// Sets `slots` to those of a piece that consists of whole fields from `start` on.
pub fn find_slots(piece: &[u8], start: usize, slots: &mut Slots) {
    slots.reset(piece.len());
    add_slots_if_message(&piece[start..], piece.len(), DEPTH_LIMIT, slots);
}

/// Text looks like a message from outside, and is told from one by failing to parse.
fn add_slots_if_message(bytes: &[u8], end: usize, depth: usize, slots: &mut Slots) {
    let counts = (slots.wide.len(), slots.narrow.len());
    if add_slots(Wire(bytes), end, depth, slots).is_err() {
        slots.wide.truncate(counts.0);
        slots.narrow.truncate(counts.1);
    }
}

/// `end` is the offset in the piece at which `wire` ends.
fn add_slots(mut wire: Wire, end: usize, depth: usize, slots: &mut Slots) -> Result<(), Malformed> {
    while !wire.0.is_empty() {
        let wire_type = wire.varint()? & 7;
        let start = end - wire.0.len();
        let (value, value_end) = (wire.value(wire_type)?, end - wire.0.len());
        match (wire_type, value) {
            (FIXED_64, _) => slots.wide.push(start as u32),
            (FIXED_32, _) => slots.narrow.push(start as u32),
            // Longer than a count and shorter than an id: a time, whose first bytes are the ones that move.
            (VARINT, _) if (5..=8).contains(&(value_end - start)) => slots.narrow.push(start as u32),
            (DELIMITED, Value::Bytes(inner)) if depth > 0 => add_slots_if_message(inner, value_end, depth - 1, slots),
            _ => {}
        }
    }
    Ok(())
}
