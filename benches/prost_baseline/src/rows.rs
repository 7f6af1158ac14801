//! The workload's rows, and the struct that each becomes.

use bytemuck::{Pod, Zeroable};

use crate::pb::{self, component::Data};

const FOOT: f64 = 0.3048;
const KNOT: f64 = 1852.0 / 3600.0;

macro_rules! rows {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {$(
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(C, packed)]
        pub struct $name { $(pub $field: $type),* }
    )*};
}

rows! {
    Entity { key: u64, name: [u8; 12], interval_ns: i64 }
    Position { place: [f64; 3], attitude: [f64; 3] }
    Motion { velocity: [f64; 3], acceleration: [f64; 3], turn: [f64; 3], speeds: [f64; 2] }
    Health { health: f64, max_health: f64, kills: [u8; 3], damage: u8 }
    UnitType { country: u16, kind: u8, domain: u8, dis: [u8; 6], name: [u8; 16] }
    Signature { radar: f64, infrared: f64, mode: [u8; 8] }
    Iff { altitude: f64, mode: u8, enabled: [u8; 7], codes: [[u8; 4]; 3] }
    CombatState { max_range: f64, min_range: f64, states: [u8; 4] }
    Radio { frequency: f64, id: u32, band: u8, secure: u8, selected: u8, name: [u8; 15] }
}

pub fn text(cell: &[u8]) -> Option<String> {
    cell.split(|&byte| byte == 0).next().map(|text| String::from_utf8_lossy(text).into())
}

fn vector([x, y, z]: [f64; 3], scale: f64) -> Option<pb::Float3> {
    Some(pb::Float3 { x: Some((x * scale) as f32), y: Some((y * scale) as f32), z: Some((z * scale) as f32) })
}

impl Position {
    pub fn fill(self, into: &mut pb::WorldPositionComponent) {
        let Self { place, attitude } = self;
        [into.latitude, into.longitude, into.altitude] = [place[0], place[1], place[2] * FOOT].map(Some);
        [into.heading, into.pitch, into.roll] = attitude.map(|angle| Some(angle as f32));
    }
}

impl Motion {
    pub fn fill(self, into: &mut pb::DynamicsComponent) {
        into.velocity = vector(self.velocity, FOOT);
        into.acceleration = vector(self.acceleration, FOOT);
        into.angular_velocity = vector(self.turn, 1.0);
        [into.ground_speed, into.true_airspeed] = self.speeds.map(|knots| Some((knots * KNOT) as f32));
    }
}

impl From<Health> for Data {
    fn from(row: Health) -> Self {
        let [killed, mobility_kill, firepower_kill] = row.kills.map(|flag| Some(flag != 0));
        Self::Health(Box::new(pb::HealthComponent {
            health: Some(row.health as f32),
            max_health: Some(row.max_health as f32),
            killed,
            mobility_kill,
            firepower_kill,
            damage_state: Some(row.damage.into()),
            ..Default::default()
        }))
    }
}

impl From<UnitType> for Data {
    fn from(row: UnitType) -> Self {
        let [kind, domain, category, subcategory, specific, extra] = row.dis.map(|part| Some(part.into()));
        let country = Some(row.country.into());
        Self::UnitType(Box::new(pb::UnitTypeComponent {
            kind: Some(row.kind.into()),
            domain: Some(row.domain.into()),
            type_name: text(&row.name),
            dis_type: Some(pb::DisEntityType { kind, domain, country, category, subcategory, specific, extra }),
            ..Default::default()
        }))
    }
}

impl From<Signature> for Data {
    fn from(row: Signature) -> Self {
        Self::Signature(Box::new(pb::SignatureComponent {
            radar_cross_section: Some(row.radar as f32),
            infrared_intensity: Some(row.infrared as f32),
            eoir_mode: text(&row.mode),
            ..Default::default()
        }))
    }
}

impl From<Iff> for Data {
    fn from(row: Iff) -> Self {
        let enabled = row.enabled.map(|flag| Some(flag != 0));
        Self::Iff(Box::new(pb::IffComponent {
            mode_c_altitude: Some((row.altitude * FOOT) as f32),
            system_mode: Some(row.mode.into()),
            mode_1_enabled: enabled[0],
            mode_2_enabled: enabled[1],
            mode_3a_enabled: enabled[2],
            mode_4_enabled: enabled[3],
            mode_5_enabled: enabled[4],
            mode_c_enabled: enabled[5],
            mode_s_enabled: enabled[6],
            mode_1_code: text(&row.codes[0]),
            mode_2_code: text(&row.codes[1]),
            mode_3a_code: text(&row.codes[2]),
            ..Default::default()
        }))
    }
}

impl From<CombatState> for Data {
    fn from(row: CombatState) -> Self {
        let [affiliation, weapons_posture, engagement_posture, emission_control] = row.states.map(|s| Some(s.into()));
        Self::CombatState(Box::new(pb::CombatStateComponent {
            affiliation,
            weapons_posture,
            engagement_posture,
            emission_control,
            max_engagement_range: Some(row.max_range as f32),
            min_engagement_range: Some(row.min_range as f32),
            ..Default::default()
        }))
    }
}

impl From<Radio> for Data {
    fn from(row: Radio) -> Self {
        Self::Radio(Box::new(pb::RadioComponent {
            radio_id: Some(row.id),
            name: text(&row.name),
            frequency: Some(row.frequency),
            band: Some(row.band.into()),
            secure: Some(row.secure != 0),
            selected: Some(row.selected != 0),
            ..Default::default()
        }))
    }
}
