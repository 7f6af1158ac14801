//! The encoded id and name that every publication of an entity starts with.

use crate::block::BLOCK_LEN;
use crate::prefetch::prefetch;
use crate::schema::ENVELOPE;
use crate::wire::Put;

const INLINE_BYTES: usize = 32;
const SPILLED: u8 = u8::MAX;

#[derive(Debug, Default)]
pub struct Heads {
    /// By slot: the head, and in the last byte its size or `SPILLED`. Read in order, these need no pointer followed.
    inline: Vec<[u8; INLINE_BYTES]>,
    /// By slot: a head that is too long for that.
    spilled: Vec<Vec<u8>>,
    longest_bytes: usize,
    scratch: Vec<u8>,
}

impl Heads {
    pub fn grow(&mut self, slot_count: usize) {
        self.inline.resize(slot_count, [0; INLINE_BYTES]);
        self.spilled.resize_with(slot_count, Vec::new);
    }

    pub fn set(&mut self, slot: u32, id: u64, name: &str) {
        let (head, inline) = (&mut self.scratch, &mut self.inline[slot as usize]);
        head.clear();
        head.put_nonzero(ENVELOPE.id, id);
        if !name.is_empty() {
            head.put_bytes(ENVELOPE.name, name.as_bytes());
        }
        self.longest_bytes = self.longest_bytes.max(head.len());
        if head.len() < INLINE_BYTES {
            inline[..head.len()].copy_from_slice(head);
            inline[INLINE_BYTES - 1] = head.len() as u8;
        } else {
            self.spilled[slot as usize].clone_from(head);
            inline[INLINE_BYTES - 1] = SPILLED;
        }
    }

    /// Enough to write any head into.
    pub fn room_bytes(&self) -> usize {
        self.longest_bytes.max(INLINE_BYTES)
    }

    #[inline(always)]
    pub fn get(&self, slot: u32) -> Head<'_> {
        prefetch(&self.inline[slot as usize], BLOCK_LEN * INLINE_BYTES);
        match &self.inline[slot as usize] {
            [.., SPILLED] => Head::Spilled(&self.spilled[slot as usize]),
            inline => Head::Inline(inline),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Head<'a> {
    Inline(&'a [u8; INLINE_BYTES]),
    Spilled(&'a [u8]),
}

impl Head<'_> {
    #[inline(always)]
    pub fn len(self) -> usize {
        match self {
            Self::Inline([.., size]) => usize::from(*size),
            Self::Spilled(bytes) => bytes.len(),
        }
    }

    /// It may spoil bytes past its own end, as copying a fixed size takes no call.
    #[inline(always)]
    pub fn write(self, out: &mut [u8]) {
        match (self, out.first_chunk_mut()) {
            (Self::Inline(bytes), Some(out)) => *out = *bytes,
            _ => self.write_exactly(out),
        }
    }

    #[inline(never)]
    fn write_exactly(self, out: &mut [u8]) {
        out[..self.len()].copy_from_slice(match self {
            Self::Inline(bytes) => &bytes[..self.len()],
            Self::Spilled(bytes) => bytes,
        });
    }
}
