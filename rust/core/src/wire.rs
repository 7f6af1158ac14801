//! The protobuf wire format, on top of prost's primitives.

use std::ops::Range;

use prost::encoding::{WireType, encode_varint, encoded_len_varint};

use crate::mask::rarely;

/// A field's number and wire type, as they precede its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Key(u32);

impl Key {
    pub fn new(number: u32, wire_type: WireType) -> Self {
        Self(number << 3 | wire_type as u32)
    }

    pub fn delimited(number: u32) -> Self {
        Self::new(number, WireType::LengthDelimited)
    }

    pub fn number(self) -> u32 {
        self.0 >> 3
    }

    #[inline]
    pub fn encoded(self) -> Prefix {
        if self.0 < 1 << 14 {
            let (bytes, len) = short_varint(self.0.into());
            return Prefix { bytes: bytes.to_le_bytes(), len: len as usize };
        }
        let mut bytes = [0; 8];
        Prefix { len: write_varint(self.0.into(), &mut bytes, 0), bytes }
    }

    /// The size of a length-delimited field with `length` bytes of content.
    #[inline]
    pub fn size_around(self, length: usize) -> usize {
        encoded_len_varint(self.0.into()) + encoded_len_varint(length as u64) + length
    }
}

/// The keys of a field that holds only one other field.
#[derive(Debug, Clone, Copy)]
pub struct TwoKeys {
    keys: [Key; 2],
    /// The inner one as a little-endian number, and its size.
    inner_word: u64,
    inner_bytes: u64,
    /// Headers fit one word if the content is shorter than this.
    limit_bytes: u64,
}

/// Enough for the headers of `TwoKeys`, whose outer key takes one byte.
pub const TWO_HEADERS_ROOM_BYTES: usize = 24;

impl TwoKeys {
    #[inline]
    pub fn new(keys: [Key; 2]) -> Self {
        let [outer, inner] = keys.map(|key| u64::from(key.0));
        let (inner_word, inner_bytes) = short_varint(inner);
        let limit_bytes = if outer << 7 | inner < 1 << 14 { (1 << 14) - 4 } else { 0 };
        Self { keys, inner_word, inner_bytes, limit_bytes }
    }

    /// Writes both headers at `at`, for `length` bytes of content. Returns where those start. It may spoil a few more.
    #[inline(always)]
    pub fn write_headers(self, length: usize, out: &mut [u8], at: usize) -> usize {
        let Some((word, size_bytes)) = self.word(length) else {
            return write_any_two_headers(self.keys, length, out, at);
        };
        out[at..at + 8].copy_from_slice(&word.to_le_bytes());
        at + size_bytes
    }

    /// Writes them so that they end at `end`, and returns their size. It may spoil a few bytes before them.
    #[inline(always)]
    pub fn write_headers_before(self, length: usize, out: &mut [u8], end: usize) -> usize {
        let Some((word, size_bytes)) = self.word(length) else {
            let size_bytes = self.keys[0].size_around(self.keys[1].size_around(length)) - length;
            write_any_two_headers(self.keys, length, out, end - size_bytes);
            return size_bytes;
        };
        let room = out[..end].last_chunk_mut().expect("there is room for them");
        *room = (word << (64 - 8 * size_bytes)).to_le_bytes();
        size_bytes
    }

    /// Both headers as a little-endian number, and their size, if they fit one. A name or a list can make either length
    /// take one byte or two by chance, so no branch depends on that.
    #[inline(always)]
    fn word(self, length: usize) -> Option<(u64, usize)> {
        let length = Some(length as u64).filter(|&length| length < self.limit_bytes)?;
        let (inner_length, inner_length_bytes) = short_varint(length);
        let inner_bytes = self.inner_bytes + inner_length_bytes;
        let (outer_length, outer_length_bytes) = short_varint(inner_bytes + length);
        let inner = self.inner_word | inner_length << (8 * self.inner_bytes);
        let word = u64::from(self.keys[0].0) | (outer_length | inner << (8 * outer_length_bytes)) << 8;
        Some((word, (1 + outer_length_bytes + inner_bytes) as usize))
    }
}

#[cold]
fn write_any_two_headers([outer, inner]: [Key; 2], length: usize, out: &mut [u8], at: usize) -> usize {
    [outer.0.into(), inner.size_around(length) as u64, inner.0.into(), length as u64]
        .into_iter()
        .fold(at, |at, value| write_varint(value, out, at))
}

/// A varint of up to 14 bits as a little-endian number, and its size.
#[inline(always)]
fn short_varint(value: u64) -> (u64, u64) {
    let is_long = u64::from(value >= 0x80);
    (value + (value & !0x7f) + (is_long << 7), 1 + is_long)
}

#[inline]
pub fn write_varint(mut value: u64, out: &mut [u8], mut at: usize) -> usize {
    while value >= 0x80 {
        out[at] = value as u8 | 0x80;
        value >>= 7;
        at += 1;
    }
    out[at] = value as u8;
    at + 1
}

pub const LONGEST_VARINT_BYTES: usize = 10;

/// Writes a varint and returns its size. An id takes 9 or 10 bytes by chance, so a long one is written with no branch.
#[inline(always)]
pub fn write_padded_varint(value: u64, out: &mut [u8; LONGEST_VARINT_BYTES]) -> usize {
    if value < 0x80 {
        out[0] = value as u8;
        return 1;
    }
    rarely();
    // Spreads the low 56 bits over eight bytes, by halving three times.
    let halves = value & 0x0fff_ffff | (value & 0x00ff_ffff_f000_0000) << 4;
    let quarters = halves & 0x0000_3fff_0000_3fff | (halves & 0x0fff_c000_0fff_c000) << 2;
    let eighths = quarters & 0x007f_007f_007f_007f | (quarters & 0x3f80_3f80_3f80_3f80) << 1;
    let size_bytes = encoded_len_varint(value);
    let continuations = 0x8080_8080_8080_8080 >> (8 * 9usize.saturating_sub(size_bytes));
    out[..8].copy_from_slice(&(eighths | continuations).to_le_bytes());
    // The top bit is both the tenth byte's value and the ninth's sign that there is one.
    (out[8], out[9]) = ((value >> 56) as u8, 1);
    size_bytes
}

/// Fills in the length of `content`, for which one byte was left before it. Returns where the content then ends.
#[inline(always)]
pub fn close_nested(out: &mut [u8], content: Range<usize>) -> usize {
    let length = (content.end - content.start) as u64;
    if length < 0x80 {
        out[content.start - 1] = length as u8;
        return content.end;
    }
    let extra_bytes = encoded_len_varint(length) - 1;
    out.copy_within(content.clone(), content.start + extra_bytes);
    write_varint(length, out, content.start - 1);
    content.end + extra_bytes
}

/// An encoded key.
#[derive(Debug, Clone, Copy)]
pub struct Prefix {
    bytes: [u8; 8],
    pub len: usize,
}

impl Prefix {
    pub const NONE: Self = Self { bytes: [0; 8], len: 0 };

    /// Writes it, and a few bytes more, at the start of `out`. Returns its size.
    #[inline(always)]
    pub fn write(self, out: &mut [u8]) -> usize {
        out[..8].copy_from_slice(&self.bytes);
        self.len % 8
    }
}

/// Appends fields to a buffer.
pub trait Put {
    fn put_varint(&mut self, value: u64);
    fn put_key(&mut self, key: Key);
    fn put_bytes(&mut self, key: Key, bytes: &[u8]);
    /// A field without presence, which is left out when zero.
    fn put_nonzero(&mut self, key: Key, value: u64);
    /// A packed list, which is left out when empty.
    fn put_packed(&mut self, key: Key, values: impl IntoIterator<Item = u64>);
}

impl Put for Vec<u8> {
    #[inline]
    fn put_varint(&mut self, value: u64) {
        if value < 0x80 { self.push(value as u8) } else { encode_varint(value, self) }
    }

    #[inline]
    fn put_key(&mut self, key: Key) {
        self.put_varint(key.0.into());
    }

    #[inline]
    fn put_bytes(&mut self, key: Key, bytes: &[u8]) {
        self.put_key(key);
        self.put_varint(bytes.len() as u64);
        self.extend_from_slice(bytes);
    }

    fn put_nonzero(&mut self, key: Key, value: u64) {
        if value != 0 {
            self.put_key(key);
            self.put_varint(value);
        }
    }

    fn put_packed(&mut self, key: Key, values: impl IntoIterator<Item = u64>) {
        let mut packed = Self::new();
        values.into_iter().for_each(|value| packed.put_varint(value));
        if !packed.is_empty() {
            self.put_bytes(key, &packed);
        }
    }
}
