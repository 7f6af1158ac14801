//! What can be wrong with a file, as types. Their words are for people, and nothing depends on them.

use std::collections::TryReserveError;
use std::io;

/// Why a file, or a part of it, cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The file does not start as MCAP does.
    #[error("it is not an MCAP file")]
    NotMcap,
    /// Its writer did not get to close it, or it was not copied whole.
    #[error("it is cut short")]
    Cut,
    /// The record at `offset` is not what it should be.
    #[error("it is damaged at byte {offset}: {cause}")]
    #[allow(missing_docs)]
    Damaged { offset: u64, cause: Damage },
    /// The system cannot read it, or has no memory for it. That says nothing about the file.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<TryReserveError> for ReadError {
    fn from(error: TryReserveError) -> Self {
        Self::Io(error.into())
    }
}

/// How a record is damaged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Damage {
    #[error("a record is malformed")]
    Malformed,
    #[error("its summary is not intact")]
    Summary,
    #[error("a record claims more than the limit of 1 GiB")]
    TooLong,
    #[error("a chunk has an unknown compression")]
    UnknownCompression,
    #[error("a chunk does not decompress")]
    Undecodable,
    #[error("a chunk fails its checksum")]
    Checksum,
}

impl Damage {
    pub(crate) fn at(self, offset: u64) -> ReadError {
        ReadError::Damaged { offset, cause: self }
    }
}
