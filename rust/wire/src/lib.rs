//! Walks serialized protobuf messages without copying them. It needs no schema, and trusts no length.

/// Bytes that are not protobuf.
#[derive(Debug, thiserror::Error)]
#[error("a frame is not valid protobuf")]
pub struct Malformed;

/// The wire type of bools, enums and most integers.
pub const VARINT: u64 = 0;
/// The wire type of doubles.
pub const FIXED_64: u64 = 1;
/// The wire type of text, messages and packed lists.
pub const DELIMITED: u64 = 2;
/// The wire type of floats.
pub const FIXED_32: u64 = 5;

/// One value as the wire has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Value<'a> {
    /// A varint, or the bits of a fixed-size number.
    Number(u64),
    /// Text, a message or a packed list.
    Bytes(&'a [u8]),
}

/// What is left of a serialized message.
pub struct Wire<'a>(pub &'a [u8]);

impl<'a> Wire<'a> {
    /// The next field's number and value, or None at the end.
    #[inline(always)]
    pub fn field(&mut self) -> Result<Option<(u64, Value<'a>)>, Malformed> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let key = self.varint()?;
        Ok(Some((key >> 3, self.value(key & 7)?)))
    }

    /// The value that follows a key of this wire type.
    #[inline(always)]
    pub fn value(&mut self, wire_type: u64) -> Result<Value<'a>, Malformed> {
        Ok(match wire_type {
            FIXED_32 => Value::Number(u32::from_le_bytes(self.array()?).into()),
            FIXED_64 => Value::Number(u64::from_le_bytes(self.array()?)),
            VARINT => Value::Number(self.varint()?),
            DELIMITED => {
                let length = self.varint()?.try_into().map_err(|_| Malformed)?;
                Value::Bytes(self.0.split_off(..length).ok_or(Malformed)?)
            }
            _ => return Err(Malformed),
        })
    }

    #[inline(always)]
    fn array<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let (first, rest) = self.0.split_first_chunk().ok_or(Malformed)?;
        self.0 = rest;
        Ok(*first)
    }

    /// The next varint, be it a key, a length or a value.
    #[inline(always)]
    pub fn varint(&mut self) -> Result<u64, Malformed> {
        let [first] = self.array()?;
        if first < 0x80 {
            return Ok(first.into());
        }
        let mut value = u64::from(first & 0x7f);
        for shift in (7..64).step_by(7) {
            let [byte] = self.array()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(Malformed)
    }
}

/// The last value that `message` has for a field.
#[inline(always)]
pub fn find(message: &[u8], number: u64) -> Result<Option<Value<'_>>, Malformed> {
    let (mut wire, mut found) = (Wire(message), None);
    while let Some(field) = wire.field()? {
        if field.0 == number {
            found = Some(field.1);
        }
    }
    Ok(found)
}

/// The last number that `message` has for a field.
#[inline(always)]
pub fn find_number(message: &[u8], number: u64) -> Result<Option<u64>, Malformed> {
    Ok(if let Some(Value::Number(bits)) = find(message, number)? { Some(bits) } else { None })
}

/// The last text or message that `message` has for a field. One that is absent is empty.
#[inline(always)]
pub fn find_bytes(message: &[u8], number: u64) -> Result<&[u8], Malformed> {
    Ok(if let Some(Value::Bytes(bytes)) = find(message, number)? { bytes } else { &[] })
}

/// Visits the varints of a repeated field, which may come one by one or packed.
pub fn for_each_varint(value: Value, mut visit: impl FnMut(u64)) -> Result<(), Malformed> {
    match value {
        Value::Number(number) => visit(number),
        Value::Bytes(packed) => {
            let mut wire = Wire(packed);
            while !wire.0.is_empty() {
                visit(wire.varint()?);
            }
        }
    }
    Ok(())
}

/// Appends a varint.
#[inline]
pub fn put_varint(mut value: u64, out: &mut Vec<u8>) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

/// Appends a field of text, or one that holds a serialized message.
#[inline]
pub fn put_bytes(number: u64, bytes: &[u8], out: &mut Vec<u8>) {
    put_varint(number << 3 | DELIMITED, out);
    put_varint(bytes.len() as u64, out);
    out.extend_from_slice(bytes);
}
