//! The state of one exercise. It takes PDUs and times and gives tables; it reads no clock, socket or file.

mod beams;
mod carried;
mod entities;
mod equipment;
mod events;
mod held;
mod rules;
mod run;

use std::collections::BTreeMap;

pub use equipment::{EquipmentTimeouts, Unclaimed};
pub use rules::{PublishIntervals, Rules, Timeouts};
pub use run::{Order, RunState};

use crate::pdu::{Body, Id};
use crate::rows::Table;
use entities::{Departure, Entities, Outcome};
use equipment::Equipment;
use events::Events;
use run::Run;

const NS_PER_SECOND: i64 = 1_000_000_000;

/// When a PDU arrived, or a tick closed.
#[derive(Clone, Copy)]
struct Moment {
    time_ns: i64,
    /// The same, less the pauses.
    clock_ns: i64,
    /// How many PDUs there have been. Times can be equal, and this cannot.
    ordinal: u64,
}

/// What one tick hands over.
#[derive(Clone)]
pub struct Tick {
    /// The entity table, the entities' states, and each other table that has changed or names an entity that leaves.
    pub tables: Vec<Table>,
    /// The events since the last tick.
    pub events: Vec<Table>,
}

/// What became of an exercise's PDUs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Every well-formed PDU.
    pub pdus: u64,
    /// Entities that arrived. One that returns counts again.
    pub arrivals: u64,
    /// By type, the PDUs of types that are not recorded.
    pub skipped: BTreeMap<u8, u64>,
    /// Deactivated Entity States of entities that were not live.
    pub deactivated_unknown: u64,
    /// Entity State Updates of entities that were not live.
    pub updates_unknown: u64,
    /// Event PDUs that came while the exercise was not running.
    pub events_outside_run: u64,
}

/// The entities of one exercise, what they carry and what happens to them.
pub struct Exercise {
    rules: Rules,
    entities: Entities,
    equipment: Equipment,
    events: Events,
    run: Run,
    orders: Vec<Order>,
    counts: Counts,
    refused_count: u64,
    is_tick_open: bool,
}

impl Exercise {
    /// An exercise of which nothing has been heard.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            entities: Entities::default(),
            equipment: Equipment::default(),
            events: Events::default(),
            run: Run::new(rules.follows_orders),
            orders: Vec::new(),
            counts: Counts::default(),
            refused_count: 0,
            is_tick_open: false,
        }
    }

    /// Takes in a PDU. Times must not fall.
    pub fn receive(&mut self, pdu_type: u8, body: &Body, time_ns: i64) {
        self.open_tick();
        self.counts.pdus += 1;
        let moment = self.moment(time_ns);
        match body {
            Body::EntityState(state) => match self.entities.report(*state, moment) {
                Outcome::Arrived => {
                    self.counts.arrivals += 1;
                    self.equipment.kinds().into_iter().for_each(|kind| kind.placed(state.id));
                }
                Outcome::Ignored => self.counts.deactivated_unknown += 1,
                Outcome::Refused => self.refused_count += 1,
                Outcome::Renewed => {}
            },
            Body::EntityStateUpdate(update) => {
                self.counts.updates_unknown += u64::from(self.entities.update(*update, moment) == Outcome::Ignored);
            }
            Body::Emission(_) | Body::Iff(_) | Body::Transmitter(_) | Body::Signal(_) => {
                self.equipment.report(body, moment, self.rules.timeouts.equipment, &mut self.entities);
            }
            Body::Fire(_) | Body::Detonation(_) | Body::Collision(_) | Body::Designator(_)
                if self.state() != RunState::Running =>
            {
                self.counts.events_outside_run += 1;
            }
            Body::Fire(_) | Body::Detonation(_) | Body::Collision(_) | Body::Designator(_) if self.events.is_full() => {
                self.refused_count += 1;
            }
            Body::Fire(fire) => self.events.fire(fire, moment),
            Body::Detonation(detonation) => self.events.detonation(detonation, moment),
            Body::Collision(collision) => self.events.collision(collision, moment, &self.entities),
            Body::Designator(laser) => self.events.designator(laser, moment, self.rules.timeouts.designator_ns),
            Body::StartResume(start) => self.order(time_ns, [start.sender, start.receiver], None, RunState::Running),
            Body::StopFreeze(stop) => {
                let state = if stop.ends_the_run() { RunState::Stopped } else { RunState::Paused };
                self.order(time_ns, [stop.sender, stop.receiver], Some(stop.reason), state);
            }
            Body::Other => *self.counts.skipped.entry(pdu_type).or_default() += 1,
        }
    }

    /// Applies the timeouts, and hands over how things stand.
    pub fn close_tick(&mut self, time_ns: i64) -> Tick {
        self.open_tick();
        let now = self.moment(time_ns);
        let departures = self.entities.close_tick(now, &self.rules);
        self.forget(&departures);
        for kind in self.equipment.kinds() {
            kind.expire(now.clock_ns, &mut self.entities);
            self.entities.leaving().for_each(|entity| kind.placed(entity));
        }
        let mut tables = Vec::from(self.entities.tables());
        self.equipment.write(now.clock_ns, &self.entities, &mut tables);
        self.is_tick_open = false;
        Tick { tables, events: self.events.close_tick(now.clock_ns) }
    }

    /// Where the exercise stands.
    pub fn state(&self) -> RunState {
        self.run.state()
    }

    /// The Start/Resume and Stop/Freeze PDUs since the last call.
    pub fn take_orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.orders)
    }

    /// Whether the tick after the open one has an arrival to hand over, whatever else is received.
    pub fn needs_another_tick(&self) -> bool {
        self.is_tick_open && self.entities.has_returning()
    }

    /// Nothing times out before this.
    pub fn next_timeout_ns(&self) -> Option<i64> {
        let deadline_ns = self.entities.earliest_deadline_ns(&self.rules).min(self.equipment.earliest_deadline_ns());
        self.run.time_after_ns(deadline_ns)
    }

    /// What has become of its PDUs.
    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    /// The reports that were dropped because there were too many entities or waiting events, or too much equipment.
    pub fn refused(&self) -> u64 {
        self.refused_count + self.equipment.refused()
    }

    /// The reports of equipment whose entity never came, or has not yet.
    pub fn unclaimed(&self) -> Unclaimed {
        self.equipment.unclaimed(&self.entities)
    }

    /// Those that had their last sight in the tick before are now gone.
    fn open_tick(&mut self) {
        if !std::mem::replace(&mut self.is_tick_open, true) {
            let departures = self.entities.open_tick();
            self.forget(&departures);
        }
    }

    fn moment(&self, time_ns: i64) -> Moment {
        Moment { time_ns, clock_ns: self.run.clock_ns(time_ns), ordinal: self.counts.pdus }
    }

    fn forget(&mut self, departures: &[Departure]) {
        for kind in self.equipment.kinds() {
            departures.iter().for_each(|departure| kind.departed(departure));
        }
    }

    fn order(&mut self, time_ns: i64, [sender, receiver]: [Id; 2], stop_reason: Option<u8>, state: RunState) {
        self.orders.push(Order { time_ns, sender, receiver, stop_reason });
        // Most orders are for one entity or one simulator, while the rest carry on.
        if self.rules.follows_orders && receiver.is_everyone() {
            self.run.enter(state, time_ns);
        }
    }
}
