//! Transmitter, and the headers of Signal.

use super::fields::Fields;
use super::{EntityType, Header, Id, Malformed};

/// Transmitter, type 25.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transmitter {
    /// The sender's protocol version, on which the radio's timeout depends.
    pub version: u8,
    /// The entity that carries the radio, or an id of its own if none does.
    pub entity: Id,
    /// Whether an entity carries it, where version 7 says.
    pub is_attached: Option<bool>,
    /// Tells the entity's radios apart.
    pub radio: u16,
    /// What kind of radio it is.
    pub radio_type: EntityType,
    /// Earth-centred, Earth-fixed.
    pub antenna_position_m: [f64; 3],
    /// 0 off, 1 on, 2 transmitting.
    pub state: u8,
    /// What feeds it, in the numbers of SISO-REF-010.
    pub input_source: u8,
    /// The centre frequency. Some senders pack two 32-bit values here.
    pub frequency_hz: u64,
    /// The width of the band that it transmits in.
    pub bandwidth_hz: f32,
    /// Average transmitted power.
    pub power_dbm: f32,
    /// Spread-spectrum bits, then major modulation, detail and radio system in the numbers of SISO-REF-010.
    pub modulation: [u16; 4],
    /// 0 for none.
    pub crypto_system: u16,
    /// Stands for the key in use.
    pub crypto_key: u16,
}

impl Transmitter {
    pub(super) fn decode(header: Header, bytes: &[u8]) -> Result<Self, Malformed> {
        let fields = Fields::<100>::of(bytes)?;
        Ok(Self {
            version: header.version,
            entity: fields.id(12),
            is_attached: [None, Some(false), Some(true), None][usize::from(header.status >> 4 & 3)],
            radio: fields.u16(18),
            radio_type: fields.entity_type(20),
            antenna_position_m: fields.position(32),
            state: fields.u8(28),
            input_source: fields.u8(29),
            frequency_hz: fields.u64(72),
            bandwidth_hz: fields.f32(80),
            power_dbm: fields.f32(84),
            modulation: [88, 90, 92, 94].map(|at| fields.u16(at)),
            crypto_system: fields.u16(96),
            crypto_key: fields.u16(98),
        })
    }

    /// Whether it is keyed.
    pub fn is_transmitting(&self) -> bool {
        self.state == 2
    }
}

/// Signal, type 26, without its audio or messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal {
    /// The entity that carries the radio.
    pub entity: Id,
    /// Tells the entity's radios apart.
    pub radio: u16,
    /// The tactical data link, in the numbers of SISO-REF-010; 0 for none.
    pub link_type: u16,
    /// Present for standard Link 16, when the data is long enough to hold it.
    pub link16: Option<Link16Header>,
}

/// The network header in front of Link 16 messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link16Header {
    /// The net number.
    pub net: u8,
    /// The network participation group.
    pub participation_group: u16,
    /// The transmission and message security labels; 255 for none.
    pub crypto_labels: [u8; 2],
    /// 0 for J-series messages.
    pub message_type: u8,
}

impl Signal {
    const LINK_16: u16 = 100;
    const LINK_16_HEADER_BITS: u16 = 160;

    pub(super) fn decode(mut bytes: &[u8]) -> Result<Self, Malformed> {
        let fields = Fields::<32>::take(&mut bytes)?;
        let link_type = fields.u16(22);
        let link16 = if link_type == Self::LINK_16 && fields.u16(28) >= Self::LINK_16_HEADER_BITS {
            let data = Fields::<20>::of(bytes)?;
            let [net, transmission_label, message_label, message_type] = data.bytes(2);
            let crypto_labels = [transmission_label, message_label];
            Some(Link16Header { net, participation_group: data.u16(0), crypto_labels, message_type })
        } else {
            None
        };
        Ok(Self { entity: fields.id(12), radio: fields.u16(18), link_type, link16 })
    }

    /// The name of the data link that it carries, if that is one we record.
    pub fn link_name(&self) -> Option<&'static str> {
        match self.link_type {
            5 => Some("SADL"),
            6 | 7 | Self::LINK_16 => Some("Link 16"),
            _ => None,
        }
    }
}
