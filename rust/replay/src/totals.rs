//! Counts what frames hold, without building their state.

use std::collections::BTreeMap;

use heat_wire::{Malformed, Value, Wire};
use rustc_hash::FxHashSet;

use crate::entity::Publication;
use crate::events::verb_of;
use crate::schema::frame::{ENTITIES, EVENTS};

/// Far above any number in use. It keeps a damaged file from sizing the counts.
const HIGHEST_COUNTED_COMPONENT: u64 = 2047;

/// Totals over the frames seen so far.
#[derive(Debug, Default)]
pub struct Totals {
    /// Every id that was published.
    pub entity_ids: FxHashSet<u64>,
    /// How often any entity was published.
    pub entity_update_count: u64,
    /// Instances by field number in Component. Removal markers are not counted.
    pub component_counts: Vec<u64>,
    /// TrackingEvents by verb.
    pub event_counts: BTreeMap<i32, u64>,
}

impl Totals {
    /// Adds one serialized frame.
    pub fn add(&mut self, frame: &[u8]) -> Result<(), Malformed> {
        let (mut wire, mut news) = (Wire(frame), Publication::default());
        while let Some(field) = wire.field()? {
            if let (ENTITIES, Value::Bytes(state)) = field {
                news.parse(state)?;
                self.entity_ids.insert(news.id);
                self.entity_update_count += 1;
                for &(number, bytes) in &news.components {
                    if number <= HIGHEST_COUNTED_COMPONENT && !bytes.is_empty() {
                        self.component_counts.resize(self.component_counts.len().max(number as usize + 1), 0);
                        self.component_counts[number as usize] += 1;
                    }
                }
            } else if let (EVENTS, Value::Bytes(record)) = field
                && let Some(verb) = verb_of(record)?
            {
                *self.event_counts.entry(verb.0).or_default() += 1;
            }
        }
        Ok(())
    }
}
