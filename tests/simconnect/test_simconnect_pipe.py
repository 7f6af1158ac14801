"""Named pipes, which only Windows has."""

import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

import heat_engine
from tests.simconnect.flying import fly, labels, latitudes, notes, wait_until
from tests.simconnect.stand_in import AIRBORNE, PREPAR3D, StandIn
from tests.support import heat, read_stored

pytestmark = pytest.mark.windows_only


def new_pipe():
    return rf"\\.\pipe\heat test {uuid.uuid4()}\SimConnect"


def test_the_command_finds_a_pipe(tmp_path):
    with StandIn(PREPAR3D, AIRBORNE, pipe=new_pipe()) as stand_in:
        places = f"SimConnectAddresses={new_pipe()},{stand_in.pipe}"
        done = heat("record", "simconnect", "-o", tmp_path / "a.mcap", "--duration", 4, "--set", places)
    assert "connected to Prepar3D" in done.stderr
    assert labels(read_stored(tmp_path / "a.mcap")) == ["airborne", "engine_running"]


def test_it_falls_back_through_the_versions_on_a_pipe(tmp_path):
    stand_in = StandIn(PREPAR3D._replace(versions=[5]), pipe=new_pipe())
    assert latitudes(fly(tmp_path, stand_in, {"PLANE LATITUDE": 42.361})) == [42.36, 42.361]
    assert stand_in.opened_versions == [4, 6, 5]


def test_a_broken_pipe_is_an_outage(tmp_path):
    with StandIn(pipe=new_pipe()) as stand_in, ThreadPoolExecutor() as pool:
        source = heat_engine.source(stand_in.address)
        recorder = heat_engine.Recorder(source, [heat_engine.output(tmp_path / "a.mcap")])
        running = pool.submit(recorder.run)
        try:
            wait_until(lambda: recorder.state is heat_engine.SessionState.RUNNING, "the session")
            stand_in.crash()
            wait_until(lambda: source.debug_values()["simulator"] == "not connected", "the outage")
            stand_in.set({"PLANE LATITUDE": 42.361})
            stand_in.listen()
            wait_until(lambda: source.debug_values().get("latitude") == "42.36100 deg", "the next sample")
        finally:
            recorder.finish()
        running.result()
    stored = read_stored(tmp_path / "a.mcap")
    assert (latitudes(stored), len(notes(stored, "outage"))) == ([42.36, 42.361], 2)
