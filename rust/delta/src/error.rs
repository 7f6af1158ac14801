//! Why decoding fails.

use std::collections::TryReserveError;

use heat_wire::Malformed;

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
