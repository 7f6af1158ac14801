//! Follows the encoder's ops. It trusts nothing: memory grows only with bytes that are there, and may be refused.

use std::collections::TryReserveError;

use heat_wire::{Malformed, Wire};

use crate::residuals::ResidualReader;
use crate::streams::{Streams, op};
use crate::tracks::{Slots, Track, Tracks};

/// Why streams cannot be decoded. The decoder must then be restarted.
#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    /// No encoder wrote them, or not after what this decoder has seen.
    #[error("the streams are malformed")]
    Malformed,
    /// The system has no memory for them.
    #[error(transparent)]
    OutOfMemory(#[from] TryReserveError),
}

impl From<Malformed> for DecodeError {
    fn from(_: Malformed) -> Self {
        Self::Malformed
    }
}

/// Decodes the streams of one chunk after another, in the order in which they were coded.
#[derive(Default)]
pub struct Decoder {
    tracks: Tracks,
    wide_sizes: Vec<u8>,
    narrow_sizes: Vec<u8>,
}

impl Decoder {
    /// Forgets everything, as the encoder did at this point.
    pub fn restart(&mut self) {
        self.tracks.clear();
    }

    /// Starts on a chunk's streams, which are to give `size_bytes`.
    pub fn start<'a>(&'a mut self, streams: Streams<&'a [u8]>, size_bytes: usize) -> Result<Decoding<'a>, DecodeError> {
        Ok(Decoding {
            tracks: &mut self.tracks,
            ops: Wire(streams.ops),
            literals: streams.literals,
            wide: ResidualReader::new(streams.wide, &mut self.wide_sizes)?,
            narrow: ResidualReader::new(streams.narrow, &mut self.narrow_sizes)?,
            left_bytes: size_bytes,
        })
    }
}

/// What is left to decode of a chunk.
pub struct Decoding<'a> {
    tracks: &'a mut Tracks,
    ops: Wire<'a>,
    literals: &'a [u8],
    wide: ResidualReader<'a>,
    narrow: ResidualReader<'a>,
    left_bytes: usize,
}

impl<'a> Decoding<'a> {
    /// Adds pieces to `out` until that holds at least `until_bytes`. The caller checks what comes out, by a checksum.
    pub fn fill(&mut self, out: &mut Vec<u8>, until_bytes: usize) -> Result<(), DecodeError> {
        follow_ops(self, out, until_bytes)?;
        let is_used_up =
            self.ops.0.is_empty() && self.literals.is_empty() && self.wide.is_used_up() && self.narrow.is_used_up();
        if self.left_bytes == 0 && !is_used_up {
            return Err(DecodeError::Malformed);
        }
        Ok(())
    }

    #[inline(always)]
    fn continue_track(&mut self, op: u8, out: &mut Vec<u8>) -> Result<(), DecodeError> {
        let Track { slots, memory, wide, narrow, .. } = self.tracks.expected().ok_or(Malformed)?;
        let (last_piece, start) = (&mut memory[..slots.piece_bytes], out.len());
        if op == op::PATCHED {
            let patch = self.literals.split_off(..last_piece.len()).ok_or(Malformed)?;
            last_piece.iter_mut().zip(patch).for_each(|(byte, patch)| *byte ^= patch);
        }
        append(last_piece, &mut self.left_bytes, out)?;
        if op != op::SAME {
            self.wide.apply(&slots.wide, &mut out[start..], last_piece, wide.0, wide.1)?;
            self.narrow.apply(&slots.narrow, &mut out[start..], last_piece, narrow.0, narrow.1)?;
        }
        self.tracks.advance();
        Ok(())
    }

    #[inline(never)]
    fn follow_rare_op(&mut self, op: u8, out: &mut Vec<u8>) -> Result<(), DecodeError> {
        let argument = self.number()?;
        let piece = match op {
            op::EXPECT => {
                self.tracks.expect(argument);
                return Ok(());
            }
            op::NEW => self.new_track(argument)?,
            op::LITERAL => self.literals.split_off(..argument as usize).ok_or(Malformed)?,
            _ => return Err(DecodeError::Malformed),
        };
        append(piece, &mut self.left_bytes, out)
    }

    fn new_track(&mut self, shape: u32) -> Result<&'a [u8], DecodeError> {
        if shape as usize == self.tracks.shapes().len() {
            let piece_bytes = self.number()? as usize;
            let (wide, narrow) = (self.offsets(8, piece_bytes)?, self.offsets(4, piece_bytes)?);
            self.tracks.add_shape(Slots { piece_bytes, wide, narrow })?;
        }
        let slots = self.tracks.shapes().get(shape as usize).filter(|slots| self.tracks.can_hold(slots));
        let piece = self.literals.split_off(..slots.ok_or(Malformed)?.piece_bytes).ok_or(Malformed)?;
        self.tracks.add(shape, piece)?;
        Ok(piece)
    }

    fn offsets(&mut self, width: u64, piece_bytes: usize) -> Result<Vec<u32>, DecodeError> {
        let (mut offsets, mut end) = (Vec::new(), 0);
        for _ in 0..self.number()? {
            end += u64::from(self.number()?) + width;
            if end > piece_bytes.min(self.literals.len()) as u64 {
                return Err(DecodeError::Malformed);
            }
            offsets.try_reserve(1)?;
            offsets.push((end - width) as u32);
        }
        Ok(offsets)
    }

    fn number(&mut self) -> Result<u32, Malformed> {
        self.ops.varint()?.try_into().map_err(|_| Malformed)
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn follow_ops(decoding: &mut Decoding, out: &mut Vec<u8>, until_bytes: usize) -> Result<(), DecodeError> {
    while out.len() < until_bytes {
        match *decoding.ops.0.split_off_first().ok_or(Malformed)? {
            op @ (op::MOVED | op::SAME | op::PATCHED) => decoding.continue_track(op, out)?,
            op => decoding.follow_rare_op(op, out)?,
        }
    }
    Ok(())
}

#[inline(always)]
fn append(piece: &[u8], left_bytes: &mut usize, out: &mut Vec<u8>) -> Result<(), DecodeError> {
    *left_bytes = left_bytes.checked_sub(piece.len()).ok_or(Malformed)?;
    if piece.len() > out.capacity() - out.len() {
        out.try_reserve(piece.len())?;
    }
    out.extend_from_slice(piece);
    Ok(())
}
