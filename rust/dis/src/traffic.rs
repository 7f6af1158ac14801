//! Sorts datagrams into PDUs and PDUs into exercises, of which one is recorded.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use crate::exercise::{Exercise, Order, Rules, Tick};
use crate::pdu::{Bundle, Pdu};

/// All that is heard on a network or in a capture.
pub struct Traffic {
    rules: Rules,
    chosen_id: Option<u8>,
    /// Empty until one is chosen.
    chosen: Exercise,
    /// Until one is chosen, every exercise is kept, so that nothing that comes before its first entity is lost.
    candidates: BTreeMap<u8, Exercise>,
    pdus_by_exercise: BTreeMap<u8, u64>,
    malformed: u64,
    latest_ns: i64,
}

impl Traffic {
    /// Records the exercise with this id, or else the first that shows an entity.
    pub fn new(rules: Rules, exercise: Option<u8>) -> Self {
        Self {
            rules,
            chosen_id: exercise,
            chosen: Exercise::new(rules),
            candidates: BTreeMap::new(),
            pdus_by_exercise: BTreeMap::new(),
            malformed: 0,
            latest_ns: 0,
        }
    }

    /// Takes in a datagram. A time that falls is taken for the latest so far. It breaks if the run state has
    /// changed, so that the caller can act on that before it goes on.
    pub fn receive(&mut self, datagram: &[u8], time_ns: i64) -> ControlFlow<()> {
        let state_before = self.chosen.state();
        self.latest_ns = self.latest_ns.max(time_ns);
        for pdu in Bundle::new(datagram) {
            match pdu {
                Ok(pdu) => self.sort(pdu),
                Err(_) => self.malformed += 1,
            }
        }
        if self.chosen.state() == state_before { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn sort(&mut self, pdu: Pdu) {
        let Ok(body) = pdu.body() else {
            self.malformed += 1;
            return;
        };
        let id = pdu.header.exercise;
        *self.pdus_by_exercise.entry(id).or_default() += 1;
        if self.chosen_id.is_none() && pdu.active_entity().is_some() {
            self.choose(id);
        }
        let exercise = match self.chosen_id {
            Some(chosen_id) if chosen_id == id => &mut self.chosen,
            Some(_) => return,
            None => self.candidates.entry(id).or_insert_with(|| Exercise::new(self.rules)),
        };
        exercise.receive(pdu.header.pdu_type, &body, self.latest_ns);
    }

    fn choose(&mut self, id: u8) {
        self.chosen_id = Some(id);
        self.chosen = std::mem::take(&mut self.candidates).remove(&id).unwrap_or_else(|| Exercise::new(self.rules));
    }

    /// For the last tick: if no entity ever showed, records what there is of the busiest exercise.
    pub fn settle_choice(&mut self) {
        let busiest = self.candidates.iter().rev().max_by_key(|(_, exercise)| exercise.counts().pdus);
        if let Some((&id, _)) = busiest {
            self.choose(id);
        }
    }

    /// Ends the tick.
    pub fn close_tick(&mut self, time_ns: i64) -> Tick {
        self.latest_ns = self.latest_ns.max(time_ns);
        self.chosen.close_tick(self.latest_ns)
    }

    /// The exercise's Start/Resume and Stop/Freeze PDUs since the last call.
    pub fn take_orders(&mut self) -> Vec<Order> {
        self.chosen.take_orders()
    }

    /// The id of the exercise that is recorded, once there is one.
    pub fn exercise_id(&self) -> Option<u8> {
        self.chosen_id
    }

    /// That exercise.
    pub fn exercise(&self) -> &Exercise {
        &self.chosen
    }

    /// The well-formed PDUs of every exercise, recorded or not.
    pub fn pdus_by_exercise(&self) -> &BTreeMap<u8, u64> {
        &self.pdus_by_exercise
    }

    /// The PDUs that could not be decoded.
    pub fn malformed(&self) -> u64 {
        self.malformed
    }
}
