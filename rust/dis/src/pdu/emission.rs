//! Electromagnetic Emission.
//!
//! Records are walked by their counts. Their length fields are ignored, as one simulator leaves the target list out
//! of them.

use super::fields::Fields;
use super::{Header, Id, Malformed};

/// Electromagnetic Emission, type 23. It may hold only some of the entity's systems and beams.
#[derive(Clone, Debug, PartialEq)]
pub struct Emission {
    /// The emitting entity.
    pub entity: Id,
    /// Each system in it lists all of its beams, as a heartbeat does before version 7.
    pub lists_every_beam: bool,
    /// The systems reported on.
    pub systems: Vec<EmitterSystem>,
}

/// One radar, jammer or other emitter.
#[derive(Clone, Debug, PartialEq)]
pub struct EmitterSystem {
    /// Which model it is, in the numbers of SISO-REF-010.
    pub name: u16,
    /// What it is for, in the numbers of SISO-REF-010.
    pub function: u8,
    /// Tells the entity's systems apart.
    pub number: u8,
    /// The antenna, in body axes.
    pub position_m: [f32; 3],
    /// None at all when the system is silent.
    pub beams: Vec<Beam>,
}

/// One beam of a system.
#[derive(Clone, Debug, PartialEq)]
pub struct Beam {
    /// Tells the system's beams apart.
    pub number: u8,
    /// Its entry in an emitter database.
    pub parameter_index: u16,
    /// The centre frequency.
    pub frequency_hz: f32,
    /// How far the frequency ranges.
    pub frequency_range_hz: f32,
    /// Effective radiated power.
    pub power_dbm: f32,
    /// Pulse repetition frequency.
    pub prf_hz: f32,
    /// The width of a pulse.
    pub pulse_width_us: f32,
    /// The scan volume: azimuth centre and half-width, then elevation centre and half-width.
    pub scan_rad: [f32; 4],
    /// What the beam is doing, in the numbers of SISO-REF-010.
    pub function: u8,
    /// The beam has too many targets to list.
    pub high_density: bool,
    /// False once a version 7 sender turns it off.
    pub active: bool,
    /// Four codes of SISO-REF-010, a byte each; 0 for none.
    pub jamming_technique: u32,
    /// The track/jam list.
    pub listings: Vec<Listing>,
}

/// An entry of a track/jam list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listing {
    /// The entity tracked or jammed.
    pub target: Id,
    /// Its jammed system, or 0.
    pub emitter: u8,
    /// That system's jammed beam, or 0.
    pub beam: u8,
}

impl Emission {
    pub(super) fn decode(header: Header, mut bytes: &[u8]) -> Result<Self, Malformed> {
        Self::take(header, &mut bytes)
    }

    pub(super) fn length(header: Header, bytes: &[u8]) -> Option<usize> {
        let mut rest = bytes;
        Self::take(header, &mut rest).ok().map(|_| bytes.len() - rest.len())
    }

    fn take(header: Header, bytes: &mut &[u8]) -> Result<Self, Malformed> {
        const HEARTBEAT: u8 = 0;
        let fields = Fields::<28>::take(bytes)?;
        let systems = counted(fields.u8(25), || EmitterSystem::take(header, bytes))?;
        Ok(Self { entity: fields.id(12), lists_every_beam: header.version < 7 && fields.u8(24) == HEARTBEAT, systems })
    }
}

impl EmitterSystem {
    fn take(header: Header, bytes: &mut &[u8]) -> Result<Self, Malformed> {
        let fields = Fields::<20>::take(bytes)?;
        let beams = counted(fields.u8(1), || Beam::take(header, bytes))?;
        Ok(Self {
            name: fields.u16(4),
            function: fields.u8(6),
            number: fields.u8(7),
            position_m: fields.vector(8),
            beams,
        })
    }
}

impl Beam {
    fn take(header: Header, bytes: &mut &[u8]) -> Result<Self, Malformed> {
        let fields = Fields::<48>::take(bytes)?;
        // The PDU may end before its last beam's jamming technique.
        let jamming_technique = Fields::<4>::take(bytes).map_or(0, |fields| fields.u32(0));
        Ok(Self {
            number: fields.u8(1),
            parameter_index: fields.u16(2),
            frequency_hz: fields.f32(4),
            frequency_range_hz: fields.f32(8),
            power_dbm: fields.f32(12),
            prf_hz: fields.f32(16),
            pulse_width_us: fields.f32(20),
            scan_rad: [24, 28, 32, 36].map(|at| fields.f32(at)),
            function: fields.u8(44),
            high_density: fields.u8(46) != 0,
            active: header.version < 7 || fields.u8(47) & 1 == 0,
            jamming_technique,
            listings: counted(fields.u8(45), || Listing::take(bytes))?,
        })
    }

    /// Whether those it lists are locked: it tracks, guides, illuminates or is a missile's seeker, all the time or by
    /// turns. Search beams list targets too.
    pub fn locks(&self) -> bool {
        matches!(self.function, 4..=7 | 11 | 22..=24)
    }

    /// Whether those it lists are jammed.
    pub fn jams(&self) -> bool {
        matches!(self.function, 12 | 25)
    }
}

impl Listing {
    fn take(bytes: &mut &[u8]) -> Result<Self, Malformed> {
        let fields = Fields::<8>::take(bytes)?;
        Ok(Self { target: fields.id(0), emitter: fields.u8(6), beam: fields.u8(7) })
    }
}

/// Reads `count` records. The list grows with the records that are really there, not with the count.
fn counted<T>(count: u8, mut take: impl FnMut() -> Result<T, Malformed>) -> Result<Vec<T>, Malformed> {
    (0..count).map(|_| take()).collect()
}
