//! The ways in which a chunk can be compressed.

/// How a chunk is compressed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Compression {
    None,
    Lz4,
    Zstd,
}

impl Compression {
    /// What a chunk's record calls it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Lz4 => "lz4",
            Self::Zstd => "zstd",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::None, Self::Lz4, Self::Zstd].into_iter().find(|compression| compression.name() == name)
    }

    /// What takes its place when the writer falls behind.
    pub(crate) fn faster(self) -> Self {
        match self {
            Self::Zstd => Self::Lz4,
            other => other,
        }
    }
}
