//! Compares a piece with its track, a block of bytes at a time.

use crate::tracks::Slots;

const BLOCK_BYTES: usize = 32;

type Block = [u8; BLOCK_BYTES];

/// How a piece differs from what its track held.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Difference {
    None,
    InSlots,
    Elsewhere,
}

/// Marks the bytes of a piece. Each mask is filled up with zeros to whole blocks.
pub struct Mask {
    piece: Box<[Block]>,
    outside_slots: Box<[Block]>,
}

impl Mask {
    pub fn new(slots: &Slots) -> Self {
        let mut piece: Box<[Block]> = vec![[0; BLOCK_BYTES]; slots.piece_bytes.div_ceil(BLOCK_BYTES)].into();
        piece.as_flattened_mut()[..slots.piece_bytes].fill(0xff);
        let mut outside_slots = piece.clone();
        for (offsets, width) in [(&slots.wide, 8), (&slots.narrow, 4)] {
            offsets.iter().for_each(|&offset| outside_slots.as_flattened_mut()[offset as usize..][..width].fill(0));
        }
        Self { piece, outside_slots }
    }

    /// Compares the pieces with which `old` and `new` start. None if either ends before their last block does.
    #[inline(always)]
    pub fn compare(&self, old: &[u8], new: &[u8]) -> Option<Difference> {
        let count = self.piece.len();
        let (old, new, outside_slots) =
            (blocks(old).get(..count)?, blocks(new).get(..count)?, &self.outside_slots[..count]);
        let (mut anywhere, mut elsewhere) = ([0; BLOCK_BYTES], [0; BLOCK_BYTES]);
        for block in 0..count {
            for place in 0..BLOCK_BYTES {
                let difference = old[block][place] ^ new[block][place];
                anywhere[place] |= difference & self.piece[block][place];
                elsewhere[place] |= difference & outside_slots[block][place];
            }
        }
        Some(match (is_zero(anywhere), is_zero(elsewhere)) {
            (_, false) => Difference::Elsewhere,
            (false, _) => Difference::InSlots,
            _ => Difference::None,
        })
    }

    /// Appends what turns `old` into the piece `new` outside the slots, by an exclusive or.
    pub fn put_patch(&self, old: &[u8], new: &[u8], out: &mut Vec<u8>) {
        let bytes = old.iter().zip(new).zip(self.outside_slots.as_flattened());
        out.extend(bytes.map(|((old, new), mask)| (old ^ new) & mask));
    }
}

#[inline(always)]
fn is_zero(block: Block) -> bool {
    block.into_iter().fold(0, |all, byte| all | byte) == 0
}

#[inline(always)]
fn blocks(bytes: &[u8]) -> &[Block] {
    bytes.as_chunks().0
}
