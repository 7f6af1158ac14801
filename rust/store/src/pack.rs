//! Compresses chunks.

use std::io::{self, Write};

use heat_delta::Coded;
use mcap::records::{ChunkHeader, op};

use crate::chunk::Chunk;
use crate::compression::Compression;
use crate::delta;
use crate::record::record;
use crate::zstd_frame::{self, Compressor};

/// Compresses one chunk at a time, with memory that is kept from one to the next.
pub struct Packer {
    zstd: Compressor,
    joined: Vec<u8>,
    packed: Vec<u8>,
    /// For `delta`: the chunk as the predictor has coded it, and whether that was against the chunk before.
    pub coded: Coded,
    pub is_continuation: bool,
}

/// A chunk that is ready to be written.
pub struct Packed<'a> {
    pub header: ChunkHeader,
    pub chunk: &'a Chunk,
    compressed: Option<&'a mut [u8]>,
    is_continuation: bool,
}

impl Packed<'_> {
    /// Writes it as one record, which starts `distance_bytes` after that of the chunk before.
    pub fn write_to(&mut self, out: &mut impl Write, distance_bytes: u64) -> io::Result<()> {
        out.write_all(&record(op::CHUNK, &self.header, self.header.compressed_size as usize))?;
        let Some(bytes) = &mut self.compressed else { return self.chunk.write_to(out) };
        if self.is_continuation {
            delta::set_distance(bytes, distance_bytes);
        }
        out.write_all(bytes)
    }
}

impl Packer {
    pub fn new() -> Self {
        let (joined, packed, coded) = Default::default();
        Self { zstd: Compressor::new(), joined, packed, coded, is_continuation: false }
    }

    pub fn pack<'a>(&'a mut self, chunk: &'a Chunk, compression: Compression) -> io::Result<Packed<'a>> {
        let mut crc = crc32fast::Hasher::new();
        chunk.parts().for_each(|part| crc.update(part));
        self.compress(chunk, compression)?;
        let compressed = (compression != Compression::None).then_some(&mut self.packed[..]);
        let times = chunk.messages.iter().map(|(_, message)| message.time_ns);
        let header = ChunkHeader {
            message_start_time: times.clone().min().unwrap_or(0),
            message_end_time: times.max().unwrap_or(0),
            uncompressed_size: chunk.size_bytes as u64,
            uncompressed_crc: crc.finalize(),
            compression: compression.name().into(),
            compressed_size: compressed.as_ref().map_or(chunk.size_bytes, |bytes| bytes.len()) as u64,
        };
        Ok(Packed { header, chunk, compressed, is_continuation: self.is_continuation })
    }

    fn compress(&mut self, chunk: &Chunk, compression: Compression) -> io::Result<()> {
        self.packed.clear();
        match compression {
            Compression::None => Ok(()),
            Compression::Lz4 => {
                // The chunk has its own checksum, and not every MCAP reader takes those of LZ4 blocks.
                let mut encoder = lz4::EncoderBuilder::new()
                    .block_checksum(lz4::liblz4::BlockChecksum::NoBlockChecksum)
                    .checksum(lz4::ContentChecksum::NoChecksum)
                    .build(&mut self.packed)?;
                chunk.write_to(&mut encoder)?;
                encoder.finish().1
            }
            Compression::Zstd => {
                // Fed in parts, zstd would copy them too, and then search its ring of input more slowly.
                self.joined.clear();
                chunk.write_to(&mut self.joined)?;
                self.zstd.compress(&self.joined, zstd_frame::LEVEL, &mut self.packed)
            }
            Compression::Delta => {
                delta::put_data(self.coded.streams(), &mut self.zstd, &mut self.joined, &mut self.packed)
            }
        }
    }
}
