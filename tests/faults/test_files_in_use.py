"""What others do to a file while it is being recorded. Windows lets nobody move or delete one."""

import os
import shutil
import time
from pathlib import Path

import pytest

import heat_engine
from heat_engine import MissionState, OutputError, Recorder, Settings, Status, output
from tests.support import read_stored
from tests.support.scripted import Scripted, sets


@pytest.fixture(autouse=True)
def looks_often(monkeypatch):
    monkeypatch.setattr("heat_engine.transports.keeper._LOOK_INTERVAL_SECONDS", 0.01)


def record(path, script, seconds=2, **settings):
    source = Scripted({0: sets(keys=range(2000))} | script)
    source.recorder = Recorder(source, [path], Settings(**settings))
    return source.recorder.run(duration_seconds=seconds)


def until_the_alarm(source):
    deadline = time.monotonic() + 60
    while not source.recorder.alarms:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def assert_whole(path, frame_count=21):
    assert [frame.sequence for frame in read_stored(path).frames] == list(range(1, frame_count + 1))
    info = heat_engine.read_info(path)
    assert (info.fault, info.losses, info.missing) == (None, {}, [])


@pytest.mark.posix_only
@pytest.mark.parametrize(
    "harm", ["folder deleted", "file deleted", "file moved", "deleted twice", "deleted at the end"]
)
def test_a_file_that_loses_its_name_is_saved_again_whole(tmp_path, caplog, harm):
    path = tmp_path / "day" / "run.mcap"
    path.parent.mkdir()
    script = {
        "folder deleted": {500: lambda _: shutil.rmtree(path.parent), 600: until_the_alarm},
        "file deleted": {500: lambda _: path.unlink(), 600: until_the_alarm},
        "file moved": {500: lambda _: path.rename(tmp_path / "moved.mcap"), 600: until_the_alarm},
        "deleted twice": {500: lambda _: path.unlink(), 600: until_the_alarm, 900: lambda _: path.unlink()},
        "deleted at the end": {2000: lambda _: path.unlink()},
    }[harm]
    assert record(path, script).losses == {}
    assert "moved or deleted while it was recorded" in caplog.text
    assert_whole(path)


@pytest.mark.posix_only
def test_a_file_whose_folder_cannot_be_made_again_is_saved_elsewhere_and_counted(tmp_path, monkeypatch, caplog):
    folder, spare = tmp_path / "day", tmp_path / "spare"
    folder.mkdir(), spare.mkdir(), (tmp_path / "file").touch()
    monkeypatch.setattr("tempfile.tempdir", str(spare))
    (link := tmp_path / "link").symlink_to(folder)
    (tmp_path / "to file").symlink_to(tmp_path / "file")
    summary = record(link / "run.mcap", {500: lambda _: (tmp_path / "to file").replace(link), 600: until_the_alarm})
    assert summary.losses == {"files that were moved or deleted while they were recorded": 1}
    assert str(spare / "run.mcap") in caplog.text
    assert_whole(spare / "run.mcap")


@pytest.mark.posix_only
@pytest.mark.parametrize(("deleted_ms", "lost_count"), [(700, 1), (1300, 1), (1800, 2)])
def test_earlier_missions_that_go_with_the_folder_are_lost(tmp_path, deleted_ms, lost_count):
    stopped, running = Status(MissionState.STOPPED), Status(MissionState.RUNNING)
    script = {500: stopped, 1000: running, 1500: stopped, deleted_ms: lambda _: shutil.rmtree(tmp_path / "day")}
    assert record(tmp_path / "day", script).losses == {"earlier files that were moved or deleted": lost_count}
    assert len(list(tmp_path.glob("day/*"))) == 2 - lost_count


def test_a_finished_file_may_be_moved_away(tmp_path):
    moves = {700: lambda _: (tmp_path / "run.mcap").rename(tmp_path / "archived.mcap")}
    script = {500: Status(MissionState.STOPPED), 1000: Status(MissionState.RUNNING)}
    assert record(tmp_path / "run.mcap", script | moves).losses == {}


def test_nothing_replaces_a_file_in_use_and_it_can_be_read_meanwhile(tmp_path):
    path, other, tried = tmp_path / "run.mcap", tmp_path / "other.mcap", []
    record(other, {}, seconds=0.1)

    def intrude(_):
        second = Recorder(Scripted(), [output(path, overwrite=True)])
        for attempt in (
            lambda: second.run(duration_seconds=1),
            lambda: heat_engine.merge(other, path, overwrite=True),
            lambda: heat_engine.recover(other, path, overwrite=True),
        ):
            with pytest.raises(OutputError, match="another recorder is writing it"):
                attempt()
            tried.append(path.read_bytes())

    record(path, {500: intrude})
    assert len(tried) == 3
    assert_whole(path)
    Recorder(Scripted(), [output(path, overwrite=True)]).run(duration_seconds=0.1)
    assert_whole(path, frame_count=2)


def test_of_two_recorders_that_waited_for_one_name_the_later_takes_another(tmp_path):
    path, late = tmp_path / "run.mcap", output(tmp_path / "run.mcap", overwrite=True)
    late.check()
    late.check = lambda: None
    record(path, {500: lambda _: Recorder(Scripted(), [late]).run(duration_seconds=0.1)})
    assert_whole(path)
    assert_whole(tmp_path / "run-2.mcap", frame_count=2)


@pytest.mark.parametrize("address", ["run.mcap", "day/"])
def test_a_change_of_the_working_folder_moves_no_later_file(tmp_path, monkeypatch, address):
    home, away = tmp_path / "home", tmp_path / "away"
    home.mkdir(), away.mkdir(), monkeypatch.chdir(home)
    script = {100: lambda _: os.chdir(away), 1500: Status(MissionState.RUNNING, mission="next")}
    assert record(address, script, SplitMinutes=1 / 60).losses == {}
    assert (len(list(home.rglob("*.mcap"))), list(Path.cwd().iterdir())) == (3, [])
