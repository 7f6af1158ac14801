//! Compresses with zstd.

use std::io;

use zstd::zstd_safe::{CCtx, CParameter, ParamSwitch, compress_bound, get_error_name};

/// Higher levels take twice as long and gain nothing on frames.
pub const LEVEL: i32 = 1;

/// Keeps its memory from one use to the next.
pub struct Compressor(CCtx<'static>);

impl Compressor {
    pub fn new() -> Self {
        Self(CCtx::create())
    }

    /// Sets `out` to one zstd frame.
    pub fn compress(&mut self, bytes: &[u8], level: i32, out: &mut Vec<u8>) -> io::Result<()> {
        out.clear();
        out.reserve(compress_bound(bytes.len()));
        let mut compress = || {
            self.0.set_parameter(CParameter::CompressionLevel(level))?;
            // Below level 1 zstd would leave out Huffman's code too, and not only search less.
            self.0.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
            self.0.compress2(out, bytes)
        };
        compress().map(drop).map_err(|code| io::Error::other(get_error_name(code)))
    }
}
