//! Counts what frames hold, without building messages.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::schema::ENVELOPE;
use crate::wire::{Field, Key, take_field};

/// Bytes that are no SimulationFrame.
#[derive(Debug, thiserror::Error)]
#[error("a frame is not valid protobuf")]
pub struct MalformedFrame;

/// Totals over the frames seen so far.
#[derive(Debug, Default)]
pub struct Tally {
    /// Every id that was published.
    pub entity_ids: FxHashSet<u64>,
    /// How often any entity was published.
    pub entity_update_count: u64,
    /// Instances by field number in Component. Removal markers are not counted.
    pub component_counts: Vec<u64>,
    /// TrackingEvents by verb.
    pub event_counts: BTreeMap<i32, u64>,
}

/// Far above any number in use; it keeps a damaged file from sizing the counts.
const HIGHEST_COUNTED_COMPONENT: usize = 2047;

impl Tally {
    /// Adds one serialized frame.
    pub fn add(&mut self, frame: &[u8]) -> Result<(), MalformedFrame> {
        let envelope = &*ENVELOPE;
        for_each_field(frame, |field| {
            if field.key == envelope.entities {
                self.add_entity(find(field.content, envelope.entity)?.map_or(&[], |entity| entity.content))?;
            } else if field.key == envelope.events
                && let Some(event) = find(field.content, envelope.tracking_event.member)?
            {
                let verb = find(event.content, envelope.tracking_event.event_type)?.map_or(0, |verb| verb.varint);
                *self.event_counts.entry(verb as i32).or_default() += 1;
            }
            Ok(())
        })
    }

    fn add_entity(&mut self, entity: &[u8]) -> Result<(), MalformedFrame> {
        let (envelope, mut id) = (&*ENVELOPE, 0);
        for_each_field(entity, |field| {
            if field.key == envelope.id {
                id = field.varint;
            } else if field.key == envelope.components
                && let Some(member) = take_field(&mut &*field.content).filter(|member| !member.content.is_empty())
                && let number @ ..=HIGHEST_COUNTED_COMPONENT = member.key.number() as usize
            {
                self.component_counts.resize(self.component_counts.len().max(number + 1), 0);
                self.component_counts[number] += 1;
            }
            Ok(())
        })?;
        self.entity_ids.insert(id);
        self.entity_update_count += 1;
        Ok(())
    }
}

fn for_each_field<'a>(
    mut message: &'a [u8],
    mut visit: impl FnMut(Field<'a>) -> Result<(), MalformedFrame>,
) -> Result<(), MalformedFrame> {
    while !message.is_empty() {
        visit(take_field(&mut message).ok_or(MalformedFrame)?)?;
    }
    Ok(())
}

fn find(message: &[u8], key: Key) -> Result<Option<Field<'_>>, MalformedFrame> {
    let mut found = None;
    for_each_field(message, |field| {
        found = Some(field).filter(|field| field.key == key).or(found);
        Ok(())
    })?;
    Ok(found)
}
