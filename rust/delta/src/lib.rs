//! Codes frames against the ones before them, without loss. docs/recordings.md specifies the coding.
//!
//! The encoder cuts a frame into *pieces*: the start of an entity, and each of its further components. A *track*
//! remembers what one piece held last time. Its *slots* are the places of its numbers, which are predicted, so that only
//! the error is kept. The decoder knows nothing of protobuf: it joins the pieces that it is told to.

mod coded;
mod decoder;
mod encoder;
mod error;
mod frame;
mod mask;
mod number;
mod residuals;
mod streams;
mod tracks;
mod trends;
mod trim;

pub use coded::Coded;
pub use decoder::{Decoder, Decoding};
pub use encoder::Encoder;
pub use error::DecodeError;
pub use streams::{Residuals, Streams};
pub use tracks::Slots;
