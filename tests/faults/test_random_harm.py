"""Whatever is done to an exercise's files, a reader and a copy know which frames are missing."""

import random
import shutil

import pytest

import heat_engine
from heat_engine import MissionState, Status
from heat_engine.storage import FileSet
from tests.stations.files import record
from tests.support.scripted import sets


def read(path):
    """Each frame as (station, time), and the files once they have been read."""
    files = FileSet(path)
    frames = files.frames(files.stations, None, None)
    return {(frame.station, frame.time_ns) for frame in frames if not frame.is_keyframe}, files


@pytest.fixture(scope="module")
def exercise(tmp_path_factory):
    """Two stations. Each session has three parts, and each part several chunks."""
    folder = tmp_path_factory.mktemp("exercise")
    crowd = {0: sets(keys=range(4000))}
    missions = {2800: Status(MissionState.STOPPED), 4000: Status(MissionState.RUNNING)}
    record(folder, "hall", seconds=6.8, script=crowd | missions, split_minutes=1 / 60, compression="lz4")
    record(folder, "cockpit", start_ms=250, seconds=2.8, script=crowd, split_minutes=1 / 60, compression="delta")
    return folder, read(folder)[0]


def harm(path, rng):
    content = bytearray(path.read_bytes())
    kind = rng.choice(["delete", "cut", "flip", "cut and flip"])
    if "flip" in kind:
        content[rng.randrange(len(content))] ^= 1 << rng.randrange(8)
    path.write_bytes(content[: rng.randrange(len(content))] if "cut" in kind else content)
    if kind == "delete":
        path.unlink()


@pytest.mark.parametrize("seed", range(10, 20))
def test_exactly_the_frames_that_are_gone_lie_in_the_missing_stretches(exercise, tmp_path, seed):
    (original, everything), rng = exercise, random.Random(seed)
    folder = shutil.copytree(original, tmp_path / "harmed")
    for path in rng.sample(sorted(folder.iterdir()), rng.randint(1, 2)):
        harm(path, rng)
    merged = heat_engine.merge(folder, tmp_path / "merged.mcap", compression="lz4")
    for path in (folder, merged.path):
        frames, files = read(path)
        for station, time_ns in everything - frames:
            own = (stretch for stretch in files.missing if stretch.station == station)
            assert any(each.start_time_ns <= time_ns <= (each.end_time_ns or time_ns) for each in own)
        for each in (stretch for stretch in files.missing if stretch.end_time_ns):
            assert not any(each.start_time_ns < ns < each.end_time_ns for name, ns in frames if name == each.station)
    assert merged.missing == files.missing
    assert merged.losses or frames == everything
