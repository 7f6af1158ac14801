//! The engine through its public interface, with prost's generated types as the second opinion.

use heat_core::{
    CellType, Column, Engine, ErrorKind, Events, Frame, Input, Layout, Rows, Snapshot, Table, TickMode, TickTime,
    entity_id, fnv1a,
};
use proptest::num::f64::ANY as ANY_F64;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prost::Message;

#[allow(missing_docs, dead_code, deprecated, clippy::all)]
mod pb {
    include!(concat!(env!("OUT_DIR"), "/heat.v1.rs"));
}
use pb::component::Data;

const DYNAMICS: u32 = 2;
const HEALTH: u32 = 3;
const TIME: TickTime = TickTime { time_ns: 1_500_000, simulation_time_seconds: 2.0, scheduled_ns: 0 };

/// Key, name, speed in knots and health, as one row of 32 bytes.
type Unit = (u64, [u8; 8], f64, f64);

fn input(name: &str, cell: CellType) -> Input {
    Input { name: name.into(), cell }
}

fn table(number: u32, field: &str, unit: Option<&str>) -> Table {
    let column = Column { name: "value".into(), field: field.into(), unit: unit.map(Into::into), ..Column::default() };
    let inputs = vec![input("value", CellType::F64), input("entity", CellType::U32)];
    Table { name: field.into(), field_number: Some(number), inputs, columns: vec![column], constants: Vec::new() }
}

fn layout() -> Layout {
    Layout {
        entities: vec![input("key", CellType::U64), input("name", CellType::Utf8(8))],
        tables: vec![table(DYNAMICS, "velocity.y", Some("kn")), table(HEALTH, "health", None)],
        event_tables: Vec::new(),
        gated: vec![HEALTH],
    }
}

fn tick(engine: &mut Engine, units: &[Unit], events: Vec<Events>) -> Result<Option<Frame>, heat_core::Error> {
    let pack =
        |(key, name, speed, health): &Unit| [key.to_ne_bytes(), *name, speed.to_ne_bytes(), health.to_ne_bytes()];
    let bytes: Vec<u8> = units.iter().flat_map(pack).flatten().collect();
    let tables = [16, 24].map(|offset| Rows::new(&bytes, 32, [Some(offset), None])).into();
    let entities = Some(Rows::new(&bytes, 32, [Some(0), Some(8)]));
    engine.tick(&Snapshot { entities, tables, events, ..Default::default() }, TIME, TickMode::Normal)
}

fn expected_entity((key, name, speed_kn, health): &Unit) -> pb::EntityState {
    let velocity = pb::Float3 { y: Some((speed_kn * (1852.0 / 3600.0)) as f32), ..Default::default() };
    let dynamics = Data::Dynamics(pb::DynamicsComponent { velocity: Some(velocity), ..Default::default() });
    let state = Data::Health(pb::HealthComponent { health: Some(*health as f32), ..Default::default() });
    let known = [(dynamics, speed_kn), (state, health)].into_iter().filter(|(_, value)| !value.is_nan());
    let components = known.map(|(data, _)| pb::Component { data: Some(data) }).collect();
    let name = String::from_utf8_lossy(name.split(|&byte| byte == 0).next().unwrap()).into();
    pb::EntityState { entity: Some(pb::Entity { id: entity_id(&key.to_string()), name, components }) }
}

#[test]
fn fnv1a_matches_the_published_vectors() {
    for (text, hash) in [
        ("", 0xcbf2_9ce4_8422_2325),
        ("a", 0xaf63_dc4c_8601_ec8c),
        ("b", 0xaf63_df4c_8601_f1a5),
        ("foo", 0xdcb2_7518_fed9_d577),
        ("foobar", 0x8594_4171_f739_67e8),
    ] {
        assert_eq!(fnv1a(text.as_bytes()), hash, "{text}");
    }
    assert_eq!(entity_id(""), 0);
}

#[test]
fn a_number_has_the_id_of_its_decimal_text() {
    let near_powers = (0..20).flat_map(|power| [10u64.pow(power) - 1, 10u64.pow(power), 10u64.pow(power) + 1]);
    let keys: std::collections::BTreeSet<u64> =
        near_powers.chain((0..100_000_000).step_by(9_973)).chain([u64::MAX]).collect();
    let units: Vec<Unit> = keys.iter().map(|&key| (key, [0; 8], 1.0, 1.0)).collect();
    let frame = tick(&mut Engine::new(&layout(), 0).unwrap(), &units, Vec::new()).unwrap().unwrap();
    let ids =
        pb::SimulationFrame::decode(frame.bytes()).unwrap().entities.into_iter().map(|state| state.entity.unwrap().id);
    assert!(ids.eq(keys.iter().map(|key| entity_id(&key.to_string()))));
}

#[test]
fn bad_declarations_are_refused_by_column() {
    for (table, kind) in [
        (table(DYNAMICS, "velocity.y", Some("ft")), ErrorKind::Unit),
        (table(DYNAMICS, "speed", Some("furlong")), ErrorKind::Unit),
        (table(DYNAMICS, "velocity", None), ErrorKind::Layout),
        (table(DYNAMICS, "speed.x", None), ErrorKind::Layout),
    ] {
        let error = Engine::new(&Layout { tables: vec![table], ..layout() }, 0).unwrap_err();
        assert_eq!((error.kind, error.column.as_str()), (kind, "value"));
    }
    assert!(Engine::new(&Layout { tables: vec![table(6, "retired", None)], ..layout() }, 0).is_err());
}

/// A stride, and the offsets of two inputs.
type Shape = (usize, [Option<usize>; 2]);

fn shape() -> impl Strategy<Value = Shape> {
    let offset = || prop::option::weighted(0.7, 0usize..12);
    (prop::sample::select(&[0, 8, 12, 16, 16, 16][..]), [offset(), offset()])
}

/// Mostly zeros, so that keys repeat and entity numbers are often in range.
fn row_bytes() -> impl Strategy<Value = Vec<u8>> {
    (0usize..6).prop_flat_map(|rows| prop::collection::vec(prop_oneof![4 => Just(0), 1 => any::<u8>()], rows * 16))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn frames_and_keyframes_are_what_prost_would_write(
        values in prop::collection::btree_map(any::<u64>(), (any::<[u8; 8]>(), ANY_F64, ANY_F64), 1..150),
    ) {
        let units: Vec<Unit> = values.into_iter().map(|(key, rest)| (key, rest.0, rest.1, rest.2)).collect();
        let mut expected = pb::SimulationFrame {
            simulation_time_seconds: Some(2.0),
            timestamp: Some(pb::Timestamp { unix_milliseconds: Some(1) }),
            sequence: 1,
            entities: units.iter().map(expected_entity).collect(),
            ..Default::default()
        };
        let mut engine = Engine::new(&layout(), 0).unwrap();
        let frame = tick(&mut engine, &units, Vec::new()).unwrap().unwrap();
        prop_assert_eq!(frame.bytes(), expected.encode_to_vec());

        tick(&mut engine, &units, Vec::new()).unwrap();
        (expected.sequence, expected.gated_components) = (2, vec![HEALTH]);
        let keyframe = engine.keyframe();
        prop_assert_eq!(keyframe.bytes(), expected.encode_to_vec());
    }

    /// Rows of any bytes and shape give a valid frame, or an error that leaves the state as it was.
    #[test]
    fn nothing_handed_over_makes_it_panic(ticks in prop::collection::vec((row_bytes(), shape()), 1..8)) {
        let sane = &(16, [Some(0), Some(8)]);
        let mut engine = Engine::new(&layout(), 0).unwrap();
        for (bytes, wild) in &ticks {
            let rows = |(stride, offsets): &Shape| Rows::new(bytes, *stride, *offsets);
            for (entities, table) in [(wild, wild), (sane, wild), (sane, sane)] {
                let before = engine.keyframe();
                let (entities, tables) = (Some(rows(entities)), vec![rows(table); 2]);
                match engine.tick(&Snapshot { entities, tables, ..Default::default() }, TIME, TickMode::Normal) {
                    Ok(None) => {}
                    Ok(Some(frame)) => prop_assert!(pb::SimulationFrame::decode(frame.bytes()).is_ok()),
                    Err(_) => prop_assert!(engine.keyframe().bytes() == before.bytes()),
                }
            }
        }
    }
}
