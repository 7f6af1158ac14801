//! Writes recordings as MCAP files, on threads of their own, and reads them back.

mod chunk;
mod compression;
mod container;
mod delta;
mod disk;
mod fault;
mod fields;
mod index;
mod input;
mod limits;
mod pack;
mod packing_threads;
mod predictor;
mod queue;
mod reader;
mod record;
mod resync;
mod unpack;
mod worker;
mod writer;
mod zstd_frame;

pub use chunk::{ChannelRole, Message};
pub use compression::Compression;
pub use container::Contents;
pub use fault::{Damage, ReadError};
pub use index::{Channel, ChunkPlace, Index};
pub use queue::Options;
pub use reader::{StoredMessage, Unpacked};
pub use writer::Writer;
