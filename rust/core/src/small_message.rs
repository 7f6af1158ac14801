//! The few numbers that open a frame or an event, encoded on the stack.

use crate::leaf::{Value, WRITE_ROOM_BYTES};
use crate::schema::ENVELOPE;
use crate::wire::Key;

/// Holds up to six fields of numbers.
pub struct SmallMessage {
    bytes: [u8; 72 + WRITE_ROOM_BYTES],
    len: usize,
}

impl Default for SmallMessage {
    fn default() -> Self {
        Self { bytes: [0; _], len: 0 }
    }
}

impl SmallMessage {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    /// An integer without presence, which is left out when zero.
    pub fn add_nonzero(&mut self, key: Key, value: u64) {
        if value != 0 {
            self.add(key, Value::Varint(value));
        }
    }

    /// A double, which is left out when NaN.
    pub fn add_known(&mut self, key: Key, value: f64) {
        if !value.is_nan() {
            self.add(key, Value::Double(value));
        }
    }

    /// The key and length of a field whose content follows.
    pub fn add_header(&mut self, key: Key, length: usize) {
        self.add(key, Value::Varint(length as u64));
    }

    /// A Timestamp, which floors the time to milliseconds.
    pub fn add_timestamp(&mut self, key: Key, time_ns: i64) {
        self.add_header(key, 0);
        let start = self.len;
        self.add(ENVELOPE.unix_milliseconds, Value::Varint(time_ns.div_euclid(1_000_000) as u64));
        self.bytes[start - 1] = (self.len - start) as u8;
    }

    #[inline(always)]
    fn add(&mut self, key: Key, value: Value) {
        self.len += value.write(key.encoded(), &mut self.bytes[self.len..]);
    }
}
