//! Whether the exercise is running, for those who follow Start/Resume and Stop/Freeze.

use std::collections::BTreeSet;

use crate::pdu::Id;

/// Far more applications than an exercise has.
const ORDER_LIMIT: usize = 1000;

/// Where the exercise stands. Unless its orders are followed it is always running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunState {
    /// No Start has come yet.
    Waiting,
    /// It is under way.
    Running,
    /// It is frozen, and may go on.
    Paused,
    /// It is over. A Start begins another run.
    Stopped,
}

/// A Start/Resume or Stop/Freeze, to be noted in the recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    /// When it came.
    pub time_ns: i64,
    /// Who gave it.
    pub sender: Id,
    /// Whom it was for.
    pub receiver: Id,
    /// The reason for a Stop/Freeze, in the numbers of SISO-REF-010; `None` for a Start/Resume.
    pub stop_reason: Option<u8>,
}

pub struct Run {
    state: RunState,
    /// The orders in force, the latest last, each with its receiver.
    orders: Vec<(Id, RunState)>,
    paused_since_ns: Option<i64>,
    paused_total_ns: i64,
}

impl Run {
    pub fn new(follows_orders: bool) -> Self {
        let state = if follows_orders { RunState::Waiting } else { RunState::Running };
        Self { state, orders: Vec::new(), paused_since_ns: None, paused_total_ns: 0 }
    }

    #[inline]
    pub fn state(&self) -> RunState {
        self.state
    }

    /// Takes an order for everyone, a site or an application. The exercise runs as soon as one of the applications
    /// that own its `entities` is started, and until all of them are stopped.
    pub fn obey(&mut self, receiver: Id, ordered: RunState, entities: impl Iterator<Item = Id>, time_ns: i64) {
        self.orders.retain(|&(earlier, _)| !receiver.covers(earlier));
        self.orders.drain(..(self.orders.len() + 1).saturating_sub(ORDER_LIMIT));
        self.orders.push((receiver, ordered));
        let mut applications: BTreeSet<_> = entities.map(|entity| Id { number: 0, ..entity }).collect();
        if applications.is_empty() {
            // No entity shows who takes part, so the orders themselves must.
            applications.extend(self.orders.iter().map(|&(receiver, _)| receiver));
        }
        if !applications.iter().any(|&application| receiver.covers(application)) {
            return;
        }
        let states: Option<Vec<_>> = applications.iter().map(|&application| self.order_for(application)).collect();
        match states {
            _ if ordered == RunState::Running => self.enter(ordered, time_ns),
            Some(states) if !states.contains(&RunState::Running) => {
                self.enter(if states.contains(&RunState::Paused) { RunState::Paused } else { ordered }, time_ns);
            }
            _ => {}
        }
    }

    /// An application may be started before any of its entities is heard.
    pub fn arrived(&mut self, entity: Id, time_ns: i64) {
        if self.order_for(entity) == Some(RunState::Running) {
            self.enter(RunState::Running, time_ns);
        }
    }

    fn order_for(&self, application: Id) -> Option<RunState> {
        self.orders.iter().rev().find(|(receiver, _)| receiver.covers(application)).map(|&(_, state)| state)
    }

    fn enter(&mut self, state: RunState, time_ns: i64) {
        let has_no_run = matches!(self.state, RunState::Waiting | RunState::Stopped);
        if state == self.state || has_no_run && state != RunState::Running {
            return;
        }
        self.paused_total_ns += self.paused_since_ns.take().map_or(0, |since_ns| time_ns - since_ns);
        self.paused_since_ns = (state == RunState::Paused).then_some(time_ns);
        self.state = state;
    }

    /// The clock of timeouts. It stands still in a pause, when simulators may fall silent.
    #[inline]
    pub fn clock_ns(&self, time_ns: i64) -> i64 {
        self.paused_since_ns.unwrap_or(time_ns) - self.paused_total_ns
    }

    /// When that clock will have passed `clock_ns`, if it is going.
    pub fn time_after_ns(&self, clock_ns: i64) -> Option<i64> {
        clock_ns.checked_add(self.paused_total_ns + 1).filter(|_| self.paused_since_ns.is_none())
    }
}
