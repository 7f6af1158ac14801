//! DIS from the network. A thread of its own empties the socket into a queue, whatever the ticks are doing.

mod socket;

use std::collections::VecDeque;
use std::io;
use std::io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
use std::net::{SocketAddr, UdpSocket};
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub use socket::ListenError;

/// Over ten seconds of 100,000 PDUs a second.
const QUEUE_BYTES: usize = 256 << 20;
const LARGEST_DATAGRAM_BYTES: usize = 65_535;
/// How long the thread takes to notice that it should stop, when nothing arrives.
const STOP_CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// While traffic flows it is left to gather for this long. Being woken for each datagram costs more than reading it.
const GATHER_INTERVAL: Duration = Duration::from_micros(250);

/// Datagrams in order of arrival.
#[derive(Default)]
struct Batch {
    bytes: Vec<u8>,
    /// Each datagram's arrival, and its place in `bytes`.
    index: VecDeque<(Instant, Range<usize>)>,
}

impl Batch {
    fn push(&mut self, arrival: Instant, datagram: &[u8]) {
        self.index.push_back((arrival, self.bytes.len()..self.bytes.len() + datagram.len()));
        self.bytes.extend_from_slice(datagram);
    }

    fn size_bytes(&self) -> usize {
        self.bytes.len() + self.index.len() * size_of::<(Instant, Range<usize>)>()
    }
}

#[derive(Default)]
struct Queue {
    batch: Batch,
    overflowed: u64,
    failure: Option<io::Error>,
}

struct Shared {
    socket: UdpSocket,
    queue: Mutex<Queue>,
    stopping: AtomicBool,
}

impl Shared {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn receive_until_stopped(&self) -> io::Result<()> {
        let mut buffer = vec![0; LARGEST_DATAGRAM_BYTES];
        while !self.stopping.load(Ordering::Relaxed) {
            // It waits with a peek, because Windows can lose a datagram that arrives just as a receive times out.
            self.socket.set_nonblocking(false)?;
            unless_empty(self.socket.peek(&mut buffer))?;
            self.socket.set_nonblocking(true)?;
            while self.drain(&mut buffer)? {
                thread::sleep(GATHER_INTERVAL);
            }
        }
        Ok(())
    }

    /// Moves all that the system holds into the queue. False if there was nothing.
    fn drain(&self, buffer: &mut [u8]) -> io::Result<bool> {
        let mut has_received = false;
        while !self.stopping.load(Ordering::Relaxed)
            && let Some(length) = unless_empty(self.socket.recv(buffer))?
        {
            self.enqueue(Instant::now(), &buffer[..length]);
            has_received = true;
        }
        Ok(has_received)
    }

    fn enqueue(&self, arrival: Instant, datagram: &[u8]) {
        let mut queue = self.queue();
        if queue.batch.size_bytes() + datagram.len() > QUEUE_BYTES {
            queue.overflowed += 1;
        } else {
            queue.batch.push(arrival, datagram);
        }
    }
}

fn unless_empty(received: io::Result<usize>) -> io::Result<Option<usize>> {
    match received {
        Err(error) if matches!(error.kind(), WouldBlock | TimedOut | Interrupted) => Ok(None),
        other => other.map(Some),
    }
}

/// Receives datagrams until it is dropped. It never sends.
pub struct Listener {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
    /// Out of the queue, and not yet handed over.
    taken: Batch,
    competes_for_unicast: bool,
}

impl Listener {
    /// Listens at a unicast, broadcast or multicast address, on the interface with this name or address if one is
    /// given.
    pub fn open(address: SocketAddr, interface: Option<&str>) -> Result<Self, ListenError> {
        let (socket, competes_for_unicast) = socket::open(address, interface)?;
        socket.set_read_timeout(Some(STOP_CHECK_INTERVAL))?;
        let shared = Arc::new(Shared { socket, queue: Mutex::default(), stopping: AtomicBool::new(false) });
        let receiver = Arc::clone(&shared);
        let thread = thread::Builder::new().name("heat-dis".into()).spawn(move || {
            let failure = receiver.receive_until_stopped().err();
            receiver.queue().failure = failure;
        })?;
        Ok(Self { shared, thread: Some(thread), taken: Batch::default(), competes_for_unicast })
    }

    /// Hands `receive` each datagram that has arrived, until it breaks. Times are on the caller's clock, which now
    /// shows `now_ns`. A failure of the socket is reported once everything received before it has been handed over.
    pub fn play(&mut self, now_ns: i64, mut receive: impl FnMut(&[u8], i64) -> ControlFlow<()>) -> io::Result<()> {
        let now = Instant::now();
        if self.taken.index.is_empty() {
            self.taken.bytes.clear();
            let mut queue = self.shared.queue();
            std::mem::swap(&mut self.taken, &mut queue.batch);
            queue.failure.take_if(|_| self.taken.index.is_empty()).map_or(Ok(()), Err)?;
        }
        while let Some((arrival, place)) = self.taken.index.pop_front() {
            let age_ns = now.saturating_duration_since(arrival).as_nanos() as i64;
            if receive(&self.taken.bytes[place], now_ns - age_ns).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The port, which the system chose if 0 was asked for.
    pub fn port(&self) -> io::Result<u16> {
        Ok(self.shared.socket.local_addr()?.port())
    }

    /// Whether another program already had the port, so that unicast to it now reaches only one of the two.
    pub fn competes_for_unicast(&self) -> bool {
        self.competes_for_unicast
    }

    /// The size of receive buffer that the system granted.
    pub fn receive_buffer_bytes(&self) -> io::Result<usize> {
        socket2::SockRef::from(&self.shared.socket).recv_buffer_size()
    }

    /// Datagrams that the system dropped for want of buffer, where it says. Only Linux does.
    pub fn kernel_drops(&self) -> Option<u64> {
        socket::kernel_drops(&self.shared.socket)
    }

    /// Datagrams dropped because the queue was full.
    pub fn queue_drops(&self) -> u64 {
        self.shared.queue().overflowed
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.shared.stopping.store(true, Ordering::Relaxed);
        // Waiting for the thread frees the port before this returns.
        drop(self.thread.take().map(JoinHandle::join));
    }
}
