use std::io;

use heat_store::{Index, ReadError, Unpacked};

/// The sequence and bytes of each message that can be read, and the first fault.
pub fn read(file: &[u8]) -> (Vec<(u32, Vec<u8>)>, Option<ReadError>) {
    let (mut input, mut chunk, mut messages) = (io::Cursor::new(file), Unpacked::default(), Vec::new());
    let mut index = Index::read(&mut input).unwrap_or_else(|fault| Index { fault: Some(fault), ..Index::default() });
    for place in &index.chunks {
        index.fault = index.fault.take().or(chunk.read(&mut input, place.offset).err());
        messages.extend(chunk.messages().map(|message| (message.sequence, message.bytes.to_vec())));
    }
    (messages, index.fault)
}
