//! Records that several PDUs share.

use std::fmt;
use std::hash::{Hash, Hasher};

/// An entity id or an event id. The two are numbered apart, so equal ids of different kinds mean nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id {
    /// The site.
    pub site: u16,
    /// The application at that site.
    pub application: u16,
    /// The entity or event of that application.
    pub number: u16,
}

impl Id {
    /// The id that names nobody.
    pub const NOBODY: Self = Self { site: 0, application: 0, number: 0 };

    /// This id, unless it names nobody.
    pub fn named(self) -> Option<Self> {
        (self != Self::NOBODY).then_some(self)
    }

    /// This id as a shot's target or munition, where the id of everyone names nobody in particular.
    pub fn of_one(self) -> Self {
        if [self.site, self.application, self.number] == [u16::MAX; 3] { Self::NOBODY } else { self }
    }

    /// As the receiver of an order, whether it is for whole applications. Entity 0 is the application itself.
    pub fn addresses_applications(self) -> bool {
        matches!(self.number, u16::MAX | 0)
    }

    /// As the receiver of an order, whether it takes in the application of `other`. 65535 stands for all.
    pub fn covers(self, other: Self) -> bool {
        [u16::MAX, other.site].contains(&self.site) && [u16::MAX, other.application].contains(&self.application)
    }

    /// The three parts as one integer.
    pub fn packed(self) -> u64 {
        u64::from(self.site) << 32 | u64::from(self.application) << 16 | u64::from(self.number)
    }
}

impl Hash for Id {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.packed());
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.site, self.application, self.number)
    }
}

/// What an entity or munition is, in the numbers of SISO-REF-010.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the standard's own names")]
pub struct EntityType {
    pub kind: u8,
    /// For a munition this is the domain of its target.
    pub domain: u8,
    pub country: u16,
    pub category: u8,
    pub subcategory: u8,
    pub specific: u8,
    pub extra: u8,
}

impl EntityType {
    /// The kind of vehicles, aircraft and ships.
    pub const PLATFORM: u8 = 1;
    /// The kind of missiles, bombs and rounds.
    pub const MUNITION: u8 = 2;
    /// The kind of smoke and weather.
    pub const ENVIRONMENTAL: u8 = 4;
    /// The kind of buildings and bridges.
    pub const CULTURAL_FEATURE: u8 = 5;
    /// The kind of fuel, ammunition and other goods.
    pub const SUPPLY: u8 = 6;
    /// The kind of radios that stand alone.
    pub const RADIO: u8 = 7;
    /// The kind of chaff, flares and decoys.
    pub const EXPENDABLE: u8 = 8;

    /// The land domain.
    pub const LAND: u8 = 1;
    /// The air domain.
    pub const AIR: u8 = 2;
    /// The domain of ships.
    pub const SURFACE: u8 = 3;

    /// Whether the two agree down to the category. Senders often differ from one PDU to another below that.
    pub fn is_same_family(self, other: Self) -> bool {
        let family = |it: Self| (it.kind, it.domain, it.country, it.category);
        family(self) == family(other)
    }

    /// Where the entity operates. A munition's domain names its target instead, and a supply's its class.
    pub fn own_domain(self) -> Option<u8> {
        (!matches!(self.kind, Self::MUNITION | Self::SUPPLY)).then_some(self.domain)
    }
}
