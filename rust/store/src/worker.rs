//! The writer's thread: gathers messages into chunks, compresses them and writes them.

use std::fs::File;
use std::io::{self, BufWriter};
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use crate::chunk::{CHUNK_TARGET_BYTES, Chunk};
use crate::compression::Compression;
use crate::container::Container;
use crate::pack::Packer;
use crate::predictor::Predictor;
use crate::queue::{Job, Options, Shared};

/// Nothing waits longer than this to be written and synced, however little there is.
const SYNC_INTERVAL: Duration = Duration::from_millis(500);

/// At a high rate a sync is asked for sooner, so that the disk works all along and has little left to do at the close.
const SYNC_AFTER_BYTES: u64 = 8 << 20;

/// More threads than this would outrun most disks.
const PACKER_LIMIT: usize = 4;

pub struct Worker<'a> {
    container: Container<BufWriter<File>>,
    options: Options,
    shared: &'a Shared,
    open: Chunk,
    /// Full ones, which wait only while another is already queued that can be compressed beside them.
    full: Vec<Chunk>,
    packers: Vec<Packer>,
    predictor: Predictor,
}

impl<'a> Worker<'a> {
    pub fn new(container: Container<BufWriter<File>>, options: Options, shared: &'a Shared) -> Self {
        // A live recording shares its machine with the tick and often a simulator. It compresses less instead.
        let is_alone = options.hurry_above_bytes.is_some() || options.compression == Compression::None;
        let packer_count =
            if is_alone { 1 } else { thread::available_parallelism().map_or(1, usize::from).min(PACKER_LIMIT) };
        let packers = std::iter::repeat_with(Packer::new).take(packer_count).collect();
        Self {
            container,
            options,
            shared,
            open: Chunk::default(),
            full: Vec::new(),
            packers,
            predictor: Predictor::new(),
        }
    }

    /// With nothing to do it sleeps until the next sync, unless it is unparked.
    pub fn run(&mut self, inbox: &Receiver<Job>, sync_requests: SyncSender<()>) -> io::Result<()> {
        let mut next_sync = Instant::now() + SYNC_INTERVAL;
        let mut synced_bytes = 0;
        loop {
            let job = inbox.try_recv();
            let is_idle = job.is_err();
            match job {
                Ok(Job::Channel(id, topic, metadata, role)) => {
                    self.predictor.add_channel(id, role);
                    self.container.write_channel(id, topic, metadata)?;
                }
                Ok(Job::Message(message)) => self.open.push(message),
                Ok(Job::Metadata(metadata)) => self.container.write_metadata(metadata)?,
                Err(TryRecvError::Empty) => {}
                Err(TryRecvError::Disconnected) => break,
            }
            let is_full = self.open.size_bytes >= CHUNK_TARGET_BYTES;
            let is_due = Instant::now() >= next_sync || self.container.size_bytes() >= synced_bytes + SYNC_AFTER_BYTES;
            if is_due && (is_idle || is_full) {
                self.write_all()?;
                self.container.flush()?;
                // If a request is still waiting, it covers these bytes too.
                _ = sync_requests.try_send(());
                (next_sync, synced_bytes) = (Instant::now() + SYNC_INTERVAL, self.container.size_bytes());
            } else if is_full {
                self.full.push(std::mem::take(&mut self.open));
                if self.full.len() == self.packers.len() || self.backlog_bytes() < CHUNK_TARGET_BYTES {
                    self.write_all()?;
                }
            } else if is_idle {
                thread::park_timeout(next_sync.saturating_duration_since(Instant::now()));
            }
        }
        self.write_all()?;
        self.container.finish()?;
        self.shared.lock().file_bytes = self.container.size_bytes();
        _ = sync_requests.send(());
        Ok(())
    }

    /// What waits behind the chunks in hand, which tells whether the writer is falling behind.
    fn backlog_bytes(&self) -> usize {
        self.shared.lock().queued_bytes - self.full.iter().map(Chunk::payload_bytes).sum::<usize>()
    }

    fn write_all(&mut self) -> io::Result<()> {
        if self.open.size_bytes > 0 {
            self.full.push(std::mem::take(&mut self.open));
        }
        let compression = self.options.compression_with(self.backlog_bytes());
        thread::scope(|scope| {
            // Each chunk is handed on as soon as it is predicted. The last is compressed here.
            let mut work = self.packers.iter_mut().zip(&self.full).map(|(packer, chunk)| {
                if compression == Compression::Delta {
                    packer.is_continuation = self.predictor.code(chunk, &mut packer.coded);
                }
                move || { packer }.pack(chunk, compression)
            });
            let others: Vec<_> =
                work.by_ref().take(self.full.len().saturating_sub(1)).map(|pack| scope.spawn(pack)).collect();
            let last = work.next().map(|pack| pack());
            let others =
                others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            others.chain(last).try_for_each(|packed| self.container.write_chunk(packed?))
        })?;
        let written = self.full.drain(..).map(|chunk| (chunk.payload_bytes(), chunk.message_count()));
        let (bytes, count) = written.fold((0, 0), |total, chunk| (total.0 + chunk.0, total.1 + chunk.1));
        let mut state = self.shared.lock();
        state.queued_bytes -= bytes;
        state.queued_count -= count;
        state.file_bytes = self.container.size_bytes();
        self.shared.changed.notify_all();
        Ok(())
    }
}
