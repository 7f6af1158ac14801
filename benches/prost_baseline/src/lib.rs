//! The benchmarks' standard workload, encoded with prost's generated structs. Called through ctypes.
//!
//! It has what the engine has: the allocator, the code generation settings, cached ids and names, a gate on raw rows,
//! and no allocation for an entity that has only moved.

mod rows;

#[allow(missing_docs, dead_code, deprecated, clippy::all)]
mod pb {
    include!(concat!(env!("OUT_DIR"), "/heat.v1.rs"));
}

use std::hash::Hasher;

use bytemuck::{Pod, Zeroable, bytes_of};
use prost::Message;
use rustc_hash::FxHashMap;

use pb::component::Data;
use rows::{CombatState, Entity, Health, Iff, Motion, Position, Radio, Signature, UnitType};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The field number of `SimulationFrame.entities`.
const ENTITIES_FIELD: u32 = 4;

/// An entity's gated rows, packed.
type GatedRows = (Health, UnitType, Signature, Iff, CombatState, Radio);

/// What is remembered of an entity.
struct Known {
    row: Entity,
    id: u64,
    name: String,
    gated: GatedRows,
}

/// Fills one struct in place for every entity and tick, so that it stays in the processor's cache.
pub struct Encoder {
    known: Vec<Known>,
    places: FxHashMap<u64, usize>,
    state: pb::EntityState,
    sequence: u64,
    bytes: Vec<u8>,
}

type Tables<'a> = (
    &'a [Entity],
    &'a [Position],
    &'a [Motion],
    &'a [Health],
    &'a [UnitType],
    &'a [Signature],
    &'a [Iff],
    &'a [CombatState],
    &'a [Radio],
);

fn entity_id(key: u64) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(key.to_string().as_bytes());
    hasher.finish()
}

#[inline]
fn gate<R: Pod + Into<Data>>(row: &R, last: &mut R, is_new: bool, components: &mut Vec<pb::Component>) {
    if is_new || bytes_of(last) != bytes_of(row) {
        *last = *row;
        components.push(pb::Component { data: Some((*row).into()) });
    }
}

impl Encoder {
    fn new() -> Self {
        let moving = [Data::WorldPosition(Default::default()), Data::Dynamics(Default::default())];
        let components = moving.map(|data| pb::Component { data: Some(data) }).into();
        let state = pb::EntityState { entity: Some(pb::Entity { components, ..Default::default() }) };
        Self { known: Vec::new(), places: FxHashMap::default(), state, sequence: 0, bytes: Vec::new() }
    }

    fn tick(&mut self, tables: Tables, time_ns: i64, seconds: f64) {
        self.sequence += 1;
        self.bytes.clear();
        let head = pb::SimulationFrame {
            simulation_time_seconds: Some(seconds),
            timestamp: Some(pb::Timestamp { unix_milliseconds: Some(time_ns / 1_000_000) }),
            sequence: self.sequence,
            ..Default::default()
        };
        head.encode_raw(&mut self.bytes);
        for row in 0..tables.0.len() {
            self.fill(&tables, row);
            prost::encoding::message::encode(ENTITIES_FIELD, &self.state, &mut self.bytes);
        }
    }

    /// Its place among the known, which is mostly its row.
    fn place(&mut self, entity: &Entity, row: usize) -> usize {
        let key = entity.key;
        if self.known.get(row).is_some_and(|known| { known.row.key } == key) {
            return row;
        }
        *self.places.entry(key).or_insert_with(|| {
            let (name, gated) = (rows::text(&entity.name).unwrap_or_default(), Zeroable::zeroed());
            self.known.push(Known { row: *entity, id: entity_id(key), name, gated });
            self.known.len() - 1
        })
    }

    fn fill(&mut self, tables: &Tables, row: usize) {
        let (given, known_count) = (&tables.0[row], self.known.len());
        let place = self.place(given, row);
        let (known, is_new) = (&mut self.known[place], place == known_count);
        if known.row.name != given.name {
            (known.row, known.name) = (*given, rows::text(&given.name).unwrap_or_default());
        }
        let entity = self.state.entity.get_or_insert_default();
        entity.id = known.id;
        entity.name.clone_from(&known.name);
        let components = &mut entity.components;
        components.truncate(2);
        for component in components.iter_mut() {
            match &mut component.data {
                Some(Data::WorldPosition(position)) => tables.1[row].fill(position),
                Some(Data::Dynamics(dynamics)) => tables.2[row].fill(dynamics),
                _ => unreachable!("the first two components are never replaced"),
            }
        }
        gate(&tables.3[row], &mut known.gated.0, is_new, components);
        gate(&tables.4[row], &mut known.gated.1, is_new, components);
        gate(&tables.5[row], &mut known.gated.2, is_new, components);
        gate(&tables.6[row], &mut known.gated.3, is_new, components);
        gate(&tables.7[row], &mut known.gated.4, is_new, components);
        gate(&tables.8[row], &mut known.gated.5, is_new, components);
    }
}

/// A new encoder, which lives as long as the process.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn encoder_new() -> &'static mut Encoder {
    Box::leak(Box::new(Encoder::new()))
}

/// Encodes one tick, and gives the frame's address and size.
///
/// # Safety
/// Each of `tables` points to `count` rows of the type at its place in `Tables`.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn encoder_tick(
    encoder: &mut Encoder,
    tables: &[*const u8; 9],
    count: usize,
    time_ns: i64,
    seconds: f64,
    size_bytes: &mut usize,
) -> *const u8 {
    macro_rules! rows {
        ($($place:literal)*) => {
            // SAFETY: the caller vouches for the pointers, and the row types are packed and hold any bits.
            unsafe { ($(std::slice::from_raw_parts(tables[$place].cast(), count),)*) }
        };
    }
    encoder.tick(rows!(0 1 2 3 4 5 6 7 8), time_ns, seconds);
    *size_bytes = encoder.bytes.len();
    encoder.bytes.as_ptr()
}
