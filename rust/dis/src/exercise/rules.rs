//! The settings that shape an exercise's tables.

use super::equipment::EquipmentTimeouts;
use crate::pdu::{EntityState, EntityType};

/// How an exercise is kept.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// How long things are held after their last report.
    pub timeouts: Timeouts,
    /// The least time between an entity's publications.
    pub publish_intervals: PublishIntervals,
    /// Whether a Start/Resume or Stop/Freeze for everyone changes the run state.
    pub follows_orders: bool,
}

/// How long things are held after their last report.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// Entities.
    pub entity_ns: i64,
    /// Entities that stand still and report in version 7, which lets them do so less often.
    pub stationary_entity_ns: i64,
    /// Lasing episodes.
    pub designator_ns: i64,
    /// Radios, beams and IFF.
    pub equipment: EquipmentTimeouts,
}

impl Timeouts {
    pub(super) fn of(&self, entity: &EntityState) -> i64 {
        let may_be_slow = entity.version >= 7 && entity.motion.velocity_mps == [0.0; 3];
        if may_be_slow { self.stationary_entity_ns.max(self.entity_ns) } else { self.entity_ns }
    }
}

/// The least time between publications, by class of entity.
#[derive(Clone, Copy, Debug, Default)]
pub struct PublishIntervals {
    /// For munitions.
    pub munition_ns: i64,
    /// For all else, by domain. 0 stands for any that is not land, air, surface, subsurface or space.
    pub by_domain_ns: [i64; 6],
}

impl PublishIntervals {
    pub(super) fn of(&self, entity: EntityType) -> i64 {
        if entity.kind == EntityType::MUNITION {
            return self.munition_ns;
        }
        let domain = entity.own_domain().map_or(0, usize::from);
        *self.by_domain_ns.get(domain).unwrap_or(&self.by_domain_ns[0])
    }
}
