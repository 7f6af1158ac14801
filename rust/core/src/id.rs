//! Entity ids.

const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const PRIME: u64 = 0x0100_0000_01b3;

/// The 64-bit FNV-1a hash.
pub fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(OFFSET_BASIS, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME))
}

/// The id that a key gets in a recording: its hash, or 0 for an empty key.
pub fn entity_id(key: &str) -> u64 {
    if key.is_empty() { 0 } else { fnv1a(key.as_bytes()) }
}
