//! Things that an entity has for as long as they keep being reported.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::pdu::Id;

/// Values by entity and number, each with a deadline. They are kept in that order, so that output is repeatable.
pub struct Held<V> {
    entries: BTreeMap<(Id, u64), Entry<V>>,
    /// No deadline is earlier. Renewals leave it be, so the entries are swept once a timeout and not once a tick.
    earliest_deadline_ns: i64,
}

struct Entry<V> {
    value: V,
    deadline_ns: i64,
}

impl<V> Default for Held<V> {
    fn default() -> Self {
        Self { entries: BTreeMap::new(), earliest_deadline_ns: i64::MAX }
    }
}

impl<V> Held<V> {
    /// Holds `value` until `deadline_ns`.
    pub fn insert(&mut self, key: (Id, u64), value: V, deadline_ns: i64) {
        self.earliest_deadline_ns = self.earliest_deadline_ns.min(deadline_ns);
        self.entries.insert(key, Entry { value, deadline_ns });
    }

    pub fn take(&mut self, key: (Id, u64)) -> Option<V> {
        self.entries.remove(&key).map(|entry| entry.value)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The value, even if it is overdue and not yet swept.
    pub fn get(&self, key: (Id, u64)) -> Option<&V> {
        self.entries.get(&key).map(|entry| &entry.value)
    }

    pub fn values_of(&self, entity: Id) -> impl Iterator<Item = &V> {
        self.entries.range((entity, 0)..=(entity, u64::MAX)).map(|(_, entry)| &entry.value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id, &V)> {
        self.entries.iter().map(|(&(entity, _), entry)| (entity, &entry.value))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Id, &mut V)> {
        self.entries.iter_mut().map(|(&(entity, _), entry)| (entity, &mut entry.value))
    }

    /// Removes those of the entity's values with these numbers that are `doomed`, and says whether there were any.
    pub fn remove(&mut self, entity: Id, numbers: RangeInclusive<u64>, mut doomed: impl FnMut(&V) -> bool) -> bool {
        let range = (entity, *numbers.start())..=(entity, *numbers.end());
        self.entries.extract_if(range, |_, entry| doomed(&entry.value)).count() > 0
    }

    /// Removes what is overdue, and hands it to `expired`.
    pub fn expire(&mut self, now_ns: i64, mut expired: impl FnMut(Id, &V)) {
        if now_ns <= self.earliest_deadline_ns {
            return;
        }
        self.earliest_deadline_ns = i64::MAX;
        self.entries.retain(|&(entity, _), entry| {
            let is_good = now_ns <= entry.deadline_ns;
            if is_good {
                self.earliest_deadline_ns = self.earliest_deadline_ns.min(entry.deadline_ns);
            } else {
                expired(entity, &entry.value);
            }
            is_good
        });
    }

    /// Nothing expires before this has passed.
    pub fn earliest_deadline_ns(&self) -> i64 {
        self.earliest_deadline_ns
    }
}
