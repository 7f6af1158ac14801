"""Bundles, the choice of exercise, and Start/Resume and Stop/Freeze."""

import pytest

from heat_engine import SourceError
from tests.dis.captures import Recorded, id_of, pcap_bytes, record_file
from tests.dis.pdus import DEACTIVATED, fire, pdu, radar, start, state, stop, transmitter
from tests.support import heat

TERMINATION = 2


def test_bundles_advance_by_each_header_s_length(record):
    attribute, odd, private, large = pdu(72, bytes(28)), pdu(20, b"odd"), pdu(137, b"\xff" * 21), pdu(20, bytes(5916))
    recorded = record((0, state(1) + attribute + odd + state(2) + private + bytes(7) + large + state(3) + bytes(4)))
    assert len(recorded.stored.entity_ids) == 3
    skipped = {"Data PDUs, skipped": 2, "Attribute PDUs, skipped": 1, "PDUs of private type 137, skipped": 1}
    assert recorded.counts == {"PDUs of the exercise": 7, **skipped}


THREE_EXERCISES = [
    *[(0, state(1, exercise=14, marking=b"Chatty", timestamp=n)) for n in range(9)],
    *[(0, state(n, exercise=4, appearance=DEACTIVATED)) for n in range(9)],
    (1, fire(1, exercise=14)),
    (2, state(1, exercise=0, marking=b"Large") + state(2, exercise=0)),
]


def test_a_file_gives_the_exercise_with_most_entities(record):
    recorded = record(*THREE_EXERCISES)
    assert [entity.name for _, entity in recorded.sightings(1)] == ["Large"]
    assert not recorded.stored.verbs
    assert ("dis exercise", "0") in recorded.stored.notes
    assert (recorded.counts["PDUs of exercise 14, skipped"], recorded.counts["PDUs of exercise 4, skipped"]) == (10, 9)


def test_the_command_says_how_to_record_the_others_and_that_works(tmp_path):
    (tmp_path / "in.pcap").write_bytes(pcap_bytes(THREE_EXERCISES))
    said = heat("record", tmp_path / "in.pcap", "-o", tmp_path / "0.mcap").stderr
    assert "--set DisExercise=4 " in said and "(entities: 1): --set DisExercise=14 " in said
    heat("record", tmp_path / "in.pcap", "-o", tmp_path / "14.mcap", "--set", "DisExercise=14")
    recorded = Recorded(tmp_path / "14.mcap")
    assert ([entity.name for _, entity in recorded.sightings(1)], recorded.stored.verbs) == (["Chatty"], {"FIRED": 1})


def test_an_exercise_that_is_not_in_the_file_is_an_error(record):
    with pytest.raises(SourceError, match="nothing of DIS exercise 7, only of 0, 4, 14"):
        record(*THREE_EXERCISES, DisExercise=7)


def test_dis_with_no_entity_gives_a_recording_and_a_warning(record):
    recorded = record((0, transmitter(1)), (1, fire(1)))
    assert (recorded.stored.entity_ids, recorded.stored.verbs) == (set(), {"FIRED": 1})
    assert recorded.warnings == ["DIS exercise 1 showed no entity, so the recording has none"]


ORDERS = [
    (0, state(1) + fire(1)),
    (1, start()),
    (2, fire(1) + stop(receiver=(1, 1, 1)) + stop(receiver=(1, 2, 65535))),
    (3, stop()),
    (4, fire(1)),
    (60, start()),
    (61, fire(1)),
    (62, stop(reason=TERMINATION)),
    (62, start()),
    (62, fire(1) + state(2)),
]


def orders_noted(recorded):
    return [text for kind, text in recorded.stored.notes if kind == "dis order"]


def test_by_default_orders_are_noted_and_not_followed(record):
    recorded = record(*ORDERS)
    assert [at for at, _ in recorded.timeline()] == [0, 2, 4, 61, 62]
    assert orders_noted(recorded)[:2] == [
        "Start/Resume from 1:9:0 to everyone",
        "Stop/Freeze from 1:9:0 to 1:1:1, reason: recess",
    ]
    assert len(orders_noted(recorded)) == 7


def test_orders_to_everyone_are_followed_if_the_settings_say_so(tmp_path):
    (tmp_path / "in.pcap").write_bytes(pcap_bytes(ORDERS))
    summary = record_file(tmp_path / "in.pcap", tmp_path / "out.mcap", DisFollowStartStop=True)
    first, second = (Recorded(session.locations[0]) for session in summary.sessions)
    assert [at for at, _ in first.timeline()] == [2, 61]
    assert [text for kind, text in first.stored.notes if kind == "session"] == [
        "running",
        "paused",
        "running",
        "stopped",
    ]
    assert ([at for at, _ in first.sightings(1)], first.removals(1)) == ([1], [])
    assert first.frames[-1].simulation_time_seconds == pytest.approx(3)
    assert first.counts["event PDUs while the exercise was not running"] == 2
    assert len(orders_noted(first)) == 6
    assert (second.stored.verbs, second.stored.entity_ids) == ({"FIRED": 1}, {id_of(1), id_of(2)})


def test_what_left_before_the_start_is_not_recorded(record):
    recorded = record((0, state(1)), (25, state(2) + radar(2)), (30, start()), DisFollowStartStop=True)
    assert recorded.stored.entity_ids == {id_of(2)}
    assert recorded.timeline() == [(30, "RADAR_EMISSION_STARTED")]


def test_a_capture_may_end_in_a_pause_with_an_entity_about_to_return(record):
    flapping = state(1, appearance=DEACTIVATED) + state(1)
    assert record((0, start()), (1, state(1)), (2, stop()), (3, flapping), DisFollowStartStop=True).removals(1)


def test_following_a_capture_with_no_start_says_why_nothing_was_recorded_and_is_a_loss(tmp_path):
    (tmp_path / "in.pcap").write_bytes(pcap_bytes([(0, state(1)), (1, start((1, 1, 1))), (2, state(1))]))
    done = heat("record", "in.pcap", "-o", "out.mcap", "--set", "DisFollowStartStop=true", cwd=tmp_path, status=3)
    assert "nothing was recorded" in done.stderr
    assert "2 entity reports while waiting for a Start/Resume" in done.stdout


ALL = 65535
APPLICATION_1, APPLICATION_2, SITE_1, SITE_9 = (1, 1, ALL), (1, 2, 0), (1, ALL, ALL), (9, ALL, ALL)


@pytest.mark.parametrize("reliable", [False, True])
@pytest.mark.parametrize(
    ("orders", "recorded_shots"),
    [
        ([(start, APPLICATION_1), (stop, SITE_1), (start, APPLICATION_2)], [0, 2]),
        ([(start, SITE_1), (stop, APPLICATION_1), (stop, APPLICATION_2), (start, APPLICATION_1)], [0, 1, 3]),
        ([(start, SITE_9), (start, SITE_1), (stop, SITE_9)], [1, 2]),
        ([(start, SITE_1), (stop, APPLICATION_1), (start, APPLICATION_1), (stop, APPLICATION_2)], [0, 1, 2, 3]),
    ],
    ids=["one starts it", "all must stop", "another site", "one is started again"],
)
def test_the_exercise_runs_while_any_of_its_applications_does(record, orders, recorded_shots, reliable):
    timeline = [(0, state((1, 1, 1)) + state((1, 2, 1)))]
    for second, (order, receiver) in enumerate(orders):
        timeline += [(second, order(receiver, reliable=reliable)), (second + 0.5, fire(1))]
    assert [int(at) for at, _ in record(*timeline, DisFollowStartStop=True).timeline()] == recorded_shots


def test_an_application_may_be_started_before_it_is_heard(record):
    timeline = [(0, state((1, 1, 1))), (1, start(APPLICATION_2)), (2, fire(1)), (3, state((1, 2, 1))), (4, fire(1))]
    assert record(*timeline, DisFollowStartStop=True).timeline() == [(4, "FIRED")]
