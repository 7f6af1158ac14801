//! What a writer and its threads share: the options, the jobs that are queued, and how far they have come.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use heat_datagrams::Datagrams;
use mcap::records::Metadata;

use crate::chunk::{ChannelRole, Chunk, Message};
use crate::compression::Compression;

/// How to write a recording.
#[derive(Debug, Clone, Copy)]
pub struct Options {
    /// Replace a file that is already there.
    pub overwrite: bool,
    /// How chunks are compressed while the writer keeps up.
    pub compression: Compression,
    /// With more than this queued, zstd gives way to LZ4; with twice as much, both give way to none.
    pub hurry_above_bytes: Option<usize>,
}

impl Options {
    /// Only a source that cannot wait makes the writer hurry.
    pub(crate) fn is_live(&self) -> bool {
        self.hurry_above_bytes.is_some()
    }

    pub(crate) fn compression_of(&self, chunk: &Chunk, queued_bytes: usize) -> Compression {
        // `delta` knows only frames, and its chunks must be read in a row, which those of datagrams stay out of.
        let is_unsuited = self.compression == Compression::Delta && chunk.holds_datagrams();
        match (if is_unsuited { Compression::Zstd } else { self.compression }, self.hurry_above_bytes) {
            // It takes less time than the tick, so what it waits for is the disk, and more bytes would not help.
            (Compression::Delta, _) => Compression::Delta,
            (_, Some(limit)) if queued_bytes / 2 > limit => Compression::None,
            (Compression::Zstd, Some(limit)) if queued_bytes > limit => Compression::Lz4,
            (compression, _) => compression,
        }
    }
}

/// One thing to write.
pub enum Job {
    Channel(u16, String, BTreeMap<String, String>, ChannelRole),
    Message(Message),
    DatagramSchema(String, Vec<u8>),
    Datagrams(u16, Arc<Datagrams>),
    Metadata(Metadata),
}

/// How far the writing has come.
#[derive(Default)]
pub struct QueueState {
    pub queued_bytes: usize,
    pub queued_count: usize,
    pub is_done: bool,
    pub file_bytes: u64,
    pub failure: Option<Arc<io::Error>>,
}

#[derive(Default)]
pub struct Shared {
    state: Mutex<QueueState>,
    pub changed: Condvar,
}

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, QueueState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn report(&self, result: io::Result<()>) {
        if let Err(error) = result {
            self.lock().failure.get_or_insert(Arc::new(error));
            self.changed.notify_all();
        }
    }

    pub fn check(&self) -> io::Result<()> {
        self.lock().failure.clone().map_or(Ok(()), |error| Err(io::Error::new(error.kind(), error)))
    }
}
