//! Big-endian fields at fixed offsets.

use super::{EntityType, Id, Malformed};

/// The first `N` bytes of a PDU or record. The length is checked once, so reading a field cannot fail.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a, const N: usize>(&'a [u8; N]);

impl<'a, const N: usize> Fields<'a, N> {
    pub fn of(mut bytes: &'a [u8]) -> Result<Self, Malformed> {
        Self::take(&mut bytes)
    }

    /// Takes the fields off the front of `bytes`.
    pub fn take(bytes: &mut &'a [u8]) -> Result<Self, Malformed> {
        let (fields, rest) = bytes.split_first_chunk().ok_or(Malformed::TooShort { needed: N, found: bytes.len() })?;
        *bytes = rest;
        Ok(Self(fields))
    }

    pub fn bytes<const LENGTH: usize>(self, at: usize) -> [u8; LENGTH] {
        *self.0[at..].first_chunk().expect("every field lies within the checked length")
    }

    pub fn u8(self, at: usize) -> u8 {
        self.0[at]
    }

    pub fn u16(self, at: usize) -> u16 {
        u16::from_be_bytes(self.bytes(at))
    }

    pub fn u32(self, at: usize) -> u32 {
        u32::from_be_bytes(self.bytes(at))
    }

    pub fn u64(self, at: usize) -> u64 {
        u64::from_be_bytes(self.bytes(at))
    }

    pub fn f32(self, at: usize) -> f32 {
        f32::from_bits(self.u32(at))
    }

    pub fn vector(self, at: usize) -> [f32; 3] {
        [self.f32(at), self.f32(at + 4), self.f32(at + 8)]
    }

    pub fn position(self, at: usize) -> [f64; 3] {
        [self.u64(at), self.u64(at + 8), self.u64(at + 16)].map(f64::from_bits)
    }

    pub fn id(self, at: usize) -> Id {
        Id { site: self.u16(at), application: self.u16(at + 2), number: self.u16(at + 4) }
    }

    pub fn entity_type(self, at: usize) -> EntityType {
        let [kind, domain, _, _, category, subcategory, specific, extra] = self.bytes(at);
        EntityType { kind, domain, country: self.u16(at + 2), category, subcategory, specific, extra }
    }
}

/// Floats that a PDU may end before, in which case they are NaN.
pub(super) fn optional_floats<const COUNT: usize>(bytes: &[u8], at: usize) -> [f32; COUNT] {
    let float = |index| Some(f32::from_be_bytes(*bytes.get(at + 4 * index..)?.first_chunk()?));
    std::array::from_fn(|index| float(index).unwrap_or(f32::NAN))
}
