//! Dead reckoning: carries a DIS report forward in time, by the algorithm that its sender chose (IEEE 1278.1, annex E).

use glam::{DMat3, DVec3};

use crate::NS_PER_MS;
use crate::entity::Entity;
use crate::geodesy::{Place, angles_of, body_axes};
use crate::schema::Message;
use crate::schema::component::{DYNAMICS, WORLD_POSITION};

// WorldPositionComponent.
const ANGLES: [usize; 3] = [4, 5, 6];
const REPORT_TIME: usize = 8;
const ALGORITHM: usize = 10;
const FROZEN: usize = 11;
// DynamicsComponent: velocity, acceleration and angular velocity.
const RATES: [usize; 3] = [1, 2, 3];

/// Below this the closed forms lose all their digits, and the turn makes no difference.
const SMALLEST_TURN_RAD: f64 = 1e-4;

/// Where an entity is and how it lies.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub struct Pose {
    pub place: Place,
    /// Heading, pitch and roll in degrees.
    pub angles: Option<[f64; 3]>,
}

impl Entity {
    /// Its place at `time_ns`: dead-reckoned if its report is dated and names an algorithm, or else as reported.
    pub(crate) fn place_at(&self, time_ns: i64, clock_offset_ms: i64) -> Option<Place> {
        let carried = self.report_time_ns(clock_offset_ms).and_then(|report_ns| self.carried(report_ns, time_ns));
        carried.map(|pose| pose.place).or_else(|| Place::of(&self.component(WORLD_POSITION)))
    }

    /// When its position was true, if its sender says so.
    pub(crate) fn report_time_ns(&self, clock_offset_ms: i64) -> Option<i64> {
        let report_ms = self.component(WORLD_POSITION).message(REPORT_TIME).number(1)? as i64;
        Some(report_ms.saturating_add(clock_offset_ms).saturating_mul(NS_PER_MS))
    }

    /// Its pose, carried from one time to a later one. None for one that names no algorithm, or is frozen.
    pub(crate) fn carried(&self, from_ns: i64, to_ns: i64) -> Option<Pose> {
        let position = self.component(WORLD_POSITION);
        let algorithm = position.stated(ALGORITHM).filter(|algorithm| (2..=9).contains(algorithm))?;
        let (place, dynamics) = (Place::of(&position)?, Message::of(self.component_bytes(DYNAMICS)?));
        let [velocity, acceleration, spin] = RATES.map(|field| {
            let vector = dynamics.message(field);
            DVec3::from([1, 2, 3].map(|axis| vector.float(axis).unwrap_or(0.0)))
        });
        let stated_angles = ANGLES.map(|field| position.float(field));
        let angles = stated_angles.map(|angle| angle.unwrap_or(0.0));
        let is_finite = [velocity, acceleration, spin, angles.into()].iter().all(|vector| vector.is_finite());
        if to_ns <= from_ns || !is_finite || position.stated(FROZEN).is_some() {
            return None;
        }
        let acceleration = if matches!(algorithm, 4 | 5 | 8 | 9) { acceleration } else { DVec3::ZERO };
        let (turns, holds_body_rates) = (matches!(algorithm, 3 | 4 | 7 | 8), algorithm >= 6);
        let (seconds, body, horizon) = (to_ns.abs_diff(from_ns) as f64 / 1e9, body_axes(angles), place.horizon_axes());
        let [turn, once, twice] = turn_integrals(spin.map(f64::to_radians), seconds);
        let travel = match holds_body_rates {
            true => body * (once * body.transpose() * velocity + twice * body.transpose() * acceleration),
            false => velocity * seconds + acceleration * seconds * seconds / 2.0,
        };
        let moved = Place::from_earth_axes(place.on_earth_axes() + horizon * travel);
        let attitude = moved.horizon_axes().transpose() * horizon * if turns { body * turn } else { body };
        Some(Pose {
            place: Place { altitude: place.altitude.and(moved.altitude), ..moved },
            angles: stated_angles.iter().all(Option::is_some).then(|| angles_of(attitude)),
        })
    }
}

/// The rotation R(t) of a steady turn, and the integrals of R(s) and of s R(s) up to t.
fn turn_integrals(rate_rad_s: DVec3, seconds: f64) -> [DMat3; 3] {
    let (speed, factors) = (rate_rad_s.length(), [1.0, seconds, seconds * seconds / 2.0]);
    let angle = speed * seconds;
    if angle < SMALLEST_TURN_RAD {
        return factors.map(|factor| DMat3::IDENTITY * factor);
    }
    let (axis, (sin, cos)) = (rate_rad_s / speed, angle.sin_cos());
    let along = DMat3::from_cols(axis * axis.x, axis * axis.y, axis * axis.z);
    let cross = DMat3::from_cols(axis.cross(DVec3::X), axis.cross(DVec3::Y), axis.cross(DVec3::Z));
    let across = DMat3::IDENTITY - along;
    [
        along + across * cos + cross * sin,
        along * factors[1] + (across * sin + cross * (1.0 - cos)) / speed,
        along * factors[2] + (across * (cos + angle * sin - 1.0) + cross * (sin - angle * cos)) / (speed * speed),
    ]
}
