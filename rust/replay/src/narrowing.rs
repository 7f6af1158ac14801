//! Takes what is not selected out of a frame.

use heat_wire::{Malformed, VARINT, Value, Wire, for_each_varint, put_bytes, put_varint};

use crate::entity::Publication;
use crate::events::Event;
use crate::party::Party;
use crate::schema::Field;
use crate::schema::frame::{ENTITIES, EVENTS, REMOVED_ENTITY_IDS};
use crate::selection::Selection;
use crate::station::Station;

/// `frame` must be the one that was applied to `station` last.
pub fn narrow(
    frame: &[u8],
    station: &Station,
    selection: &Selection,
    data_event: &Field,
) -> Result<Vec<u8>, Malformed> {
    let wants = |id| Party::new(id, station.entity(id), None, selection).is_selected;
    let (mut wire, mut news, mut out) = (Wire(frame), Publication::default(), Vec::new());
    let (mut records, mut removed) = (Vec::new(), Vec::new());
    while let (rest, Some(field)) = (wire.0, wire.field()?) {
        match field {
            (ENTITIES, Value::Bytes(state)) if news.parse(state).is_ok() && !wants(news.id) => {}
            (EVENTS, Value::Bytes(record)) => records.push(record),
            (REMOVED_ENTITY_IDS, ids) => for_each_varint(ids, |id| removed.extend(wants(id).then_some(id)))?,
            _ => out.extend_from_slice(&rest[..rest.len() - wire.0.len()]),
        }
    }
    for first in 0..records.len() {
        let event = Event::read(&records[first..], data_event, station, selection)?;
        let kept = event.filter(Event::is_selected).map_or(0, |event| event.record_count);
        records[first..first + kept].iter().for_each(|record| put_bytes(EVENTS, record, &mut out));
    }
    for id in removed {
        [REMOVED_ENTITY_IDS << 3 | VARINT, id].into_iter().for_each(|value| put_varint(value, &mut out));
    }
    Ok(out)
}
