//! Finds the next chunk where damage has broken the chain of records.

use std::io::{Read, Seek};

use mcap::records::op;

use crate::compression::Compression;
use crate::fault::ReadError;
use crate::fields::{CHUNK_HEAD_BYTES, ChunkHead, Fields, RECORD_HEAD_BYTES};
use crate::input::read_at;

const WINDOW_BYTES: u64 = 1 << 20;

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
    let head = ChunkHead::take(&mut fields).filter(|head| Compression::named(head.compression).is_some())?;
    let data_bytes = length.checked_sub(40 + head.compression.len() as u64).filter(|&data_bytes| data_bytes > 0)?;
    (head.first_ns <= head.last_ns && head.data_bytes == data_bytes).then_some(length)
}
