//! The writer's thread: gathers messages into chunks, has them compressed, and writes them.

use std::fs::File;
use std::io::{self, BufWriter};
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use heat_datagrams::Datagrams;
use heat_datagrams::wrapper::Wrapper;

use crate::chunk::{CHUNK_TARGET_BYTES, Chunk};
use crate::compression::Compression;
use crate::container::Container;
use crate::pack::{Packer, Parcel};
use crate::packing_threads::PackingThreads;
use crate::predictor::Predictor;
use crate::queue::{Job, Options, Shared};

/// Nothing waits longer than this to be written and synced, however little there is.
const SYNC_INTERVAL: Duration = Duration::from_millis(500);

/// At a high rate a sync is asked for sooner, so that the disk works all along and has little left to do at the close.
const SYNC_AFTER_BYTES: u64 = 8 << 20;

/// More threads than this would outrun most disks.
const PACKING_THREAD_LIMIT: usize = 4;

/// Where chunks are compressed.
enum Packing {
    Here(Packer),
    Beside(PackingThreads),
}

pub struct Worker<'a> {
    container: Container<BufWriter<File>>,
    options: Options,
    shared: &'a Shared,
    open: Chunk,
    /// They have chunks of their own, so that a reader of frames need not unpack them, nor they wait for frames.
    open_datagrams: Chunk,
    wrapper: Wrapper,
    predictor: Predictor,
    packing: Packing,
    spare_parcels: Vec<Parcel>,
}

impl<'a> Worker<'a> {
    pub fn new(container: Container<BufWriter<File>>, options: Options, shared: &'a Shared) -> io::Result<Self> {
        // A live recording shares its machine with the tick and often a simulator. It compresses less instead.
        let is_alone = options.is_live() || options.compression == Compression::None;
        let packing = match thread::available_parallelism().map_or(1, usize::from).min(PACKING_THREAD_LIMIT) {
            count if count > 1 && !is_alone => Packing::Beside(PackingThreads::start(count)?),
            _ => Packing::Here(Packer::new()),
        };
        let ((open, open_datagrams, wrapper, spare_parcels), predictor) = (Default::default(), Predictor::new());
        Ok(Self { container, options, shared, open, open_datagrams, wrapper, predictor, packing, spare_parcels })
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
                    self.container.write_channel(id, topic, metadata, role)?;
                }
                Ok(Job::Message(message)) => self.open.push(message),
                Ok(Job::DatagramSchema(name, descriptors)) => {
                    self.container.write_datagram_schema(name, &descriptors)?
                }
                Ok(Job::Datagrams(channel, batch)) => self.push_datagrams(channel, &batch)?,
                Ok(Job::Metadata(metadata)) => self.container.write_metadata(metadata)?,
                Err(TryRecvError::Empty) => {}
                Err(TryRecvError::Disconnected) => break,
            }
            let is_full = self.open.size_bytes + self.open_datagrams.size_bytes >= CHUNK_TARGET_BYTES;
            let is_time_up = Instant::now() >= next_sync && (is_idle || is_full);
            if is_time_up {
                self.write_all()?;
            } else if is_full {
                self.close_chunks()?;
            } else if is_idle && !self.write_oldest()? {
                thread::park_timeout(next_sync.saturating_duration_since(Instant::now()));
            }
            if is_time_up || self.container.size_bytes() >= synced_bytes + SYNC_AFTER_BYTES {
                self.container.flush()?;
                // If a request is still waiting, it covers these bytes too.
                _ = sync_requests.try_send(());
                synced_bytes = self.container.size_bytes();
            }
            if is_time_up {
                next_sync = Instant::now() + SYNC_INTERVAL;
            }
        }
        self.write_all()?;
        self.container.finish()?;
        self.shared.lock().file_bytes = self.container.size_bytes();
        _ = sync_requests.send(());
        Ok(())
    }

    /// A chunk holds one channel of them, so that reading one session's unpacks no other's.
    fn push_datagrams(&mut self, channel: u16, batch: &Datagrams) -> io::Result<()> {
        if !self.open_datagrams.index.contains_key(&channel) {
            self.close_datagrams()?;
        }
        for kept in batch.iter() {
            if self.open_datagrams.size_bytes >= CHUNK_TARGET_BYTES {
                self.close_chunks()?;
            }
            self.open_datagrams.push_datagram(channel, kept, &mut self.wrapper);
        }
        Ok(())
    }

    fn write_all(&mut self) -> io::Result<()> {
        self.close_chunks()?;
        while self.write_oldest()? {}
        Ok(())
    }

    /// Datagrams go first, so that a file that is cut has those of the frames that it has.
    fn close_chunks(&mut self) -> io::Result<()> {
        self.close_datagrams()?;
        let frames = std::mem::take(&mut self.open);
        self.close(frames)
    }

    fn close_datagrams(&mut self) -> io::Result<()> {
        let datagrams = std::mem::take(&mut self.open_datagrams);
        self.close(datagrams)
    }

    /// Sends a chunk on its way, unless it is empty, and writes what is ready by then.
    fn close(&mut self, chunk: Chunk) -> io::Result<()> {
        if chunk.size_bytes == 0 {
            return Ok(());
        }
        let mut parcel = self.spare_parcels.pop().unwrap_or_default();
        parcel.chunk = chunk;
        // What waits behind this chunk tells whether the writer is falling behind.
        let backlog_bytes = self.shared.lock().queued_bytes - parcel.chunk.queued_bytes;
        parcel.compression = self.options.compression_of(&parcel.chunk, backlog_bytes);
        parcel.is_continuation =
            parcel.compression == Compression::Delta && self.predictor.code(&parcel.chunk, &mut parcel.coded);
        let packed = match &mut self.packing {
            Packing::Here(packer) => packer.pack(&mut parcel).map(|()| Some(parcel)),
            Packing::Beside(threads) => threads.exchange(parcel),
        };
        packed?.map_or(Ok(()), |parcel| self.write(parcel))
    }

    /// Waits for the oldest chunk that another thread is packing, and writes it. Says whether there was one.
    fn write_oldest(&mut self) -> io::Result<bool> {
        let Packing::Beside(threads) = &mut self.packing else { return Ok(false) };
        threads.take_oldest()?.map_or(Ok(false), |parcel| self.write(parcel).map(|()| true))
    }

    fn write(&mut self, mut parcel: Parcel) -> io::Result<()> {
        self.container.write_chunk(&mut parcel)?;
        let (queued_bytes, message_count) = (parcel.chunk.queued_bytes, parcel.chunk.message_count());
        // The frames are let go of before their room is given to others.
        parcel.chunk = Chunk::default();
        self.spare_parcels.push(parcel);
        let mut state = self.shared.lock();
        state.queued_bytes -= queued_bytes;
        state.queued_count -= message_count;
        state.file_bytes = self.container.size_bytes();
        self.shared.changed.notify_all();
        Ok(())
    }
}
