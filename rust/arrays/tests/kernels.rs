//! The kernels against plain searches.

use std::collections::HashMap;

use heat_arrays::{
    ABSENT, Array, BadPositions, KeyIndex, KeyMap, Kind, Transfer, count, count_and_lowest, decimals, identities, keep,
    other_than, put, take,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn column(bytes: &[u8], width_bytes: usize, kind: Kind) -> Array<'_> {
    Array { bytes, len: bytes.len() / width_bytes, stride_bytes: width_bytes, width_bytes, kind }
}

fn index(keys: &[u8]) -> KeyIndex {
    KeyIndex::new(identities(&[column(keys, 1, Kind::Unsigned)]))
}

/// The first position of each key that `others` lacks.
fn only_in(keys: &[u8], others: &[u8]) -> Vec<i64> {
    let is_wanted = |&at: &usize| !others.contains(&keys[at]) && !keys[..at].contains(&keys[at]);
    (0..keys.len()).filter(is_wanted).map(|at| at as i64).collect()
}

/// Marks are held 64 to a word, so many of these runs end at or next to the end of one.
fn runs_of_marks() -> impl Strategy<Value = Vec<u8>> {
    let run = (prop::sample::select(&[0, 0, 1, 2, 255]), prop::sample::select(&[1, 1, 2, 31, 63, 64, 128]));
    prop::collection::vec(run.prop_map(|(mark, len)| vec![mark; len]), 0..8).prop_map(|runs| runs.concat())
}

#[test]
fn a_key_is_the_same_in_columns_of_any_width() {
    let of = |bytes, kind| identities(&[column(bytes, bytes.len(), kind)]);
    assert_eq!(of(b"1:2:3", Kind::Bytes), of(b"1:2:3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0", Kind::Bytes));
    assert_ne!(of(b"1:2:3", Kind::Bytes), of(b"1:2:30", Kind::Bytes));
    assert_eq!(of(&[7], Kind::Unsigned), identities(&[column(&7i64.to_ne_bytes(), 8, Kind::Signed)]));
}

#[test]
fn a_position_outside_the_array_is_refused() {
    for (position, len) in [(-1, 2), (2, 2), (0, 0)] {
        let taken =
            take(&column(&b"abcdef"[..3 * len], 3, Kind::Bytes), &column(&[0, position as u8], 1, Kind::Signed));
        assert_eq!(taken, Err(BadPositions::Outside { position, len }));
    }
}

#[test]
fn decimals_are_padded_and_the_blank_is_empty() {
    let numbers = [0, 7, u64::MAX].map(u64::to_ne_bytes).concat();
    let texts = decimals(&column(&numbers, 8, Kind::Unsigned), 7).unwrap();
    assert_eq!(texts, [&b"0"[..], &[0; 39], b"18446744073709551615"].concat());
}

#[test]
fn rows_that_repeat_a_key_stay_paired_in_their_order_after_a_long_gap() {
    let before: Vec<u8> = (0..40).chain([50, 50, 50]).collect();
    assert_eq!(index(&[50, 50, 50]).changes_since(&index(&before)).earlier, [40, 41, 42]);
}

#[test]
fn the_later_of_two_rows_is_put_and_nothing_if_a_position_is_outside() {
    let (mut target, source) = (*b"aabbcc", column(b"xxyyzz", 2, Kind::Bytes));
    assert_eq!(put(&mut target, &[0, 3, 1], &source), Err(BadPositions::Outside { position: 3, len: 3 }));
    assert_eq!(&target, b"aabbcc");
    assert_eq!((put(&mut target, &[2, 0, 2], &source), &target), (Ok(()), b"yybbzz"));
}

#[test]
fn a_group_has_its_count_and_its_lowest_unsigned_value() {
    assert_eq!(count_and_lowest(&[2, ABSENT, 2, 0], &[-2, 1, 7, 9], 3), (vec![1, 0, 2], vec![9, u64::MAX, 7]));
}

#[test]
fn zero_stands_for_the_empty_text() {
    let texts = column(b"ab\0\0c\0", 2, Kind::Bytes);
    assert_eq!((count(&texts, 0), other_than(&texts, 0)), (1, vec![0, 2]));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn changes_are_those_of_two_sets(
        before in prop::collection::vec(0u8..40, 0..60),
        now in prop::collection::vec(0u8..40, 0..60),
    ) {
        let changes = index(&now).changes_since(&index(&before));
        prop_assert_eq!((changes.gone, changes.new), (only_in(&before, &now), only_in(&now, &before)));
        for (key, earlier) in now.iter().zip(changes.earlier) {
            let is_right = if earlier == ABSENT { !before.contains(key) } else { before[earlier as usize] == *key };
            prop_assert!(is_right);
        }
    }

    #[test]
    fn rows_of_any_width_are_taken_whole(width in 1usize..20, positions in prop::collection::vec(0u8..12, 0..30)) {
        let bytes: Vec<u8> = (0..12 * width as u8).collect();
        let expected: Vec<u8> = positions.iter().flat_map(|&at| &bytes[at as usize * width..][..width]).copied().collect();
        prop_assert_eq!(take(&column(&bytes, width, Kind::Bytes), &column(&positions, 1, Kind::Unsigned)), Ok(expected));
    }

    #[test]
    fn a_key_map_follows_a_plain_map(changes in prop::collection::vec((prop::collection::vec(any::<u8>(), 0..40), -1i64..3), 0..30)) {
        let ids = |keys: &[u8]| identities(&[column(keys, 1, Kind::Unsigned)]);
        let (mut map, mut plain, all) = (KeyMap::default(), HashMap::new(), Vec::from_iter(0..=u8::MAX));
        for (keys, position) in changes {
            match position {
                ABSENT => map.remove(&ids(&keys)),
                _ => map.put(&ids(&keys), &vec![position; keys.len()]),
            }
            plain.extend(keys.iter().map(|&key| (key, position)));
            prop_assert_eq!(map.find(&ids(&all)), Vec::from_iter(all.iter().map(|key| *plain.get(key).unwrap_or(&ABSENT))));
        }
    }

    #[test]
    fn cells_of_any_width_are_transferred_and_recoded(
        width in 1usize..70,
        positions in prop::collection::vec(-1i64..150, 0..200),
    ) {
        let source: Vec<u8> = (0..150 * (width + 1)).map(|at| (at % 251) as u8).collect();
        let codes = std::array::from_fn(|code| (code % 2 == 1).then_some(code as u8 / 2));
        let (transfer, rows) = (Transfer::new(vec![(1, 2, width)], vec![(0, 0, codes)]), column(&source, width + 1, Kind::Bytes));
        let blank = vec![255; width + 2];
        let expected = |position: i64| match source.chunks(width + 1).nth(position as usize) {
            Some(row) => [&[codes[usize::from(row[0])].unwrap_or(255), 255], &row[1..]].concat(),
            None => blank.clone(),
        };
        let (mut scattered, mut in_order) = (blank.repeat(positions.len()), blank.repeat(150));
        transfer.apply(&mut scattered, blank.len(), &rows, &positions).unwrap();
        transfer.apply_in_order(&mut in_order, blank.len(), &rows);
        prop_assert_eq!(scattered, Vec::from_iter(positions.into_iter().flat_map(expected)));
        prop_assert_eq!(in_order, Vec::from_iter((0..150).flat_map(expected)));
    }

    #[test]
    fn marked_rows_of_any_width_are_kept_whole(width in 1usize..20, marks in runs_of_marks()) {
        let bytes: Vec<u8> = (0..marks.len() * width).map(|at| (at % 251) as u8).collect();
        let expected: Vec<u8> = bytes.chunks(width).zip(&marks).filter(|row| *row.1 > 0).flat_map(|row| row.0).copied().collect();
        let kept = keep(&column(&bytes, width, Kind::Bytes), &column(&marks, 1, Kind::Unsigned), 0);
        prop_assert_eq!(kept.unwrap_or(bytes), expected);
    }

    #[test]
    fn a_value_is_counted_and_passed_over_in_columns_of_any_width(marks in runs_of_marks(), value in -1i64..3) {
        let expected = Vec::from_iter((0..).zip(&marks).filter(|&(_, &mark)| i64::from(mark) != value).map(|(at, _)| at));
        let wide = Vec::from_iter(marks.iter().flat_map(|&mark| i32::from(mark).to_ne_bytes()));
        for column in [column(&marks, 1, Kind::Unsigned), column(&wide, 4, Kind::Signed)] {
            prop_assert_eq!(count(&column, value), marks.len() - expected.len());
            prop_assert_eq!(&other_than(&column, value), &expected);
        }
    }
}
