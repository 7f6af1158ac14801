//! Joins each shot to its detonation, its hits and its kills, as events go by.
//!
//! No single id is trusted. A detonation or hit goes to a shot whose munition id, DIS event id, shooter and weapon
//! agree with its own wherever both know them, and whose time in flight allows it. Among several, [`Shot::fit`] decides.
//! A shot is kept only until nothing more can be learnt of it.

mod engagement;
mod evidence;
mod kills;
mod shot;

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::iter::successors;

use engagement::Engagement;
use evidence::{Evidence, Key, is_dis_impact};
use kills::{BLAST_RADIUS_M, Cause, Impact, KILL_LEAD_NS, Kills};
use rustc_hash::FxHashMap;
use shot::{DUD, Kill, Shot};

use crate::NS_PER_SECOND;
use crate::entity::Entity;
use crate::events::{Event, Verb};
use crate::party::MUNITION;
use crate::records::Records;
use crate::station::Station;

/// A search goes back through this many shots with one key, which bounds its cost when ids tell nothing apart.
const SEARCH_LIMIT: usize = 1024;
/// A DIS event id that comes again sooner than this is stuck. Later, its simulator has begun counting anew.
const STUCK_ID_NS: i64 = 30 * NS_PER_SECOND;
/// Another station's report of a shot comes within this time, so a shot waits that long for it and for its turn.
const OTHER_STATIONS_NS: i64 = 35 * NS_PER_SECOND;
/// After the end, the shots that are left come this many to a batch.
const LAST_BATCH_SHOTS: usize = 16_384;

struct Entry {
    shot: Shot,
    /// For each of its keys, the station's shot before it that had the same.
    earlier: [Option<usize>; 3],
    /// The earliest shot that is the same as this one, seen by any station. It may be this one.
    first_view: usize,
    /// In that earliest one, the others.
    other_views: Vec<usize>,
}

/// What is known of one station's current session.
#[derive(Default)]
struct Session {
    latest: FxHashMap<Key, usize>,
    kills: Kills,
    /// The time and shot of the latest DIS detonation, whose hit comes straight after it.
    detonation: Option<(i64, Option<usize>)>,
}

pub struct Shots {
    /// Numbered on from `first_number`, in the order in which they were first heard of.
    entries: VecDeque<Option<Box<Entry>>>,
    first_number: usize,
    sessions: Vec<Session>,
    /// Those that wait for an earlier one.
    settled: Vec<Engagement>,
    added_count: usize,
    has_ended: bool,
}

impl Shots {
    pub fn new(station_count: usize) -> Self {
        let sessions = std::iter::repeat_with(Session::default).take(station_count).collect();
        Self { entries: VecDeque::new(), first_number: 0, sessions, settled: vec![], added_count: 0, has_ended: false }
    }

    fn entry(&self, number: usize) -> Option<&Entry> {
        self.entries.get(number.checked_sub(self.first_number)?)?.as_deref()
    }

    fn entry_mut(&mut self, number: usize) -> Option<&mut Entry> {
        self.entries.get_mut(number.checked_sub(self.first_number)?)?.as_deref_mut()
    }

    /// Takes in an event of the station that has this number. Gives the number of the shot that it is about, if any.
    pub fn add(&mut self, station_number: usize, station: &Station, event: &Event) -> Option<usize> {
        let (time_ns, evidence) = (event.moment.time_ns, Evidence::of(event));
        let latest = &mut self.sessions[station_number].detonation;
        let same_pdu = latest.filter(|&(ns, _)| event.verb == Verb::HIT && ns == time_ns && is_dis_impact(event));
        let is_dis_detonation = event.verb == Verb::DETONATION && is_dis_impact(event);
        *latest = is_dis_detonation.then_some((time_ns, None));
        let evidence = evidence?;
        let found = match same_pdu {
            _ if event.verb == Verb::FIRED => return Some(self.begin(station_number, station, evidence, event)),
            Some((_, shot)) => Some(shot?),
            None => self.find(station_number, station, &evidence, event),
        };
        let number = match found {
            Some(number) => self.entry_mut(number).map(|entry| entry.shot.learn(station, evidence)).and(found)?,
            None => self.begin(station_number, station, evidence, event),
        };
        self.sessions[station_number].detonation = is_dis_detonation.then_some((time_ns, Some(number)));
        let cause = match event.verb {
            Verb::HIT => self.add_hit(number, station, event),
            _ => self.add_detonation(number, station, event),
        };
        let fired_ns = self.entry(number)?.shot.launch.as_ref().map(|launch| launch.moment.time_ns);
        if let Some(cause) = cause {
            self.sessions[station_number].kills.add_impact(Impact { time_ns, shot: number, fired_ns, cause });
        }
        Some(number)
    }

    fn begin(&mut self, station_number: usize, station: &Station, evidence: Evidence, event: &Event) -> usize {
        let (number, latest) = (self.first_number + self.entries.len(), &mut self.sessions[station_number].latest);
        let earlier = evidence.keys().map(|key| latest.insert(key?, number));
        let has_munition_id = evidence.munition_id.is_some();
        if let Some(Entry { shot: before, .. }) = earlier[usize::from(!has_munition_id)].and_then(|n| self.entry_mut(n))
        {
            let is_reused = has_munition_id || event.moment.time_ns - before.time_ns() > STUCK_ID_NS;
            let has_same_ids = before.evidence.keys()[..2] == evidence.keys()[..2];
            before.is_superseded |=
                event.verb == Verb::FIRED && is_reused && has_same_ids && before.evidence.shares_id_with(&evidence);
        }
        let shot = Shot::new(station_number, station, evidence, event);
        self.entries.push_back(Some(Box::new(Entry { shot, earlier, first_view: number, other_views: Vec::new() })));
        self.added_count += 1;
        number
    }

    /// The best fit among the shots that have the report's surest key, or else the next. Of equals, the earliest.
    fn find(&self, station_number: usize, station: &Station, evidence: &Evidence, event: &Event) -> Option<usize> {
        let place = event.place("position");
        evidence.keys().iter().enumerate().find_map(|(kind, key)| {
            let numbered = |number: usize| Some((number, self.entry(number)?));
            let latest = numbered(*self.sessions[station_number].latest.get(key.as_ref()?)?);
            let candidates = successors(latest, |(_, entry)| numbered(entry.earlier[kind]?)).take(SEARCH_LIMIT);
            let fits = candidates.filter_map(|(n, e)| Some((e.shot.fit(station, evidence, event, place)?, Reverse(n))));
            fits.max().map(|(_, Reverse(number))| number)
        })
    }

    fn add_detonation(&mut self, number: usize, station: &Station, event: &Event) -> Option<Cause> {
        let shot = &mut self.entry_mut(number)?.shot;
        shot.detonate(station, event);
        let place = event.place("position").filter(|_| event.number("result") != Some(DUD.into()))?;
        let is_near = |id: &u64| {
            station.place_of(*id, event.moment.time_ns).is_some_and(|at| at.distance_m(place) <= BLAST_RADIUS_M)
        };
        Some(Cause::Blast { place, near_target_id: shot.evidence.target.as_ref().map(|t| t.id).filter(is_near) })
    }

    fn add_hit(&mut self, number: usize, station: &Station, event: &Event) -> Option<Cause> {
        let (victim, time_ns) = (event.entity.as_ref(), event.moment.time_ns);
        let session = &self.sessions[self.entry(number)?.shot.station];
        let victims_shot = victim.and_then(|victim| session.latest.get(&Key::Munition(victim.id))).copied();
        let kind = victim.and_then(|victim| station.entity(victim.id)?.kind());
        let is_on_munition = kind.map_or(victims_shot.is_some(), |kind| kind == MUNITION);
        let is_dead = |victim: &crate::party::Party| {
            victim.was_dead_before(time_ns - KILL_LEAD_NS) == Some(true) || session.kills.is_claimed(victim.id, time_ns)
        };
        let has_killed = event.says_killed() && !is_on_munition && !victim.is_some_and(is_dead);
        let shot = &mut self.entry_mut(number)?.shot;
        if !shot.hit(station, event, is_on_munition) {
            return None;
        }
        if has_killed {
            shot.ending.kill = Kill::Reported;
        }
        if is_on_munition {
            let ending = &mut self.entry_mut(victims_shot?)?.shot.ending;
            ending.is_intercepted |= ending.detonation_count == 0 || ending.moment?.time_ns >= time_ns;
            return None;
        }
        Some(Cause::Hit { victim_id: victim?.id, is_dis: is_dis_impact(event), has_killed })
    }

    /// Takes in an entity that has turned killed.
    pub fn add_death(&mut self, station_number: usize, station: &Station, entity: &Entity) {
        self.sessions[station_number].kills.add_death(station, entity);
    }

    /// Takes in an entity that has left. One that said so itself, in a last report, was deactivated.
    pub fn add_departure(&mut self, station_number: usize, station: &Station, entity: &Entity) {
        if entity.left_ns == Some(entity.last_ns) && !entity.is_killed() {
            self.add_death(station_number, station, entity);
        }
    }

    /// Makes two stations' shots one, since they share a report. If both were seen fired, that must be the firing.
    pub fn link(&mut self, one: usize, other: usize, is_firing: bool) -> Option<()> {
        let [one, other] = [self.entry(one)?.first_view, self.entry(other)?.first_view];
        let is_fired = |first| self.views(first).any(|entry| entry.shot.launch.is_some());
        if one != other && (is_firing || !(is_fired(one) && is_fired(other))) {
            let mut moved = std::mem::take(&mut self.entry_mut(one.max(other))?.other_views);
            moved.insert(0, one.max(other));
            for &number in &moved {
                self.entry_mut(number)?.first_view = one.min(other);
            }
            self.entry_mut(one.min(other))?.other_views.append(&mut moved);
        }
        Some(())
    }

    fn views(&self, first: usize) -> impl Iterator<Item = &Entry> {
        let others = self.entry(first).into_iter().flat_map(|entry| &entry.other_views);
        [first].into_iter().chain(others.copied()).filter_map(|number| self.entry(number))
    }

    pub fn end_frame(&mut self, station_number: usize, time_ns: i64) {
        for credit in self.sessions[station_number].kills.credit(time_ns) {
            if let Some(Entry { shot, .. }) = self.entry_mut(credit.shot) {
                shot.ending.kill = shot.ending.kill.max(credit.kill);
                shot.ending.bystanders.extend(credit.bystander);
            }
        }
    }

    /// Nothing that a station reports from now on belongs to a shot that it has reported so far.
    pub fn end_session(&mut self, station_number: usize, station: &Station) {
        self.end_frame(station_number, i64::MAX);
        self.sessions[station_number] = Session::default();
        for Entry { shot, .. } in self.entries.iter_mut().flatten().map(Box::as_mut) {
            if shot.station == station_number && shot.was_overdue.is_none() {
                shot.was_overdue = Some(shot.is_overdue(station, station.now));
            }
        }
    }

    /// No station reports anything more.
    pub fn end(&mut self) {
        self.has_ended = true;
    }

    /// About how much memory the shots take that have come since the last batch.
    pub fn added_bytes(&self) -> usize {
        self.added_count * size_of::<Entry>()
    }

    /// Moves the shots of which nothing more can be learnt into the table, in time order.
    pub fn put_settled(&mut self, stations: &[Station], table: &mut Records) {
        let now_ns = stations.iter().map(|station| station.now.time_ns).max().unwrap_or(0);
        let mut row_count = 0;
        while let Some(front) = self.entries.front() {
            if front.is_some() && !self.has_ended && !self.is_settled(self.first_number, stations, now_ns) {
                break;
            }
            self.settle_first(stations);
            if self.has_ended && self.first_number.is_multiple_of(LAST_BATCH_SHOTS) {
                row_count += self.put_in_turn(stations, now_ns, table);
                if row_count > 0 {
                    return;
                }
            }
        }
        self.put_in_turn(stations, now_ns, table);
        self.added_count = 0;
    }

    fn is_settled(&self, first: usize, stations: &[Station], now_ns: i64) -> bool {
        self.views(first).all(|Entry { shot, .. }| {
            let (station, last_ns) = (&stations[shot.station], shot.ending.last_ns.unwrap_or(shot.time_ns()));
            let is_over =
                || last_ns < self.sessions[shot.station].kills.settled_ns && !shot.is_awaited(station, station.now);
            last_ns < now_ns - OTHER_STATIONS_NS && (shot.was_overdue.is_some() || is_over())
        })
    }

    fn settle_first(&mut self, stations: &[Station]) {
        let others = self.entries[0].as_ref().map_or_else(Vec::new, |first| first.other_views.clone());
        let views = [self.first_number].into_iter().chain(others).filter_map(|number| {
            let Entry { shot, .. } = *self.entries[number - self.first_number].take()?;
            let latest = &mut self.sessions[shot.station].latest;
            for key in shot.evidence.keys().iter().flatten() {
                if latest.get(key) == Some(&number) {
                    latest.remove(key);
                }
            }
            Some(shot)
        });
        self.settled.extend(Engagement::of(views, stations));
        self.entries.pop_front();
        self.first_number += 1;
    }

    /// Puts the engagements that no unsettled shot can come before, and gives their number.
    fn put_in_turn(&mut self, stations: &[Station], now_ns: i64, table: &mut Records) -> usize {
        let lag_ns = if stations.len() > 1 { OTHER_STATIONS_NS } else { NS_PER_SECOND };
        let next_ns = self.entries.iter().flatten().next().map(|entry| entry.shot.time_ns());
        let until_ns = next_ns.unwrap_or(if self.has_ended { i64::MAX } else { now_ns }) - lag_ns;
        self.settled.sort_by_key(Engagement::order);
        let count = self.settled.partition_point(|engagement| engagement.order().0 < until_ns);
        self.settled.drain(..count).for_each(|engagement| engagement.put(stations, table));
        count
    }
}
