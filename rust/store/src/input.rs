//! Takes bytes and records from a file, with no trust in the lengths that they claim.

use std::io::{self, Read, Seek, SeekFrom};

use crate::fault::{Damage, ReadError};
use crate::fields::{Fields, RECORD_HEAD_BYTES};
use crate::limits::RECORD_LIMIT_BYTES;

/// Reads up to `length` bytes from `offset`. Memory follows the bytes that exist, and not the length that is claimed.
pub fn read_at(input: &mut (impl Read + Seek), offset: u64, length: u64, out: &mut Vec<u8>) -> io::Result<()> {
    const FIRST_GUESS_BYTES: u64 = 16 << 20;
    out.clear();
    out.try_reserve(length.min(FIRST_GUESS_BYTES) as usize)?;
    input.seek(SeekFrom::Start(offset))?;
    input.take(length).read_to_end(out).map(drop)
}

/// Reads the whole record at `offset` into `buffer`.
pub fn read_record<'a>(
    input: &mut (impl Read + Seek),
    offset: u64,
    buffer: &'a mut Vec<u8>,
) -> Result<(u8, Fields<'a>), ReadError> {
    read_at(input, offset, RECORD_HEAD_BYTES, buffer)?;
    let (_, length) = Fields(buffer).head().ok_or(ReadError::Cut)?;
    if length > RECORD_LIMIT_BYTES {
        return Err(Damage::TooLong.at(offset));
    }
    read_at(input, offset, RECORD_HEAD_BYTES + length, buffer)?;
    Fields(buffer).record().ok_or(Damage::Malformed.at(offset))
}
