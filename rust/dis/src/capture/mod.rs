//! DIS from a pcap or pcapng file.
//!
//! The file is streamed twice. A survey finds the ports that carry DIS, the exercises and any damage, so that all of
//! it can be said before a recording is begun. A replay then hands the datagrams over in step with a clock.

mod packets;
mod udp;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::ops::ControlFlow;

use foldhash::HashSet;

use crate::pdu::{Bundle, Id, looks_like_dis};
use packets::Packets;
use udp::{Datagram, Unwrapper};

/// Packets from several interfaces are often out of order by less than this, which does no harm.
const LATE_NS: i64 = 1_000_000_000;

/// Why a capture cannot be recorded. Each message reads on from the file's name.
#[derive(Debug, thiserror::Error)]
pub enum CaptureError {
    /// The system could not read it.
    #[error("cannot be read: {0}")]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("is not a pcap or pcapng capture")]
    NotACapture,
    /// It is a capture of something else.
    #[error("holds no DIS (packets looked at: {packets})")]
    NoDis {
        /// How many packets it holds.
        packets: u64,
    },
    /// No DIS was found, and some packets could not be looked into.
    #[error("holds no DIS that can be read: link type {0} is not supported")]
    UnknownLink(u32),
    /// No DIS was found, and some datagrams were captured only in part.
    #[error("holds no whole DIS PDU: its packets were cut short by the capture's snapshot length")]
    CutPackets,
}

/// The UDP datagrams of a capture, one at a time.
struct Datagrams<R: Read> {
    packets: Packets<R>,
    unwrapper: Unwrapper,
    packet_count: u64,
    current: Datagram,
}

impl<R: Read> Datagrams<R> {
    fn new(stream: R) -> Result<Self, CaptureError> {
        let packets = Packets::new(stream)?;
        Ok(Self { packets, unwrapper: Unwrapper::default(), packet_count: 0, current: Datagram::default() })
    }

    /// Moves `current` to the next datagram. False at the end.
    fn advance(&mut self) -> io::Result<bool> {
        let mut found = false;
        while !found {
            let more = self.packets.read(|packet| {
                self.packet_count += 1;
                found = self.unwrapper.unwrap(&packet, &mut self.current).is_some();
            })?;
            if !more {
                break;
            }
        }
        Ok(found)
    }
}

/// How much of one exercise there is. The greater of two has more entities, or else more PDUs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ExerciseSize {
    /// Distinct entity ids.
    pub entities: usize,
    /// PDUs of any type.
    pub pdus: u64,
}

/// What a capture holds.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// The UDP ports to which DIS was sent. Every datagram to one of them is taken for DIS.
    pub ports: BTreeSet<u16>,
    /// By exercise id.
    pub exercises: BTreeMap<u8, ExerciseSize>,
    /// How far the file makes sense. Anything beyond is a cut last packet, or damage.
    pub readable_bytes: u64,
    /// Packets before that point that are damaged in themselves.
    pub unreadable_packets: u64,
    /// DIS datagrams with a fragment missing.
    pub incomplete_datagrams: u64,
    /// PDUs that were captured over a second earlier than one before them in the file.
    pub late_pdus: u64,
    /// Those of them that are Entity States. As time never falls, one tick takes them all and keeps only the last.
    pub late_states: u64,
}

impl Survey {
    /// The exercise with most entities; of equals, the one with most PDUs and then the lowest id.
    pub fn largest_exercise(&self) -> Option<u8> {
        self.exercises.iter().rev().max_by_key(|(_, size)| **size).map(|(&id, _)| id)
    }
}

/// Makes a [`Survey`] in steps, so that the caller can show progress or give up.
pub struct Surveyor<R: Read> {
    datagrams: Datagrams<R>,
    survey: Survey,
    entities: HashSet<(u8, Id)>,
    latest_ns: i64,
}

impl<R: Read> Surveyor<R> {
    /// Reads the file's header.
    pub fn new(stream: R) -> Result<Self, CaptureError> {
        Ok(Self {
            datagrams: Datagrams::new(stream)?,
            survey: Survey::default(),
            entities: HashSet::default(),
            latest_ns: 0,
        })
    }

    /// Reads on for some milliseconds, and returns the bytes read so far, or `None` at the end.
    pub fn step(&mut self) -> io::Result<Option<u64>> {
        const DATAGRAMS_PER_STEP: usize = 100_000;
        for _ in 0..DATAGRAMS_PER_STEP {
            if !self.datagrams.advance()? {
                return Ok(None);
            }
            let Datagram { port, payload, time_ns, .. } = &self.datagrams.current;
            if !self.survey.ports.contains(port) {
                if !looks_like_dis(payload) {
                    continue;
                }
                self.survey.ports.insert(*port);
            }
            self.latest_ns = self.latest_ns.max(*time_ns);
            let is_late = self.latest_ns - time_ns > LATE_NS;
            for pdu in Bundle::new(payload).flatten() {
                let (exercise, entity) = (pdu.header.exercise, pdu.active_entity());
                let size = self.survey.exercises.entry(exercise).or_default();
                size.pdus += 1;
                size.entities += usize::from(entity.is_some_and(|id| self.entities.insert((exercise, id))));
                self.survey.late_pdus += u64::from(is_late);
                self.survey.late_states += u64::from(is_late && entity.is_some());
            }
        }
        Ok(Some(self.datagrams.packets.position))
    }

    /// What was found by the time [`Self::step`] reached the end.
    pub fn finish(self) -> Result<Survey, CaptureError> {
        let Datagrams { packets, unwrapper, packet_count, .. } = self.datagrams;
        if self.survey.ports.is_empty() {
            return Err(match unwrapper.unknown_link {
                Some(link) => CaptureError::UnknownLink(link.into()),
                None if unwrapper.saw_cut_datagram => CaptureError::CutPackets,
                None => CaptureError::NoDis { packets: packet_count },
            });
        }
        Ok(Survey {
            readable_bytes: packets.position,
            unreadable_packets: packets.unreadable,
            incomplete_datagrams: self.survey.ports.iter().filter_map(|port| unwrapper.incomplete.get(port)).sum(),
            ..self.survey
        })
    }
}

/// The DIS datagrams of a capture, in file order, on a clock that never falls.
pub struct Replay<R: Read> {
    datagrams: Datagrams<io::Take<R>>,
    ports: BTreeSet<u16>,
    next_time_ns: Option<i64>,
}

impl<R: Read> Replay<R> {
    /// Starts at the first DIS datagram. It reads as much as was surveyed, even if the file has grown since.
    pub fn new(stream: R, survey: &Survey) -> Result<Self, CaptureError> {
        let datagrams = Datagrams::new(stream.take(survey.readable_bytes))?;
        let mut replay = Self { datagrams, ports: survey.ports.clone(), next_time_ns: None };
        replay.advance()?;
        Ok(replay)
    }

    /// When the next datagram was captured, or `None` at the end.
    pub fn next_time_ns(&self) -> Option<i64> {
        self.next_time_ns
    }

    /// Hands `receive` each datagram up to `until_ns`, with its time, until it breaks. False if there was none.
    pub fn play(&mut self, until_ns: i64, mut receive: impl FnMut(&[u8], i64) -> ControlFlow<()>) -> io::Result<bool> {
        let mut has_played = false;
        while let Some(time_ns) = self.next_time_ns.filter(|&time_ns| time_ns <= until_ns) {
            has_played = true;
            let flow = receive(&self.datagrams.current.payload, time_ns);
            self.advance()?;
            if flow.is_break() {
                break;
            }
        }
        Ok(has_played)
    }

    fn advance(&mut self) -> io::Result<()> {
        let previous_ns = self.next_time_ns.take();
        while self.next_time_ns.is_none() && self.datagrams.advance()? {
            let datagram = &self.datagrams.current;
            if self.ports.contains(&datagram.port) {
                self.next_time_ns = previous_ns.max(Some(datagram.time_ns));
            }
        }
        Ok(())
    }

    /// The bytes read so far.
    pub fn position(&self) -> u64 {
        self.datagrams.packets.position
    }
}
