//! The components that say what an entity is and how it looks. They seldom change.

use super::cell::{Cell, Code, Flag, Number, rows};
use super::common::{DisEntityId, DisEntityType};
use crate::pdu::{Appearance, EntityState, EntityType};

rows! {
    /// Of the entity in the same row of the entity table.
    Condition {
        health: Health,
        unit_type: UnitType,
        combat: CombatState,
        appearance: DisAppearance,
        aircraft_lights: AircraftLighting,
        vehicle_lights: GroundVehicleLighting,
        gear: AircraftLandingGear,
        signature: Signature,
    }

    DisAppearance { appearance: Number }
    AircraftLandingGear { gear_extended: Flag, weight_on_wheels: Flag }
    Signature { afterburner_on: Flag }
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
    CombatState { affiliation: Code, force_id: Number }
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

/// What an entity's reports so far have shown.
#[derive(Clone, Copy, Default)]
pub struct Past {
    /// Each appearance bit that it has ever set. Many simulators leave the bits for lights, engines and gear at 0
    /// whatever they are doing, so 0 means off only from an entity that has shown otherwise.
    pub ever_set: Appearance,
    /// It is destroyed, or was when it was deactivated. Some simulators clear the damage as they remove a wreck.
    pub is_wreck: bool,
}

impl Past {
    pub fn note(&mut self, appearance: Appearance) {
        self.ever_set.0 |= appearance.0;
        self.is_wreck = appearance.is_destroyed() || self.is_wreck && appearance.is_deactivated();
    }
}

impl Condition {
    /// The sections that many exercises never fill.
    pub const OPTIONAL_SECTIONS: [&str; 4] = ["aircraft_lights", "vehicle_lights", "gear", "signature"];

    pub fn new(report: &EntityState, past: Past) -> Self {
        let appearance = report.motion.appearance;
        let mut condition = Self {
            health: Health::new(report, past),
            unit_type: UnitType::new(report),
            combat: CombatState::new(report.force),
            appearance: DisAppearance { appearance: Some(appearance.0).into() },
            ..Self::UNKNOWN
        };
        let switches = Switches { now: appearance, ever_set: past.ever_set };
        match (report.entity_type.kind, report.entity_type.domain) {
            (EntityType::PLATFORM, EntityType::AIR) => {
                let ([gear_extended, weight_on_wheels], [afterburner_on]) =
                    (switches.flags([25, 31]), switches.flags([16]));
                condition.aircraft_lights = switches.aircraft_lights();
                condition.gear = AircraftLandingGear { gear_extended, weight_on_wheels };
                condition.signature = Signature { afterburner_on };
            }
            (EntityType::PLATFORM, EntityType::LAND) => condition.vehicle_lights = switches.vehicle_lights(),
            (EntityType::PLATFORM, EntityType::SURFACE) => condition.vehicle_lights = switches.ship_lights(),
            _ => {}
        }
        condition
    }

    /// A radio that stands alone has a type and an id, and no side, health or looks.
    pub fn of_lone_radio(report: &EntityState) -> Self {
        let domain =
            if report.entity_type.domain == 0 { Code::UNKNOWN } else { Code::up_to(5, report.entity_type.domain) };
        Self { unit_type: UnitType { kind: Code(EntityType::RADIO), domain, ..UnitType::new(report) }, ..Self::UNKNOWN }
    }

    /// For each of `OPTIONAL_SECTIONS`, whether anything in it is known.
    pub fn fills_optional_sections(self) -> [bool; 4] {
        let Self { aircraft_lights, vehicle_lights, gear, signature, .. } = self;
        [
            aircraft_lights != Cell::UNKNOWN,
            vehicle_lights != Cell::UNKNOWN,
            gear != Cell::UNKNOWN,
            signature != Cell::UNKNOWN,
        ]
    }
}

impl Health {
    fn new(report: &EntityState, Past { ever_set, is_wreck }: Past) -> Self {
        const POWER_PLANT: u32 = 22;
        let EntityType { kind, domain, .. } = report.entity_type;
        if matches!(kind, EntityType::ENVIRONMENTAL | EntityType::RADIO) {
            return Self::UNKNOWN;
        }
        let appearance = report.motion.appearance;
        let bit_if = |applies: bool, bit: u32| Flag::from(applies.then(|| appearance.bit(bit)));
        let is_platform = kind == EntityType::PLATFORM;
        let has_engine = is_platform || kind == EntityType::MUNITION;
        let damage = if is_wreck { 3 } else { appearance.damage() };
        Self {
            health: f32::from(3 - damage) / 3.0,
            max_health: 1.0,
            killed: Some(is_wreck).into(),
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
        let affiliation = force.checked_sub(1).map_or(Code::OTHER, |index| Code(index % 3 + 1));
        Self { affiliation, force_id: Some(force).into() }
    }
}

/// The appearance bits that are on or off.
#[derive(Clone, Copy)]
struct Switches {
    now: Appearance,
    ever_set: Appearance,
}

impl Switches {
    /// The state of each of these bits, once any of them has been on.
    fn states<const COUNT: usize>(self, bits: [u32; COUNT]) -> [Option<bool>; COUNT] {
        let are_modelled = bits.iter().any(|&bit| self.ever_set.bit(bit));
        bits.map(|bit| are_modelled.then(|| self.now.bit(bit)))
    }

    fn flags<const COUNT: usize>(self, bits: [u32; COUNT]) -> [Flag; COUNT] {
        self.states(bits).map(Flag::from)
    }

    fn aircraft_lights(self) -> AircraftLighting {
        let [night_vision, landing, navigation, anti_collision, formation, bright, spot, interior] =
            self.flags([2, 12, 13, 14, 24, 27, 28, 29]);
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

    fn vehicle_lights(self) -> GroundVehicleLighting {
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

    fn ship_lights(self) -> GroundVehicleLighting {
        let [running_lights, spot_lights, interior_lights] = self.flags([12, 28, 29]);
        GroundVehicleLighting { running_lights, spot_lights, interior_lights, ..Cell::UNKNOWN }
    }
}
