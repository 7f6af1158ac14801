//! Start/Resume and Stop/Freeze, and their reliable forms.

use super::fields::Fields;
use super::{Id, Malformed};

/// Start/Resume, type 13 or 53.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StartResume {
    /// Who gives the order.
    pub sender: Id,
    /// Everyone, one site, one application or one entity.
    pub receiver: Id,
}

impl StartResume {
    pub(super) fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        let fields = Fields::<24>::of(bytes)?;
        Ok(Self { sender: fields.id(12), receiver: fields.id(18) })
    }
}

/// Stop/Freeze, type 14 or 54.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StopFreeze {
    /// Who gives the order.
    pub sender: Id,
    /// Everyone, one site, one application or one entity.
    pub receiver: Id,
    /// Why, in the numbers of SISO-REF-010.
    pub reason: u8,
}

impl StopFreeze {
    pub(super) fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        let fields = Fields::<33>::of(bytes)?;
        Ok(Self { sender: fields.id(12), receiver: fields.id(18), reason: fields.u8(32) })
    }

    /// Whether the run is over (termination, reset, restart or abort), as opposed to held.
    pub fn ends_the_run(&self) -> bool {
        matches!(self.reason, 2 | 6..=8)
    }
}
