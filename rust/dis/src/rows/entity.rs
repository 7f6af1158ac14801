//! The components that an Entity State fills.

use super::cell::{Bool, Cell, Code, Flag, Key, Milliseconds, Text, rows};
use super::common::{DisEntityId, DisEntityType, ELLIPSOID, Float3, finite};
use crate::geodesy::{self, Axes, Place};
use crate::pdu::{Appearance, EntityState, EntityType};

rows! {
    /// The engine's entity table. It is read whole on every tick, so it is kept apart from the wider [`State`].
    /// Each of a marking's 11 bytes may become a replacement character of 3.
    Entity { revision: u64, interval_ns: i64, key: Key, name: Text<33>, leaving: Bool }

    /// The components of the entity in the same row of the entity table.
    State {
        position: WorldPosition,
        dynamics: Dynamics,
        health: Health,
        unit_type: UnitType,
        combat: CombatState,
        aircraft_lights: AircraftLighting,
        vehicle_lights: GroundVehicleLighting,
    }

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
    Health {
        health: f32,
        max_health: f32,
        killed: Flag,
        mobility_kill: Flag,
        firepower_kill: Flag,
        damage_state: Code,
        smoking: Flag,
        engine_smoking: Flag,
        flaming: Flag,
        power_plant_on: Flag,
    }
    UnitType {
        kind: Code,
        domain: Code,
        dis_type: DisEntityType,
        dis_alternative_type: DisEntityType,
        dis_id: DisEntityId,
    }
    CombatState { affiliation: Code, force_id: u8 }
    AircraftLighting {
        navigation_lights: Flag,
        landing_lights: Flag,
        anti_collision_lights: Flag,
        formation_lights: Flag,
        spot_lights: Flag,
        interior_lights: Flag,
        night_vision_mode: Flag,
        navigation_lights_bright: Flag,
    }
    GroundVehicleLighting {
        headlight_mode: Code,
        tail_lights: Flag,
        brake_lights: Flag,
        blackout_lights: Flag,
        blackout_brake_lights: Flag,
        spot_lights: Flag,
        interior_lights: Flag,
        running_lights: Flag,
    }
}

impl State {
    /// `ever_set` holds each appearance bit that the entity has ever set. Many simulators leave the bits for lights
    /// and engines at 0 whatever they are doing, so 0 means off only from an entity that has shown otherwise.
    pub fn new(report: &EntityState, report_time_ns: i64, ever_set: Appearance) -> Self {
        let place = Place::at(report.motion.position_m);
        let body = Axes::of_body(report.motion.orientation_rad);
        let mut state = Self {
            position: WorldPosition::new(report, report_time_ns, &place, &body),
            dynamics: Dynamics::new(report, &place, &body),
            health: Health::new(report, ever_set),
            unit_type: UnitType::new(report),
            combat: CombatState::new(report.force),
            ..Self::UNKNOWN
        };
        let lights = Lights { now: report.motion.appearance, ever_set };
        match (report.entity_type.kind, report.entity_type.domain) {
            (EntityType::PLATFORM, EntityType::AIR) => state.aircraft_lights = lights.of_aircraft(),
            (EntityType::PLATFORM, EntityType::LAND) => state.vehicle_lights = lights.of_vehicle(),
            (EntityType::PLATFORM, EntityType::SURFACE) => state.vehicle_lights = lights.of_ship(),
            _ => {}
        }
        state
    }
}

impl WorldPosition {
    fn new(report: &EntityState, report_time_ns: i64, place: &Place, body: &Axes) -> Self {
        if !place.is_known() {
            return Self::UNKNOWN;
        }
        let [heading, pitch, roll] = place.attitude_deg(body);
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
    fn new(report: &EntityState, place: &Place, body: &Axes) -> Self {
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

impl Health {
    fn new(report: &EntityState, ever_set: Appearance) -> Self {
        const POWER_PLANT: u32 = 22;
        let EntityType { kind, domain, .. } = report.entity_type;
        if matches!(kind, EntityType::ENVIRONMENTAL | EntityType::RADIO) {
            return Self::UNKNOWN;
        }
        let appearance = report.motion.appearance;
        let bit_if = |applies: bool, bit: u32| Flag::from(applies.then(|| appearance.bit(bit)));
        let is_platform = kind == EntityType::PLATFORM;
        let has_engine = is_platform || kind == EntityType::MUNITION;
        let damage = appearance.damage();
        Self {
            health: f32::from(3 - damage) / 3.0,
            max_health: 1.0,
            killed: Some(damage == 3).into(),
            mobility_kill: bit_if(is_platform, 1),
            firepower_kill: bit_if(is_platform && domain == EntityType::LAND, 2),
            damage_state: Code(damage + 1),
            smoking: bit_if(has_engine || kind == EntityType::CULTURAL_FEATURE, 5),
            engine_smoking: bit_if(has_engine, 6),
            flaming: bit_if(has_engine || kind == EntityType::CULTURAL_FEATURE, 15),
            power_plant_on: bit_if(has_engine && ever_set.bit(POWER_PLANT), POWER_PLANT),
        }
    }
}

impl UnitType {
    fn new(report: &EntityState) -> Self {
        Self {
            kind: Code::up_to(9, report.entity_type.kind),
            domain: report.entity_type.own_domain().map_or(Code::UNKNOWN, |domain| Code::up_to(5, domain)),
            dis_type: report.entity_type.into(),
            dis_alternative_type: report.alternative_type.into(),
            dis_id: report.id.into(),
        }
    }
}

impl CombatState {
    fn new(force: u8) -> Self {
        // Forces come in threes: friendly, hostile and neutral, which are the schema's 1, 2 and 3.
        Self { affiliation: force.checked_sub(1).map_or(Code::OTHER, |index| Code(index % 3 + 1)), force_id: force }
    }
}

#[derive(Clone, Copy)]
struct Lights {
    now: Appearance,
    ever_set: Appearance,
}

impl Lights {
    /// The state of each of these lights, once any of them has been on.
    fn states<const COUNT: usize>(self, bits: [u32; COUNT]) -> [Option<bool>; COUNT] {
        let are_modelled = bits.iter().any(|&bit| self.ever_set.bit(bit));
        bits.map(|bit| are_modelled.then(|| self.now.bit(bit)))
    }

    fn of_aircraft(self) -> AircraftLighting {
        let [night_vision, landing, navigation, anti_collision, formation, bright, spot, interior] =
            self.states([2, 12, 13, 14, 24, 27, 28, 29]).map(Flag::from);
        AircraftLighting {
            navigation_lights: navigation,
            landing_lights: landing,
            anti_collision_lights: anti_collision,
            formation_lights: formation,
            spot_lights: spot,
            interior_lights: interior,
            night_vision_mode: night_vision,
            navigation_lights_bright: bright,
        }
    }

    fn of_vehicle(self) -> GroundVehicleLighting {
        const OFF: Code = Code(1);
        const HIGH_BEAM: Code = Code(3);
        let [head, tail, brake, blackout, blackout_brake, spot, interior] = self.states([12, 13, 14, 26, 27, 28, 29]);
        GroundVehicleLighting {
            headlight_mode: head.map_or(Code::UNKNOWN, |on| if on { HIGH_BEAM } else { OFF }),
            tail_lights: tail.into(),
            brake_lights: brake.into(),
            blackout_lights: blackout.into(),
            blackout_brake_lights: blackout_brake.into(),
            spot_lights: spot.into(),
            interior_lights: interior.into(),
            running_lights: Flag::UNKNOWN,
        }
    }

    fn of_ship(self) -> GroundVehicleLighting {
        let [running_lights, spot_lights, interior_lights] = self.states([12, 28, 29]).map(Flag::from);
        GroundVehicleLighting { running_lights, spot_lights, interior_lights, ..Cell::UNKNOWN }
    }
}
