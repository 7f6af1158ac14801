//! The components that variable parameter records fill. In each table `entity` is a row of the entity table.

use super::cell::{Cell, Code, Key, Number, rows};
use super::common::{DisEntityType, finite};
use crate::pdu::{self, Articulation, Attachment, Parameter};

rows! {
    PartRow { entity: u32, parts: Part }
    StationRow { entity: u32, stations: WeaponStation }
    ParentRow { entity: u32, link: LinkedEntity }
    AssociationRow { entity: u32, associations: Association }

    /// After the two codes come the measures, in the order in which DIS numbers them from 1.
    Part {
        dis_type_class: u32,
        parent_dis_type_class: Number,
        position: f32,
        position_rate: f32,
        extension: f32,
        extension_rate: f32,
        x: f32,
        x_rate: f32,
        y: f32,
        y_rate: f32,
        z: f32,
        z_rate: f32,
        azimuth: f32 = "rad",
        azimuth_rate: f32 = "rad/s",
        elevation: f32 = "rad",
        elevation_rate: f32 = "rad/s",
        rotation: f32 = "rad",
        rotation_rate: f32 = "rad/s",
    }
    WeaponStation { index: u32, quantity: u8, munition_type: DisEntityType }
    LinkedEntity { parent_entity_id: Key, link_type: Code }
    Association {
        other_entity_id: Key,
        status: u8,
        association_type: u8,
        station: u16,
        connection_type: u8,
        group_member_type: u8,
        group_number: u16,
    }
}

/// The rows of the four tables.
#[derive(Default)]
pub struct ParameterRows {
    pub parts: Vec<PartRow>,
    pub stations: Vec<StationRow>,
    pub parents: Vec<ParentRow>,
    pub associations: Vec<AssociationRow>,
}

impl ParameterRows {
    /// Adds those of the entity in this row of the entity table.
    pub fn add(&mut self, entity: u32, parameters: &[Parameter]) {
        let (first_part, first_parent) = (self.parts.len(), self.parents.len());
        for parameter in parameters {
            match parameter {
                Parameter::Articulation(measure) if self.parts[first_part..].iter().any(|row| row.is_of(measure)) => {}
                Parameter::Articulation(measure) => {
                    self.parts.push(PartRow { entity, parts: Part::new(measure, parameters) })
                }
                Parameter::Attachment(store) => self.stations.push(StationRow { entity, stations: store.into() }),
                Parameter::Association(tie) => {
                    self.associations.push(AssociationRow { entity, associations: tie.into() });
                    let link = LinkedEntity::new(tie).filter(|_| self.parents.len() == first_parent);
                    self.parents.extend(link.map(|link| ParentRow { entity, link }));
                }
                Parameter::Other => {}
            }
        }
        set_measures(&mut self.parts[first_part..], parameters);
    }
}

/// Writes the values of an entity's moving parts into `rows`, which start with its own.
pub fn set_measures(rows: &mut [PartRow], parameters: &[Parameter]) {
    for parameter in parameters {
        if let Parameter::Articulation(measure) = parameter
            && let Some(row) = rows.iter_mut().find(|row| row.is_of(measure))
        {
            row.parts.set(measure);
        }
    }
}

impl PartRow {
    fn is_of(&self, measure: &Articulation) -> bool {
        measure.part == { self.parts.dis_type_class }
    }
}

impl Part {
    fn new(measure: &Articulation, all: &[Parameter]) -> Self {
        let parent = match usize::from(measure.parent_record).checked_sub(1).and_then(|index| all.get(index)) {
            Some(Parameter::Articulation(parent)) if parent.part != measure.part => Some(parent.part),
            _ => None,
        };
        Self { dis_type_class: measure.part, parent_dis_type_class: parent.into(), ..Self::UNKNOWN }
    }

    fn set(&mut self, measure: &Articulation) {
        let at = std::mem::offset_of!(Self, position) + size_of::<f32>() * usize::from(measure.metric - 1);
        bytemuck::bytes_of_mut(self)[at..][..size_of::<f32>()].copy_from_slice(&finite(measure.value).to_ne_bytes());
    }
}

impl From<&Attachment> for WeaponStation {
    fn from(&Attachment { station, store, is_detached }: &Attachment) -> Self {
        let is_loaded = !is_detached && store != pdu::EntityType::default();
        Self { index: station, quantity: is_loaded.into(), munition_type: store.into() }
    }
}

impl From<&pdu::Association> for Association {
    fn from(tie: &pdu::Association) -> Self {
        let &pdu::Association {
            other,
            status,
            association_type,
            station,
            connection_type,
            group_member_type,
            group_number,
        } = tie;
        let other_entity_id = Key::reference(other);
        Self { other_entity_id, status, association_type, station, connection_type, group_member_type, group_number }
    }
}

impl LinkedEntity {
    /// The tie, if it is a physical one in which the other entity tows, carries or holds this one.
    fn new(tie: &pdu::Association) -> Option<Self> {
        const PHYSICAL_AS_FIRST_OBJECT: u8 = 1;
        const ATTACHED: Code = Code(1);
        const EMBARKED: Code = Code(2);
        const TOWED: Code = Code(3);
        const SLUNG: Code = Code(4);
        let link_type = match tie.association_type {
            1..=4 | 8..=14 => TOWED,
            5 | 30..=32 => ATTACHED,
            6 | 7 => EMBARKED,
            15 | 62 | 63 => SLUNG,
            _ => return None,
        };
        let parent = tie.other.named().filter(|_| tie.status == PHYSICAL_AS_FIRST_OBJECT)?;
        Some(Self { parent_entity_id: Key::of(parent), link_type })
    }
}
