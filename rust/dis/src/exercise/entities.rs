//! The live entities. A tick costs in proportion to the entities that reported, not to those there are.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Moment, Rules};
use crate::pdu::{Appearance, EntityState, EntityStateUpdate, Id};
use crate::rows::Table;
use crate::rows::cell::{Cell, Key, Text};
use crate::rows::entity::{Entity, State};

/// The most that the engine takes.
const ENTITY_LIMIT: usize = 1_000_000;

/// An entity's last report.
#[derive(Clone, Copy)]
struct Report {
    state: EntityState,
    moment: Moment,
}

/// All that must be read to take in a report. It is kept apart and small, so that it stays in the processor's cache.
#[derive(Clone, Copy, Default)]
struct Standing {
    /// Every appearance bit that any of its reports has set.
    ever_set: Appearance,
    /// Whether its row is in `Entities::reported`.
    has_reported: bool,
}

impl Standing {
    fn note(&mut self, report: &Report) {
        self.ever_set.0 |= report.state.motion.appearance.0;
    }

    fn has_left(self) -> bool {
        self.ever_set.is_deactivated()
    }
}

/// An entity that has left.
pub struct Departure {
    pub entity: Id,
    /// Which PDU was the last before it left.
    pub ordinal: u64,
    /// The entity that took over its row.
    pub moved: Option<Id>,
}

/// The vectors run in parallel, a row for each entity. When one leaves, the last takes over its row.
#[derive(Default)]
pub struct Entities {
    row_of: HashMap<Id, u32>,
    reports: Vec<Report>,
    standings: Vec<Standing>,
    deadlines_ns: Vec<i64>,
    entity_rows: Arc<Vec<Entity>>,
    state_rows: Arc<Vec<State>>,

    /// The rows that must be written anew when this tick closes.
    reported: Vec<u32>,
    /// When the first of those was reported. Their deadlines are not yet set.
    first_unwritten_ns: Option<i64>,
    /// Those on their last sight, each with the ordinal at which it left.
    leaving: Vec<(Id, u64)>,
    /// Those that came back within the tick in which they left. They start afresh in the next.
    returning: BTreeMap<Id, (Report, Standing)>,
    /// No deadline is earlier; `None` if there is none.
    earliest_deadline_ns: Option<i64>,
    revision: u64,
}

/// What a report did.
#[derive(PartialEq, Eq)]
pub enum Outcome {
    Arrived,
    Renewed,
    /// It was about an entity that is not live, and cannot create one.
    Ignored,
    /// There is no room for another entity.
    Refused,
}

impl Entities {
    pub fn row_of(&self, entity: Id) -> Option<u32> {
        self.row_of.get(&entity).copied()
    }

    pub fn last_position_m(&self, entity: Id) -> Option<[f64; 3]> {
        Some(self.reports[self.row_of(entity)? as usize].state.motion.position_m)
    }

    pub fn report(&mut self, state: EntityState, moment: Moment) -> Outcome {
        let (report, row) = (Report { state, moment }, self.row_of(state.id));
        if let Some(row) = row.filter(|&row| !self.standings[row as usize].has_left()) {
            self.renew(row, report);
            return Outcome::Renewed;
        }
        if let Some((last, standing)) = self.returning.get_mut(&state.id).filter(|(_, standing)| !standing.has_left()) {
            standing.note(last);
            standing.note(&report);
            *last = report;
            return Outcome::Renewed;
        }
        if state.motion.appearance.is_deactivated() {
            return Outcome::Ignored;
        }
        match row {
            Some(_) => drop(self.returning.insert(state.id, (report, Standing::default()))),
            None if self.reports.len() >= ENTITY_LIMIT => return Outcome::Refused,
            None => self.admit(report, Standing::default()),
        }
        Outcome::Arrived
    }

    pub fn update(&mut self, update: EntityStateUpdate, moment: Moment) -> Outcome {
        let returned = self.returning.get(&update.id).map(|(report, _)| report);
        match returned.or_else(|| Some(&self.reports[self.row_of(update.id)? as usize])) {
            Some(last) if !last.state.motion.appearance.is_deactivated() => {
                self.report(EntityState { motion: update.motion, ..last.state }, moment)
            }
            _ => Outcome::Ignored,
        }
    }

    fn renew(&mut self, row: u32, report: Report) {
        self.first_unwritten_ns = Some(self.first_unwritten_ns.unwrap_or(i64::MAX).min(report.moment.clock_ns));
        let standing = &mut self.standings[row as usize];
        standing.note(&report);
        if !std::mem::replace(&mut standing.has_reported, true) {
            self.reported.push(row);
        }
        self.reports[row as usize] = report;
    }

    fn admit(&mut self, report: Report, standing: Standing) {
        let row = self.reports.len() as u32;
        self.row_of.insert(report.state.id, row);
        self.reports.push(report);
        self.standings.push(standing);
        self.deadlines_ns.push(i64::MAX);
        Arc::make_mut(&mut self.entity_rows).push(Entity { key: Key::of(report.state.id), ..Cell::UNKNOWN });
        Arc::make_mut(&mut self.state_rows).push(State::UNKNOWN);
        self.renew(row, report);
    }

    fn remove(&mut self, entity: Id, ordinal: u64) -> Option<Departure> {
        let row = self.row_of.remove(&entity)? as usize;
        self.reports.swap_remove(row);
        self.deadlines_ns.swap_remove(row);
        self.standings.swap_remove(row);
        Arc::make_mut(&mut self.entity_rows).swap_remove(row);
        Arc::make_mut(&mut self.state_rows).swap_remove(row);
        let moved = self.reports.get(row).map(|report| report.state.id);
        self.row_of.extend(moved.map(|moved| (moved, row as u32)));
        Some(Departure { entity, ordinal, moved })
    }

    /// Has the entity published again, because something that it carries has changed.
    pub fn raise_revision(&mut self, entity: Id) {
        if let Some(row) = self.row_of(entity) {
            self.revision += 1;
            Arc::make_mut(&mut self.entity_rows)[row as usize].revision = self.revision;
        }
    }

    /// Removes those that have had their last sight, and lets in those that have come back.
    pub fn open_tick(&mut self) -> Vec<Departure> {
        let leaving = std::mem::take(&mut self.leaving);
        let departures = leaving.into_iter().filter_map(|(entity, ordinal)| self.remove(entity, ordinal)).collect();
        std::mem::take(&mut self.returning).into_values().for_each(|(report, standing)| self.admit(report, standing));
        departures
    }

    /// Writes the rows of those that reported, and removes those that have timed out.
    pub fn close_tick(&mut self, now: Moment, rules: &Rules) -> Vec<Departure> {
        let revision_before = self.revision;
        self.write_reported_rows(rules);
        if self.earliest_deadline_ns.is_none_or(|deadline_ns| now.clock_ns <= deadline_ns) {
            return Vec::new();
        }
        let is_overdue = |deadline_ns: i64| deadline_ns < now.clock_ns;
        self.earliest_deadline_ns = self.deadlines_ns.iter().copied().filter(|&it| !is_overdue(it)).min();
        let mut silent = Vec::new();
        for row in (0..self.reports.len()).filter(|&row| is_overdue(self.deadlines_ns[row])) {
            let entity = self.reports[row].state.id;
            // Its last report may not have gone out yet, if that came in this very tick or an interval holds it back.
            if self.entity_rows[row].revision > revision_before || self.entity_rows[row].interval_ns > 0 {
                Arc::make_mut(&mut self.entity_rows)[row].leaving = true.into();
                self.leaving.push((entity, now.ordinal));
            } else {
                silent.push(entity);
            }
        }
        silent.into_iter().filter_map(|entity| self.remove(entity, now.ordinal)).collect()
    }

    fn write_reported_rows(&mut self, rules: &Rules) {
        if self.first_unwritten_ns.take().is_none() {
            return;
        }
        self.revision += 1;
        let (entity_rows, state_rows) = (Arc::make_mut(&mut self.entity_rows), Arc::make_mut(&mut self.state_rows));
        // In order of rows, the processor can fetch them ahead.
        self.reported.sort_unstable();
        for row in self.reported.drain(..).map(|row| row as usize) {
            let (Report { state, moment }, standing) = (&self.reports[row], &mut self.standings[row]);
            standing.has_reported = false;
            state_rows[row] = State::new(state, moment.time_ns, standing.ever_set);
            let entity = &mut entity_rows[row];
            entity.revision = self.revision;
            entity.interval_ns = rules.publish_intervals.of(state.entity_type);
            entity.name = Text::of(&state.name());
            entity.leaving = standing.has_left().into();
            if standing.has_left() {
                self.leaving.push((state.id, moment.ordinal));
                self.deadlines_ns[row] = i64::MAX;
            } else {
                let deadline_ns = moment.clock_ns.saturating_add(rules.timeouts.of(state));
                self.deadlines_ns[row] = deadline_ns;
                self.earliest_deadline_ns = Some(self.earliest_deadline_ns.unwrap_or(i64::MAX).min(deadline_ns));
            }
        }
    }

    pub fn tables(&self) -> [Table; 2] {
        [Table::shared(&self.entity_rows), Table::shared(&self.state_rows)]
    }

    /// Those whose last sight this tick is.
    pub fn leaving(&self) -> impl Iterator<Item = Id> {
        self.leaving.iter().map(|&(entity, _)| entity)
    }

    /// Whether any wait for the next tick to come back.
    pub fn has_returning(&self) -> bool {
        !self.returning.is_empty()
    }

    /// Nobody times out before this has passed.
    pub fn earliest_deadline_ns(&self, rules: &Rules) -> i64 {
        let unwritten = self.first_unwritten_ns.map(|clock_ns| clock_ns.saturating_add(rules.timeouts.entity_ns));
        unwritten.into_iter().chain(self.earliest_deadline_ns).min().unwrap_or(i64::MAX)
    }
}
