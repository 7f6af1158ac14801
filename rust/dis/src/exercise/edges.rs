//! When beams, locks and jamming began and ended. A tick's tables show that they did, and these say when.

use std::collections::BTreeMap;

use crate::pdu::Id;
use crate::rows::Table;
use crate::rows::cell::Key;
use crate::rows::equipment::EdgeRow;
use crate::rows::event::Verb;

/// What a beam does to a target that it lists.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Lock,
    Jam,
}

/// An entity's lock on a target or its jamming of it, by however many beams.
pub type Hold = (Effect, Id, Id);

#[derive(Default)]
pub struct Edges {
    /// By verb, entity, and the numbers of system and beam.
    beams: BTreeMap<(Verb, Id, [u8; 2]), i64>,
    starts: BTreeMap<Hold, i64>,
    /// When each target was last let go. An entry stays until the release is certain.
    ends: BTreeMap<Hold, i64>,
}

impl Edges {
    pub fn beam(&mut self, verb: Verb, entity: Id, numbers: [u8; 2], time_ns: i64) {
        self.beams.insert((verb, entity, numbers), time_ns);
    }

    pub fn listed(&mut self, hold: Hold, is_new: bool, time_ns: i64) {
        self.ends.remove(&hold);
        if is_new {
            self.starts.entry(hold).or_insert(time_ns);
        }
    }

    pub fn let_go(&mut self, hold: Hold, time_ns: i64) {
        self.ends.insert(hold, time_ns);
    }

    /// Hands over all that is noted, and keeps only the ends of what `is_held` still.
    pub fn take(&mut self, is_held: impl Fn(&Hold) -> bool) -> Table {
        let row = |verb: Verb, owner, target, [emitter_id, beam_id]: [u8; 2], time_ns| EdgeRow {
            verb: verb as i32,
            owner: Key::of(owner),
            target: Key::reference(target),
            emitter_id,
            beam_id,
            time_ns,
        };
        let of_holds = |edges: &BTreeMap<Hold, i64>, lock: Verb, jam: Verb| -> Vec<_> {
            let verb = |effect| if effect == Effect::Lock { lock } else { jam };
            edges.iter().map(|(&(effect, owner, target), &ns)| row(verb(effect), owner, target, [0; 2], ns)).collect()
        };
        let mut rows = of_holds(&std::mem::take(&mut self.starts), Verb::TargetLocked, Verb::Jammed);
        rows.extend(of_holds(&self.ends, Verb::TargetReleased, Verb::JammingEnded));
        let beams = std::mem::take(&mut self.beams).into_iter();
        rows.extend(beams.map(|((verb, owner, numbers), time_ns)| row(verb, owner, Id::NOBODY, numbers, time_ns)));
        self.ends.retain(|hold, _| is_held(hold));
        Table::of(rows)
    }
}
