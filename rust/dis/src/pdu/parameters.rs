//! The variable parameter records that follow an entity's state: its parts, its stores and its ties to others.

use super::fields::Fields;
use super::{EntityType, Id};

const RECORD_BYTES: usize = 16;

/// One variable parameter record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parameter {
    /// One measure of a moving part.
    Articulation(Articulation),
    /// A store on a station.
    Attachment(Attachment),
    /// A tie to another entity.
    Association(Association),
    /// A kind of record that is not recorded.
    Other,
}

/// One measure of a moving part, such as a turret's azimuth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Articulation {
    /// Which part it is, in the numbers of SISO-REF-010.
    pub part: u32,
    /// What is measured, from 1 for position to 16 for rate of rotation.
    pub metric: u8,
    /// The record of the part that carries it, counted from 1, or 0 for the entity's body.
    pub parent_record: u16,
    /// In metres or radians, or those a second.
    pub value: f32,
}

/// A store on a station.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    /// The station's number.
    pub station: u32,
    /// What is on it.
    pub store: EntityType,
    /// The store has left the station.
    pub is_detached: bool,
}

/// A tie to another entity. The codes are those of SISO-REF-010.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the standard's own names")]
pub struct Association {
    pub other: Id,
    pub status: u8,
    pub association_type: u8,
    pub station: u16,
    pub connection_type: u8,
    pub group_member_type: u8,
    pub group_number: u16,
}

impl Parameter {
    /// The `count` records that start at `at`. One that the PDU is too short to hold is `Other`.
    pub(super) fn all(bytes: &[u8], at: usize, count: u8) -> impl ExactSizeIterator<Item = Self> {
        let record = move |index| Fields::of(bytes.get(at + RECORD_BYTES * usize::from(index)..)?).ok();
        (0..count).map(move |index| record(index).map_or(Self::Other, Self::read))
    }

    fn read(fields: Fields<RECORD_BYTES>) -> Self {
        const METRIC_BITS: u32 = 0b1_1111;
        let (kind, metric) = (fields.u32(4), (fields.u32(4) & METRIC_BITS) as u8);
        match fields.u8(0) {
            0 if (1..=16).contains(&metric) => {
                let (part, parent_record) = (kind & !METRIC_BITS, fields.u16(2));
                Self::Articulation(Articulation { part, metric, parent_record, value: fields.f32(8) })
            }
            1 => {
                let is_detached = fields.u8(1) == 1;
                Self::Attachment(Attachment { station: kind, store: fields.entity_type(8), is_detached })
            }
            4 => Self::Association(Association {
                other: fields.id(4),
                status: fields.u8(2),
                association_type: fields.u8(3),
                station: fields.u16(10),
                connection_type: fields.u8(12),
                group_member_type: fields.u8(13),
                group_number: fields.u16(14),
            }),
            _ => Self::Other,
        }
    }

    /// Whether `later` is the same, apart from a moving part's value.
    pub fn has_at_most_moved(&self, later: &Self) -> bool {
        match (self, later) {
            (Self::Articulation(one), Self::Articulation(two)) => {
                (one.part, one.metric, one.parent_record) == (two.part, two.metric, two.parent_record)
            }
            (one, two) => one == two,
        }
    }

    /// Whether both speak of the same thing, so that the later replaces the earlier.
    pub fn has_subject_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Articulation(one), Self::Articulation(two)) => (one.part, one.metric) == (two.part, two.metric),
            (Self::Attachment(one), Self::Attachment(two)) => one.station == two.station,
            (Self::Association(one), Self::Association(two)) => one.other == two.other,
            (one, two) => one == two,
        }
    }
}
