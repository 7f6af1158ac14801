//! A finished frame, shared between the engine and its outputs without a copy.

use std::sync::{Arc, Mutex, PoisonError, Weak};

/// Enough for the frames in flight while an output keeps up. Fresh memory costs a page fault for every 4 KiB.
const SPARE_BUFFER_LIMIT: usize = 8;

type Spares = Mutex<Vec<Vec<u8>>>;

/// A serialized SimulationFrame. A clone shares its bytes.
#[derive(Debug, Clone)]
pub struct Frame {
    pub(crate) buffer: Arc<Buffer>,
    /// Counts published frames from 1. A keyframe has that of the frame before it.
    pub sequence: u64,
    /// UTC, in nanoseconds since 1970.
    pub time_ns: i64,
    /// Whether it holds the whole state in place of one tick's changes.
    pub is_keyframe: bool,
    /// How many entities it holds.
    pub entity_count: usize,
    /// How many occurrences it holds: a pair counts once.
    pub event_count: usize,
}

impl Frame {
    /// The serialized message.
    pub fn bytes(&self) -> &[u8] {
        &self.buffer.bytes
    }
}

impl AsRef<[u8]> for Frame {
    fn as_ref(&self) -> &[u8] {
        self.bytes()
    }
}

/// Bytes that go back to their pool when the last holder is done with them.
#[derive(Debug)]
pub struct Buffer {
    pub bytes: Vec<u8>,
    home: Weak<Spares>,
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if let Some(home) = self.home.upgrade() {
            let mut spares = home.lock().unwrap_or_else(PoisonError::into_inner);
            if spares.len() < SPARE_BUFFER_LIMIT {
                spares.push(std::mem::take(&mut self.bytes));
            }
        }
    }
}

#[derive(Debug, Default)]
pub struct BufferPool(Arc<Spares>);

impl BufferPool {
    pub fn take(&self) -> Buffer {
        let mut bytes = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default();
        bytes.clear();
        Buffer { bytes, home: Arc::downgrade(&self.0) }
    }
}
