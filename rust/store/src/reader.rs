//! Reads any one chunk of a recording. [`crate::Index`] says where they are.

use std::io::{self, Read, Seek, SeekFrom};

use mcap::records::op;

use crate::fields::{Fields, RECORD_HEAD_BYTES};

/// The most that a record may hold, packed or unpacked. A keyframe of a million entities takes a third of it.
pub const RECORD_LIMIT_BYTES: u64 = 1 << 30;

/// Why a file, or a part of it, cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The file does not start as MCAP does.
    #[error("it is not an MCAP file")]
    NotMcap,
    /// Its writer did not get to close it, or it was not copied whole.
    #[error("it is cut short")]
    Cut,
    /// A record is not what it should be.
    #[error("it is damaged at byte {offset}: {cause}")]
    #[allow(missing_docs)]
    Damaged { offset: u64, cause: &'static str },
    /// The system cannot read it.
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub(crate) const MALFORMED: &str = "a record is malformed";
const TOO_LONG: &str = "a record claims more than the limit of 1 GiB";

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
            _ => Err(MALFORMED),
        };
        unpacked.and_then(|()| self.check().ok_or(MALFORMED)).map_err(|cause| {
            self.records.clear();
            ReadError::Damaged { offset, cause }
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

/// Reads up to `length` bytes from `offset`. Memory follows the bytes that exist, and not the length that is claimed.
pub(crate) fn read_at(input: &mut (impl Read + Seek), offset: u64, length: u64, out: &mut Vec<u8>) -> io::Result<()> {
    const FIRST_GUESS_BYTES: u64 = 16 << 20;
    out.clear();
    out.reserve(length.min(FIRST_GUESS_BYTES) as usize);
    input.seek(SeekFrom::Start(offset))?;
    input.take(length).read_to_end(out).map(drop)
}

/// Reads the whole record at `offset` into `buffer`.
pub(crate) fn read_record<'a>(
    input: &mut (impl Read + Seek),
    offset: u64,
    buffer: &'a mut Vec<u8>,
) -> Result<(u8, Fields<'a>), ReadError> {
    read_at(input, offset, RECORD_HEAD_BYTES, buffer)?;
    let (_, length) = Fields(buffer).head().ok_or(ReadError::Cut)?;
    if length > RECORD_LIMIT_BYTES {
        return Err(ReadError::Damaged { offset, cause: TOO_LONG });
    }
    read_at(input, offset, RECORD_HEAD_BYTES + length, buffer)?;
    Fields(buffer).record().ok_or(ReadError::Damaged { offset, cause: MALFORMED })
}

fn unpack(mut chunk: Fields, out: &mut Vec<u8>) -> Result<(), &'static str> {
    let mut parse = || {
        let _times = chunk.take(16)?;
        let (size_bytes, crc, compression, packed_bytes) = (chunk.u64()?, chunk.u32()?, chunk.text()?, chunk.u64()?);
        Some((size_bytes, crc, compression, chunk.take(packed_bytes)?))
    };
    let (size_bytes, crc, compression, packed) = parse().ok_or(MALFORMED)?;
    if size_bytes > RECORD_LIMIT_BYTES || out.try_reserve_exact(size_bytes as usize).is_err() {
        return Err(TOO_LONG);
    }
    let unpacked = match compression {
        "" => (&mut &*packed).read_to_end(out),
        "lz4" => lz4::Decoder::new(packed).and_then(|decoder| decoder.take(size_bytes).read_to_end(out)),
        "zstd" => zstd::bulk::Decompressor::new().and_then(|mut decoder| decoder.decompress_to_buffer(packed, out)),
        _ => return Err("a chunk has an unknown compression"),
    };
    if unpacked.is_err() || out.len() as u64 != size_bytes {
        return Err("a chunk does not decompress");
    }
    if crc != 0 && crc != crc32fast::hash(out) {
        return Err("a chunk fails its checksum");
    }
    Ok(())
}
