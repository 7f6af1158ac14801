//! Reads any one chunk of a recording. The index says where they are.

use std::io::{Read, Seek};

use mcap::records::op;

use crate::compression::Compression;
use crate::fault::{Damage, ReadError};
use crate::fields::Fields;
use crate::input::{RECORD_LIMIT_BYTES, read_record};

/// A message as a file holds it.
#[derive(Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct StoredMessage<'a> {
    pub channel: u16,
    pub sequence: u32,
    pub time_ns: u64,
    pub bytes: &'a [u8],
}

impl<'a> StoredMessage<'a> {
    pub(crate) fn parse(mut fields: Fields<'a>) -> Option<Self> {
        let (channel, sequence, time_ns) = (fields.u16()?, fields.u32()?, fields.u64()?);
        let _publish_time = fields.u64()?;
        Some(Self { channel, sequence, time_ns, bytes: fields.0 })
    }
}

/// The records of one chunk, unpacked and checked. Its memory serves for one chunk after another.
#[derive(Default)]
pub struct Unpacked {
    stored: Vec<u8>,
    records: Vec<u8>,
}

impl Unpacked {
    /// Reads the chunk at `offset`. A message that stands outside any chunk counts as one.
    pub fn read(&mut self, input: &mut (impl Read + Seek), offset: u64) -> Result<(), ReadError> {
        self.records.clear();
        let unpacked = match read_record(input, offset, &mut self.stored)? {
            (op::CHUNK, fields) => unpack(fields, &mut self.records),
            (op::MESSAGE, _) => {
                self.records.extend_from_slice(&self.stored);
                Ok(())
            }
            _ => Err(Damage::Malformed),
        };
        unpacked.and_then(|()| self.check().ok_or(Damage::Malformed)).map_err(|cause| {
            self.records.clear();
            cause.at(offset)
        })
    }

    /// Its messages, in order.
    pub fn messages(&self) -> impl Iterator<Item = StoredMessage<'_>> {
        self.records().filter(|(opcode, _)| *opcode == op::MESSAGE).filter_map(|(_, body)| StoredMessage::parse(body))
    }

    pub(crate) fn records(&self) -> impl Iterator<Item = (u8, Fields<'_>)> {
        let mut rest = Fields(&self.records);
        std::iter::from_fn(move || rest.record())
    }

    fn check(&self) -> Option<()> {
        let mut rest = Fields(&self.records);
        while !rest.0.is_empty() {
            if let (op::MESSAGE, fields) = rest.record()? {
                StoredMessage::parse(fields)?;
            }
        }
        Some(())
    }
}

fn unpack(mut chunk: Fields, out: &mut Vec<u8>) -> Result<(), Damage> {
    let mut parse = || {
        let _times = chunk.take(16)?;
        let (size_bytes, crc, compression, packed_bytes) = (chunk.u64()?, chunk.u32()?, chunk.text()?, chunk.u64()?);
        Some((size_bytes, crc, compression, chunk.take(packed_bytes)?))
    };
    let (size_bytes, crc, compression, packed) = parse().ok_or(Damage::Malformed)?;
    if size_bytes > RECORD_LIMIT_BYTES || out.try_reserve_exact(size_bytes as usize).is_err() {
        return Err(Damage::TooLong);
    }
    let unpacked = match Compression::named(compression).ok_or(Damage::UnknownCompression)? {
        Compression::None => (&mut &*packed).read_to_end(out),
        Compression::Lz4 => lz4::Decoder::new(packed).and_then(|decoder| decoder.take(size_bytes).read_to_end(out)),
        Compression::Zstd => {
            zstd::bulk::Decompressor::new().and_then(|mut decoder| decoder.decompress_to_buffer(packed, out))
        }
    };
    if unpacked.is_err() || out.len() as u64 != size_bytes {
        return Err(Damage::Undecodable);
    }
    if crc != 0 && crc != crc32fast::hash(out) {
        return Err(Damage::Checksum);
    }
    Ok(())
}
