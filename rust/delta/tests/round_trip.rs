//! Whatever goes in comes out byte for byte, and no streams make the decoder panic, hang or give more than was asked.

use heat_delta::{Coded, DecodeError, Decoder, Encoder, Streams};
use heat_wire::{put_bytes, put_varint};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

type Chunk = ([Vec<u8>; 6], usize);

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// A chunk for each frame.
fn encode(frames: &[Vec<u8>]) -> Vec<Chunk> {
    let (mut encoder, mut coded) = (Encoder::default(), Coded::default());
    let mut encode = |frame: &Vec<u8>| {
        coded.clear();
        encoder.put_frame(0, frame, &mut coded);
        (coded.streams().into_array().map(<[u8]>::to_vec), frame.len())
    };
    frames.iter().map(&mut encode).collect()
}

fn decode(decoder: &mut Decoder, (streams, size_bytes): &Chunk) -> Result<Vec<u8>, DecodeError> {
    let mut decoding = decoder.start(Streams::from_array(streams.each_ref().map(Vec::as_slice)), *size_bytes)?;
    let mut out = Vec::new();
    decoding.fill(&mut out, size_bytes / 2)?;
    decoding.fill(&mut out, *size_bytes)?;
    Ok(out)
}

fn round_trip(frames: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let mut decoder = Decoder::default();
    encode(frames).iter().map(|chunk| decode(&mut decoder, chunk).unwrap()).collect()
}

fn delimited(number: u64, bytes: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    put_bytes(number, bytes, &mut out);
    out
}

fn varint(number: u64, value: u64) -> Vec<u8> {
    let mut out = vec![(number << 3) as u8];
    put_varint(value, &mut out);
    out
}

fn double(number: u8, bits: u64) -> Vec<u8> {
    [&[number << 3 | 1][..], &bits.to_le_bytes()].concat()
}

fn float(number: u8, bits: u32) -> Vec<u8> {
    [&[number << 3 | 5][..], &bits.to_le_bytes()].concat()
}

fn component(kind: u64, fields: &[u8]) -> Vec<u8> {
    delimited(3, &delimited(kind, fields))
}

fn entity(id: u64, name: &[u8], components: &[u8]) -> Vec<u8> {
    delimited(4, &delimited(1, &[&varint(1, id), &delimited(2, name), components].concat()))
}

/// Small ones, and those at which sums wrap round.
fn bits() -> impl Strategy<Value = u64> {
    prop_oneof![0..3_u64, any::<u64>(), (0..64, 0..2_u64).prop_map(|(bit, less)| (1_u64 << bit) - less), Just(u64::MAX)]
}

/// Few ids, kinds and shapes, so that tracks are met again: unchanged, moved, patched, and out of order.
fn frame() -> impl Strategy<Value = Vec<u8>> {
    let fields = (0..4, bits(), bits(), vec(any::<u8>(), 0..3)).prop_map(|(shape, first, second, text)| match shape {
        0 => [double(1, first), float(2, second as u32)].concat(),
        1 => [delimited(1, &float(1, first as u32)), varint(2, second % 3), double(3, second)].concat(),
        2 => [varint(1, first), delimited(2, &text), float(3, second as u32)].concat(),
        _ => Vec::new(),
    });
    let components = vec((prop_oneof![Just(1), Just(25)], fields).prop_map(|(kind, it)| component(kind, &it)), 0..4);
    let entities =
        (0..4_u64, vec(65..67_u8, 1..3), components).prop_map(|(id, name, it)| entity(id, &name, &it.concat()));
    (bits(), vec(entities, 0..6), vec(any::<u8>(), 0..9))
        .prop_map(|(time, entities, event)| [double(1, time), entities.concat(), delimited(5, &event)].concat())
}

/// Each frame may come several times running.
fn history() -> impl Strategy<Value = Vec<Vec<u8>>> {
    vec((frame(), 1..3_usize), 1..8).prop_map(|runs| runs.into_iter().flat_map(|(it, count)| vec![it; count]).collect())
}

/// Changes, drops or adds a byte, or cuts the end off.
fn spoil(bytes: &mut Vec<u8>, (how, place, byte): (u8, Index, u8)) {
    let place = place.index(bytes.len() + 1);
    match how % 4 {
        0 if place < bytes.len() => bytes[place] ^= byte,
        1 if place < bytes.len() => _ = bytes.remove(place),
        2 => bytes.truncate(place),
        _ => bytes.insert(place, byte),
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn frames_come_back(frames in history()) {
        prop_assert_eq!(round_trip(&frames), frames);
    }

    #[test]
    fn malformed_frames_come_back(mut frames in history(), faults in vec(any::<(Index, (u8, Index, u8))>(), 1..12)) {
        faults.into_iter().for_each(|(frame, fault)| spoil(frame.get_mut(&mut frames), fault));
        prop_assert_eq!(round_trip(&frames), frames);
    }

    #[test]
    fn any_bytes_come_back(frames in vec(vec(prop_oneof![0..0x30_u8, any::<u8>()], 0..60), 1..5)) {
        prop_assert_eq!(round_trip(&frames), frames);
    }

    #[test]
    fn spoiled_streams_are_refused_or_give_the_size_that_was_asked(
        frames in history(),
        trials in vec(vec(any::<(Index, Index, (u8, Index, u8))>(), 1..4), 20),
    ) {
        let sound = encode(&frames);
        for faults in trials {
            let (mut chunks, mut decoder) = (sound.clone(), Decoder::default());
            for (chunk, stream, fault) in faults {
                spoil(stream.get_mut(&mut chunk.get_mut(&mut chunks).0), fault);
            }
            for chunk in &chunks {
                match decode(&mut decoder, chunk) {
                    Ok(bytes) => prop_assert_eq!(bytes.len(), chunk.1),
                    Err(error) => {
                        prop_assert!(matches!(error, DecodeError::Malformed));
                        decoder.restart();
                    }
                }
            }
        }
    }

    #[test]
    fn made_up_ops_are_refused_or_give_the_size_that_was_asked(
        ops in vec(prop_oneof![8 => 0..6_u8, 2 => 0..20_u8, 1 => any::<u8>()], 0..60),
        others in vec(any::<u8>(), 0..80),
        size_bytes in prop_oneof![0..100_usize, Just(1 << 30)],
    ) {
        // A first track with slots of both widths, so that the ops have something to work on.
        let ops = [&[4, 0, 12, 1, 0, 1, 8][..], &ops].concat();
        let streams = std::array::from_fn(|place| if place == 0 { ops.clone() } else { others.clone() });
        match decode(&mut Decoder::default(), &(streams, size_bytes)) {
            Ok(bytes) => prop_assert_eq!(bytes.len(), size_bytes),
            Err(error) => prop_assert!(matches!(error, DecodeError::Malformed)),
        }
    }
}

/// Every number follows a parabola of its own.
fn smooth_frame(tick: u64, ids: impl Iterator<Item = u64>, extra: impl Fn(u64) -> Vec<u8>) -> Vec<u8> {
    let state = |id: u64| {
        let value = |seed: u64| (seed + id) * 1000 * tick + (id % 7) * tick * tick;
        let wheel = |index| component(25, &[varint(1, index), float(2, value(index + 5) as u32)].concat());
        let position = component(1, &[double(1, value(1)), float(2, value(2) as u32)].concat());
        let dynamics = component(2, &float(1, value(3) as u32));
        entity(id << 56, b"Unit", &[position, dynamics, extra(id), wheel(0), wheel(1)].concat())
    };
    ids.flat_map(state).collect()
}

#[test]
fn motion_stays_predicted_as_entities_swap_places_gain_components_and_leave() {
    let health = |id: u64| if id.is_multiple_of(3) { component(3, &varint(1, 9)) } else { Vec::new() };
    let mut frames: Vec<_> = (0..5).map(|tick| smooth_frame(tick, 1..200, |_| Vec::new())).collect();
    frames.push(smooth_frame(5, (1..200).rev(), |_| Vec::new()));
    frames.push(smooth_frame(6, 1..200, health));
    frames.push(smooth_frame(7, (1..200).step_by(2), |_| Vec::new()));
    for (streams, _) in &encode(&frames)[4..] {
        let Streams { wide, narrow, .. } = Streams::from_array(streams.each_ref().map(Vec::len));
        assert!(wide.sizes > 0 && narrow.sizes > 0);
        assert_eq!((wide.bytes, narrow.bytes), (0, 0));
    }
    assert_eq!(round_trip(&frames), frames);
}

#[test]
fn frames_of_many_batches_come_back() {
    let frames: Vec<_> = (0..4).map(|tick| smooth_frame(tick * tick, 1..3000, |_| Vec::new())).collect();
    assert_eq!(round_trip(&frames), frames);
}

#[test]
fn an_unchanged_entity_takes_one_op_for_each_piece() {
    let frame = smooth_frame(1, 1..200, |_| Vec::new());
    let (streams, _) = &encode(&[frame.clone(), frame.clone(), frame])[2];
    assert_eq!(streams.each_ref().map(Vec::len), [3 * 199, 0, 0, 0, 0, 0]);
}

#[test]
fn messages_nested_without_end_come_back() {
    let nested = (0..5000).fold(float(1, 1), |inner, _| delimited(1, &inner));
    let frames = vec![entity(1, b"Deep", &component(1, &nested)); 2];
    assert_eq!(round_trip(&frames), frames);
}

#[test]
fn a_gated_component_that_keeps_changing_is_predicted_too() {
    let (mut encoder, mut coded) = (Encoder::default(), Coded::default());
    encoder.put_keyframe(&delimited(7, &[3, 25]), &mut coded);
    let mut literal_counts = Vec::new();
    for tick in 0..8 {
        coded.clear();
        let health = |_| component(3, &float(1, 100 * tick as u32));
        encoder.put_frame(0, &smooth_frame(tick, 1..20, health), &mut coded);
        literal_counts.push(coded.streams().literals.len());
    }
    assert!(literal_counts[0] > 0 && literal_counts[5..] == [0; 3], "{literal_counts:?}");
}
