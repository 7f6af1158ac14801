//! Files with `delta` compression, whose chunks rest on those before them: seeking, cuts and damage.

mod common;

use std::fs;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use common::read;
use heat_store::{ChannelRole, Compression, Contents, Damage, Index, Message, Options, ReadError, Unpacked, Writer};

const ROLES: [ChannelRole; 4] = [ChannelRole::Frames, ChannelRole::Keyframes, ChannelRole::Other, ChannelRole::Frames];
const CHUNK_COUNT: u32 = 8;
const KEYFRAME_EVERY: u32 = 4;

/// Three entities, each with one double and one float that move.
fn frame(station: u8, tick: u32) -> Vec<u8> {
    let entity = |id: u8| {
        let value = f64::from(tick * u32::from(id + station)).sqrt();
        let head = [0x22, 22, 0x0a, 20, 0x08, id, 0x1a, 16, 0x0a, 14];
        [&head[..], &[0x09], &value.to_le_bytes(), &[0x15], &(value as f32).to_le_bytes()].concat()
    };
    (1..=3).flat_map(entity).collect()
}

/// The channel and bytes of each message. Two stations share each chunk, and a message that is no frame fills it.
fn messages_of_chunk(number: u32) -> Vec<(u16, Vec<u8>)> {
    let keyframe = number.is_multiple_of(KEYFRAME_EVERY).then(|| (1, frame(0, number)));
    [(3, frame(9, number))].into_iter().chain(keyframe).chain([(0, frame(0, number)), (2, vec![7; 1 << 20])]).collect()
}

/// Each has the number of its chunk for a sequence.
fn messages_of(chunks: impl IntoIterator<Item = u32>) -> Vec<(u32, Vec<u8>)> {
    let messages = |number| messages_of_chunk(number).into_iter().map(move |(_, bytes)| (number, bytes));
    chunks.into_iter().flat_map(messages).collect()
}

fn written(hurry_above_bytes: Option<usize>) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file.mcap");
    let contents = Contents { library: "test".into(), schema_name: "a.B".into(), descriptors: vec![1] };
    let options = Options { overwrite: false, compression: Compression::Delta, hurry_above_bytes };
    // They are made beforehand, so that the writer has them all before its first sync closes a chunk.
    let chunks: Vec<_> = (0..CHUNK_COUNT).map(messages_of_chunk).collect();
    let writer = Writer::create(&path, &contents, options).unwrap();
    (0..).zip(ROLES).for_each(|(id, role)| writer.write_channel(id, format!("/{id}"), [].into(), role).unwrap());
    for (sequence, messages) in (0..).zip(chunks) {
        for (channel, bytes) in messages {
            writer.write(Message { channel, sequence, time_ns: 100 + sequence, bytes: Box::new(bytes) }).unwrap();
        }
        writer.write_metadata("between chunks".into(), [].into()).unwrap();
    }
    writer.close().unwrap();
    fs::read(path).unwrap()
}

fn chunk_ranges(file: &[u8]) -> Vec<std::ops::Range<usize>> {
    let chunks = mcap::Summary::read(file).unwrap().unwrap().chunk_indexes;
    assert_eq!(chunks.len(), CHUNK_COUNT as usize);
    chunks.iter().map(|it| it.chunk_start_offset as usize..(it.chunk_start_offset + it.chunk_length) as usize).collect()
}

#[test]
fn every_message_comes_back_from_one_thread_or_several() {
    for hurry_above_bytes in [Some(0), None] {
        let (messages, fault) = read(&written(hurry_above_bytes));
        assert!(messages == messages_of(0..CHUNK_COUNT) && fault.is_none());
    }
}

#[test]
fn the_mcap_crate_lists_the_summary_and_names_the_compression_that_it_lacks() {
    let file = written(Some(0));
    let summary = mcap::Summary::read(&file).unwrap().unwrap();
    assert_eq!(summary.stats.unwrap().message_count as usize, messages_of(0..CHUNK_COUNT).len());
    assert!(summary.chunk_indexes.iter().all(|chunk| chunk.compression == "delta"));
    let first = mcap::MessageStream::new(&file).unwrap().next().unwrap();
    assert!(matches!(first, Err(mcap::McapError::UnsupportedCompression(name)) if name == "delta"));
}

/// Notes the lowest offset that is read.
struct Watched<'a>(Cursor<&'a [u8]>, u64);

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1 = self.1.min(self.0.position());
        self.0.read(buffer)
    }
}

impl Seek for Watched<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn chunks_are_read_in_any_order_from_no_further_back_than_needed() {
    let (file, mut chunk) = (written(None), Unpacked::default());
    let ranges = chunk_ranges(&file);
    for (number, first_needed) in [(6, 4), (7, 7), (4, 4), (1, 0), (3, 2), (3, 0), (5, 4), (0, 0)] {
        let mut input = Watched(Cursor::new(&file), u64::MAX);
        chunk.read(&mut input, ranges[number].start as u64).unwrap();
        let messages: Vec<_> = chunk.messages().map(|message| (message.channel, message.bytes.to_vec())).collect();
        assert!(messages == messages_of_chunk(number as u32));
        assert_eq!(input.1, ranges[first_needed].start as u64);
    }
}

#[test]
fn a_cut_leaves_every_chunk_that_is_whole() {
    let file = written(None);
    for (number, range) in (0..).zip(chunk_ranges(&file)) {
        for (length, count) in [(range.start + 60, number), (range.end - 1, number), (range.end, number + 1)] {
            let (messages, fault) = read(&file[..length]);
            assert!(messages == messages_of(0..count) && matches!(fault, Some(ReadError::Cut)), "at {length}");
        }
    }
}

#[test]
fn damage_costs_the_chunks_up_to_the_next_keyframe_and_no_more() {
    let file = written(None);
    let (range, sound) = (chunk_ranges(&file)[2].clone(), messages_of(0..CHUNK_COUNT));
    let (saved, mut loss_count) = (messages_of([0, 1, 4, 5, 6, 7]), 0);
    for offset in range.clone() {
        let mut changed = file.clone();
        changed[offset] ^= 1 << (offset % 8);
        match read(&changed) {
            (messages, None) => assert!(messages == sound, "at {offset}"),
            (messages, Some(ReadError::Damaged { offset: found, .. })) => {
                assert!(messages == saved && found == range.start as u64, "at {offset}");
                loss_count += 1;
            }
            (_, fault) => panic!("{fault:?} at {offset}"),
        }
    }
    // The chunk's two times are read from the summary, and zstd has a few bits that say nothing.
    assert!(loss_count > range.len() - 40);
}

#[test]
fn a_chunk_after_damage_says_so_and_the_next_is_found_without_a_summary() {
    let mut file = written(None);
    let ranges = chunk_ranges(&file);
    file[ranges[1].clone()].fill(0xee);
    let fault = Unpacked::default().read(&mut Cursor::new(&file), ranges[3].start as u64);
    assert!(matches!(fault, Err(ReadError::Damaged { cause: Damage::Orphaned, .. })));
    file.truncate(ranges[7].end);
    assert_eq!(Index::read(&mut Cursor::new(&file)).unwrap().chunks.len(), 7);
    assert!(read(&file).0 == messages_of([0, 4, 5, 6, 7]));
}
