//! Follows the encoder's ops. It trusts nothing: memory grows only with bytes that are there, and may be refused.

use heat_wire::{Malformed, Wire};

use crate::error::DecodeError;
use crate::residuals::{ReaderMemory, ResidualReader};
use crate::streams::{Streams, op};
use crate::tracks::{Slots, Track, Tracks};

/// How many pieces have their steps worked out together.
const BATCH_PIECE_COUNT: usize = 256;

/// Decodes the streams of one chunk after another, in the order in which they were coded.
#[derive(Default)]
pub struct Decoder {
    tracks: Tracks,
    wide: ReaderMemory<i64>,
    narrow: ReaderMemory<i32>,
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
            wide: ResidualReader::new(streams.wide, &mut self.wide)?,
            narrow: ResidualReader::new(streams.narrow, &mut self.narrow)?,
            left_bytes: size_bytes,
        })
    }
}

/// What is left to decode of a chunk.
pub struct Decoding<'a> {
    tracks: &'a mut Tracks,
    ops: Wire<'a>,
    literals: &'a [u8],
    wide: ResidualReader<'a, i64>,
    narrow: ResidualReader<'a, i32>,
    left_bytes: usize,
}

impl<'a> Decoding<'a> {
    /// Adds pieces to `out` until that holds at least `until_bytes`. The caller checks what comes out, by a checksum.
    pub fn fill(&mut self, out: &mut Vec<u8>, until_bytes: usize) -> Result<(), DecodeError> {
        while out.len() < until_bytes {
            let count = self.ops.0.iter().take(BATCH_PIECE_COUNT).take_while(|&&op| op <= op::PATCHED).count();
            match self.ops.0.split_off(..count.max(1)).ok_or(Malformed)? {
                &[op] if count == 0 => self.follow_rare_op(op, out)?,
                ops => {
                    self.read_steps(ops)?;
                    ops.iter().try_for_each(|&op| self.continue_track(op, out))?;
                }
            }
        }
        let is_used_up =
            self.ops.0.is_empty() && self.literals.is_empty() && self.wide.is_used_up() && self.narrow.is_used_up();
        if self.left_bytes == 0 && !is_used_up {
            return Err(DecodeError::Malformed);
        }
        Ok(())
    }

    /// Looks ahead along the tracks that these ops will use.
    fn read_steps(&mut self, ops: &[u8]) -> Result<(), DecodeError> {
        let mut number = self.tracks.expected_number();
        for &op in ops {
            let Track { slots, wide, narrow, .. } = self.tracks.get(number).ok_or(Malformed)?;
            if op != op::SAME {
                self.wide.batch.add(wide.1, slots.wide.len());
                self.narrow.batch.add(narrow.1, slots.narrow.len());
            }
            number = self.tracks.successor(number);
        }
        self.wide.read_batch(&mut self.tracks.wide)?;
        self.narrow.read_batch(&mut self.tracks.narrow)
    }

    #[inline(always)]
    fn continue_track(&mut self, op: u8, out: &mut Vec<u8>) -> Result<(), DecodeError> {
        let Track { slots, memory, .. } = self.tracks.expected().ok_or(Malformed)?;
        let (last_piece, start) = (&mut memory[..slots.piece_bytes], out.len());
        if op == op::PATCHED {
            let patch = self.literals.split_off(..last_piece.len()).ok_or(Malformed)?;
            last_piece.iter_mut().zip(patch).for_each(|(byte, patch)| *byte ^= patch);
        }
        append(last_piece, &mut self.left_bytes, out)?;
        if op != op::SAME {
            self.wide.scatter(&slots.wide, &mut out[start..], last_piece);
            self.narrow.scatter(&slots.narrow, &mut out[start..], last_piece);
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

#[inline(always)]
fn append(piece: &[u8], left_bytes: &mut usize, out: &mut Vec<u8>) -> Result<(), DecodeError> {
    *left_bytes = left_bytes.checked_sub(piece.len()).ok_or(Malformed)?;
    if piece.len() > out.capacity() - out.len() {
        out.try_reserve(piece.len())?;
    }
    out.extend_from_slice(piece);
    Ok(())
}
