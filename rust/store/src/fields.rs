//! The fields inside MCAP records.
//!
//! The `mcap` crate's parser reserves whatever length a string claims. This one only ever slices the bytes it has.

use std::collections::BTreeMap;

/// The opcode and length that precede every record.
pub const RECORD_HEAD_BYTES: u64 = 9;

/// A chunk's record up to its data, with the longest name of a compression.
pub const CHUNK_HEAD_BYTES: u64 = RECORD_HEAD_BYTES + 45;

/// What is left of a record. Each method takes one field off its front, or gives None if that is not whole.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn take(&mut self, length: u64) -> Option<&'a [u8]> {
        self.0.split_off(..usize::try_from(length).ok()?)
    }

    pub fn u16(&mut self) -> Option<u16> {
        Some(u16::from_le_bytes(self.take(2)?.try_into().ok()?))
    }

    pub fn u32(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.take(4)?.try_into().ok()?))
    }

    pub fn u64(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(self.take(8)?.try_into().ok()?))
    }

    /// Bytes that follow their 32-bit length.
    pub fn sized(&mut self) -> Option<&'a [u8]> {
        let length = self.u32()?;
        self.take(length.into())
    }

    pub fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.sized()?).ok()
    }

    pub fn map(&mut self) -> Option<BTreeMap<String, String>> {
        let (mut entries, mut map) = (Fields(self.sized()?), BTreeMap::new());
        while !entries.0.is_empty() {
            map.insert(entries.text()?.to_owned(), entries.text()?.to_owned());
        }
        Some(map)
    }

    /// A record's opcode and length.
    pub fn head(&mut self) -> Option<(u8, u64)> {
        Some((self.take(1)?[0], self.u64()?))
    }

    /// A whole record: its opcode and its fields.
    pub fn record(&mut self) -> Option<(u8, Self)> {
        let (opcode, length) = self.head()?;
        Some((opcode, Fields(self.take(length)?)))
    }

    /// The whole records with which it starts.
    pub fn records(mut self) -> impl Iterator<Item = (u8, Self)> {
        std::iter::from_fn(move || self.record())
    }
}

/// The fields of a chunk that stand before its data.
pub struct ChunkHead<'a> {
    pub first_ns: u64,
    pub last_ns: u64,
    /// Once it is unpacked.
    pub size_bytes: u64,
    pub crc: u32,
    pub compression: &'a str,
    pub data_bytes: u64,
}

impl<'a> ChunkHead<'a> {
    pub fn take(fields: &mut Fields<'a>) -> Option<Self> {
        let (first_ns, last_ns, size_bytes, crc) = (fields.u64()?, fields.u64()?, fields.u64()?, fields.u32()?);
        Some(Self { first_ns, last_ns, size_bytes, crc, compression: fields.text()?, data_bytes: fields.u64()? })
    }
}
