"""Cut and damaged files, in every reader and command."""

import random
import struct
from contextlib import suppress

import pytest
from mcap.reader import make_reader
from mcap.writer import CompressionType

import heat_engine
from heat_engine import RecordingError, export, read_info, report, schema
from heat_engine.schema.reflection import descriptor_set
from tests.debrief.conftest import duel_station
from tests.recording.written import START_NS, Station, at, entity, write
from tests.support import heat

ROUNDS = {"container": 200, "frames": 200, "descriptors": 30}


def counting(tmp_path, **options):
    """An entity whose latitude is the time, with a keyframe every ten seconds and a chunk for each message."""
    station = Station()
    for time in range(1, 41):
        station.frame(time, entity("Viper", at(time)))
        if time % 10 == 0:
            station.keyframe(time, entity("Viper", at(time)))
    path = write(tmp_path / "run.mcap", station, chunk_size=1, **options)
    with path.open("rb") as file:
        chunks = make_reader(file).get_summary().chunk_indexes
    return path, {(chunk.message_end_time - START_NS) // 10**9: chunk for chunk in chunks}


def latitude_at(recording, time):
    (state,) = recording.state_at(time).values()
    return state.components[0].world_position.latitude


@pytest.mark.parametrize("tail", [b"", bytes(5000)], ids=["nothing", "zeros"])
def test_a_cut_file_says_so_at_once_and_can_be_sought(tmp_path, tail):
    path, chunks = counting(tmp_path)
    path.write_bytes(path.read_bytes()[: chunks[35].chunk_start_offset] + tail)
    recording = heat_engine.open(path)
    assert (recording.fault, recording.duration_seconds) == ("it is cut short", 34)
    assert [latitude_at(recording, time) for time in (5, 20, 33, 99)] == [5, 20, 33, 34]


@pytest.mark.parametrize("is_cut", [False, True])
def test_a_seek_reads_only_from_its_keyframe_and_reading_goes_on_past_damage(tmp_path, is_cut):
    path, chunks = counting(tmp_path)
    data = bytearray(path.read_bytes()[: -1 if is_cut else None])
    for time in (15, 30):  # A frame and a keyframe.
        data[chunks[time].chunk_start_offset + chunks[time].chunk_length - 10] ^= 0xFF
    path.write_bytes(data)
    recording = heat_engine.open(path)
    assert (latitude_at(recording, 25), recording.fault) == (25, "it is cut short" if is_cut else None)
    assert latitude_at(recording, 33) == 33
    assert recording.table("world_position")["latitude"].to_pylist() == [t for t in range(1, 41) if t != 15]
    assert is_cut or recording.fault.startswith(f"it is damaged at byte {chunks[30].chunk_start_offset}")


@pytest.mark.parametrize("field_offset", [1, 25], ids=["record", "uncompressed"])
def test_a_length_beyond_the_limit_is_refused(tmp_path, field_offset):
    path, chunks = counting(tmp_path)
    data = bytearray(path.read_bytes())
    struct.pack_into("<Q", data, chunks[5].chunk_start_offset + field_offset, 1 << 50)
    path.write_bytes(data)
    info = read_info(path)
    assert (info.frames, "more than the limit of 1 GiB" in info.fault) == (39, True)


@pytest.mark.parametrize(
    "arguments",
    [
        ["info"],
        ["dump"],
        ["report", "-o", "out"],
        *(["export", "-o", "out", "--format", f] for f in ("parquet", "csv", "acmi")),
    ],
    ids=" ".join,
)
def test_every_command_reads_a_cut_file_says_so_and_exits_3(tmp_path, arguments):
    path, chunks = counting(tmp_path)
    path.write_bytes(path.read_bytes()[: chunks[35].chunk_start_offset + 30])
    done = heat(*arguments, path, status=3, cwd=tmp_path)
    assert "it is cut short" in done.stderr
    assert done.stdout and ("out" not in arguments or (tmp_path / "out").exists())


def mutated(data, rng, first=0):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 8])):
        place = rng.randrange(first, len(data))
        patch = rng.choice(
            [rng.randbytes(1), bytes([data[place] ^ 1 << rng.randrange(8)]), b"\xff" * 8, bytes(4), b"\x7f\xf0"]
        )
        data[place : place + len(patch)] = patch
    return bytes(data)


def read_every_way(path, out, rng):
    recording = heat_engine.open(path)
    read_info(path)
    list(recording.select(sides="red").frames())
    recording.state_at(rng.uniform(0, 20), dead_reckoning=True)
    for table in recording.tables("world_position", "radio", "events", "engagements", "entities"):
        table.validate(full=True)
    view = recording.select(start=rng.choice([0, 3]))
    format = rng.choice(["parquet", "csv", "acmi", "html"])
    if format == "html":
        report(view, out / format, overwrite=True)
    else:
        export(view, out / format, format=format, overwrite=True)
    return recording.fault


@pytest.mark.parametrize("part", ["container", "frames", "descriptors"])
def test_fuzzed_files_give_a_fault_or_a_clear_refusal_and_nothing_worse(tmp_path, part):
    faults, path = set(), tmp_path / "fuzzed.mcap"
    for seed in range(ROUNDS[part]):
        rng, stations = random.Random(seed), [duel_station()]
        if seed % 3 == 0:
            stations.append(Station("other", clock_offset_ns=5 * 10**6, messages=list(stations[0].messages)))
        if part == "frames":
            messages, number = stations[-1].messages, rng.randrange(len(stations[-1].messages))
            messages[number] = (*messages[number][:3], mutated(messages[number][3], rng))
        descriptors = mutated(descriptor_set(), rng) if part == "descriptors" else None
        # A short schema keeps the mutations on the records, and with no checksums they get further in.
        options = {"descriptors": b"-", "enable_crcs": seed % 2, "compression": rng.choice(list(CompressionType))}
        write(path, *stations, **(options if part == "container" else {"descriptors": descriptors}))
        if part == "container":
            path.write_bytes(mutated(path.read_bytes()[: rng.choice([None, -1])], rng))
        with suppress(RecordingError, heat_engine.UsageError):
            faults.add(read_every_way(path, tmp_path, rng))
    assert len(faults) > 1


def _in_one_entity(components):
    return schema.SimulationFrame(entities=[{"entity": schema.Entity.FromString(components)}]).SerializeToString()


@pytest.mark.parametrize(
    ("record", "wrap"),
    [(b"\x22\x00", bytes), (b"\x2a\x02\x0a\x00", bytes), (b"\x30\x01", bytes), (b"\x1a\x02\x0a\x00", _in_one_entity)],
    ids=["entities", "events", "removals", "components"],
)
def test_a_large_frame_of_empty_records_is_damage_and_is_not_unfolded(tmp_path, record, wrap):
    station = Station().frame(1, entity("Viper", at(1))).frame(2).frame(3, entity("Viper", at(3)))
    station.messages[2] = (*station.messages[2][:3], wrap(record * ((5 << 20) // len(record))))
    recording = heat_engine.open(write(tmp_path / "run.mcap", station))
    assert [len(table) for table in recording.tables("world_position", "events", "entities")] == [2, 0, 1]
    assert len(list(recording.frames())) == 2 and "padded with empty records" in recording.fault
