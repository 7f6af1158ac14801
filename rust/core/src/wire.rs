//! The protobuf wire format, on top of prost's primitives.

use prost::encoding::{WireType, decode_varint, encode_varint, encoded_len_varint};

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

    /// The size of a length-delimited field with `length` bytes of content.
    #[inline]
    pub fn size_around(self, length: usize) -> usize {
        encoded_len_varint(self.0.into()) + encoded_len_varint(length as u64) + length
    }

    /// Writes, at `at`, the headers of a field that holds only a field of `length` bytes. Returns where those start.
    #[inline(always)]
    pub fn write_two_headers([outer, inner]: [Self; 2], length: usize, out: &mut [u8], at: usize) -> usize {
        let (low, high) = (|value: usize| value as u8 | 0x80, |value: usize| (value >> 7) as u8);
        let (is_short, keys) = ((outer.0 | inner.0) < 0x80, [outer.0 as u8, inner.0 as u8]);
        match (length, out[at..].first_chunk_mut()) {
            (..0x7e, Some(out)) if is_short => {
                *out = [keys[0], length as u8 + 2, keys[1], length as u8, 0, 0];
                at + 4
            }
            (0x80..0x3ffd, Some(out)) if is_short => {
                *out = [keys[0], low(length + 3), high(length + 3), keys[1], low(length), high(length)];
                at + 6
            }
            _ => Self::write_any_two_headers(outer, inner, length, out, at),
        }
    }

    #[cold]
    fn write_any_two_headers(outer: Self, inner: Self, length: usize, out: &mut [u8], at: usize) -> usize {
        [outer.0.into(), inner.size_around(length) as u64, inner.0.into(), length as u64]
            .into_iter()
            .fold(at, |at, value| write_varint(value, out, at))
    }
}

#[inline]
fn write_varint(mut value: u64, out: &mut [u8], mut at: usize) -> usize {
    while value >= 0x80 {
        out[at] = value as u8 | 0x80;
        value >>= 7;
        at += 1;
    }
    out[at] = value as u8;
    at + 1
}

/// Appends fields to a buffer.
pub trait Put {
    fn put_varint(&mut self, value: u64);
    fn put_key(&mut self, key: Key);
    fn put_bytes(&mut self, key: Key, bytes: &[u8]);
    /// A field without presence, which is left out when zero.
    fn put_nonzero(&mut self, key: Key, value: u64);
    /// A double that is left out when NaN.
    fn put_known(&mut self, key: Key, value: f64);
    /// A packed list, which is left out when empty.
    fn put_packed(&mut self, key: Key, values: impl IntoIterator<Item = u64>);
    /// A length-delimited field that `content` writes. If that returns false, the field is taken back.
    fn put_nested(&mut self, key: Key, content: impl FnOnce(&mut Self) -> bool) -> bool;

    /// A nested message that is written even when empty.
    #[inline]
    fn put_message(&mut self, key: Key, fields: impl FnOnce(&mut Self)) {
        self.put_nested(key, |out| {
            fields(out);
            true
        });
    }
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

    fn put_known(&mut self, key: Key, value: f64) {
        if !value.is_nan() {
            self.put_key(key);
            self.extend_from_slice(&value.to_le_bytes());
        }
    }

    fn put_packed(&mut self, key: Key, values: impl IntoIterator<Item = u64>) {
        self.put_nested(key, |out| {
            let start = out.len();
            values.into_iter().for_each(|value| out.put_varint(value));
            out.len() > start
        });
    }

    #[inline]
    fn put_nested(&mut self, key: Key, content: impl FnOnce(&mut Self) -> bool) -> bool {
        let field_start = self.len();
        self.put_key(key);
        // Most lengths fit in one byte. A longer one moves the content along.
        self.push(0);
        let start = self.len();
        if !content(self) {
            self.truncate(field_start);
            return false;
        }
        let (end, length) = (self.len(), (self.len() - start) as u64);
        if length >= 0x80 {
            let extra = encoded_len_varint(length) - 1;
            self.resize(end + extra, 0);
            self.copy_within(start..end, start + extra);
        }
        write_varint(length, self, start - 1);
        true
    }
}

/// One field of a serialized message.
#[derive(Debug, Clone, Copy)]
pub struct Field<'a> {
    pub key: Key,
    /// The value of a varint field.
    pub varint: u64,
    /// The content of any other field.
    pub content: &'a [u8],
}

/// Takes the first field off `bytes`, or gives None if they do not start with a whole one.
#[inline]
pub fn take_field<'a>(bytes: &mut &'a [u8]) -> Option<Field<'a>> {
    let key = Key(decode_varint(bytes).ok()?.try_into().ok()?);
    let length = match WireType::try_from(u64::from(key.0 & 7)).ok()? {
        WireType::Varint => return Some(Field { key, varint: decode_varint(bytes).ok()?, content: &[] }),
        WireType::SixtyFourBit => 8,
        WireType::ThirtyTwoBit => 4,
        WireType::LengthDelimited => decode_varint(bytes).ok()?.try_into().ok()?,
        WireType::StartGroup | WireType::EndGroup => return None,
    };
    Some(Field { key, varint: 0, content: bytes.split_off(..length)? })
}
