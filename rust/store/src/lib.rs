//! Writes recordings as MCAP files, on threads of their own, and reads them back.

mod chunk;
mod container;
mod reader;
mod record;
mod writer;

pub use chunk::{Compression, Message};
pub use container::Contents;
pub use reader::{Item, ReadError, Reader};
pub use writer::{Options, Writer};
