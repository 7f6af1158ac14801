//! The packets of a pcap or pcapng stream.

use std::io::{self, ErrorKind, Read};
use std::time::Duration;

use pcap_file::DataLink;
use pcap_file::pcap::{PcapReadError, PcapReader, PcapTsResolution};
use pcap_file::pcapng::blocks::{ENHANCED_PACKET_BLOCK, PACKET_BLOCK, SECTION_HEADER_BLOCK, SIMPLE_PACKET_BLOCK};
use pcap_file::pcapng::{Block, PcapNgReadError, PcapNgReader};

use super::CaptureError;

/// All that is held of a file at once, whatever lengths it claims. Wireshark's largest packet is a quarter of this.
const BUFFER_BYTES: usize = 1 << 20;
/// Little enough to be still in the processor's cache when it is parsed.
const READ_BYTES: usize = 64 << 10;
const PCAP_HEADER_BYTES: u64 = 24;
const PCAP_RECORD_HEADER_BYTES: u64 = 16;
/// The last time that classic pcap can hold, in 2106. Later ones are damage, and would overflow our arithmetic.
const LATEST_TIME: Duration = Duration::from_secs(u32::MAX as u64);

/// One captured packet.
pub struct Packet<'a> {
    pub time_ns: i64,
    pub link: DataLink,
    pub data: &'a [u8],
}

struct SmallReads<R>(R);

impl<R: Read> Read for SmallReads<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(READ_BYTES);
        self.0.read(&mut buffer[..length])
    }
}

enum Format<R: Read> {
    Pcap(PcapReader<R>),
    PcapNg(Box<PcapNgReader<R>>),
}

/// Reads packets until the stream ends or stops making sense.
pub struct Packets<R: Read> {
    format: Format<io::Chain<io::Cursor<[u8; 4]>, SmallReads<R>>>,
    time: Duration,
    /// The bytes understood so far.
    pub position: u64,
    /// Whole pcapng blocks whose packet could not be read.
    pub unreadable: u64,
}

impl<R: Read> Packets<R> {
    pub fn new(mut stream: R) -> Result<Self, CaptureError> {
        let not_a_capture = |failure: Option<io::Error>| failure.map_or(CaptureError::NotACapture, CaptureError::Io);
        let mut magic = [0; 4];
        stream.read_exact(&mut magic).map_err(|error| not_a_capture(failure(error)))?;
        let stream = io::Cursor::new(magic).chain(SmallReads(stream));
        let (position, format) = if u32::from_be_bytes(magic) == SECTION_HEADER_BLOCK {
            let reader = PcapNgReader::with_capacity(stream, BUFFER_BYTES);
            let reader = reader.map_err(|error| not_a_capture(pcapng_failure(error)))?;
            (reader.bytes_parsed(), Format::PcapNg(Box::new(reader)))
        } else {
            let reader = PcapReader::with_capacity(stream, BUFFER_BYTES);
            (PCAP_HEADER_BYTES, Format::Pcap(reader.map_err(|error| not_a_capture(pcap_failure(error)))?))
        };
        Ok(Self { format, time: Duration::ZERO, position, unreadable: 0 })
    }

    /// Reads one record, and passes it on if it is a packet. False when no more can be read, which is at the end of
    /// the stream unless `position` says otherwise.
    pub fn read(&mut self, visit: impl FnOnce(Packet)) -> io::Result<bool> {
        let packet = |time: Duration, link, data: &[u8]| {
            visit(Packet { time_ns: time.min(LATEST_TIME).as_nanos() as i64, link, data });
        };
        match &mut self.format {
            Format::Pcap(reader) => {
                let header = reader.header();
                // Raw records, because the checked ones refuse lengths that Wireshark accepts.
                let record = match reader.next_raw_packet() {
                    Some(Ok(record)) => record,
                    Some(Err(error)) => return pcap_failure(error).map_or(Ok(false), Err),
                    None => return Ok(false),
                };
                let fraction = match header.ts_resolution {
                    PcapTsResolution::MicroSecond => Duration::from_micros(record.ts_frac.into()),
                    PcapTsResolution::NanoSecond => Duration::from_nanos(record.ts_frac.into()),
                };
                self.position += PCAP_RECORD_HEADER_BYTES + u64::from(record.incl_len);
                packet(Duration::from_secs(record.ts_sec.into()) + fraction, header.datalink, &record.data);
            }
            Format::PcapNg(reader) => {
                let (block, state) = match reader.next_raw_block() {
                    Some(Ok(next)) => next,
                    Some(Err(error)) => return pcapng_failure(error).map_or(Ok(false), Err),
                    None => return Ok(false),
                };
                self.position += u64::from(block.initial_len);
                if !matches!(block.type_, ENHANCED_PACKET_BLOCK | PACKET_BLOCK | SIMPLE_PACKET_BLOCK) {
                    return Ok(true);
                }
                let (interface, time, data) = match block.try_into_block(state) {
                    Ok(Block::EnhancedPacket(block)) => (block.interface_id as usize, block.timestamp, block.data),
                    Ok(Block::Packet(block)) => (block.interface_id.into(), block.timestamp, block.data),
                    Ok(Block::SimplePacket(block)) => (0, self.time, block.data),
                    _ => {
                        self.unreadable += 1;
                        return Ok(true);
                    }
                };
                self.time = time;
                if let Some(interface) = state.interfaces().get(interface) {
                    packet(time, interface.linktype, &data);
                }
            }
        }
        Ok(true)
    }
}

/// The error, if the fault is the disk's and not the content's.
fn failure(error: io::Error) -> Option<io::Error> {
    (error.kind() != ErrorKind::UnexpectedEof).then_some(error)
}

fn pcap_failure(error: PcapReadError) -> Option<io::Error> {
    if let PcapReadError::Io(error) = error { failure(error) } else { None }
}

fn pcapng_failure(error: PcapNgReadError) -> Option<io::Error> {
    if let PcapNgReadError::Io(error) = error { failure(error) } else { None }
}
