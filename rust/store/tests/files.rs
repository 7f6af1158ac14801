//! Files written here, read by the `mcap` crate's own readers and by ours.

mod common;

use std::path::Path;
use std::sync::{Mutex, mpsc};
use std::{fs, io};

use common::read;
use heat_store::{ChannelRole, Compression, Contents, Message, Options, ReadError, Writer};

const OPTIONS: Options = Options { overwrite: false, compression: Compression::Zstd, hurry_above_bytes: None };

fn create(path: &Path, options: Options) -> io::Result<Writer> {
    let contents = Contents { library: "test".into(), schema_name: "a.B".into(), descriptors: vec![1] };
    let writer = Writer::create(path, &contents, options)?;
    writer.write_channel(0, "/even".into(), [].into(), ChannelRole::Other)?;
    writer.write_channel(1, "/odd".into(), [].into(), ChannelRole::Other)?;
    Ok(writer)
}

fn message(number: u8, size_bytes: usize) -> Message {
    let (channel, sequence) = (u16::from(number % 2), number.into());
    Message { channel, sequence, time_ns: 100 + sequence, bytes: Box::new(vec![number; size_bytes]) }
}

fn written(options: Options, sizes: &[usize]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file.mcap");
    let writer = create(&path, options).unwrap();
    writer.write_metadata("note".into(), [("key".into(), "value".into())].into()).unwrap();
    sizes.iter().zip(0..).for_each(|(&size, number)| writer.write(message(number, size)).unwrap());
    writer.close().unwrap();
    assert_eq!((writer.queued_bytes().unwrap(), writer.file_bytes()), (0, fs::metadata(&path).unwrap().len()));
    fs::read(path).unwrap()
}

#[test]
fn the_mcap_crate_reads_and_verifies_every_compression() {
    let sizes = [0, 10, 3_000_000, 7, 600_000, 600_000, 1];
    for compression in [Compression::None, Compression::Lz4, Compression::Zstd] {
        let file = written(Options { compression, ..OPTIONS }, &sizes);
        let messages: Vec<_> = mcap::MessageStream::new(&file).unwrap().map(Result::unwrap).collect();
        assert!(messages.iter().map(|message| message.data.len()).eq(sizes));

        let summary = mcap::Summary::read(&file).unwrap().unwrap();
        for chunk in &summary.chunk_indexes {
            for (channel, entries) in summary.read_message_indexes(&file, chunk).unwrap() {
                for entry in entries {
                    let found = summary.seek_message(&file, chunk, &entry).unwrap();
                    assert_eq!((&found, &found.channel), (&messages[found.sequence as usize], &channel));
                }
            }
        }
        assert_eq!(mcap::read::metadata(&file, &summary.metadata_indexes[0]).unwrap().metadata["key"], "value");

        let mut checker = mcap::sans_io::LinearReader::new_with_options(
            mcap::sans_io::LinearReaderOptions::default().with_validate_summary_section_crc(true),
        );
        checker.insert(file.len()).copy_from_slice(&file);
        checker.notify_read(file.len());
        while let Some(event) = checker.next_event() {
            assert!(matches!(event.unwrap(), mcap::sans_io::LinearReadEvent::Record { .. }));
        }
    }
}

#[test]
fn a_file_cut_anywhere_gives_a_prefix_and_says_so() {
    let file = written(OPTIONS, &[5, 6, 7]);
    let (whole, fault) = read(&file);
    assert_eq!((whole.len(), fault.is_none()), (3, true));
    for length in 0..file.len() {
        let (messages, fault) = read(&file[..length]);
        assert!(matches!(fault, Some(ReadError::Cut | ReadError::NotMcap)), "at {length}");
        assert!(whole.starts_with(&messages));
    }
    assert_eq!(read(&file[..file.len() - 1]).0, whole);
}

#[test]
fn a_changed_byte_never_gives_a_wrong_message_or_a_silent_loss() {
    for compression in [Compression::None, Compression::Lz4, Compression::Zstd, Compression::Delta] {
        let file = written(Options { compression, ..OPTIONS }, &[5, 6, 7]);
        let (whole, _) = read(&file);
        for (offset, bits) in (0..file.len()).flat_map(|offset| [(offset, 0x01), (offset, 0xff)]) {
            let mut changed = file.clone();
            changed[offset] ^= bits;
            let (messages, fault) = read(&changed);
            assert!(messages == whole || (fault.is_some() && whole.starts_with(&messages)), "at {offset}");
        }
    }
}

#[test]
fn an_existing_file_is_replaced_only_on_request() {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    assert_eq!(create(&file, OPTIONS).err().unwrap().kind(), io::ErrorKind::AlreadyExists);
    create(&file, Options { overwrite: true, ..OPTIONS }).unwrap().close().unwrap();
    assert!(fs::read(&file).unwrap().ends_with(mcap::MAGIC));
}

/// Bytes that hold the writer thread up when it lets go of them, until their sender is dropped.
struct Obstacle(Vec<u8>, Mutex<mpsc::Receiver<()>>);

impl AsRef<[u8]> for Obstacle {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Drop for Obstacle {
    fn drop(&mut self) {
        _ = self.1.lock().unwrap().recv();
    }
}

#[test]
fn a_writer_that_is_behind_compresses_less_until_it_has_caught_up() {
    const MIB: usize = 1 << 20;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file.mcap");
    let writer = create(&path, Options { hurry_above_bytes: Some(MIB), ..OPTIONS }).unwrap();
    let (release, released) = mpsc::channel();
    writer.write(Message { bytes: Box::new(Obstacle(vec![0; MIB], released.into())), ..message(0, 0) }).unwrap();
    (1..6).for_each(|number| writer.write(message(number, MIB)).unwrap());
    drop(release);
    writer.close().unwrap();
    let summary = mcap::Summary::read(&fs::read(path).unwrap()).unwrap().unwrap();
    let compressions: Vec<_> = summary.chunk_indexes.iter().map(|chunk| chunk.compression.as_str()).collect();
    assert_eq!(compressions[1..], ["", "", "lz4", "zstd", "zstd"]);
}

#[test]
fn the_fullest_chunks_and_one_that_unpacks_in_several_steps_are_read() {
    for compression in [Compression::None, Compression::Lz4, Compression::Zstd, Compression::Delta] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file.mcap");
        let writer = create(&path, Options { compression, ..OPTIONS }).unwrap();
        let sizes = std::iter::repeat_n(0, 40_000).chain([40 << 20]);
        sizes.clone().for_each(|size_bytes| writer.write(message(1, size_bytes)).unwrap());
        writer.close().unwrap();
        let (messages, fault) = read(&fs::read(path).unwrap());
        assert!(fault.is_none() && messages.iter().map(|(_, bytes)| bytes.len()).eq(sizes));
    }
}

#[test]
fn a_message_that_no_reader_would_take_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let writer = create(&folder.path().join("file.mcap"), OPTIONS).unwrap();
    assert_eq!(writer.write(message(0, 1 << 30)).unwrap_err().kind(), io::ErrorKind::InvalidInput);
    writer.close().unwrap();
}
