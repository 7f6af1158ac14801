//! Decodes the PDUs that a recorder needs, in DIS versions 4 to 7.
//!
//! Those versions keep every field that we read at the same offset. Only what is recorded has to be present, so a
//! sender's mistake in a trailing record (articulations, antenna patterns, IFF layers) does not cost the PDU.

mod bundle;
mod collision;
mod control;
mod designator;
mod emission;
mod entity_state;
mod fields;
mod iff;
mod radio;
mod records;
mod warfare;

pub use bundle::{Bundle, looks_like_dis};
pub use collision::Collision;
pub use control::{StartResume, StopFreeze};
pub use designator::Designator;
pub use emission::{Beam, Emission, EmitterSystem, Listing};
pub use entity_state::{Appearance, EntityState, EntityStateUpdate, Motion};
pub use iff::Iff;
pub use radio::{Link16Header, Signal, Transmitter};
pub use records::{EntityType, Id};
pub use warfare::{Burst, Detonation, Fire, Shot};

/// Why some bytes are not a PDU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Malformed {
    /// The PDU, or a record in it, is cut short.
    #[error("{needed} bytes are needed and {found} are there")]
    TooShort {
        /// The bytes that the layout or the header calls for.
        needed: usize,
        /// The bytes that are there.
        found: usize,
    },
    /// The header's length is less than that of the header itself.
    #[error("the header gives a length of {0} bytes")]
    Length(u16),
    /// The protocol version is not one of 4 to 7.
    #[error("the header gives protocol version {0}")]
    Version(u8),
}

/// What every PDU starts with. The timestamp is left unread: senders' clocks disagree, so arrival time rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The protocol version, 4 to 7.
    pub version: u8,
    /// The exercise that the PDU belongs to.
    pub exercise: u8,
    /// The PDU type.
    pub pdu_type: u8,
    /// The protocol family.
    pub family: u8,
    /// The status bits of version 7, and 0 before it.
    pub status: u8,
}

/// One PDU of a datagram, with its body not yet decoded.
#[derive(Clone, Copy, Debug)]
pub struct Pdu<'a> {
    /// The decoded header.
    pub header: Header,
    /// The whole PDU, header included.
    pub bytes: &'a [u8],
}

/// The body of a PDU.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant is described by its type")]
pub enum Body {
    EntityState(EntityState),
    EntityStateUpdate(EntityStateUpdate),
    Fire(Fire),
    Detonation(Detonation),
    Collision(Collision),
    StartResume(StartResume),
    StopFreeze(StopFreeze),
    Emission(Emission),
    Designator(Designator),
    Transmitter(Transmitter),
    Signal(Signal),
    Iff(Iff),
    /// A type that is not recorded.
    Other,
}

impl Pdu<'_> {
    /// Decodes the body.
    pub fn body(&self) -> Result<Body, Malformed> {
        let Self { header, bytes } = *self;
        match header.pdu_type {
            EntityState::TYPE => EntityState::decode(header, bytes).map(Body::EntityState),
            2 => Fire::decode(header, bytes).map(Body::Fire),
            3 => Detonation::decode(header, bytes).map(Body::Detonation),
            4 => Collision::decode(bytes).map(Body::Collision),
            13 => StartResume::decode(bytes).map(Body::StartResume),
            14 => StopFreeze::decode(bytes).map(Body::StopFreeze),
            23 => Emission::decode(header, bytes).map(Body::Emission),
            24 => Designator::decode(bytes).map(Body::Designator),
            25 => Transmitter::decode(bytes).map(Body::Transmitter),
            26 => Signal::decode(bytes).map(Body::Signal),
            28 => Iff::decode(bytes).map(Body::Iff),
            67 => EntityStateUpdate::decode(bytes).map(Body::EntityStateUpdate),
            _ => Ok(Body::Other),
        }
    }

    /// The entity that this PDU brings to life or keeps alive, if it is a whole Entity State of an active one.
    pub fn active_entity(&self) -> Option<Id> {
        (self.header.pdu_type == EntityState::TYPE).then(|| EntityState::active_id(self.bytes))?
    }
}
