//! Beams, and the targets that they lock or jam.

use std::collections::BTreeMap;

use super::carried::Carried;
use super::entities::Entities;
use super::{Moment, NS_PER_SECOND};
use crate::pdu::{self, Id};
use crate::rows::Table;
use crate::rows::cell::Key;
use crate::rows::equipment::{Emitter, EmitterRow, EmitterTarget, EmitterTargetRow, JammingRow, LockRow};

/// A beam that scans among its targets lists them by turns, so one report without a target does not release it.
const RELEASE_AFTER_NS: i64 = 3 * NS_PER_SECOND;
const NEVER: i64 = i64::MAX;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    Lock,
    Jam,
}

pub struct Beam {
    emitter: Emitter,
    listings: Vec<EmitterTarget>,
    /// What it is doing to whom, and when that ends unless they are listed again.
    holds: BTreeMap<(Effect, Id), i64>,
}

/// What is published of it. Holds are not, and have their own timing.
impl PartialEq for Beam {
    fn eq(&self, other: &Self) -> bool {
        self.emitter == other.emitter && self.listings == other.listings
    }
}

impl Beam {
    fn new(system: &pdu::EmitterSystem, beam: &pdu::Beam, previous: Option<&Self>, now_ns: i64) -> Self {
        let effect = beam.locks().then_some(Effect::Lock).or(beam.jams().then_some(Effect::Jam));
        let mut holds = previous.map(|previous| previous.holds.clone()).unwrap_or_default();
        holds.retain(|&(held, _), release_ns| {
            // A high-density beam lists nobody, which says nothing of whom it has let go.
            if !(beam.high_density && effect == Some(held)) {
                *release_ns = (now_ns + RELEASE_AFTER_NS).min(*release_ns);
            }
            now_ns < *release_ns
        });
        holds.extend(beam.listings.iter().filter_map(|listing| Some(((effect?, listing.target.named()?), NEVER))));
        let emitter = Emitter::new(system, beam);
        let listings = beam.listings.iter().map(|listing| EmitterTarget::new(&emitter, listing)).collect();
        Self { emitter, listings, holds }
    }

    fn releases_ns(&self) -> impl Iterator<Item = i64> {
        self.holds.values().copied().filter(|&release_ns| release_ns != NEVER)
    }
}

#[derive(Default)]
pub struct Beams {
    pub carried: Carried<Beam>,
    /// When the hold tables go out of date by themselves.
    next_release_ns: Option<i64>,
}

impl Beams {
    /// A system or beam that the PDU leaves out stays as it was.
    pub fn report(&mut self, emission: &pdu::Emission, moment: Moment, timeout_ns: i64, entities: &mut Entities) {
        for system in &emission.systems {
            let number_of = |beam: u8| u64::from(u16::from_be_bytes([system.number, beam]));
            if system.beams.is_empty() {
                self.carried.remove(emission.entity, number_of(0)..=number_of(u8::MAX), entities);
            }
            for beam in &system.beams {
                let number = number_of(beam.number);
                if beam.active {
                    let key = (emission.entity, number);
                    let beam = Beam::new(system, beam, self.carried.get(key), moment.clock_ns);
                    self.next_release_ns = beam.releases_ns().chain(self.next_release_ns).min();
                    self.carried.report(key, beam, moment, timeout_ns, entities);
                } else {
                    self.carried.remove(emission.entity, number..=number, entities);
                }
            }
        }
    }

    /// Adds the tables that have changed.
    pub fn write(&mut self, now_ns: i64, entities: &Entities, tables: &mut Vec<Table>) {
        if self.next_release_ns.is_some_and(|release_ns| release_ns <= now_ns) {
            self.carried.invalidate();
        }
        let Some(beams) = self.carried.changed(entities) else { return };
        let emitters = beams.iter().map(|&(entity, beam)| EmitterRow { entity, emitters: beam.emitter });
        let listings = beams
            .iter()
            .flat_map(|&(entity, beam)| beam.listings.iter().map(move |&targets| EmitterTargetRow { entity, targets }));

        // However many of an entity's beams hold a target, that is one lock or one jamming.
        let mut holds = BTreeMap::new();
        self.next_release_ns = beams.iter().flat_map(|(_, beam)| beam.releases_ns()).filter(|&ns| now_ns < ns).min();
        for &(entity, beam) in &beams {
            for (&(effect, target), _) in beam.holds.iter().filter(|&(_, &release_ns)| now_ns < release_ns) {
                holds.entry((effect, entity, target)).or_insert(beam.emitter);
            }
        }
        let (mut locks, mut jamming) = (Vec::new(), Vec::new());
        for ((effect, entity, target), beam) in holds {
            match effect {
                Effect::Lock => locks.push(LockRow { entity, target_entity_id: Key::of(target), beam }),
                Effect::Jam => jamming.push(JammingRow { entity, victim: Key::of(target), beam }),
            }
        }
        tables.extend([Table::collect(emitters), Table::collect(listings), Table::of(locks), Table::of(jamming)]);
    }

    /// Nothing ends by itself before this has passed.
    pub fn earliest_deadline_ns(&self) -> i64 {
        self.carried.earliest_deadline_ns().min(self.next_release_ns.map_or(NEVER, |release_ns| release_ns - 1))
    }
}
