//! What a firing, a detonation or a hit says of the munition that it is about.

use crate::events::{Event, Verb};
use crate::party::{EXPENDABLE, MUNITION, Party, id_of_key};
use crate::schema::codes_text;

/// The DIS category of shells, bullets and bombs.
const BALLISTIC: u32 = 2;
/// Kind, domain, country and category. Senders are loose with the codes after those.
const FAMILY_CODES: usize = 4;
/// The value of DetonationType for a munition's.
const MUNITION_DETONATION: u64 = 1;

/// Gives each of a value's fields that is None the value that another has for it.
macro_rules! fill {
    ($value:expr, $other:expr, $($field:ident),*) => {
        $(if $value.$field.is_none() {
            $value.$field = $other.$field;
        })*
    };
}
pub(super) use fill;

/// Something by which a shot can be looked up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Munition(u64),
    DisEvent([u32; 3]),
    Shooter(u64),
}

pub struct Evidence {
    pub dis_event_id: Option<[u32; 3]>,
    /// The munition's id, if that is the sender's own word.
    pub munition_id: Option<u64>,
    pub dis_type: Option<[u32; 7]>,
    pub munition_name: Option<Box<str>>,
    pub munition: Option<Party>,
    pub shooter: Option<Party>,
    pub target: Option<Party>,
    pub rounds: Option<u32>,
}

impl Evidence {
    /// What an event says of its munition. None if it is not about a weapon.
    pub fn of(event: &Event) -> Option<Self> {
        let shooter = match event.verb {
            Verb::FIRED => event.entity.as_ref(),
            // A munition that flies as an entity of its own may name itself.
            Verb::DETONATION | Verb::MISSED | Verb::HIT => {
                event.party("firing").filter(|party| !event.is_munition(party))
            }
            _ => return None,
        };
        let (dis_event_id, dis_type) = (event.dis_event_id(), event.message("munition_type").and_then(|t| t.codes()));
        // For want of a munition id the recorder makes one of the event id.
        let made_up_id = dis_event_id.map(|id| id_of_key(&["shot:", &codes_text(&id, ':')]));
        let munition_id = event.munition().map(|munition| munition.id).filter(|&id| Some(id) != made_up_id);
        is_weapon(event, dis_type).then(|| Self {
            dis_event_id,
            munition_id: munition_id.filter(|_| !has_borrowed_facts(event)),
            dis_type,
            munition_name: event.text("munition_name").map(Box::from),
            munition: event.munition().cloned(),
            shooter: shooter.cloned(),
            target: event.party("target").cloned(),
            rounds: event.number("quantity").map(|rounds| rounds as u32),
        })
    }

    /// What its shot can be looked up by, the surest first.
    pub fn keys(&self) -> [Option<Key>; 3] {
        let shooter = self.shooter.as_ref().map(|shooter| Key::Shooter(shooter.id));
        [self.munition_id.map(Key::Munition), self.dis_event_id.map(Key::DisEvent), shooter]
    }

    /// Whether the ids, the shooter and the weapon are the same wherever both know them.
    pub fn agrees_with(&self, other: &Self) -> bool {
        fn agree<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
            one.zip(other).is_none_or(|(one, other)| one == other)
        }
        self.keys().into_iter().zip(other.keys()).all(|(one, other)| agree(one, other))
            && agree(self.family(), other.family())
            && agree(self.munition_name.as_ref(), other.munition_name.as_ref())
    }

    /// Whether both have one id that tells shots apart. An event number of 0 does not: some senders never raise it.
    pub fn shares_id_with(&self, other: &Self) -> bool {
        (self.munition_id.is_some() && self.munition_id == other.munition_id)
            || (self.dis_event_id.is_some_and(|[.., number]| number != 0) && self.dis_event_id == other.dis_event_id)
    }

    pub fn family(&self) -> Option<&[u32]> {
        self.dis_type.as_ref().map(|codes| &codes[..FAMILY_CODES])
    }

    pub fn is_ballistic(&self) -> bool {
        matches!(self.dis_type, Some([MUNITION, _, _, BALLISTIC, ..]))
    }

    /// Takes what only a later report knows.
    pub fn add(&mut self, later: Self) {
        fill!(self, later, dis_type, munition_name, munition, shooter, target, rounds);
    }
}

/// Whether a DIS Detonation PDU gave this detonation or hit.
pub fn is_dis_impact(event: &Event) -> bool {
    event.number("dis_result").is_some()
}

/// Whether a detonation's munition id and time of flight are those of the latest Fire with its event id, right or
/// wrong. Recorders did that before they wrote `detonation_type`.
pub fn has_borrowed_facts(event: &Event) -> bool {
    is_dis_impact(event) && event.number("time_of_flight").is_some() && event.number("detonation_type").is_none()
}

/// A flare that ignites, a vehicle that blows up and a sonobuoy that is dropped are none.
fn is_weapon(event: &Event, dis_type: Option<[u32; 7]>) -> bool {
    let warhead = event.number("dis_warhead");
    // Only a munition's descriptor has a warhead.
    let is_other_descriptor = event.verb == Verb::DETONATION && is_dis_impact(event) && warhead.is_none();
    let is_weapons_kind = match dis_type {
        None | Some([0 | MUNITION, ..]) => true,
        Some([kind, ..]) => kind != EXPENDABLE && (event.verb == Verb::HIT || warhead.unwrap_or(0) != 0),
    };
    is_weapons_kind && event.number("detonation_type").map_or(!is_other_descriptor, |kind| kind == MUNITION_DETONATION)
}
