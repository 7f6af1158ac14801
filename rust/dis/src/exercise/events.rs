//! Shots, collisions and lasing. They are kept whoever they name.

use foldhash::HashMap;

use super::entities::Entities;
use super::held::Held;
use super::{Moment, NS_PER_SECOND};
use crate::geodesy::Place;
use crate::pdu::{self, Id};
use crate::rows::cell::{Cell, Key};
use crate::rows::event::{
    Collision, CollisionRow, Countermeasure, CountermeasureRow, Detonation, DetonationRow, Envelope, Fired, FiredRow,
    HitRow, Lased, LasedRow, Verb,
};
use crate::rows::{Row, Table};

/// Both parties report a collision, and go on for as long as they touch. It is over after this much quiet.
const COLLISION_QUIET_NS: i64 = 3 * NS_PER_SECOND / 2;

/// Events wait for a tick, and none comes while capture is paused.
const WAITING_LIMIT: u64 = 1_000_000;

#[derive(Default)]
pub struct Events {
    /// The munition and time of the latest Fire with each event id. Ids wrap, so an application has 65,536 at most.
    shots: HashMap<Id, (Id, i64)>,
    /// The pairs that are touching.
    contacts: Held<()>,
    /// The code of each episode, by designator and target.
    lasing: Held<u16>,
    /// Orders the events of one time across the tables.
    count: u64,
    handed_over_count: u64,

    fired: Vec<FiredRow>,
    countermeasures: Vec<CountermeasureRow>,
    detonations: Vec<DetonationRow>,
    hits: Vec<HitRow>,
    collisions: Vec<CollisionRow>,
    lased: Vec<LasedRow>,
}

impl Events {
    pub fn is_full(&self) -> bool {
        self.count - self.handed_over_count >= WAITING_LIMIT
    }

    pub fn fire(&mut self, fire: &pdu::Fire, moment: Moment) {
        let shot = &fire.shot;
        self.shots.extend(shot.event.named().map(|event| (event, (shot.munition, moment.clock_ns))));
        let shooter = Key::reference(shot.shooter);
        if fire.is_expendable() {
            let envelope = self.envelope(Verb::CountermeasureDeployed, shooter, moment);
            self.countermeasures.push(CountermeasureRow { envelope, payload: Countermeasure::new(shot) });
        } else {
            let envelope = self.envelope(Verb::Fired, shooter, moment);
            self.fired.push(FiredRow { envelope, payload: Fired::new(fire) });
        }
    }

    pub fn detonation(&mut self, detonation: &pdu::Detonation, moment: Moment) {
        let shot = &detonation.shot;
        let payload = match self.shots.get(&shot.event) {
            Some(&(munition, fired_ns)) => Detonation::new(detonation, munition, Some(moment.clock_ns - fired_ns)),
            None => Detonation::new(detonation, shot.munition, None),
        };
        let subject = shot.shooter.named().map_or(payload.munition_entity_id, Key::of);
        let envelope = self.envelope(Verb::Detonation, subject, moment);
        self.detonations.push(DetonationRow { envelope, payload });
        if detonation.is_hit() {
            let envelope = self.envelope(Verb::Hit, Key::of(shot.target), moment);
            self.hits.push(HitRow { envelope, payload: payload.hit() });
        }
    }

    pub fn collision(&mut self, collision: &pdu::Collision, moment: Moment, entities: &Entities) {
        let &pdu::Collision { issuer, other, .. } = collision;
        let pair = (issuer.min(other), issuer.max(other).packed());
        if self.contacts.insert(pair, (), moment.clock_ns, moment.clock_ns + COLLISION_QUIET_NS).is_none() {
            let position_m = entities.last_position_m(issuer).or(entities.last_position_m(other));
            let payload = Collision::new(collision, &position_m.map_or(Place::UNKNOWN, Place::at));
            let envelope = self.envelope(Verb::Collision, Key::reference(issuer), moment);
            self.collisions.push(CollisionRow { envelope, payload });
        }
    }

    pub fn designator(&mut self, laser: &pdu::Designator, moment: Moment, timeout_ns: i64) {
        let target = laser.target.packed();
        if laser.power_w > 0.0 {
            let deadline_ns = moment.clock_ns.saturating_add(timeout_ns);
            let code_before = self.lasing.insert((laser.designator, target), laser.code, moment.clock_ns, deadline_ns);
            if code_before != Some(laser.code) {
                let envelope = self.envelope(Verb::Lased, Key::reference(laser.designator), moment);
                self.lased.push(LasedRow { envelope, payload: Lased::new(laser) });
            }
        } else {
            // A sender may clear the target as it switches off.
            let targets = if laser.target == Id::NOBODY { 0..=u64::MAX } else { target..=target };
            self.lasing.remove(laser.designator, targets, |_| true);
        }
    }

    fn envelope(&mut self, verb: Verb, key: Key, moment: Moment) -> Envelope {
        self.count += 1;
        Envelope { key, verb: verb as i32, time_ns: moment.time_ns, order: self.count, ..Cell::UNKNOWN }
    }

    /// Hands over the tick's events, leaving out the tables that are empty.
    pub fn close_tick(&mut self, now_ns: i64) -> Vec<Table> {
        fn take<R: Row>(rows: &mut Vec<R>) -> Option<Table> {
            (!rows.is_empty()).then(|| Table::of(std::mem::take(rows)))
        }
        self.handed_over_count = self.count;
        self.contacts.expire(now_ns, |_, _| {});
        self.lasing.expire(now_ns, |_, _| {});
        let tables = [
            take(&mut self.fired),
            take(&mut self.countermeasures),
            take(&mut self.detonations),
            take(&mut self.hits),
            take(&mut self.collisions),
            take(&mut self.lased),
        ];
        tables.into_iter().flatten().collect()
    }
}
