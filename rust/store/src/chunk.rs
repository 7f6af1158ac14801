//! Packs messages into chunks.

use std::collections::BTreeMap;
use std::io::{self, Write};

use mcap::records::{ChunkHeader, MessageHeader, MessageIndexEntry, op};
use zstd::zstd_safe::{CCtx, compress_bound, get_error_name};

use crate::compression::Compression;
use crate::record::record;

/// A chunk is closed once it holds this much.
pub const CHUNK_TARGET_BYTES: usize = 1 << 20;

/// Higher levels take twice as long and gain nothing on frames.
const ZSTD_LEVEL: i32 = 1;

/// What the messages of a channel are, which tells a compression how to treat them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChannelRole {
    /// One station's frames, each much like the one before.
    Frames,
    /// A station's keyframes, at which reading may start.
    Keyframes,
    /// Anything else.
    Other,
}

/// One message for a recording.
pub struct Message {
    /// The id of a channel that has been written before it.
    pub channel: u16,
    /// MCAP keeps its low 32 bits.
    pub sequence: u64,
    /// UTC, in nanoseconds since 1970.
    pub time_ns: u64,
    /// Shared with whoever made it, so that queueing copies nothing.
    pub bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
}

impl Message {
    pub(crate) fn data(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }
}

/// The messages of a chunk that is still open.
#[derive(Default)]
pub struct Chunk {
    /// Each with the start of its record.
    messages: Vec<(Vec<u8>, Message)>,
    pub index: BTreeMap<u16, Vec<MessageIndexEntry>>,
    pub size_bytes: usize,
}

impl Chunk {
    pub fn push(&mut self, message: Message) {
        let (channel_id, log_time) = (message.channel, message.time_ns);
        let header = MessageHeader { channel_id, sequence: message.sequence as u32, log_time, publish_time: log_time };
        let head = record(op::MESSAGE, &header, message.data().len());
        self.index.entry(channel_id).or_default().push(MessageIndexEntry { log_time, offset: self.size_bytes as u64 });
        self.size_bytes += head.len() + message.data().len();
        self.messages.push((head, message));
    }

    pub fn message_count(&self) -> usize {
        self.messages.len()
    }

    /// The bytes of the messages themselves.
    pub fn payload_bytes(&self) -> usize {
        self.messages.iter().map(|(_, message)| message.data().len()).sum()
    }

    fn parts(&self) -> impl Iterator<Item = &[u8]> {
        self.messages.iter().flat_map(|(head, message)| [head, message.data()])
    }

    fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        self.parts().try_for_each(|part| out.write_all(part))
    }
}

/// Compresses one chunk at a time, with memory that is kept from one to the next.
pub struct Packer {
    zstd: CCtx<'static>,
    joined: Vec<u8>,
    packed: Vec<u8>,
}

/// A chunk that is ready to be written.
pub struct Packed<'a> {
    pub header: ChunkHeader,
    pub chunk: &'a Chunk,
    compressed: Option<&'a [u8]>,
}

impl Packed<'_> {
    /// Writes it as one record.
    pub fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&record(op::CHUNK, &self.header, self.header.compressed_size as usize))?;
        match self.compressed {
            Some(bytes) => out.write_all(bytes),
            None => self.chunk.write_to(out),
        }
    }
}

impl Packer {
    pub fn new() -> Self {
        Self { zstd: CCtx::create(), joined: Vec::new(), packed: Vec::new() }
    }

    pub fn pack<'a>(&'a mut self, chunk: &'a Chunk, compression: Compression) -> io::Result<Packed<'a>> {
        let mut crc = crc32fast::Hasher::new();
        chunk.parts().for_each(|part| crc.update(part));
        self.compress(chunk, compression)?;
        let compressed = (compression != Compression::None).then_some(&self.packed[..]);
        let times = chunk.messages.iter().map(|(_, message)| message.time_ns);
        let header = ChunkHeader {
            message_start_time: times.clone().min().unwrap_or(0),
            message_end_time: times.max().unwrap_or(0),
            uncompressed_size: chunk.size_bytes as u64,
            uncompressed_crc: crc.finalize(),
            compression: compression.name().into(),
            compressed_size: compressed.map_or(chunk.size_bytes, <[u8]>::len) as u64,
        };
        Ok(Packed { header, chunk, compressed })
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
                self.packed.reserve(compress_bound(self.joined.len()));
                let compressed = self.zstd.compress(&mut self.packed, &self.joined, ZSTD_LEVEL);
                compressed.map(drop).map_err(|code| io::Error::other(get_error_name(code)))
            }
        }
    }
}
