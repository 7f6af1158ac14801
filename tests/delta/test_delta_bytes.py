"""What `delta` is given comes back byte for byte, from our reader and from one that follows the specification."""

import random
from pathlib import Path

import pytest
from mcap.reader import make_reader

import heat_engine
from heat_engine import Engine
from heat_engine.settings import Compression
from heat_engine.storage import RecordingWriter
from tests.delta.reading import by_the_specification, by_the_stock_reader, by_us, chunk_indexes
from tests.simconnect.flying import record_fslogger_flight
from tests.support import heat, shared
from tests.support.histories import COMPONENTS, History

SAMPLE = Path(__file__).parents[1] / "recording" / "released" / "format-2.mcap"
CAPTURES = [
    "disco_v6_aircraft",
    "vrforces_apache_convoy",
    "vrforces_hind_kills_m1a2",
    "vrforces_v7_bundled",
    "vrforces_v7_truncated",
]


def frames_of(history, tick_count):
    engine = Engine(history.layout)
    yield engine.keyframe()
    for number in range(1, tick_count + 1):
        snapshot, time, mode = history.tick()
        if (frame := engine.tick(snapshot, time, mode=mode)) is not None:
            yield frame
        if number % 25 == 0:
            yield engine.keyframe()


def check_round_trip(path, *stations):
    """Each station is a list of frames. They take turns."""
    writer, given = RecordingWriter(path, Compression.DELTA), []
    for number in range(len(stations)):
        writer.add_station(str(number))
    turns = sorted((place, number) for number, frames in enumerate(stations) for place in range(len(frames)))
    for place, number in turns:
        frame = stations[number][place]
        writer.write(str(number), frame.is_keyframe, frame.sequence, place, frame)
        given.append((frame.sequence, place, bytes(frame)))
    writer.close()
    assert by_us(path) == given
    assert by_the_specification(path) == given


@pytest.mark.parametrize("component", COMPONENTS, ids=lambda kind: kind.DESCRIPTOR.name)
def test_random_histories_of_each_component(tmp_path, component):
    histories = [History(f"{component.DESCRIPTOR.name} {seed}", [component], population=4) for seed in range(2)]
    check_round_trip(tmp_path / "a.mcap", *(list(frames_of(history, 30)) for history in histories))


@pytest.mark.parametrize("seed", range(3))
def test_random_histories_of_all_components_at_once(tmp_path, seed):
    check_round_trip(tmp_path / "a.mcap", list(frames_of(History(seed), 12)))


@pytest.mark.parametrize("seed", range(3))
def test_random_histories_of_crowds(tmp_path, seed):
    history = History(seed, random.Random(seed).sample(COMPONENTS, 3), population=100)
    check_round_trip(tmp_path / "a.mcap", list(frames_of(history, 10)))


def test_the_released_sample_is_what_the_specification_says(tmp_path):
    heat_engine.convert(SAMPLE, tmp_path / "zstd.mcap")
    assert by_the_specification(SAMPLE) == by_us(SAMPLE) == by_the_stock_reader(tmp_path / "zstd.mcap")
    # Some of its chunks have keyframes, and some continue the one before.
    assert {len(chunk.message_index_offsets) for chunk in chunk_indexes(SAMPLE)} == {1, 2}


def test_the_stock_reader_lists_the_summary_and_fails_on_the_first_chunk():
    with SAMPLE.open("rb") as file:
        reader = make_reader(file)
        summary = reader.get_summary()
        assert summary.statistics.message_count == len(by_us(SAMPLE))
        assert {chunk.compression for chunk in summary.chunk_indexes} == {"delta"}
        assert next(reader.iter_metadata()).metadata["format_version"] == "2"
        with pytest.raises(ValueError) as raised:
            next(reader.iter_messages())
    assert "delta: use heat convert" in repr(raised.value)


def check_no_larger(zstd):
    delta = zstd.with_name("delta.mcap")
    heat_engine.convert(zstd, delta, compression="delta")
    assert by_us(delta) == by_us(zstd)
    assert delta.stat().st_size <= zstd.stat().st_size


@pytest.mark.parametrize("name", CAPTURES)
def test_a_real_exercise_is_no_larger_than_with_zstd(tmp_path, name):
    heat("record", shared(f"data/dis/{name}.pcap"), "-o", tmp_path / "zstd.mcap")
    check_no_larger(tmp_path / "zstd.mcap")


def test_a_real_flight_is_no_larger_than_with_zstd(tmp_path):
    check_no_larger(record_fslogger_flight(tmp_path / "zstd.mcap"))
