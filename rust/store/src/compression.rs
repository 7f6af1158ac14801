//! The ways in which a chunk can be compressed.

/// How a chunk is compressed.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Compression {
    /// Not at all.
    #[default]
    None,
    /// As an LZ4 frame.
    Lz4,
    /// As a zstd frame.
    Zstd,
    /// Against the chunks before it, in a way that only this crate reads.
    Delta,
}

impl Compression {
    /// What a chunk's record calls it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Lz4 => "lz4",
            Self::Zstd => "zstd",
            Self::Delta => "delta",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::None, Self::Lz4, Self::Zstd, Self::Delta].into_iter().find(|compression| compression.name() == name)
    }
}
