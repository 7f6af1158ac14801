//! A queue in front of the thread that compresses and writes, and a second thread that syncs to disk.

use std::collections::BTreeMap;
use std::io::{self, BufWriter};
use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

use heat_datagrams::Datagrams;
use mcap::records::Metadata;

use crate::chunk::{CHUNK_TARGET_BYTES, ChannelRole, Message};
use crate::container::{Container, Contents};
use crate::disk;
use crate::limits::MESSAGE_LIMIT_BYTES;
use crate::queue::{Job, Options, QueueState, Shared};
use crate::worker::Worker;

/// Writes one recording. Once writing has failed, every call gives that error; what was written stays readable.
pub struct Writer {
    shared: Arc<Shared>,
    jobs: Mutex<Option<Sender<Job>>>,
    worker: Thread,
}

impl Writer {
    /// Creates the file and starts the threads, which do all the writing.
    pub fn create(path: &Path, contents: &Contents, options: Options) -> io::Result<Self> {
        let file = disk::create(path, &options)?;
        let (synced_file, shared) = (file.try_clone()?, Arc::<Shared>::default());
        let (done, contents, (jobs, inbox)) = (Done(shared.clone()), contents.clone(), mpsc::channel());
        let worker = thread::Builder::new().name("heat-writer".into()).spawn(move || {
            let shared = &done.0;
            // A sync can take longer than a tick, so writing goes on beside it.
            let (sync_requests, requests) = mpsc::sync_channel(1);
            // Both ends of the file are closed in here: Windows cannot move one that is open, and callers may try.
            thread::scope(|scope| {
                scope.spawn(move || {
                    shared.report(requests.into_iter().try_for_each(|()| disk::sync(&synced_file, &options)))
                });
                shared.report(
                    Container::start(BufWriter::with_capacity(1 << 16, file), &contents)
                        .and_then(|container| Worker::new(container, options, shared)?.run(&inbox, sync_requests)),
                );
            });
        })?;
        Ok(Self { shared, jobs: Mutex::new(Some(jobs)), worker: worker.thread().clone() })
    }

    /// Queues a channel, under an id of the caller's choosing.
    pub fn write_channel(
        &self,
        id: u16,
        topic: String,
        metadata: BTreeMap<String, String>,
        role: ChannelRole,
    ) -> io::Result<()> {
        self.send(Job::Channel(id, topic, metadata, role))
    }

    /// Queues a message. It never waits: the caller bounds the queue, with [`Self::queued_bytes`].
    pub fn write(&self, message: Message) -> io::Result<()> {
        if message.data().len() > MESSAGE_LIMIT_BYTES {
            let cause = format!("a frame of {} bytes is over the limit of 1,000 MiB", message.data().len());
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        self.queue(message.data().len(), 1, Job::Message(message))
    }

    /// Queues the schema of datagrams, which has to come once before their first channel.
    pub fn write_datagram_schema(&self, name: String, descriptors: Vec<u8>) -> io::Result<()> {
        self.send(Job::DatagramSchema(name, descriptors))
    }

    /// Queues a message for each datagram, in the same way. They add to the queued bytes, and not to the count.
    pub fn write_datagrams(&self, channel: u16, batch: Arc<Datagrams>) -> io::Result<()> {
        self.queue(batch.size_bytes(), 0, Job::Datagrams(channel, batch))
    }

    fn queue(&self, size_bytes: usize, count: usize, job: Job) -> io::Result<()> {
        let queued_bytes = {
            let mut state = self.shared.lock();
            state.queued_bytes += size_bytes;
            state.queued_count += count;
            state.queued_bytes
        };
        self.send(job)?;
        // Waking a thread can cost as much as a small tick, so less than a chunk waits for the next sync.
        if queued_bytes >= CHUNK_TARGET_BYTES {
            self.worker.unpark();
        }
        Ok(())
    }

    /// Queues a metadata record.
    pub fn write_metadata(&self, name: String, metadata: BTreeMap<String, String>) -> io::Result<()> {
        self.send(Job::Metadata(Metadata { name, metadata }))
    }

    /// The size of the messages that have not been written yet.
    pub fn queued_bytes(&self) -> io::Result<usize> {
        self.shared.check().map(|()| self.shared.lock().queued_bytes)
    }

    /// How many those are, apart from datagrams.
    pub fn queued_count(&self) -> usize {
        self.shared.lock().queued_count
    }

    /// The size of the file so far.
    pub fn file_bytes(&self) -> u64 {
        self.shared.lock().file_bytes
    }

    /// Waits until less than `limit_bytes` is queued, writing has failed, or the time is up.
    pub fn wait_for_room(&self, limit_bytes: usize, timeout: Duration) {
        let is_full = |state: &mut QueueState| state.queued_bytes >= limit_bytes && state.failure.is_none();
        drop(self.shared.changed.wait_timeout_while(self.shared.lock(), timeout, is_full));
    }

    /// Has what is queued written, and the file completed and synced, and waits for that at most `timeout`.
    /// Says whether it is done. Dropping the writer does the same without waiting.
    pub fn close_within(&self, timeout: Duration) -> io::Result<bool> {
        self.jobs.lock().unwrap_or_else(PoisonError::into_inner).take();
        self.worker.unpark();
        let waited = self.shared.changed.wait_timeout_while(self.shared.lock(), timeout, |state| !state.is_done);
        let is_done = waited.unwrap_or_else(PoisonError::into_inner).0.is_done;
        self.shared.check().map(|()| is_done)
    }

    /// The same, however long it takes.
    pub fn close(&self) -> io::Result<()> {
        while !self.close_within(Duration::from_secs(1))? {}
        Ok(())
    }

    fn send(&self, job: Job) -> io::Result<()> {
        let jobs = self.jobs.lock().unwrap_or_else(PoisonError::into_inner);
        let is_sent = jobs.as_ref().is_some_and(|jobs| jobs.send(job).is_ok());
        self.shared.check()?;
        if is_sent { Ok(()) } else { Err(io::Error::other("the recording is closed")) }
    }
}

/// Tells those who wait that the writer's thread has ended, in whatever way.
struct Done(Arc<Shared>);

impl Drop for Done {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.report(Err(io::Error::other("the writer thread panicked")));
        }
        self.0.lock().is_done = true;
        self.0.changed.notify_all();
    }
}
