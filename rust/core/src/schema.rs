//! The schema's descriptors, and the keys of the fields that wrap entities and events.

use std::sync::LazyLock;

use prost::encoding::WireType;
use prost_reflect::{DescriptorPool, FieldDescriptor, Kind, MessageDescriptor};

use crate::wire::Key;

static POOL: LazyLock<DescriptorPool> = LazyLock::new(|| {
    DescriptorPool::decode(include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.binpb")).as_slice())
        .expect("the build script wrote these descriptors")
});

pub static ENVELOPE: LazyLock<Envelope> = LazyLock::new(Envelope::new);

/// A message that the schema is known to have.
pub fn message(name: &str) -> MessageDescriptor {
    POOL.get_message_by_name(&format!("heat.v1.{name}")).unwrap_or_else(|| panic!("the schema lacks {name}"))
}

pub fn unit_of(field: &FieldDescriptor) -> Option<String> {
    let option = POOL.get_extension_by_name("heat.v1.unit")?;
    field.options().get_extension(&option).as_str().filter(|unit| !unit.is_empty()).map(str::to_owned)
}

/// Whether an entity may carry several of this component.
pub fn repeats(component: &MessageDescriptor) -> bool {
    let option = POOL.get_extension_by_name("heat.v1.repeats");
    option.and_then(|option| component.options().get_extension(&option).as_bool()).unwrap_or(false)
}

/// The key of one value of `field`, outside a packed list.
pub fn key_of(field: &FieldDescriptor) -> Key {
    Key::new(field.number(), field.kind().wire_type())
}

/// The message type that member `number` of `holder`'s oneof has.
pub fn oneof_member(holder: &str, number: u32) -> Option<MessageDescriptor> {
    let field = message(holder).get_field(number)?;
    match field.kind() {
        Kind::Message(member) if field.containing_oneof().is_some() => Some(member),
        _ => None,
    }
}

fn key(message_name: &str, field_name: &str) -> Key {
    let field = message(message_name).get_field_by_name(field_name);
    let field = field.unwrap_or_else(|| panic!("{message_name} lacks {field_name}"));
    if field.is_packed() { Key::new(field.number(), WireType::LengthDelimited) } else { key_of(&field) }
}

pub struct Envelope {
    pub simulation_time: Key,
    pub timestamp: Key,
    pub sequence: Key,
    pub entities: Key,
    pub events: Key,
    pub removed_entity_ids: Key,
    pub gated_components: Key,
    pub unix_milliseconds: Key,
    pub entity: Key,
    pub id: Key,
    pub name: Key,
    pub components: Key,
    pub tracking_event: Key,
    pub entity_data_event: Key,
    pub event: EventKeys,
}

/// The keys that a TrackingEvent and an EntityDataEvent both have.
#[derive(PartialEq)]
pub struct EventKeys {
    pub entity_id: Key,
    pub event_type: Key,
    pub timestamp: Key,
    pub simulation_time: Key,
}

impl Envelope {
    fn new() -> Self {
        let event = |name| EventKeys {
            entity_id: key(name, "entity_id"),
            event_type: key(name, "event_type"),
            timestamp: key(name, "timestamp"),
            simulation_time: key(name, "simulation_time_seconds"),
        };
        assert!(event("TrackingEvent") == event("EntityDataEvent"), "both halves of a pair start with the same bytes");
        Self {
            simulation_time: key("SimulationFrame", "simulation_time_seconds"),
            timestamp: key("SimulationFrame", "timestamp"),
            sequence: key("SimulationFrame", "sequence"),
            entities: key("SimulationFrame", "entities"),
            events: key("SimulationFrame", "events"),
            removed_entity_ids: key("SimulationFrame", "removed_entity_ids"),
            gated_components: key("SimulationFrame", "gated_components"),
            unix_milliseconds: key("Timestamp", "unix_milliseconds"),
            entity: key("EntityState", "entity"),
            id: key("Entity", "id"),
            name: key("Entity", "name"),
            components: key("Entity", "components"),
            tracking_event: key("EntityEvent", "tracking_event"),
            entity_data_event: key("EntityEvent", "entity_data_event"),
            event: event("TrackingEvent"),
        }
    }
}
