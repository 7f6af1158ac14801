//! What the recent Fires can add to a Detonation: the munition, the time of flight, and which entity is the round.
//!
//! It adds only what is certain. Joining shots to their outcomes is the reader's work.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::held::Held;
use super::{Moment, NS_PER_SECOND};
use crate::geodesy::{Vector, distance};
use crate::pdu::{EntityState, EntityType, Id, Shot};

const LONGEST_FLIGHT_NS: i64 = 3600 * NS_PER_SECOND;
/// The rounds of one burst may each have a Detonation, over this long.
const BURST_NS: i64 = 10 * NS_PER_SECOND;
/// A round first reports within these times before and after its Fire, and this near to where it was fired.
const ROUND_LEAD_NS: i64 = NS_PER_SECOND / 4;
const ROUND_LAG_NS: i64 = NS_PER_SECOND;
const ROUND_RADIUS_M: f64 = 200.0;
const ROUND_TOP_SPEED_MPS: f64 = 2000.0;
const LAUNCH_LIMIT: usize = 1000;

/// The latest Fire with some event id.
struct Fired {
    shooter: Id,
    munition: Id,
    munition_type: EntityType,
    clock_ns: i64,
    detonated_ns: Option<i64>,
    /// The id was used again before its last shot had ended, so it does not tell the shots apart.
    is_ambiguous: bool,
}

/// A Fire that names no munition, or the first report of a munition.
#[derive(Clone, Copy)]
struct Launch {
    /// The shooter, or the munition.
    entity: Id,
    munition_type: EntityType,
    position_m: Vector,
    clock_ns: i64,
}

impl Launch {
    /// How far `round` appeared from this Fire, if it can be what was fired.
    fn distance_m(&self, round: &Self) -> Option<f64> {
        let (lag_ns, distance_m) = (round.clock_ns - self.clock_ns, distance(self.position_m, round.position_m));
        let is_near = distance_m <= ROUND_RADIUS_M + ROUND_TOP_SPEED_MPS * lag_ns.abs() as f64 * 1e-9;
        let is_soon = (-ROUND_LEAD_NS..=ROUND_LAG_NS).contains(&lag_ns);
        (is_near && is_soon && self.munition_type.is_same_family(round.munition_type)).then_some(distance_m)
    }
}

/// What is known of a Detonation's shot.
pub struct Origin {
    pub munition: Id,
    pub time_of_flight_ns: Option<i64>,
    /// The Detonation names its own round as its target.
    pub has_struck_itself: bool,
}

#[derive(Default)]
pub struct Shots {
    /// By event id. Ids wrap, so an application has 65,536 at most.
    fired: HashMap<Id, Fired>,
    recent_fires: VecDeque<Launch>,
    recent_rounds: VecDeque<Launch>,
    /// For each munition that appeared beside a Fire: the nearest shooter, how near, and the munition's type.
    shooters: Held<(Id, f64, EntityType)>,
}

impl Shots {
    pub fn fire(&mut self, shot: &Shot, Moment { clock_ns, .. }: Moment) {
        let &Shot { shooter, munition, munition_type, position_m, .. } = shot;
        if let Some(event) = shot.event.named() {
            let earlier = self.fired.get(&event).filter(|earlier| clock_ns - earlier.clock_ns <= LONGEST_FLIGHT_NS);
            let is_ambiguous = earlier.is_some_and(|earlier| earlier.is_ambiguous || earlier.detonated_ns.is_none());
            self.fired
                .insert(event, Fired { shooter, munition, munition_type, clock_ns, detonated_ns: None, is_ambiguous });
        }
        if munition == Id::NOBODY {
            let fire = Launch { entity: shooter, munition_type, position_m, clock_ns };
            remember(&mut self.recent_fires, fire, ROUND_LAG_NS);
            self.recent_rounds.iter().for_each(|round| link(&mut self.shooters, &fire, round));
        }
    }

    pub fn arrived(&mut self, state: &EntityState, Moment { clock_ns, .. }: Moment) {
        if state.entity_type.kind == EntityType::MUNITION {
            let round = Launch {
                entity: state.id,
                munition_type: state.entity_type,
                position_m: state.motion.position_m,
                clock_ns,
            };
            self.shooters.take((state.id, 0));
            remember(&mut self.recent_rounds, round, ROUND_LEAD_NS);
            self.recent_fires.iter().for_each(|fire| link(&mut self.shooters, fire, &round));
        }
    }

    pub fn detonation(&mut self, shot: &Shot, Moment { clock_ns, .. }: Moment) -> Origin {
        let agree = |one: Id, other: Id| one == other || one == Id::NOBODY || other == Id::NOBODY;
        let is_its_own = |fired: &&mut Fired| {
            let is_named = shot.munition != Id::NOBODY && shot.munition == fired.munition;
            let is_open = fired
                .detonated_ns
                .map_or(clock_ns - fired.clock_ns <= LONGEST_FLIGHT_NS, |ns| clock_ns - ns <= BURST_NS);
            let is_same_type =
                shot.munition_type == EntityType::default() || shot.munition_type.is_same_family(fired.munition_type);
            let ids_agree = agree(shot.shooter, fired.shooter) && agree(shot.munition, fired.munition);
            is_open && ids_agree && (is_named || is_same_type && !fired.is_ambiguous)
        };
        let fired = self.fired.get_mut(&shot.event).filter(is_its_own).map(|fired| {
            fired.detonated_ns = Some(clock_ns);
            (fired.munition, clock_ns - fired.clock_ns)
        });
        let munition = shot.munition.named().or(fired.map(|(munition, _)| munition)).unwrap_or(Id::NOBODY);
        let is_own_round = munition == Id::NOBODY
            && self.shooters.get((shot.target, 0)).is_some_and(|&(shooter, _, munition_type)| {
                shooter == shot.shooter && munition_type.is_same_family(shot.munition_type)
            });
        let has_struck_itself = is_own_round || shot.target.named() == Some(munition);
        Origin { munition, time_of_flight_ns: fired.map(|(_, flight_ns)| flight_ns), has_struck_itself }
    }

    pub fn expire(&mut self, now_ns: i64) {
        self.shooters.expire(now_ns, |_, _| {});
    }
}

fn remember(recent: &mut VecDeque<Launch>, launch: Launch, for_ns: i64) {
    let is_stale = |first: &Launch| launch.clock_ns - first.clock_ns > for_ns;
    while recent.len() >= LAUNCH_LIMIT || recent.front().is_some_and(is_stale) {
        recent.pop_front();
    }
    recent.push_back(launch);
}

fn link(shooters: &mut Held<(Id, f64, EntityType)>, fire: &Launch, round: &Launch) {
    let key = (round.entity, 0);
    let is_nearest = |distance_m: &f64| shooters.get(key).is_none_or(|(_, nearest_m, _)| distance_m < nearest_m);
    if let Some(distance_m) = fire.distance_m(round).filter(is_nearest) {
        shooters.insert(key, (fire.entity, distance_m, round.munition_type), round.clock_ns + LONGEST_FLIGHT_NS);
    }
}
