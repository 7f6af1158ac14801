//! How long a PDU is by its own layout, for senders that do not say.

use super::{Comment, Emission, Header, types};

/// The length of the PDU that `bytes` start with, if it is of a recorded type and its counts are there to read.
/// It leaves out the further layers of an IFF and the variable records of a Transmitter.
pub(super) fn length_by_layout(header: Header, bytes: &[u8]) -> Option<usize> {
    let u8_at = |at: usize| bytes.get(at).map(|&byte| usize::from(byte));
    let u16_at = |at: usize| Some(u8_at(at)? << 8 | u8_at(at + 1)?);
    Some(match header.pdu_type {
        types::ENTITY_STATE => 144 + 16 * u8_at(19)?,
        types::ENTITY_STATE_UPDATE => 72 + 16 * u8_at(19)?,
        types::FIRE => 96,
        types::DETONATION => 104 + 16 * u8_at(101).unwrap_or(0),
        types::COLLISION | types::IFF => 60,
        types::COLLISION_ELASTIC => 100,
        types::START_RESUME => 44,
        types::START_RESUME_RELIABLE => 48,
        types::STOP_FREEZE | types::STOP_FREEZE_RELIABLE => 40,
        types::COMMENT | types::COMMENT_RELIABLE => Comment::length(bytes)?,
        types::EMISSION => Emission::length(header, bytes)?,
        types::DESIGNATOR => 88,
        types::TRANSMITTER => 104 + u16_at(70)? + u8_at(100).unwrap_or(0),
        types::SIGNAL => 32 + u16_at(28)?.div_ceil(32) * 4,
        _ => return None,
    })
}
