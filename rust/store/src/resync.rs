//! Finds the next chunk where damage has broken the chain of records.

use std::io::{Read, Seek};

use mcap::records::op;

use crate::compression::Compression;
use crate::fault::ReadError;
use crate::fields::{Fields, RECORD_HEAD_BYTES};
use crate::input::read_at;

const WINDOW_BYTES: u64 = 1 << 20;

/// A chunk's record up to its data, with the longest name of a compression.
const CHUNK_HEAD_BYTES: u64 = RECORD_HEAD_BYTES + 44;

/// The offset of the first whole chunk from `start` on.
pub fn find_chunk(input: &mut (impl Read + Seek), start: u64, size_bytes: u64) -> Result<Option<u64>, ReadError> {
    let mut window = Vec::new();
    for window_start in (start..size_bytes).step_by(WINDOW_BYTES as usize) {
        read_at(input, window_start, WINDOW_BYTES + CHUNK_HEAD_BYTES, &mut window)?;
        let is_whole =
            |at: u64, length: u64| (window_start + at + RECORD_HEAD_BYTES).saturating_add(length) <= size_bytes;
        let mut candidates = (0..window.len()).filter(|&at| window[at] == op::CHUNK);
        if let Some(at) =
            candidates.find(|&at| chunk_length(&window[at..]).is_some_and(|length| is_whole(at as u64, length)))
        {
            return Ok(Some(window_start + at as u64));
        }
    }
    Ok(None)
}

/// The record's length, if `bytes` start as a chunk does. It states its size twice, which chance does not imitate.
fn chunk_length(bytes: &[u8]) -> Option<u64> {
    let mut fields = Fields(bytes);
    let (_, length) = fields.head()?;
    let (first_ns, last_ns, _size, _crc) = (fields.u64()?, fields.u64()?, fields.u64()?, fields.u32()?);
    let compression = fields.text().filter(|name| Compression::named(name).is_some())?;
    let data_bytes = length.checked_sub(40 + compression.len() as u64).filter(|&data_bytes| data_bytes > 0)?;
    (first_ns <= last_ns && fields.u64()? == data_bytes).then_some(length)
}
