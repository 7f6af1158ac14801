//! IFF, first layer.

use super::fields::Fields;
use super::{Id, Malformed};

/// IFF, type 28.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Iff {
    /// The entity that carries the system.
    pub entity: Id,
    /// In the numbers of SISO-REF-010. It decides what the parameters mean.
    pub system_type: u16,
    /// Which model it is, in the numbers of SISO-REF-010.
    pub system_name: u16,
    /// The master switch: 0 not stated, then off, standby, normal, emergency and low sensitivity.
    pub system_mode: u8,
    /// In a set that both asks and answers, whether this report is of the half that asks.
    pub is_of_interrogator: bool,
    /// Bit 0: the system is on. Bits 1 to 6: it lacks that parameter.
    pub status: u8,
    /// For a transponder, bit 1 is emergency and bit 2 the identification pulse.
    pub modifier: u8,
    /// For a transponder: Modes 1, 2, 3/A, 4, C and S.
    pub parameters: [u16; 6],
}

impl Iff {
    pub(super) fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        const INTERROGATOR_BIT: u8 = 1 << 3;
        const LACKS_LAST_PARAMETER: u8 = 1 << 6;
        let fields = Fields::<58>::of(bytes)?;
        let last = Fields::<60>::of(bytes).ok().map(|fields| fields.u16(58));
        Ok(Self {
            entity: fields.id(12),
            system_type: fields.u16(36),
            system_name: fields.u16(38),
            system_mode: fields.u8(40),
            is_of_interrogator: fields.u8(41) & INTERROGATOR_BIT != 0,
            status: fields.u8(44) | last.map_or(LACKS_LAST_PARAMETER, |_| 0),
            modifier: fields.u8(47),
            parameters: std::array::from_fn(
                |index| if index < 5 { fields.u16(48 + 2 * index) } else { last.unwrap_or(0) },
            ),
        })
    }

    /// Whether the system is switched on.
    pub fn is_on(&self) -> bool {
        self.status & 1 == 1
    }

    /// Whether it signals distress, if it is a system that is understood.
    pub fn is_in_emergency(&self) -> Option<bool> {
        self.is_understood().then_some(self.modifier & 0b10 != 0)
    }

    /// Whether it sends the identification pulse, if it is a system that is understood.
    pub fn is_identing(&self) -> Option<bool> {
        self.is_understood().then_some(self.modifier & 0b100 != 0)
    }

    /// The Mark X, XII and XIIA, Mode 5 and Mode S transponders share one first layer. Interrogators and the Soviet,
    /// RRB and TCAS sets lay out their modifier and parameters in other ways.
    fn is_understood(&self) -> bool {
        matches!(self.system_type, 1 | 9..=13) && !self.is_interrogator()
    }

    /// Whether it asks rather than answers.
    pub fn is_interrogator(&self) -> bool {
        matches!(self.system_type, 2 | 4 | 6..=8) || matches!(self.system_type, 12 | 13) && self.is_of_interrogator
    }

    /// The parameters of Modes 1, 2, 3/A, 4, C and S, each if the system has that mode and is understood.
    pub fn modes(&self) -> [Option<u16>; 6] {
        std::array::from_fn(|index| {
            (self.is_understood() && self.status >> (index + 1) & 1 == 0).then_some(self.parameters[index])
        })
    }
}
