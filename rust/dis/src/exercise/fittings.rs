//! Each entity's variable parameters: its moving parts, its stores and its ties to others.
//!
//! Turrets move with nearly every report, so a part's new value is written straight into its row. The tables are
//! made anew only when something else changes.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use foldhash::HashMap;

use super::Moment;
use super::carried::Upkeep;
use super::entities::{Departure, Entities};
use crate::pdu::{Id, Parameter, Pdu};
use crate::rows::Table;
use crate::rows::parameters::{ParameterRows, PartRow, set_measures};

/// As many as one PDU can hold.
const PARAMETER_LIMIT: usize = u8::MAX as usize;

struct Fitted {
    parameters: Vec<Parameter>,
    /// Which PDU last reported them.
    ordinal: u64,
    /// Where its rows of parts start, unless the tables are stale.
    first_part: usize,
}

pub struct Fittings {
    of_entity: HashMap<Id, Fitted>,
    parts: Arc<Vec<PartRow>>,
    is_stale: bool,
    refused: u64,
    /// The parameters of the report at hand.
    reported: Vec<Parameter>,
}

impl Default for Fittings {
    fn default() -> Self {
        Self { of_entity: HashMap::default(), parts: Arc::default(), is_stale: true, refused: 0, reported: Vec::new() }
    }
}

impl Fittings {
    /// Takes the parameters of an entity's report, and returns how many of them cannot be recorded.
    #[inline]
    pub fn report(&mut self, entity: Id, pdu: &Pdu, moment: Moment) -> u64 {
        if pdu.parameters().len() == 0 && self.of_entity.is_empty() {
            return 0;
        }
        self.reported.clear();
        self.reported.extend(pdu.parameters());
        let other_count = self.reported.iter().filter(|parameter| matches!(parameter, Parameter::Other)).count();
        match self.of_entity.entry(entity) {
            Entry::Vacant(_) if self.reported.is_empty() => {}
            Entry::Vacant(place) => {
                place.insert(Fitted { parameters: self.reported.clone(), ordinal: moment.ordinal, first_part: 0 });
                self.is_stale = true;
            }
            Entry::Occupied(place) => {
                let fitted = place.into_mut();
                if pdu.is_update() {
                    self.refused += fill_in(&mut self.reported, &fitted.parameters);
                }
                let pairs = || fitted.parameters.iter().zip(&self.reported);
                self.is_stale |= fitted.parameters.len() != self.reported.len()
                    || !pairs().all(|(earlier, later)| earlier.has_at_most_moved(later));
                if !self.is_stale {
                    set_measures(&mut Arc::make_mut(&mut self.parts)[fitted.first_part..], &self.reported);
                }
                fitted.parameters.clone_from(&self.reported);
                fitted.ordinal = moment.ordinal;
            }
        }
        other_count as u64
    }

    /// Adds the parts, and the other tables if they have changed.
    pub fn write(&mut self, entities: &Entities, tables: &mut Vec<Table>) {
        if std::mem::take(&mut self.is_stale) {
            let live =
                self.of_entity.iter_mut().filter_map(|(&entity, fitted)| Some((entities.row_of(entity)?, fitted)));
            let (mut live, mut rows) = (live.collect::<Vec<_>>(), ParameterRows::default());
            live.sort_unstable_by_key(|&(row, _)| row);
            for (row, fitted) in live {
                fitted.first_part = rows.parts.len();
                rows.add(row, &fitted.parameters);
            }
            self.parts = Arc::new(rows.parts);
            tables.extend([Table::of(rows.stations), Table::of(rows.parents), Table::of(rows.associations)]);
        }
        tables.push(Table::shared(&self.parts));
    }
}

/// An Update may hold only what has changed. This adds what it leaves out, and returns how many did not fit.
fn fill_in(changes: &mut Vec<Parameter>, earlier: &[Parameter]) -> u64 {
    let mut all = earlier.to_vec();
    for &change in changes.iter() {
        match all.iter().position(|parameter| parameter.has_subject_of(&change)) {
            Some(index) => all[index] = change,
            None => all.push(change),
        }
    }
    let excess = all.len().saturating_sub(PARAMETER_LIMIT);
    all.truncate(PARAMETER_LIMIT);
    *changes = all;
    excess as u64
}

impl Upkeep for Fittings {
    fn placed(&mut self, entity: Id) {
        self.is_stale |= self.of_entity.contains_key(&entity);
    }

    fn departed(&mut self, departure: &Departure) {
        [Some(departure.entity), departure.moved].into_iter().flatten().for_each(|entity| self.placed(entity));
        if self.of_entity.get(&departure.entity).is_some_and(|fitted| fitted.ordinal <= departure.ordinal) {
            self.of_entity.remove(&departure.entity);
        }
    }

    /// They last for as long as their entity does.
    fn expire(&mut self, _: i64, _: &mut Entities) {}

    fn take_refused(&mut self) -> u64 {
        std::mem::take(&mut self.refused)
    }
}
