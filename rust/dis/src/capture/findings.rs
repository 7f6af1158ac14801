//! What reading a capture found besides its DIS: damage, gaps, and why it may hold none.

use std::collections::{BTreeMap, BTreeSet};

/// How an input ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// After a whole record.
    Whole,
    /// In the middle of its last packet.
    Cut {
        /// What there is of that packet.
        bytes: u64,
    },
    /// Where it stopped making sense.
    Damaged {
        /// How many bytes came before, uncompressed.
        offset: u64,
        /// How many are known to follow.
        unread_bytes: u64,
    },
}

/// Why a capture gives no DIS. Each message reads on from the capture's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant is described by its message")]
pub enum NoDis {
    #[error("is damaged at byte {offset}, before any DIS")]
    Damaged { offset: u64 },
    #[error("holds no packets")]
    NoPackets,
    #[error("holds DIS of version {0}, and only versions 4 to 7 can be read")]
    Version(u8),
    #[error("holds DIS over TCP, to port {0}, and only DIS over UDP can be read")]
    OverTcp(u16),
    #[error("has packets of link type {0}, which cannot be read: capture on an Ethernet or loopback interface")]
    UnknownLink(u16),
    #[error("holds no whole DIS PDU: the capture's snapshot length cut its packets at {0} bytes")]
    CutPackets(usize),
    #[error("holds only parts of UDP datagrams: a capture filter on a port leaves out all fragments but the first")]
    Fragments,
    #[error("holds no UDP, which DIS is sent over (packets looked at: {packets})")]
    NoUdp { packets: u64 },
    #[error("holds no DIS: its UDP is something else (busiest ports: {})", ports.join(", "))]
    OtherUdp { ports: Vec<String> },
}

/// What was found by the end of a capture.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// The UDP ports to which DIS was sent. Every datagram to one of them is taken for DIS.
    pub ports: BTreeSet<u16>,
    /// Why there are none, if there are none.
    pub no_dis: Option<NoDis>,
    /// The inputs that did not end after a whole record, by name.
    pub bad_endings: Vec<(String, Ending)>,
    /// Packets that are damaged in themselves.
    pub unreadable_packets: u64,
    /// By link type, the packets that could not be looked into.
    pub unknown_links: BTreeMap<u16, u64>,
    /// DIS datagrams with a fragment missing.
    pub incomplete_datagrams: u64,
    /// DIS datagrams that were captured only in part.
    pub cut_datagrams: u64,
    /// The length at which packets were cut.
    pub snapshot_bytes: usize,
    /// PDUs that were captured over a second earlier than one before them.
    pub late_pdus: u64,
    /// Those of them that are Entity States. As time never falls, one tick takes them all and keeps only the last.
    pub late_states: u64,
}
