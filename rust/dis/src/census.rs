//! Who is heard, and how much of what they send cannot be used.

use std::collections::BTreeMap;
use std::net::IpAddr;

use foldhash::HashMap;

use crate::pdu::{Malformed, Pdu};

/// Far more simulators than an exercise has. Any beyond are recorded all the same, and only go unlisted.
const SENDER_LIMIT: usize = 256;
const FAULT_LIMIT: usize = 64;

/// One simulator, as its PDUs show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sender {
    /// Where its datagrams come from.
    pub address: IpAddr,
    /// Its exercise.
    pub exercise: u8,
    /// Its site and application, if its PDUs name them.
    pub application: Option<(u16, u16)>,
}

/// How many PDUs have come from each sender.
#[derive(Default)]
pub(crate) struct Senders {
    counts: Vec<(Sender, u64)>,
    index_of: HashMap<Sender, usize>,
    latest_index: usize,
}

impl Senders {
    #[inline]
    pub fn count(&mut self, address: IpAddr, pdu: &Pdu) {
        let sender = Sender { address, exercise: pdu.header.exercise, application: pdu.application() };
        if self.counts.get(self.latest_index).is_none_or(|(latest, _)| *latest != sender) {
            let Some(index) = self.find(sender) else { return };
            self.latest_index = index;
        }
        self.counts[self.latest_index].1 += 1;
    }

    fn find(&mut self, sender: Sender) -> Option<usize> {
        if self.counts.len() < SENDER_LIMIT && !self.index_of.contains_key(&sender) {
            self.index_of.insert(sender, self.counts.len());
            self.counts.push((sender, 0));
        }
        self.index_of.get(&sender).copied()
    }

    pub fn counts(&self) -> &[(Sender, u64)] {
        &self.counts
    }
}

/// What is wrong with a PDU of a type that is recorded, and who sent it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fault {
    /// The PDU type.
    pub pdu_type: u8,
    /// Where it came from.
    pub sender: IpAddr,
    /// Why it cannot be used.
    pub cause: Malformed,
}

/// The traffic that never reached the recorded exercise.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Discarded {
    /// Datagrams that were copies of one just before.
    pub repeats: u64,
    /// PDUs that could not be decoded.
    pub malformed: u64,
    /// Those of them that would have been recorded. `None` takes those beyond a limit on the kinds of fault.
    pub unusable: BTreeMap<Option<Fault>, u64>,
    /// By exercise, the PDUs of other exercises.
    pub other_exercises: BTreeMap<u8, u64>,
}

impl Discarded {
    pub(crate) fn count_unusable(&mut self, fault: Fault) {
        let fault =
            Some(fault).filter(|_| self.unusable.len() < FAULT_LIMIT || self.unusable.contains_key(&Some(fault)));
        *self.unusable.entry(fault).or_default() += 1;
    }
}
