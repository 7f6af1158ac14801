//! Collision.

use super::fields::Fields;
use super::{Id, Malformed};

/// Collision, type 4.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collision {
    /// The party that reports it.
    pub issuer: Id,
    /// The other party, or nobody for terrain.
    pub other: Id,
    /// The issuer's own id for the event.
    pub event: Id,
    /// 0 inelastic, 1 elastic.
    pub kind: u8,
    /// The issuer's, in ECEF axes.
    pub velocity_mps: [f32; 3],
    /// The issuer's.
    pub mass_kg: f32,
    /// The point of contact, in body axes.
    pub position_on_entity_m: [f32; 3],
}

impl Collision {
    pub(super) fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        let fields = Fields::<60>::of(bytes)?;
        Ok(Self {
            issuer: fields.id(12),
            other: fields.id(18),
            event: fields.id(24),
            kind: fields.u8(30),
            velocity_mps: fields.vector(32),
            mass_kg: fields.f32(44),
            position_on_entity_m: fields.vector(48),
        })
    }
}
