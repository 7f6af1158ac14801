//! The entity table, and the components that say where an entity is and how it moves.

use super::cell::{Bool, Cell, Code, Flag, Key, Milliseconds, Text, rows};
use super::common::{ELLIPSOID, Float3, finite};
use crate::geodesy::{self, Axes, GeodeticPoint};
use crate::pdu::EntityState;

rows! {
    /// The engine's entity table. It is read whole on every tick, so it holds nothing else.
    /// The name is the marking's bytes, in which the engine replaces what is not UTF-8.
    Entity { revision: u64, interval_ns: i64, key: Key, name: Text<11>, leaving: Bool }

    /// Of the entity in the same row of the entity table.
    Movement { position: WorldPosition, dynamics: Dynamics }

    Timestamp { unix_milliseconds: Milliseconds }
    WorldPosition {
        latitude: f64,
        longitude: f64,
        altitude: f64,
        heading: f32,
        pitch: f32,
        roll: f32,
        altitude_datum: Code,
        report_time: Timestamp,
        dead_reckoning_algorithm: Code,
        frozen: Flag,
    }
    Dynamics {
        velocity: Float3,
        acceleration: Float3,
        angular_velocity: Float3 = "rad/s",
        ground_speed: f32,
        vertical_speed: f32,
        speed: f32,
    }
}

impl WorldPosition {
    #[inline]
    pub fn new(
        report: &EntityState,
        report_time_ns: i64,
        place: &GeodeticPoint,
        [heading, pitch, roll]: [f32; 3],
    ) -> Self {
        if !place.is_known() {
            return Self::UNKNOWN;
        }
        Self {
            latitude: place.latitude_deg,
            longitude: place.longitude_deg,
            altitude: place.height_m,
            heading,
            pitch,
            roll,
            altitude_datum: ELLIPSOID,
            report_time: Timestamp { unix_milliseconds: Milliseconds(report_time_ns.div_euclid(1_000_000)) },
            dead_reckoning_algorithm: Code::up_to(9, report.algorithm),
            frozen: Some(report.motion.appearance.is_frozen()).into(),
        }
    }
}

impl Dynamics {
    #[inline]
    pub fn new(report: &EntityState, place: &GeodeticPoint, body: &Axes) -> Self {
        let to_local = |vector: [f32; 3]| {
            let vector = vector.map(f64::from);
            place.local.resolve(if matches!(report.algorithm, 6..=9) { body.compose(vector) } else { vector })
        };
        // Where the algorithm has no use for a vector, zeros are only filler.
        let stated =
            |vector: [f32; 3], is_used: bool| if is_used || vector != [0.0; 3] { vector } else { [f32::NAN; 3] };
        let acceleration = stated(report.acceleration_mps2, matches!(report.algorithm, 4 | 5 | 8 | 9));
        let angular_velocity = stated(report.angular_velocity_radps, matches!(report.algorithm, 3 | 4 | 7 | 8));
        let [north, east, down] = to_local(report.motion.velocity_mps);
        Self {
            velocity: [north, east, down].into(),
            acceleration: to_local(acceleration).into(),
            angular_velocity: angular_velocity.into(),
            ground_speed: finite(geodesy::length([north, east, 0.0]) as f32),
            vertical_speed: finite((0.0 - down) as f32),
            speed: finite(geodesy::length(report.motion.velocity_mps.map(f64::from)) as f32),
        }
    }
}
