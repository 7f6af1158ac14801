//! Gathers messages into chunks.

use std::collections::BTreeMap;
use std::io::{self, Write};

use mcap::records::{MessageHeader, MessageIndexEntry, op};

use crate::record::record;

/// A chunk is closed once it holds this much.
pub const CHUNK_TARGET_BYTES: usize = 1 << 20;

/// What the messages of a channel are, which tells a compression how to treat them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChannelRole {
    /// One station's frames, each much like the one before.
    Frames,
    /// A station's keyframes, at which reading may start.
    Keyframes,
    /// Anything else.
    Other,
}

/// One message for a recording.
pub struct Message {
    /// The id of a channel that has been written before it.
    pub channel: u16,
    /// MCAP keeps its low 32 bits.
    pub sequence: u64,
    /// UTC, in nanoseconds since 1970.
    pub time_ns: u64,
    /// Shared with whoever made it, so that queueing copies nothing.
    pub bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
}

impl Message {
    pub(crate) fn data(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }
}

/// The messages of a chunk that is still open.
#[derive(Default)]
pub struct Chunk {
    /// Each with the start of its record.
    pub messages: Vec<(Vec<u8>, Message)>,
    pub index: BTreeMap<u16, Vec<MessageIndexEntry>>,
    pub size_bytes: usize,
}

impl Chunk {
    pub fn push(&mut self, message: Message) {
        let (channel_id, log_time) = (message.channel, message.time_ns);
        let header = MessageHeader { channel_id, sequence: message.sequence as u32, log_time, publish_time: log_time };
        let head = record(op::MESSAGE, &header, message.data().len());
        self.index.entry(channel_id).or_default().push(MessageIndexEntry { log_time, offset: self.size_bytes as u64 });
        self.size_bytes += head.len() + message.data().len();
        self.messages.push((head, message));
    }

    pub fn message_count(&self) -> usize {
        self.messages.len()
    }

    /// The bytes of the messages themselves.
    pub fn payload_bytes(&self) -> usize {
        self.messages.iter().map(|(_, message)| message.data().len()).sum()
    }

    pub fn parts(&self) -> impl Iterator<Item = &[u8]> {
        self.messages.iter().flat_map(|(head, message)| [head, message.data()])
    }

    pub fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        self.parts().try_for_each(|part| out.write_all(part))
    }
}
