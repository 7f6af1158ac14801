"""Either side may start first, restart or fall silent."""

import logging
import re
import socket
import threading
from contextlib import suppress

import pytest

from heat_engine import SessionState, entity_id
from tests.mace.expected import USER, component_names
from tests.mace.recording import history, recording, wait_until
from tests.mace.stand_in import StandIn
from tests.support import components, heat

START = ("load range.mis", "enter Running", "step")
OTHER_USER = "7c9e6679-7425-40de-944b-e07fc1f90ae7"


def outages(stored):
    return [
        (text, int(note["time_ns"]))
        for note in stored.named("heat.note")
        if note["kind"] == "outage"
        for text in [note["text"]]
    ]


class Cable:
    """Carries the plug-in's connections to the recorder, unless it is cut or swallows what it is given."""

    def __init__(self, mace):
        self._recorder = "127.0.0.1", int(mace.address.rpartition(":")[2])
        self._server = socket.create_server(("127.0.0.1", 0))
        self._ends = []
        self.is_cut = self.is_swallowing = False
        mace.connect_to(f"mace://127.0.0.1:{self._server.getsockname()[1]}")
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self.is_cut = True
        for end in self._ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def close(self):
        self._ends.append(self._server)
        self.cut()

    def _accept(self):
        with suppress(OSError):
            while near := self._server.accept()[0]:
                if self.is_cut:
                    near.close()
                    continue
                far = socket.create_connection(self._recorder)
                self._ends += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, start, end):
        with suppress(OSError):
            while data := start.recv(1 << 16):
                if not self.is_swallowing:
                    end.sendall(data)
            end.shutdown(socket.SHUT_WR)


@pytest.fixture
def cable(mace):
    cable = Cable(mace)
    yield cable
    cable.close()


def test_events_from_before_the_recorder_started_are_kept_with_their_times(mace, tmp_path):
    with mace.running() as obey:
        obey(
            "load old.mis", "enter Running", "enter Stopped", "load range.mis", "enter Running", "shoot 40", "sleep 500"
        )
        with recording(mace.address, tmp_path / "late.mcap") as run:
            obey("step", "step")
    (stored,) = run.sessions
    assert stored.verbs["FIRED"] == stored.verbs["DETONATION"] == 40
    shot = next(event.tracking_event for frame in stored.frames for event in frame.events)
    assert 450 < stored.frames[0].timestamp.unix_milliseconds - shot.timestamp.unix_milliseconds < 30_000
    assert not run.summary.losses


def test_pdus_from_before_the_recorder_started_land_on_maces_entities(mace, tmp_path):
    with mace.running() as obey:
        obey("load range.mis", "enter Running", "signal", "freeze")
        with recording(mace.address, tmp_path / "late.mcap") as run:
            wait_until(lambda: run.recorder.summary.sessions and run.recorder.summary.sessions[0].tick_count > 3)
            obey("freeze", "step", "step", "step", "step")
    (stored,) = run.sessions
    ((_, reporter, collision),), ((_, designator, lased),) = stored.pairs("COLLISION"), stored.pairs("LASED")
    parties = [reporter, collision.other_entity_id, designator, lased.target_entity_id]
    assert parties == [entity_id(key) for key in (8, 4, 5, 4)]
    assert [radio.frequency for radio in history(stored, 1, "radio")] == [251e6]


def test_a_second_recorder_gets_what_the_first_did_not_and_nothing_twice(mace, tmp_path):
    with mace.running() as obey:
        with recording(mace.address, tmp_path / "one.mcap") as one:
            obey(*START, "shoot 8", "step", "step", "step", "step")
        obey("shoot 12", "enter Stopped")
        with recording(mace.address, tmp_path / "two.mcap") as two:
            obey("enter Running", "step", "step", "step", "step")
    assert [stored.verbs["FIRED"] for stored in one.sessions + two.sessions] == [8, 12, 0]


def test_events_beyond_the_bound_are_counted_in_the_recording(mace, tmp_path):
    with mace.running() as obey:
        obey("load range.mis", "enter Running", "shoot 50100")
        with recording(mace.address, tmp_path / "flood.mcap") as run:
            obey("step", "step", "step", "step")
    assert run.summary.losses == {"MACE events beyond the plug-in's queue": 200}
    assert run.sessions[0].counters["lost.MACE events beyond the plug-in's queue"] == 200
    assert run.sessions[0].verbs["FIRED"] + run.sessions[0].verbs["DETONATION"] == 100_000


def test_an_outage_is_noted_and_costs_no_event_and_raises_no_false_one(mace, cable, tmp_path, caplog):
    with recording(mace.address, tmp_path / "cut.mcap", MaceSilenceSeconds=1) as run, mace.running() as obey:
        obey(*START, "radiate", "shoot 4", "step")
        cable.is_swallowing = True
        obey("shoot 8")
        wait_until(lambda: "MACE has fallen silent" in caplog.text)
        cable.cut()
        obey("shoot 16")
        cable.is_cut = cable.is_swallowing = False
        obey("step", "step", "step", "step", "step", "step")
    (stored,) = run.sessions
    assert stored.verbs == {"RADAR_EMISSION_STARTED": 2, "FIRED": 28, "DETONATION": 28}
    assert entity_id(1) not in {id_ for frame in stored.frames for id_ in frame.removed_entity_ids}
    (began, began_ns), (ended, ended_ns) = outages(stored)
    assert began == "began: MACE has fallen silent"
    assert ended == f"ended after {(ended_ns - began_ns) / 1e9:.1f} s" and ended_ns - began_ns > 1e9
    assert not run.summary.losses


def test_a_frozen_mace_does_not_look_idle(mace, tmp_path, caplog):
    with recording(mace.address, tmp_path / "frozen.mcap", MaceSilenceSeconds=1) as run, mace.running() as obey:
        obey(*START, "freeze")
        wait_until(lambda: "its time stands still" in caplog.text)
        obey("freeze", "step", "step", "step", "step")
    assert [text.split()[0] for text, _ in outages(run.sessions[0])] == ["began:", "ended"]


def test_a_mace_that_crashes_and_restarts_gets_a_new_recording_in_its_new_units(mace, tmp_path, caplog):
    with recording(mace.address, tmp_path / "crash.mcap") as run:
        with mace.running() as obey:
            obey(*START, "step")
            mace.process.kill()
            mace.process.wait()
        mace.bind({"entities.altitude": {"unit": "FT"}})
        with mace.running() as obey:
            obey(*START, "step", "step", "step")
    before, after = run.sessions
    assert outages(before)[0][0] == "began: the connection to MACE was lost"
    assert [history(stored, 1, "world_position")[0].altitude for stored in run.sessions] == [3000, pytest.approx(914.4)]
    assert before.verbs == after.verbs == {"RADAR_EMISSION_STARTED": 1}


def test_a_second_mace_is_refused(mace, built, tmp_path, caplog):
    other = StandIn(built, tmp_path / "other")
    other.connect_to(mace.address)
    with recording(mace.address, tmp_path / "one.mcap") as run, mace.running() as obey:
        obey(*START)
        with other.running():
            wait_until(lambda: "another MACE is being recorded" in caplog.text)
        obey("step")
    assert len(run.sessions) == 1 and not outages(run.sessions[0])


def test_the_operator_can_be_given_and_changed_while_recording(mace, tmp_path):
    with recording(mace.address, tmp_path / "crew.mcap", User=None) as run, mace.running() as obey:
        obey(*START, "step", "step", "step")
        for user in (f"{{{USER.upper()}}}", OTHER_USER):
            run.source.set_user(user)
            obey("step", "step", "step", "step")
    (stored,) = run.sessions
    assert "heat_user" not in component_names(stored.frames[:1])
    assert list(dict.fromkeys(user.user_name for user in history(stored, 1, "heat_user"))) == [USER, OTHER_USER]
    assert any(kind == "warning" and "no user is set" in text for kind, text in stored.notes)


def test_with_auto_start_off_only_what_happens_after_the_start_is_recorded(mace, tmp_path):
    with recording(mace.address, tmp_path / "manual.mcap", AutoStartTransport=False) as run, mace.running() as obey:
        obey(*START, "shoot 4", "step", "step", "step", "step", "step")
        assert run.recorder.state is SessionState.STOPPED
        run.recorder.start()
        wait_until(lambda: run.recorder.state is SessionState.RUNNING)
        obey("shoot 8", "enter Stopped", "load next.mis")
        wait_until(lambda: run.recorder.state is SessionState.STOPPED)
    (stored,) = run.sessions
    assert stored.verbs["FIRED"] == 8
    assert run.summary.sessions[0].counts["MACE events while capture was stopped"] == 8
    assert not run.summary.losses


def test_a_picture_too_large_for_one_frame_arrives_whole(mace, tmp_path):
    with recording(mace.address, tmp_path / "crowd.mcap", CaptureIntervalMs=200) as run, mace.running() as obey:
        obey("crowd 15000", "enter Running", "step", "step", "step")
    entities = run.sessions[0].frames[0].entities
    assert len(entities) == 15_001
    assert (
        sum(len(one.emitters) for state in entities for one in components(state.entity).get("emission", [])) == 10_000
    )
    assert run.sessions[0].verbs == {"RADAR_EMISSION_STARTED": 10_000, "ESM_CONTACT_DETECTED": 5000}


def test_events_after_the_last_stop_are_counted_when_mace_closes(mace, tmp_path, caplog):
    caplog.set_level(logging.INFO, "heat_engine")
    with recording(mace.address, tmp_path / "after.mcap") as run:
        with mace.running() as obey:
            obey(*START, "shoot 8", "enter Stopped", "shoot 4")
        wait_until(lambda: "MACE has closed the plug-in" in caplog.text)
    assert [stored.verbs["FIRED"] for stored in run.sessions] == [8]
    assert run.summary.losses == {"MACE events outside any capture session": 8}


def test_events_that_no_recorder_took_are_counted_in_the_report(mace, tmp_path):
    with mace.running() as obey:
        obey("load range.mis", "enter Running", "shoot 12")
    assert mace.report.splitlines()[0] == "LOST     24 events: MACE closed with no recorder connected"
    assert "bound    entities.latitude" in mace.report
    with recording(mace.address, tmp_path / "next.mcap"), mace.running() as obey:
        obey(*START, "shoot 12")
    assert "LOST" not in mace.report


def test_rounds_fired_just_before_a_pause_appear_after_it(mace, tmp_path):
    with recording(mace.address, tmp_path / "pause.mcap", CaptureIntervalMs=500) as run, mace.running() as obey:
        obey(*START, "step", "shoot 4", "enter Paused", "sleep 700", "enter Running", "step", "step")
    (stored,) = run.sessions
    rounds = {shot.bullet_entity_id for _, _, shot in stored.pairs("FIRED")}
    assert len(rounds) == 4 and rounds <= stored.entity_ids


@pytest.mark.parametrize("states", [[], ["Running", "Paused"], ["Running", "Stopped"]])
def test_a_check_shows_the_entities_of_a_mission_that_is_not_running(mace, states):
    with mace.running() as obey:
        obey("load range.mis", *(command for state in states for command in (f"enter {state}", "sleep 100")))
        shown = heat("check", mace.address, "--duration", 3).stdout
    entity_count, update_count = re.search(r"entities +(\d+), in (\d+) updates", shown).groups()
    assert int(entity_count) == 9 and int(update_count) > 3 * 9
