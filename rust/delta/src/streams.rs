//! What the encoder hands to the decoder: six streams, kept apart because each compresses in its own way.

/// What the `ops` stream says. Each op is one byte, and some are followed by varints.
pub mod op {
    /// The expected track's numbers have moved.
    pub const MOVED: u8 = 0;
    /// The expected track is as it was.
    pub const SAME: u8 = 1;
    /// Its other bytes have changed too, by an exclusive or with as many literals.
    pub const PATCHED: u8 = 2;
    /// The track with the number that follows is the expected one.
    pub const EXPECT: u8 = 3;
    /// A new track, from literals. The number of its shape follows, and the shape itself if that is new.
    pub const NEW: u8 = 4;
    /// Literals that belong to no track. Their count follows.
    pub const LITERAL: u8 = 5;
}

/// The streams of one chunk.
#[derive(Debug, Default, Clone, Copy)]
pub struct Streams<T> {
    /// What to do, piece by piece.
    pub ops: T,
    /// The bytes that are not predicted.
    pub literals: T,
    /// For the numbers of 8 bytes.
    pub wide: Residuals<T>,
    /// For the numbers of 4 bytes.
    pub narrow: Residuals<T>,
}

/// The errors of prediction for the numbers of one width.
#[derive(Debug, Default, Clone, Copy)]
pub struct Residuals<T> {
    /// The size of each, two to a byte, the first in the low half.
    pub sizes: T,
    /// The residuals themselves, which are close to noise.
    pub bytes: T,
}

impl<T> Streams<T> {
    /// In the order in which a chunk holds them.
    pub fn into_array(self) -> [T; 6] {
        [self.ops, self.literals, self.wide.sizes, self.wide.bytes, self.narrow.sizes, self.narrow.bytes]
    }

    /// From that order.
    pub fn from_array([ops, literals, wide_sizes, wide_bytes, narrow_sizes, narrow_bytes]: [T; 6]) -> Self {
        let wide = Residuals { sizes: wide_sizes, bytes: wide_bytes };
        Self { ops, literals, wide, narrow: Residuals { sizes: narrow_sizes, bytes: narrow_bytes } }
    }
}
