"""What every recording promises holds with `delta`, whose chunks rest on those before them."""

import shutil
import time

import pytest

import heat_engine
from heat_engine import Recorder, RecordingError, Settings, output, read_info
from heat_engine.storage import RecordingFile
from tests.delta.reading import by_us, chunk_indexes
from tests.support import heat, start_heat, wait_for_line
from tests.support.scripted import START_NS, Scripted, sets

SECOND_NS = 10**9


class Drifting(Scripted):
    def sample(self, time):
        snapshot = super().sample(time)
        positions = snapshot.tables[self.layout.tables[0]]
        positions["latitude"] = (positions["latitude"] + time.simulation_time_seconds) ** 0.5
        return snapshot


def record(path, entities, seconds, **settings):
    source = Drifting({0: sets(keys=range(entities))})
    Recorder(source, [output(path)], Settings(Compression="delta", **settings)).run(duration_seconds=seconds)
    return path


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """Keyframes at 0, 10 and 20 s, with several chunks between each and the next."""
    return record(tmp_path_factory.mktemp("sound") / "run.mcap", entities=2000, seconds=25)


def spoiled(sound, path, *seconds):
    """A copy in which one bit is wrong in the chunk that holds each of these times. Also gives those chunks."""
    content, chunks = bytearray(sound.read_bytes()), chunk_indexes(sound)
    chunks = [next(c for c in chunks if c.message_end_time >= START_NS + at * SECOND_NS) for at in seconds]
    for chunk in chunks:
        content[chunk.chunk_start_offset + chunk.chunk_length - 20] ^= 4
    path.write_bytes(content)
    return path, chunks


def test_damage_costs_the_frames_up_to_the_next_keyframe_and_they_are_counted(sound, tmp_path):
    path, (chunk,) = spoiled(sound, tmp_path / "damaged.mcap", 13)
    whole, saved = by_us(sound), by_us(path)
    kept = set(saved)
    lost_ns = [message[1] for message in whole if message not in kept]
    assert kept < set(whole)
    assert lost_ns[0] == chunk.message_start_time
    assert lost_ns[-1] <= START_NS + 20 * SECOND_NS
    assert f"damaged at byte {chunk.chunk_start_offset}" in heat("info", path, status=3).stderr
    assert heat_engine.recover(path, tmp_path / "mended.mcap").missing_frame_count == len(lost_ns)
    assert by_us(tmp_path / "mended.mcap") == saved
    assert read_info(tmp_path / "mended.mcap").losses == {"frames missing from a damaged file": len(lost_ns)}


def test_seeking_reads_nothing_from_before_the_last_keyframe(sound, tmp_path):
    recording = heat_engine.open(spoiled(sound, tmp_path / "damaged.mcap", 3, 23)[0])
    assert recording.state_at(17) == heat_engine.open(sound).state_at(17)
    assert recording.fault is None


def test_each_part_stands_alone(sound, tmp_path):
    record(tmp_path / "run.mcap", entities=2000, seconds=6, SplitMinutes=0.05)
    (tmp_path / "alone").mkdir()
    part = RecordingFile(shutil.move(tmp_path / "run.part2.mcap", tmp_path / "alone"))
    frames = [(frame.sequence, frame.time_ns, frame.data) for frame in part.messages() if not frame.is_keyframe]
    assert len(frames) > 20
    assert set(frames) < set(by_us(sound))
    assert part.fault is None


def test_a_cut_at_any_offset_gives_all_whole_chunks_and_says_so(tmp_path, monkeypatch):
    # The descriptors would make the file fifty times as long.
    monkeypatch.setattr("heat_engine.storage.writer.descriptor_set", bytes)
    path = record(tmp_path / "small.mcap", entities=2, seconds=0.3)
    whole, (chunk,) = by_us(path), chunk_indexes(path)
    with path.open("r+b") as file:
        for size in reversed(range(path.stat().st_size)):
            file.truncate(size)
            try:
                assert not RecordingFile(path).fault.is_damage
            except RecordingError:
                assert size < chunk.chunk_start_offset
            else:
                assert by_us(path) == (whole if size >= chunk.chunk_start_offset + chunk.chunk_length else [])


@pytest.mark.parametrize(("entities", "interval_ms"), [(1, 200), (2000, 20)])
def test_a_kill_loses_at_most_a_second(tmp_path, entities, interval_ms):
    path = tmp_path / "killed.mcap"
    rate = ("--realtime", "--seconds", 600, "--entities", entities, "--interval-ms", interval_ms)
    with start_heat("demo", *rate, "--set", "Compression=delta", "-o", path) as process:
        wait_for_line(process, "recording to")
        time.sleep(1.8)
        killed_ns = time.time_ns()
    file = RecordingFile(path)
    frames = [(frame.sequence, frame.time_ns) for frame in file.messages() if not frame.is_keyframe]
    assert not file.fault.is_damage
    assert [sequence for sequence, _ in frames] == list(range(1, len(frames) + 1))
    assert frames[-1][1] + interval_ms * 1_000_000 > killed_ns - SECOND_NS
