//! What can be wrong with a file, as types. Their words are for people, and nothing depends on them.

use std::collections::TryReserveError;
use std::io;

use heat_delta::DecodeError;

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
    #[error("a chunk is coded against one that cannot be read")]
    Orphaned,
    #[error("a chunk holds more than the limit of 262,144 records")]
    TooManyRecords,
    #[error("its chunks hold more than the limit of 64 MiB of schemas and channels")]
    TooManyDefinitions,
}

impl Damage {
    pub(crate) fn at(self, offset: u64) -> ReadError {
        ReadError::Damaged { offset, cause: self }
    }
}

/// Why a chunk cannot be unpacked, before it is known where that chunk is.
#[derive(Debug)]
pub enum UnpackError {
    Damaged(Damage),
    OutOfMemory,
}

impl UnpackError {
    pub fn at(self, offset: u64) -> ReadError {
        match self {
            Self::Damaged(cause) => cause.at(offset),
            Self::OutOfMemory => ReadError::Io(io::ErrorKind::OutOfMemory.into()),
        }
    }
}

impl From<Damage> for UnpackError {
    fn from(cause: Damage) -> Self {
        Self::Damaged(cause)
    }
}

impl From<TryReserveError> for UnpackError {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

impl From<DecodeError> for UnpackError {
    fn from(error: DecodeError) -> Self {
        match error {
            DecodeError::Malformed => Damage::Undecodable.into(),
            DecodeError::OutOfMemory(_) => Self::OutOfMemory,
        }
    }
}
