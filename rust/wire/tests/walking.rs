//! The examples of protobuf's encoding guide, and what is no message.

use heat_wire::{Value, Wire, find_bytes, find_number, for_each_varint, put_bytes, put_varint};

#[test]
fn each_wire_type_is_read() {
    let message = b"\x08\x96\x01\x12\x07testing\x1d\x00\x00\x80\x3f\x21\x00\x00\x00\x00\x00\x00\xf0\x3f";
    let mut wire = Wire(message);
    let fields: Vec<_> = std::iter::from_fn(|| wire.field().unwrap()).collect();
    let (float, double) = (Value::Number(1f32.to_bits().into()), Value::Number(1f64.to_bits()));
    assert_eq!(fields, [(1, Value::Number(150)), (2, Value::Bytes(b"testing")), (3, float), (4, double)]);
}

#[test]
fn the_last_value_holds_and_one_of_the_wrong_type_is_absent() {
    let message = b"\x08\x01\x08\x02\x12\x01a";
    assert_eq!((find_number(message, 1).unwrap(), find_number(message, 2).unwrap()), (Some(2), None));
    assert_eq!((find_bytes(message, 1).unwrap(), find_bytes(message, 2).unwrap()), (&b""[..], &b"a"[..]));
}

#[test]
fn what_is_written_is_read_back() {
    let (numbers, mut packed, mut message, mut read) = ([0, 127, 128, u64::MAX], vec![], vec![], vec![]);
    numbers.iter().for_each(|&number| put_varint(number, &mut packed));
    put_bytes(300, &packed, &mut message);
    for_each_varint(Value::Bytes(find_bytes(&message, 300).unwrap()), |number| read.push(number)).unwrap();
    assert_eq!(read, numbers);
}

#[test]
fn a_cut_value_a_group_and_an_endless_varint_are_malformed() {
    for bytes in [&b"\x08"[..], b"\x08\x80", b"\x12\x02a", b"\x1d\x00", b"\x0b", &[0xff; 11]] {
        assert!(Wire(bytes).field().is_err(), "{bytes:?}");
    }
}
