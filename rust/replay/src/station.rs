//! One station's world: the entities that it has, those that left lately, and its clocks.

use std::mem::take;

use rustc_hash::FxHashMap;

use crate::entity::{Entity, Gated};
use crate::geodesy::Place;

/// Events name entities that have left, such as a spent missile. At least this many of them are remembered.
const REMEMBERED_DEPARTURES: usize = 20_000;

/// A serialized SimulationFrame and where it belongs.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs)]
pub struct Frame<'a> {
    /// Counts from 0.
    pub station: u32,
    /// A keyframe replaces its station's state.
    pub is_keyframe: bool,
    /// The low bits of the frame's own. It is 0 in the keyframe that opens a session.
    pub sequence: u32,
    pub time_ns: i64,
    /// To be added to the times inside it.
    pub clock_offset_ms: i64,
    pub bytes: &'a [u8],
}

/// One instant, by the recorder's clock and by the simulation's.
#[derive(Debug, Clone, Copy, Default)]
pub struct Moment {
    pub time_ns: i64,
    pub simulation_seconds: Option<f64>,
}

impl Moment {
    /// In simulation time if that is known, since it leaves out pauses.
    pub fn seconds_since(self, earlier: Self) -> f64 {
        let simulated = self.simulation_seconds.zip(earlier.simulation_seconds).map(|(end, start)| end - start);
        let simulated = simulated.filter(|seconds| (0.0..f64::INFINITY).contains(seconds));
        simulated.unwrap_or((self.time_ns - earlier.time_ns) as f64 / 1e9)
    }
}

/// One recorder's view of the exercise.
#[derive(Default)]
pub struct Station {
    /// Counts from 0.
    pub number: usize,
    pub name: String,
    pub entities: Vec<Entity>,
    slots: FxHashMap<u64, usize>,
    /// The latest, and those before them.
    departed: [FxHashMap<u64, Entity>; 2],
    pub gated: Gated,
    pub clock_offset_ms: i64,
    /// Of its latest frame.
    pub now: Moment,
    /// The time of the frame before that.
    pub previous_ns: i64,
    /// The sequence and time of its latest frame, while none has been missed since a keyframe.
    pub in_step: Option<(u32, i64)>,
}

impl Station {
    pub fn new(number: usize, name: String) -> Self {
        Self { number, name, ..Self::default() }
    }

    /// Moves on to a frame. Tells whether that is news, which a keyframe is not if no frame has been missed.
    pub fn advance(&mut self, frame: &Frame) -> bool {
        let (last, mark) = (self.in_step, Some((frame.sequence, frame.time_ns)));
        if frame.is_keyframe && last == mark {
            return false;
        }
        let follows = last.is_some_and(|(sequence, _)| sequence.wrapping_add(1) == frame.sequence);
        self.in_step = mark.filter(|_| frame.is_keyframe || follows);
        (self.previous_ns, self.clock_offset_ms) = (self.now.time_ns, frame.clock_offset_ms);
        self.now = Moment { time_ns: frame.time_ns, simulation_seconds: None };
        true
    }

    /// Where an entity is in `entities`, to which it is added if it is new. Frames keep much the same order, so
    /// `likely_slot` saves most look-ups.
    #[inline]
    pub fn slot(&mut self, id: u64, likely_slot: usize, stay_count: &mut u64) -> usize {
        if self.entities.get(likely_slot).is_some_and(|entity| entity.id == id) {
            return likely_slot;
        }
        *self.slots.entry(id).or_insert_with(|| {
            *stay_count += 1;
            self.entities.push(Entity::new(id, *stay_count, self.now.time_ns));
            self.entities.len() - 1
        })
    }

    /// Tells whether it was there.
    pub fn remove(&mut self, id: u64) -> bool {
        let Some(slot) = self.slots.remove(&id) else { return false };
        let mut entity = self.entities.swap_remove(slot);
        if let Some(moved) = self.entities.get(slot) {
            self.slots.insert(moved.id, slot);
        }
        if self.departed[0].len() == REMEMBERED_DEPARTURES {
            self.departed[1] = take(&mut self.departed[0]);
        }
        entity.left_ns = Some(self.now.time_ns);
        self.departed[0].insert(id, entity);
        true
    }

    /// An entity that is there, or that left not long ago.
    pub fn entity(&self, id: u64) -> Option<&Entity> {
        self.slots.get(&id).map(|&slot| &self.entities[slot]).or_else(|| self.departed(id))
    }

    /// An entity that is there.
    pub fn entity_mut(&mut self, id: u64) -> Option<&mut Entity> {
        self.slots.get(&id).map(|&slot| &mut self.entities[slot])
    }

    /// An entity as it last left.
    pub fn departed(&self, id: u64) -> Option<&Entity> {
        self.departed.iter().find_map(|gone| gone.get(&id))
    }

    pub fn forget_departed(&mut self) {
        self.departed = Default::default();
    }

    pub fn place_of(&self, id: u64, time_ns: i64) -> Option<Place> {
        self.entity(id)?.place_at(time_ns, self.clock_offset_ms)
    }
}
