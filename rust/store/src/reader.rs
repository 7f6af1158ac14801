//! Reads a recording from its start, in bounded memory. It needs no summary, so a cut file reads up to the cut.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::Arc;

use mcap::McapError;
use mcap::records::{Record, op};
use mcap::sans_io::{LinearReadEvent, LinearReader, LinearReaderOptions};

/// The largest message that protobuf allows. A longer record is damage.
const RECORD_LIMIT_BYTES: usize = i32::MAX as usize;

/// Read at most this much at a time, so that memory follows the bytes that exist and not a length that is claimed.
const READ_BYTES: usize = 1 << 20;

/// Why reading stopped.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The file does not start as MCAP does.
    #[error("it is not an MCAP file")]
    NotMcap,
    /// Its writer did not get to close it, or it was not copied whole.
    #[error("it is cut short")]
    Cut,
    /// A record is not what it should be.
    #[error("it is damaged: {0}")]
    Damaged(McapError),
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What a recording holds.
#[derive(Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Item {
    Message { topic: Arc<str>, time_ns: u64, bytes: Vec<u8> },
    Metadata { name: String, fields: BTreeMap<String, String> },
}

/// Gives the items of a recording in file order, and ends after the first error.
pub struct Reader<R> {
    input: R,
    parser: Option<LinearReader>,
    topics: BTreeMap<u16, Arc<str>>,
    has_header: bool,
}

impl<R: Read> Reader<R> {
    /// Starts at the beginning of `input`.
    pub fn new(input: R) -> Self {
        let options = LinearReaderOptions::default()
            .with_prevalidate_chunk_crcs(true)
            .with_record_length_limit(RECORD_LIMIT_BYTES);
        Self {
            input,
            parser: Some(LinearReader::new_with_options(options)),
            topics: BTreeMap::new(),
            has_header: false,
        }
    }

    fn read(&mut self, parser: &mut LinearReader) -> Result<Option<Item>, ReadError> {
        let has_header = &mut self.has_header;
        let explain = |error, has_header: bool| match error {
            _ if !has_header => ReadError::NotMcap,
            McapError::UnexpectedEof => ReadError::Cut,
            error => ReadError::Damaged(error),
        };
        while let Some(event) = parser.next_event() {
            match event.map_err(|error| explain(error, *has_header))? {
                LinearReadEvent::ReadRequest(wanted_bytes) => {
                    let count = self.input.read(parser.insert(wanted_bytes.min(READ_BYTES)))?;
                    parser.notify_read(count);
                }
                LinearReadEvent::Record { opcode: op::HEADER, .. } => *has_header = true,
                LinearReadEvent::Record { opcode: opcode @ (op::CHANNEL | op::MESSAGE | op::METADATA), data } => {
                    match mcap::parse_record(opcode, data).map_err(ReadError::Damaged)? {
                        Record::Channel(channel) => _ = self.topics.insert(channel.id, channel.topic.into()),
                        Record::Message { header, data } => {
                            let unknown =
                                || ReadError::Damaged(McapError::UnknownChannel(header.sequence, header.channel_id));
                            let topic = self.topics.get(&header.channel_id).ok_or_else(unknown)?.clone();
                            return Ok(Some(Item::Message {
                                topic,
                                time_ns: header.log_time,
                                bytes: data.into_owned(),
                            }));
                        }
                        Record::Metadata(found) => {
                            return Ok(Some(Item::Metadata { name: found.name, fields: found.metadata }));
                        }
                        _ => {}
                    }
                }
                LinearReadEvent::Record { .. } => {}
            }
        }
        Ok(None)
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Item, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut parser = self.parser.take()?;
        let item = self.read(&mut parser).transpose()?;
        self.parser = item.is_ok().then_some(parser);
        Some(item)
    }
}
