//! Threads that pack parcels side by side, and give them back in the order in which they came.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use crate::pack::{Packer, Parcel};

/// The two ends by which a thread is reached. It ends when they are dropped.
struct Lane {
    inbox: Sender<Parcel>,
    packed: Receiver<io::Result<Parcel>>,
}

/// Each has one parcel at a time.
pub struct PackingThreads {
    idle: Vec<Lane>,
    /// The oldest first.
    busy: VecDeque<Lane>,
}

impl PackingThreads {
    pub fn start(count: usize) -> io::Result<Self> {
        let start_one = |_| {
            let ((inbox, parcels), (outbox, packed)) = (channel::<Parcel>(), channel());
            thread::Builder::new().name("heat-packer".into()).spawn(move || {
                let mut packer = Packer::new();
                parcels
                    .into_iter()
                    .try_for_each(|mut parcel| outbox.send(packer.pack(&mut parcel).map(|()| parcel)).ok())
            })?;
            Ok(Lane { inbox, packed })
        };
        Ok(Self { idle: (0..count).map(start_one).collect::<io::Result<_>>()?, busy: VecDeque::new() })
    }

    /// Starts packing `parcel`. If no thread is idle, it first waits for the oldest parcel, and gives that.
    pub fn exchange(&mut self, parcel: Parcel) -> io::Result<Option<Parcel>> {
        let oldest = if self.idle.is_empty() { self.take_oldest()? } else { None };
        let lane = self.idle.pop().expect("there is at least one thread");
        lane.inbox.send(parcel).map_err(|_| panicked())?;
        self.busy.push_back(lane);
        Ok(oldest)
    }

    /// Waits for the oldest parcel, if there is any.
    pub fn take_oldest(&mut self) -> io::Result<Option<Parcel>> {
        let Some(lane) = self.busy.pop_front() else { return Ok(None) };
        let parcel = lane.packed.recv().map_err(|_| panicked())??;
        self.idle.push(lane);
        Ok(Some(parcel))
    }
}

fn panicked() -> io::Error {
    io::Error::other("a thread that compresses has panicked")
}
