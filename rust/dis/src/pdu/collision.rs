//! Collision and Collision-Elastic.

use super::fields::{Fields, optional_floats};
use super::{Header, Id, Malformed, types};

/// Collision, type 4, or Collision-Elastic, type 66. The fields that we read are in the same places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collision {
    /// The party that reports it.
    pub issuer: Id,
    /// The other party, or nobody for terrain.
    pub other: Id,
    /// The issuer's own id for the event.
    pub event: Id,
    /// 0 inelastic, 1 elastic. The rest are for refuelling by boom, in the numbers of SISO-REF-010.
    pub kind: u8,
    /// The issuer's, in ECEF axes.
    pub velocity_mps: [f32; 3],
    /// The issuer's.
    pub mass_kg: f32,
    /// The point of contact, in body axes. NaN if the PDU ends before it.
    pub position_on_entity_m: [f32; 3],
}

impl Collision {
    const ELASTIC: u8 = 1;

    pub(super) fn decode(header: Header, bytes: &[u8]) -> Result<Self, Malformed> {
        let fields = Fields::<48>::of(bytes)?;
        Ok(Self {
            issuer: fields.id(12),
            other: fields.id(18),
            event: fields.id(24),
            kind: if header.pdu_type == types::COLLISION_ELASTIC { Self::ELASTIC } else { fields.u8(30) },
            velocity_mps: fields.vector(32),
            mass_kg: fields.f32(44),
            position_on_entity_m: optional_floats(bytes, 48),
        })
    }

    /// Whether it only says that a refuelling boom has connected or come clear. Damage by the boom is a collision.
    pub fn is_refuelling(&self) -> bool {
        matches!(self.kind, 2..=5 | 55)
    }
}
