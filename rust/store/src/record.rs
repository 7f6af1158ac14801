//! The framing of MCAP records, around the `mcap` crate's bodies.

use std::io::Cursor;

use binrw::BinWrite;

/// A record up to the `tail_bytes` that the caller sends after it.
pub fn record(opcode: u8, body: &impl for<'a> BinWrite<Args<'a> = ()>, tail_bytes: usize) -> Vec<u8> {
    let mut cursor = Cursor::new(vec![opcode; 9]);
    cursor.set_position(9);
    body.write_le(&mut cursor).expect("writing to memory cannot fail");
    let mut bytes = cursor.into_inner();
    let length = (bytes.len() - 9 + tail_bytes) as u64;
    bytes[1..9].copy_from_slice(&length.to_le_bytes());
    bytes
}
