//! Recognises a frame that is padded with empty records. It packs to nothing, and would unfold to many times its size.

use heat_wire::{Malformed, Value, Wire, find_bytes, for_each_varint};

use crate::schema::frame::{ENTITIES, REMOVED_ENTITY_IDS};

/// A smaller frame can do no harm, so it is not looked into.
const HARMLESS_BYTES: usize = 4 << 20;
/// A recorder's entities and removals each have a hashed id, and its events a time, which alone take more than this.
const LEAST_RECORD_BYTES: usize = 8;
/// Three components repeat, each up to the engine's limit for a list.
const COMPONENT_LIMIT: usize = 1 << 18;

/// Whether a frame has more records than a recorder could have put into its size.
pub fn is_hollow(frame: &[u8]) -> bool {
    frame.len() > HARMLESS_BYTES && has_too_many(frame).unwrap_or(false)
}

fn has_too_many(frame: &[u8]) -> Result<bool, Malformed> {
    let (mut wire, mut count) = (Wire(frame), 0);
    while let Some(field) = wire.field()? {
        match field {
            (REMOVED_ENTITY_IDS, ids) => for_each_varint(ids, |_| count += 1)?,
            (ENTITIES, Value::Bytes(state)) if state.len() > COMPONENT_LIMIT => {
                let mut entity = Wire(find_bytes(state, 1)?);
                if std::iter::from_fn(|| entity.field().ok()?).nth(COMPONENT_LIMIT).is_some() {
                    return Ok(true);
                }
            }
            _ => count += 1,
        }
        if count > frame.len() / LEAST_RECORD_BYTES {
            return Ok(true);
        }
    }
    Ok(false)
}
