//! Writes recordings as MCAP files, on threads of their own, and reads them back.

mod chunk;
mod container;
mod fields;
mod index;
mod reader;
mod record;
mod resync;
mod worker;
mod writer;

pub use chunk::{Compression, Message};
pub use container::Contents;
pub use index::{Channel, ChunkPlace, Index};
pub use reader::{ReadError, StoredMessage, Unpacked};
pub use writer::{Options, Writer};
