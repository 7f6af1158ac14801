//! The benchmarks' standard workload, encoded with prost's generated structs. Called through ctypes.

mod rows;

#[allow(missing_docs, dead_code, deprecated, clippy::all)]
mod pb {
    include!(concat!(env!("OUT_DIR"), "/heat.v1.rs"));
}

use std::hash::Hasher;

use bytemuck::{Pod, bytes_of};
use prost::Message;
use rustc_hash::FxHashMap;

use pb::component::Data;
use rows::{CombatState, Entity, Health, Iff, Motion, Position, Radio, Signature, UnitType};

/// What is remembered of an entity: its id, and its last gated rows.
#[derive(Default)]
struct Known {
    id: u64,
    rows: [Option<[u8; 32]>; 6],
}

/// Keeps its frame's structs and its buffer from tick to tick.
#[derive(Default)]
pub struct Encoder {
    known: FxHashMap<u64, Known>,
    frame: pb::SimulationFrame,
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
fn gate<R: Pod + Into<Data>>(row: &R, last: &mut Option<[u8; 32]>, components: &mut Vec<pb::Component>) {
    if last.as_ref().is_none_or(|last| last[..size_of::<R>()] != *bytes_of(row)) {
        last.insert([0; 32])[..size_of::<R>()].copy_from_slice(bytes_of(row));
        components.push(pb::Component { data: Some((*row).into()) });
    }
}

impl Encoder {
    fn tick(&mut self, tables: Tables, time_ns: i64, seconds: f64) {
        self.frame.sequence += 1;
        self.frame.simulation_time_seconds = Some(seconds);
        self.frame.timestamp = Some(pb::Timestamp { unix_milliseconds: Some(time_ns / 1_000_000) });
        self.frame.entities.resize_with(tables.0.len(), Default::default);
        for (row, (state, &Entity { key, ref name, .. })) in self.frame.entities.iter_mut().zip(tables.0).enumerate() {
            let first_sight = || Known { id: entity_id(key), ..Known::default() };
            let known = self.known.entry(key).or_insert_with(first_sight);
            let entity = state.entity.get_or_insert_default();
            if entity.id != known.id || entity.name.as_bytes() != name {
                (entity.id, entity.name) = (known.id, rows::text(name).unwrap_or_default());
            }
            let components = &mut entity.components;
            components.clear();
            components.push(pb::Component { data: Some(tables.1[row].into()) });
            components.push(pb::Component { data: Some(tables.2[row].into()) });
            gate(&tables.3[row], &mut known.rows[0], components);
            gate(&tables.4[row], &mut known.rows[1], components);
            gate(&tables.5[row], &mut known.rows[2], components);
            gate(&tables.6[row], &mut known.rows[3], components);
            gate(&tables.7[row], &mut known.rows[4], components);
            gate(&tables.8[row], &mut known.rows[5], components);
            if self.frame.sequence == 2 {
                // First sight filled every list with all eight components.
                components.shrink_to_fit();
            }
        }
        self.bytes.clear();
        self.frame.encode_raw(&mut self.bytes);
    }
}

/// A new encoder, which lives as long as the process.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn encoder_new() -> &'static mut Encoder {
    Box::leak(Box::default())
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
