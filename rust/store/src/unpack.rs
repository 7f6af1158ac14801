//! Decompresses in steps, so that memory follows the bytes that come out and not the size that is claimed.

use std::io::Read;

use zstd::zstd_safe::zstd_sys::ZSTD_ErrorCode;
use zstd::zstd_safe::{DCtx, InBuffer, OutBuffer, is_error_kind};

use crate::fault::{Damage, UnpackError};

/// Most chunks fit into the first step, which is the fastest way. Each later one is four times as far.
const FIRST_STEP_BYTES: usize = 32 << 20;

/// Adds to a buffer until it holds at least so many bytes, for which it has room. Stops short if it has no more.
pub trait Filler: FnMut(&mut Vec<u8>, usize) -> Result<(), UnpackError> {}

impl<F: FnMut(&mut Vec<u8>, usize) -> Result<(), UnpackError>> Filler for F {}

/// Sets `out` to exactly `size_bytes` from `fill`.
pub fn in_steps(size_bytes: usize, out: &mut Vec<u8>, mut fill: impl Filler) -> Result<(), UnpackError> {
    out.clear();
    while out.len() < size_bytes {
        let until_bytes = size_bytes.min(FIRST_STEP_BYTES.max(out.len().saturating_mul(4)));
        out.try_reserve_exact(until_bytes - out.len())?;
        fill(out, until_bytes)?;
        if !(until_bytes..=size_bytes).contains(&out.len()) {
            return Err(Damage::Undecodable.into());
        }
    }
    Ok(())
}

pub fn from_plain(bytes: &[u8]) -> impl Filler {
    |out, until_bytes| {
        out.extend_from_slice(&bytes[out.len()..until_bytes.min(bytes.len())]);
        Ok(())
    }
}

pub fn from_lz4(packed: &[u8]) -> Result<impl Filler, UnpackError> {
    let mut decoder = lz4::Decoder::new(packed).map_err(|_| UnpackError::OutOfMemory)?;
    Ok(move |out: &mut Vec<u8>, until_bytes: usize| {
        let read = decoder.by_ref().take((until_bytes - out.len()) as u64).read_to_end(out);
        // The library tells one error from another only by its name.
        read.map(drop).map_err(|error| match error.to_string().contains("allocation_failed") {
            true => UnpackError::OutOfMemory,
            false => Damage::Undecodable.into(),
        })
    })
}

pub fn from_zstd(packed: &[u8]) -> Result<impl Filler, UnpackError> {
    let (mut context, mut input) = (DCtx::try_create().ok_or(UnpackError::OutOfMemory)?, InBuffer::around(packed));
    Ok(move |out: &mut Vec<u8>, until_bytes: usize| {
        let start = out.len();
        let mut output = OutBuffer::around_pos(out, start);
        while output.pos() < until_bytes {
            let before = (input.pos(), output.pos());
            context.decompress_stream(&mut output, &mut input).map_err(|code| {
                match is_error_kind(code, ZSTD_ErrorCode::ZSTD_error_memory_allocation) {
                    true => UnpackError::OutOfMemory,
                    false => Damage::Undecodable.into(),
                }
            })?;
            if (input.pos(), output.pos()) == before {
                break;
            }
        }
        Ok(())
    })
}
