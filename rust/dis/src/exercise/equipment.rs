//! Everything that entities carry: beams, IFF, radios and data links.

use std::cmp::Reverse;

use super::Moment;
use super::beams::Beams;
use super::carried::{Carried, Upkeep};
use super::entities::Entities;
use crate::pdu::{self, Body};
use crate::rows::Table;
use crate::rows::equipment::{Iff, IffRow, NetworkRow, Radio, RadioRow, SelectedRadioRow, TdlNetwork};

/// How long equipment is held after its last report.
#[derive(Clone, Copy, Debug)]
pub struct EquipmentTimeouts {
    /// Radios, and the data links that they carry.
    pub radio_ns: i64,
    /// Beams.
    pub beam_ns: i64,
    /// IFF systems.
    pub iff_ns: i64,
}

/// Reports of equipment whose entity never came.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unclaimed {
    /// Transmitter PDUs.
    pub radios: u64,
    /// Data-link Signal PDUs.
    pub links: u64,
    /// Beams of Emission PDUs.
    pub beams: u64,
    /// IFF PDUs.
    pub iff: u64,
}

#[derive(Default)]
pub struct Equipment {
    beams: Beams,
    iff: Carried<Iff>,
    radios: Carried<Radio>,
    links: Carried<TdlNetwork>,
}

impl Equipment {
    pub fn report(&mut self, body: &Body, moment: Moment, timeouts: EquipmentTimeouts, entities: &mut Entities) {
        match body {
            Body::Emission(emission) => self.beams.report(emission, moment, timeouts.beam_ns, entities),
            Body::Iff(iff) => {
                self.iff.report((iff.entity, iff_rank(iff)), Iff::new(iff), moment, timeouts.iff_ns, entities);
            }
            Body::Transmitter(radio) => {
                let key = (radio.entity, radio.radio.into());
                self.radios.report(key, Radio::new(radio), moment, timeouts.radio_ns, entities);
            }
            Body::Signal(signal) => {
                let Some(name) = signal.link_name() else { return };
                let net = signal.link16.map_or(0, |header| header.net);
                let number = u64::from(signal.radio) << 32 | u64::from(signal.link_type) << 8 | u64::from(net);
                let network = TdlNetwork::new(name, signal);
                self.links.report((signal.entity, number), network, moment, timeouts.radio_ns, entities);
            }
            _ => {}
        }
    }

    pub fn kinds(&mut self) -> [&mut dyn Upkeep; 4] {
        [&mut self.beams.carried, &mut self.iff, &mut self.radios, &mut self.links]
    }

    /// Adds the tables that have changed.
    pub fn write(&mut self, now_ns: i64, entities: &Entities, tables: &mut Vec<Table>) {
        self.beams.write(now_ns, entities, tables);
        if let Some(mut systems) = self.iff.changed(entities) {
            systems.dedup_by_key(|&mut (entity, _)| entity);
            tables.push(Table::collect(systems.into_iter().map(|(entity, &iff)| IffRow { entity, iff })));
        }
        if let Some(radios) = self.radios.changed(entities) {
            // The one in use stands for the entity: keyed before merely on, and then the lowest number.
            let selected = radios.chunk_by(|one, next| one.0 == next.0).filter_map(|own| {
                let &(entity, radio) =
                    own.iter().min_by_key(|(_, radio)| Reverse((radio.transmitting, radio.powered)))?;
                Some(SelectedRadioRow { entity, radio: radio.tuning() })
            });
            tables.push(Table::collect(selected));
            tables.push(Table::collect(radios.iter().map(|&(entity, &radios)| RadioRow { entity, radios })));
        }
        if let Some(links) = self.links.changed(entities) {
            tables.push(Table::collect(links.into_iter().map(|(entity, &networks)| NetworkRow { entity, networks })));
        }
    }

    /// Nothing ends by itself before this has passed.
    pub fn earliest_deadline_ns(&self) -> i64 {
        let others =
            [self.iff.earliest_deadline_ns(), self.radios.earliest_deadline_ns(), self.links.earliest_deadline_ns()];
        others.into_iter().fold(self.beams.earliest_deadline_ns(), i64::min)
    }

    pub fn refused(&self) -> u64 {
        self.beams.carried.refused + self.iff.refused + self.radios.refused + self.links.refused
    }

    pub fn unclaimed(&self, entities: &Entities) -> Unclaimed {
        Unclaimed {
            radios: self.radios.unclaimed(entities),
            links: self.links.unclaimed(entities),
            beams: self.beams.carried.unclaimed(entities),
            iff: self.iff.unclaimed(entities),
        }
    }
}

/// An entity has one IffComponent, and the lowest of its systems fills it: a transponder before an interrogator.
fn iff_rank(iff: &pdu::Iff) -> u64 {
    u64::from(iff.is_interrogator()) << 16 | u64::from(iff.system_type)
}
