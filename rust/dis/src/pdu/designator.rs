//! Designator.

use super::fields::Fields;
use super::{Id, Malformed};

/// Designator, type 24. It is state, repeated for as long as the laser is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Designator {
    /// Who is lasing.
    pub designator: Id,
    /// Which system it is, in the numbers of SISO-REF-010.
    pub code_name: u16,
    /// Who the spot is on, if anyone.
    pub target: Id,
    /// The laser code.
    pub code: u16,
    /// 0 when the laser is off.
    pub power_w: f32,
    /// The laser's wavelength.
    pub wavelength_um: f32,
    /// The spot, in the target's body axes.
    pub spot_on_target_m: [f32; 3],
    /// The spot, Earth-centred and Earth-fixed.
    pub spot_m: [f64; 3],
}

impl Designator {
    pub(super) fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        // The spot's dead reckoning, which follows, is not recorded.
        let fields = Fields::<72>::of(bytes)?;
        Ok(Self {
            designator: fields.id(12),
            code_name: fields.u16(18),
            target: fields.id(20),
            code: fields.u16(26),
            power_w: fields.f32(28),
            wavelength_um: fields.f32(32),
            spot_on_target_m: fields.vector(36),
            spot_m: fields.position(48),
        })
    }
}
