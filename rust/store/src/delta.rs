//! The data of a `delta` chunk: a guard, the distance back to the chunk that it continues, and six streams.

use std::io;

use heat_delta::{Residuals, Streams};
use heat_wire::{Wire, put_varint};

use crate::fault::{Damage, UnpackError};
use crate::fields::Fields;
use crate::unpack::{from_zstd, in_steps};
use crate::zstd_frame::{self, Compressor};

/// Python's `mcap` takes a compression that it does not know for none, and would skip these bytes as unknown records.
/// This is a schema record whose name is not UTF-8, on which it raises an error that quotes the name.
const GUARD: &[u8] = b"\x03\x1e\0\0\0\0\0\0\0\0\0\x18\0\0\0\xffdelta: use heat convert";

/// Up to the streams.
pub const OPENING_BYTES: usize = GUARD.len() + 8;

/// Residuals shrink by a few hundredths at best, which is worth the time only while they are few.
const FEW_RESIDUALS_BYTES: usize = 16 << 10;

/// Sizes have few values in little order. This level all but skips the search for repeats, and Huffman's code does the work.
const SIZES_LEVEL: i32 = -200;

/// No encoder writes a stream that is more than so many times the size of its chunk.
const STREAM_GROWTH_LIMIT: u64 = 8;

/// Appends the data of a chunk that stands alone. `spare` is memory to work in.
pub fn put_data(
    streams: Streams<&[u8]>,
    zstd: &mut Compressor,
    spare: &mut Vec<u8>,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    out.extend_from_slice(GUARD);
    out.extend_from_slice(&[0; 8]);
    let levels = |residuals: Residuals<&[u8]>| Residuals {
        sizes: Some(SIZES_LEVEL),
        bytes: (residuals.bytes.len() <= FEW_RESIDUALS_BYTES).then_some(zstd_frame::LEVEL),
    };
    let usual = Some(zstd_frame::LEVEL);
    let levels = Streams { ops: usual, literals: usual, wide: levels(streams.wide), narrow: levels(streams.narrow) };
    for (stream, level) in streams.into_array().into_iter().zip(levels.into_array()) {
        let is_compressed = match level {
            Some(level) => zstd.compress(stream, level, spare).map(|()| spare.len() < stream.len())?,
            None => false,
        };
        let stored = if is_compressed { &spare[..] } else { stream };
        put_varint(stream.len() as u64, out);
        put_varint(stored.len() as u64, out);
        out.extend_from_slice(stored);
    }
    Ok(())
}

/// Makes a chunk continue the one whose record starts `distance_bytes` before its own.
pub fn set_distance(data: &mut [u8], distance_bytes: u64) {
    data[GUARD.len()..OPENING_BYTES].copy_from_slice(&distance_bytes.to_le_bytes());
}

/// That distance, which is 0 for a chunk that stands alone.
pub fn distance(data: &[u8]) -> Option<u64> {
    Fields(data.strip_prefix(GUARD)?).u64()
}

/// The streams of a chunk that unpacks to `size_bytes`. Those that are compressed are unpacked into `buffers`.
pub fn streams<'a>(
    data: &'a [u8],
    size_bytes: usize,
    buffers: &'a mut [Vec<u8>; 6],
) -> Result<Streams<&'a [u8]>, UnpackError> {
    let mut rest = Wire(data.get(OPENING_BYTES..).ok_or(Damage::Malformed)?);
    let mut take = |buffer: &'a mut Vec<u8>| -> Result<&'a [u8], UnpackError> {
        let mut parse = || {
            let stream_bytes = rest.varint().ok().filter(|&bytes| bytes <= STREAM_GROWTH_LIMIT * size_bytes as u64)?;
            let stored_bytes = rest.varint().ok()?.try_into().ok()?;
            Some((usize::try_from(stream_bytes).ok()?, rest.0.split_off(..stored_bytes)?))
        };
        let (stream_bytes, stored) = parse().ok_or(Damage::Malformed)?;
        if stored.len() == stream_bytes {
            return Ok(stored);
        }
        in_steps(stream_bytes, buffer, from_zstd(stored)?)?;
        Ok(buffer)
    };
    let mut streams = [&[][..]; 6];
    for (stream, buffer) in streams.iter_mut().zip(buffers) {
        *stream = take(buffer)?;
    }
    Ok(Streams::from_array(streams))
}
