//! Applies frames to the state of each station.

use std::mem::take;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::batch::{Batch, Gatherer, Life};
use crate::columns::Field;
use crate::entity::{Entity, Gated, Publication};
use crate::selection::Selection;
use heat_wire::{Malformed, Value, Wire, find, for_each_varint, put_bytes};

// Field numbers of SimulationFrame and EntityState.
const ENTITIES: u64 = 4;
const EVENTS: u64 = 5;
const REMOVED_ENTITY_IDS: u64 = 6;
const GATED_COMPONENTS: u64 = 7;
const ENTITY: u64 = 1;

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
    pub time_ns: i64,
    /// To be added to the times inside it.
    pub clock_offset_ms: i64,
    pub bytes: &'a [u8],
}

#[derive(Default)]
struct Station {
    entities: Vec<Entity>,
    places: FxHashMap<u64, usize>,
    /// The latest, and those before them.
    departed: [FxHashMap<u64, Entity>; 2],
    gated: Gated,
    clock_offset_ms: i64,
}

/// The state of some stations, as their frames go by.
pub struct Replay {
    stations: Vec<Station>,
    selection: Selection,
    gatherer: Gatherer,
    is_gathering: bool,
    life_count: u64,
}

impl Replay {
    /// `components` are the fields of Component to decode, once [`Self::begin`] has been called.
    pub fn new(station_count: usize, components: &[Field], selection: Selection) -> Self {
        let stations = std::iter::repeat_with(Station::default).take(station_count).collect();
        Self { stations, selection, gatherer: Gatherer::new(components), is_gathering: false, life_count: 0 }
    }

    /// Applies a frame, and gives a serialized frame of its events alone. After an error it is applied in part.
    pub fn apply(&mut self, frame: Frame) -> Result<Vec<u8>, Malformed> {
        let station = frame.station as usize;
        self.stations[station].clock_offset_ms = frame.clock_offset_ms;
        self.gatherer.set_clock_offset(frame.clock_offset_ms);
        if frame.is_keyframe {
            self.prepare_for_keyframe(frame)?;
        }
        let (mut wire, mut news, mut next_place) = (Wire(frame.bytes), Publication::default(), 0);
        let (mut events, mut removed) = (Vec::new(), Vec::new());
        while let Some(field) = wire.field()? {
            match field {
                (ENTITIES, Value::Bytes(state)) => {
                    news.parse(entity_of(state)?)?;
                    next_place = self.publish(&frame, &mut news, next_place)? + 1;
                }
                (EVENTS, Value::Bytes(event)) => put_bytes(EVENTS, event, &mut events),
                (REMOVED_ENTITY_IDS, ids) => for_each_varint(ids, |id| removed.push(id))?,
                _ => {}
            }
        }
        removed.into_iter().for_each(|id| self.remove(station, id, frame.time_ns));
        Ok(events)
    }

    /// Removes the entities that the keyframe lacks, and takes its list of gated components.
    fn prepare_for_keyframe(&mut self, frame: Frame) -> Result<(), Malformed> {
        let (mut wire, mut news) = (Wire(frame.bytes), Publication::default());
        let (mut gated, mut kept) = (Gated::default(), FxHashSet::default());
        while let Some(field) = wire.field()? {
            match field {
                (ENTITIES, Value::Bytes(state)) => {
                    news.parse(entity_of(state)?)?;
                    kept.insert(news.id);
                }
                (GATED_COMPONENTS, numbers) => for_each_varint(numbers, |number| gated.insert(number))?,
                _ => {}
            }
        }
        let station = frame.station as usize;
        let ids = self.stations[station].entities.iter().map(|entity| entity.id);
        let gone: Vec<_> = ids.filter(|id| !kept.contains(id)).collect();
        gone.into_iter().for_each(|id| self.remove(station, id, frame.time_ns));
        self.stations[station].gated = gated;
        Ok(())
    }

    /// Gives the entity's place. Frames keep much the same order, so `likely_place` saves most look-ups.
    #[inline]
    fn publish(&mut self, frame: &Frame, news: &mut Publication, likely_place: usize) -> Result<usize, Malformed> {
        let Station { entities, places, gated, .. } = &mut self.stations[frame.station as usize];
        let place = match entities.get(likely_place) {
            Some(entity) if entity.id == news.id => likely_place,
            _ => *places.entry(news.id).or_insert_with(|| {
                self.life_count += 1;
                entities.push(Entity::new(news.id, frame.station, self.life_count));
                entities.len() - 1
            }),
        };
        let entity = &mut entities[place];
        let (was_selected, was_alive) = (entity.is_selected, !entity.is_new() && !entity.is_killed);
        entity.update(news, frame.is_keyframe, gated, &self.selection)?;
        if frame.is_keyframe && entity.last_ns == frame.time_ns {
            // The frame that the keyframe follows has given these rows already.
            news.components.retain(|(number, _)| gated.contains(*number));
        }
        entity.last_ns = frame.time_ns;
        if self.is_gathering && was_alive && entity.is_killed {
            self.gatherer.kills.push((entity.life, frame.time_ns));
        }
        if self.is_gathering && entity.is_selected {
            entity.first_ns.get_or_insert(frame.time_ns);
            entity.update_count += u64::from(!frame.is_keyframe);
            if !was_selected {
                add_state(&mut self.gatherer, entity, frame.time_ns, gated, true)?;
                return Ok(place);
            }
            for &(number, bytes) in &news.components {
                self.gatherer.add_row(entity, frame.time_ns, number, bytes)?;
            }
        }
        Ok(place)
    }

    fn remove(&mut self, station: usize, id: u64, time_ns: i64) {
        let Station { entities, places, departed, gated, .. } = &mut self.stations[station];
        let Some(place) = places.remove(&id) else { return };
        let entity = entities.swap_remove(place);
        if let Some(moved) = entities.get(place) {
            places.insert(moved.id, place);
        }
        add_life(&mut self.gatherer, &entity, Some(time_ns), gated);
        if departed[0].len() == REMEMBERED_DEPARTURES {
            departed[1] = take(&mut departed[0]);
        }
        departed[0].insert(id, entity);
    }

    /// Starts gathering, with a row at `time_ns` for each gated component in force, or `with_all` for every one.
    pub fn begin(&mut self, time_ns: i64, with_all: bool) -> Result<(), Malformed> {
        self.is_gathering = true;
        for Station { entities, gated, clock_offset_ms, .. } in &mut self.stations {
            self.gatherer.set_clock_offset(*clock_offset_ms);
            for entity in entities.iter_mut().filter(|entity| entity.is_selected) {
                (entity.first_ns, entity.last_ns) = (Some(time_ns), time_ns);
                add_state(&mut self.gatherer, entity, time_ns, gated, with_all)?;
            }
        }
        Ok(())
    }

    /// Puts the lives that are still going on into the batch.
    pub fn end(&mut self) {
        for Station { entities, gated, .. } in &self.stations {
            entities.iter().for_each(|entity| add_life(&mut self.gatherer, entity, None, gated));
        }
    }

    /// About how much memory the batch takes so far.
    pub fn batch_bytes(&self) -> usize {
        self.gatherer.size_bytes()
    }

    /// Hands over what has been gathered.
    pub fn take_batch(&mut self) -> Batch {
        self.gatherer.take()
    }

    /// An entity that is there, or that left not long ago.
    pub fn entity(&self, station: u32, id: u64) -> Option<&Entity> {
        let Station { entities, places, departed, .. } = &self.stations[station as usize];
        places.get(&id).map(|&place| &entities[place]).or_else(|| departed.iter().find_map(|gone| gone.get(&id)))
    }

    /// Whether the selection wants an entity, even one that is known by its id alone.
    pub fn wants(&self, station: u32, id: u64) -> bool {
        self.entity(station, id).map_or_else(|| self.selection.wants(id, &[], 0), |entity| entity.is_selected)
    }

    /// The entities that a station has now.
    pub fn entities(&self, station: u32) -> &[Entity] {
        &self.stations[station as usize].entities
    }

    /// An entity's whole state, as a serialized Entity.
    pub fn serialize(&self, entity: &Entity) -> Vec<u8> {
        entity.serialize(&self.stations[entity.station as usize].gated)
    }
}

#[inline(always)]
fn entity_of(state: &[u8]) -> Result<&[u8], Malformed> {
    Ok(if let Some(Value::Bytes(entity)) = find(state, ENTITY)? { entity } else { &[] })
}

fn add_state(
    gatherer: &mut Gatherer,
    entity: &mut Entity,
    time_ns: i64,
    gated: &Gated,
    with_all: bool,
) -> Result<(), Malformed> {
    let components = entity.components(gated).into_iter().filter(|(number, _)| with_all || gated.contains(*number));
    let components: Vec<_> = components.map(|(number, bytes)| (number, bytes.to_vec())).collect();
    components.iter().try_for_each(|(number, bytes)| gatherer.add_row(entity, time_ns, *number, bytes))
}

fn add_life(gatherer: &mut Gatherer, entity: &Entity, left_ns: Option<i64>, gated: &Gated) {
    if let &Entity { first_ns: Some(first_ns), life: number, station, last_ns, update_count, .. } = entity {
        let state = entity.serialize(gated);
        gatherer.add_life(Life { number, station, first_ns, last_ns, left_ns, update_count, state });
    }
}
