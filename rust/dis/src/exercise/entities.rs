//! The live entities. A tick costs in proportion to the entities that reported, not to those there are.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Moment, Rules};
use crate::pdu::{Appearance, EntityState, EntityStateUpdate, Id};
use crate::rows::Table;
use crate::rows::cell::{Cell, Key, Text};
use crate::rows::entity::{Entity, State};

/// An entity's last report.
#[derive(Clone, Copy)]
struct Report {
    state: EntityState,
    moment: Moment,
    /// Every appearance bit that any of its reports has set.
    ever_set: Appearance,
}

impl Report {
    fn first(state: EntityState, moment: Moment) -> Self {
        Self { state, moment, ever_set: state.motion.appearance }
    }

    fn renew(&mut self, state: EntityState, moment: Moment) {
        *self = Self { state, moment, ever_set: Appearance(self.ever_set.0 | state.motion.appearance.0) };
    }

    fn is_last(&self) -> bool {
        self.state.motion.appearance.is_deactivated()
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
    deadlines_ns: Vec<i64>,
    /// Whether the row is in `reported`.
    has_reported: Vec<bool>,
    entity_rows: Arc<Vec<Entity>>,
    state_rows: Arc<Vec<State>>,

    /// The rows that must be written anew when this tick closes.
    reported: Vec<u32>,
    /// When the first of those was reported. Their deadlines are not yet set.
    first_unwritten_ns: Option<i64>,
    /// Those on their last sight, each with the ordinal at which it left.
    leaving: Vec<(Id, u64)>,
    /// Those that came back within the tick in which they left. They start afresh in the next.
    returning: BTreeMap<Id, Report>,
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
}

impl Entities {
    pub fn row_of(&self, entity: Id) -> Option<u32> {
        self.row_of.get(&entity).copied()
    }

    pub fn last_position_m(&self, entity: Id) -> Option<[f64; 3]> {
        Some(self.reports[self.row_of(entity)? as usize].state.motion.position_m)
    }

    pub fn report(&mut self, state: EntityState, moment: Moment) -> Outcome {
        if let Some(report) = self.live_report(state.id, moment) {
            report.renew(state, moment);
            Outcome::Renewed
        } else if state.motion.appearance.is_deactivated() {
            Outcome::Ignored
        } else {
            if self.row_of.contains_key(&state.id) {
                self.returning.insert(state.id, Report::first(state, moment));
            } else {
                self.admit(Report::first(state, moment));
            }
            Outcome::Arrived
        }
    }

    pub fn update(&mut self, update: EntityStateUpdate, moment: Moment) -> Outcome {
        let Some(report) = self.live_report(update.id, moment) else { return Outcome::Ignored };
        report.renew(EntityState { motion: update.motion, ..report.state }, moment);
        Outcome::Renewed
    }

    /// The report of a live entity, about to be renewed.
    fn live_report(&mut self, entity: Id, moment: Moment) -> Option<&mut Report> {
        let row = self.row_of(entity)?;
        if self.reports[row as usize].is_last() {
            return self.returning.get_mut(&entity).filter(|report| !report.is_last());
        }
        self.mark(row, moment);
        Some(&mut self.reports[row as usize])
    }

    fn mark(&mut self, row: u32, moment: Moment) {
        self.first_unwritten_ns.get_or_insert(moment.clock_ns);
        if !std::mem::replace(&mut self.has_reported[row as usize], true) {
            self.reported.push(row);
        }
    }

    fn admit(&mut self, report: Report) {
        let row = self.reports.len() as u32;
        self.row_of.insert(report.state.id, row);
        self.reports.push(report);
        self.deadlines_ns.push(i64::MAX);
        self.has_reported.push(false);
        Arc::make_mut(&mut self.entity_rows).push(Entity { key: Key::of(report.state.id), ..Cell::UNKNOWN });
        Arc::make_mut(&mut self.state_rows).push(State::UNKNOWN);
        self.mark(row, report.moment);
    }

    fn remove(&mut self, entity: Id, ordinal: u64) -> Option<Departure> {
        let row = self.row_of.remove(&entity)? as usize;
        self.reports.swap_remove(row);
        self.deadlines_ns.swap_remove(row);
        self.has_reported.swap_remove(row);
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
        std::mem::take(&mut self.returning).into_values().for_each(|report| self.admit(report));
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
        for row in self.reported.drain(..).map(|row| row as usize) {
            let report = &self.reports[row];
            let Report { state, moment, ever_set } = report;
            self.has_reported[row] = false;
            state_rows[row] = State::new(state, moment.time_ns, *ever_set);
            entity_rows[row] = Entity {
                revision: self.revision,
                interval_ns: rules.publish_intervals.of(state.entity_type),
                key: entity_rows[row].key,
                name: Text::of(state.name()),
                leaving: report.is_last().into(),
            };
            if report.is_last() {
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
