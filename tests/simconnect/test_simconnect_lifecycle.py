"""Finding, losing and following a simulator, mostly through the real command."""

import json
import socket
import struct
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import pytest

import heat_engine
from heat_engine.sources.simconnect.addresses import local_addresses, parse_address
from tests.simconnect.flying import fly, labels, latitudes, notes, record_in_step, recording, states, wait_until
from tests.simconnect.stand_in import AIRBORNE, MSFS_2020, MSFS_2024, PREPAR3D, StandIn, reply
from tests.support import components, heat, read_stored

BOSTON = 42.36


@contextmanager
def other_server(answer):
    """A port of ours that sends `answer` to its first client, and keeps the connection open."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)

        def serve():
            with suppress(OSError), server.accept()[0] as client:
                client.sendall(answer)
                while client.recv(4096):
                    pass

        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        yield f"127.0.0.1:{server.getsockname()[1]}"


@contextmanager
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.mark.parametrize(
    ("flavour", "name", "pause", "weapon_verbs"),
    [
        (MSFS_2020, "Microsoft Flight Simulator 2020", "Pause_EX1", {}),
        (PREPAR3D, "Prepar3D", "Pause", {"FIRED": 1, "TARGETLOCKED": 1}),
    ],
    ids=["msfs", "prepar3d"],
)
def test_a_sortie_from_before_the_simulator_is_up(tmp_path, flavour, name, pause, weapon_verbs):
    path, missiles = tmp_path / "a.mcap", "WEAPON SYSTEM STATION OBJECT COUNT:3"
    with StandIn(flavour, {missiles: 2}, rejected={"G FORCE"}, events={"Sim": 0}) as stand_in:
        stand_in.crash()
        with recording(stand_in.address, path) as command:
            command.hears(f"waiting for a simulator at {stand_in.place}")
            stand_in.listen()
            command.hears(f"connected to {name}")
            command.hears("not capturing: the simulator is in a menu")
            assert not path.exists()
            stand_in.set(Sim=1)
            command.hears("recording to")
            stand_in.set(AIRBORNE | {missiles: 1, "FCS TARGETED OBJECT ID": 9})
            command.runs_on()
            stand_in.set(**{pause: 4 if pause == "Pause_EX1" else 1})
            command.hears("not capturing: the simulator is paused")
            command.runs_on()
            stand_in.set({"PLANE LATITUDE": 42.361}, **{pause: 0})
            command.hears("the flight goes on")
    stored = read_stored(path)
    assert stored.verbs == {"STATE_CHANGED": 2} | weapon_verbs
    assert latitudes(stored) == [BOSTON, 42.361]
    assert notes(stored, "session") == ["running", "paused", "running", "stopped"]
    assert not any(state["generic_aircraft"][0].HasField("g_force") for state in states(stored))
    assert command.said.count("G FORCE") == command.said.count("waiting for a simulator") == 1
    elapsed_seconds = (stored.frame_times_ns[-1] - stored.frame_times_ns[0]) / 1e9
    assert stored.frames[-1].simulation_time_seconds < elapsed_seconds - 0.35
    assert "G FORCE" in json.dumps(json.loads(heat("info", path, "--json").stdout))


def test_without_an_address_it_searches(tmp_path):
    with closed_port() as closed, other_server(b"HTTP/1.1 400 Bad Request\r\n") as web, StandIn() as stand_in:
        places = f"SimConnectAddresses={closed}, {web}, {stand_in.place}"
        with recording("SimConnect", tmp_path / "a.mcap", "--set", places) as command:
            command.hears(f"{web} is no SimConnect server")
            command.hears("recording to")
    assert latitudes(read_stored(tmp_path / "a.mcap")) == [BOSTON]


def test_the_usual_places_are_listed_without_being_tried():
    places = [str(address) for address in local_addresses()]
    assert places[-1] == "127.0.0.1:500"
    for maker in ("Microsoft Flight Simulator", "Lockheed Martin Prepar3D v5"):
        assert (rf"\\.\pipe\{maker}\SimConnect" in places) == (sys.platform == "win32")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("SIMCONNECT://Sim-PC:4506/", "sim-pc:4506"),
        ("simconnect://sim", "sim:500"),
        ("simconnect://[::1]:5", "[::1]:5"),
    ],
)
def test_addresses_are_read_as_typed(typed, meant):
    assert str(parse_address(typed)) == meant


@pytest.mark.parametrize("place", [":500", "h:0", "h:65536", "h:x", "h:5/path", "me@h:5", "[::1", "a b:5", "a..b:5"])
def test_a_bad_address_is_refused_before_anything_is_opened(place):
    with pytest.raises(heat_engine.UsageError, match="write simconnect://HOST:PORT"):
        heat_engine.source(f"simconnect://{place}")


@pytest.mark.parametrize(("spoken", "tried"), [(6, [4, 6]), (5, [4, 6, 5]), (2, [4, 6, 5, 3, 2])])
def test_it_falls_back_through_the_versions_and_knows_the_simulator_by_its_name(tmp_path, spoken, tried):
    stored = fly(tmp_path, stand_in := StandIn(PREPAR3D._replace(versions=[spoken])))
    assert stand_in.opened_versions == tried
    assert "aircraft_display_state" in states(stored)[0]


def test_a_simulator_of_another_name_gets_what_both_families_know(tmp_path):
    stored = fly(tmp_path, StandIn(PREPAR3D._replace(name="Microsoft Flight Simulator X")))
    assert "aircraft_display_state" not in states(stored)[0]
    assert notes(stored, "not captured") == ["ROTOR LONGITUDINAL TRIM PCT"]


def test_a_simulator_that_speaks_no_version_is_an_error(tmp_path):
    with StandIn(MSFS_2020._replace(versions=[])) as stand_in:
        done = heat("record", stand_in.address, "-o", tmp_path / "a.mcap", status=1)
    assert "it refuses the protocol versions 2, 3, 4, 5, 6" in done.stderr


def test_another_kind_of_server_is_refused_at_once(tmp_path):
    with other_server(b"SSH-2.0-Stand-in\r\n") as place:
        done = heat("record", f"simconnect://{place}", "-o", tmp_path / "a.mcap", status=1)
    assert f"{place} is no SimConnect server that can be used: a packet claims 759,714,643 bytes" in done.stderr


def test_polling_and_closing_do_not_wait_for_a_server_that_never_answers():
    with other_server(b"") as place:
        source = heat_engine.source(f"simconnect://{place}", heat_engine.Settings(sim_connect_silence_seconds=3600))
        source.open(heat_engine.Journal(heat_engine.VirtualClock(0)))
        with closing(source):
            assert {source.poll(time_ns).state for time_ns in range(10_000)} == {heat_engine.MissionState.UNDEFINED}
    wait_until(lambda: "heat-simconnect" not in [thread.name for thread in threading.enumerate()], "the thread's end")


def test_news_for_a_stalled_recorder_is_bounded_and_then_caught_up_with():
    with StandIn(frame_hz=None) as stand_in:
        source = heat_engine.source(stand_in.address, heat_engine.Settings(sim_connect_silence_seconds=3600))
        source.open(heat_engine.Journal(heat_engine.VirtualClock(0)))
        with closing(source):
            wait_until(stand_in.subscribed.is_set, "the subscription")
            for _ in range(2500):
                stand_in.frame()
            source.poll(0)
            assert int(source.debug_values()["samples"]) < 2100
            wait_until(lambda: source.poll(0) and source.debug_values()["samples"] == "2500", "the rest")


def test_quitting_closes_the_file_and_the_next_run_has_its_own(tmp_path):
    with StandIn(values=AIRBORNE) as stand_in, recording(stand_in.address, tmp_path / "a.mcap") as command:
        command.hears("recording to")
        command.runs_on()
        stand_in.quit()
        command.hears("the simulator has quit")
        stand_in.set({"PLANE LATITUDE": 10})
        stand_in.listen()
        command.hears("a-2.mcap")
    for name, latitude in (("a.mcap", BOSTON), ("a-2.mcap", 10)):
        stored = read_stored(tmp_path / name)
        assert (latitudes(stored), labels(stored)) == ([latitude], ["airborne", "engine_running"])
        assert stored.frames[0].simulation_time_seconds == 0
        assert len(notes(stored, "simulator")) == 1
        assert not notes(stored, "outage")


def test_under_manual_control_a_quit_is_an_outage_and_an_old_flight_stays_out(tmp_path):
    settings = heat_engine.Settings(auto_start_transport=False, capture_interval_ms=10)
    with StandIn() as stand_in, ThreadPoolExecutor() as pool:
        source = heat_engine.source(stand_in.address, settings)
        recorder = heat_engine.Recorder(source, [heat_engine.output(tmp_path / "a.mcap")], settings)

        def fly_and_quit():
            wait_until(lambda: source.debug_values().get("state") == "flying", "the flight")
            stand_in.quit()
            wait_until(lambda: source.debug_values()["simulator"] == "not connected", "the quit")

        running = pool.submit(recorder.run)
        try:
            fly_and_quit()
            recorder.start()
            wait_until(lambda: recorder.state is heat_engine.SessionState.RUNNING, "the session")
            stand_in.set({"PLANE LATITUDE": 10})
            stand_in.listen()
            fly_and_quit()
        finally:
            recorder.finish()
        running.result()
    stored = read_stored(tmp_path / "a.mcap")
    assert latitudes(stored) == [10]
    assert notes(stored, "outage")[0] == "began: the simulator has quit"


def test_the_operator_can_change_in_flight(tmp_path):
    user = "0f8fad5b-d9cb-469f-a165-70867728950e"
    with StandIn() as stand_in, ThreadPoolExecutor() as pool:
        source = heat_engine.source(stand_in.address)
        recorder = heat_engine.Recorder(source, [heat_engine.output(tmp_path / "a.mcap")])
        running = pool.submit(recorder.run)
        try:
            wait_until(lambda: recorder.state is heat_engine.SessionState.RUNNING, "the session")
            time.sleep(0.4)
            recorder.set_user(user)
            stand_in.set({"PLANE LATITUDE": 42.361})
            wait_until(lambda: source.debug_values()["latitude"] == "42.36100 deg", "the next sample")
        finally:
            recorder.finish()
        running.result()
    first, *_, last = states(read_stored(tmp_path / "a.mcap"))
    assert ("heat_user" in first, last["heat_user"][0].user_name) == (False, user)


def test_an_outage_that_never_ends_is_noted_and_loses_nothing_before_it(tmp_path):
    with StandIn() as stand_in, recording(stand_in.address, tmp_path / "a.mcap") as command:
        command.hears("recording to")
        stand_in.frame({"PLANE LATITUDE": 42.361})
        stand_in.crash()
        command.hears("waiting for a simulator")
    stored = read_stored(tmp_path / "a.mcap")
    assert latitudes(stored) == [BOSTON, 42.361]
    assert notes(stored, "outage")[1].endswith("the recording ends with the simulator still lost")


def test_a_pause_without_samples_is_no_outage(tmp_path):
    quick = "SimConnectSilenceSeconds=0.5"
    with StandIn() as stand_in, recording(stand_in.address, tmp_path / "a.mcap", "--set", quick) as command:
        command.hears("recording to")
        stand_in.set(Pause=1)
        stand_in.frame_hz = None
        time.sleep(2)
        stand_in.frame_hz = 50
        stand_in.set(Pause=0)
        command.hears("the flight goes on")
    assert (stand_in.opened_versions, notes(read_stored(tmp_path / "a.mcap"), "outage")) == ([4], [])


def test_unreadable_packets_are_counted_as_lost_and_capture_goes_on(tmp_path):
    with StandIn() as stand_in, recording(stand_in.address, tmp_path / "a.mcap", status=3) as command:
        command.hears("recording to")
        stand_in.send(reply(8, struct.pack("<7I", 1, 1, 1, 2, 1, 1, 1) + b"\xff" * 12) * 2)
        command.hears("a sample has the unexpected tag")
        stand_in.send(b"\xff" * 12)
        command.hears("lost the simulator: a packet claims 4,294,967,295 bytes")
        stand_in.set({"PLANE LATITUDE": 42.361})
        command.hears("outage 1 ended")
    stored = read_stored(tmp_path / "a.mcap")
    assert latitudes(stored) == [BOSTON, 42.361]
    assert [count for name, count in stored.counters.items() if "could not be read" in name] == [3]


def test_what_changes_during_a_pause_is_a_transition_after_it(tmp_path):
    stored = fly(tmp_path, StandIn(), {"Pause_EX1": 4, "Pause": 1}, {"Pause": 0, "STALL WARNING": 1}, {"Pause_EX1": 0})
    assert labels(stored) == ["stall_warning_on"]
    assert [frame.simulation_time_seconds for frame in stored.frames if frame.events] == pytest.approx([0.1])


def test_after_a_leap_capture_goes_on_at_the_new_place_with_no_landing(tmp_path):
    with StandIn(values=AIRBORNE) as stand_in, recording(stand_in.address, tmp_path / "a.mcap") as command:
        command.hears("recording to")
        stand_in.set({"PLANE LATITUDE": 50, "SIM ON GROUND": 1})
        command.hears("the flight goes on")
    stored = read_stored(tmp_path / "a.mcap")
    assert (latitudes(stored), labels(stored)) == ([BOSTON, 50], ["airborne", "engine_running"])
    assert stays(stored) == [[BOSTON], [50]]


def stays(stored):
    """The latitudes of each stay of the aircraft."""
    found = [{}]
    for frame in stored.frames:
        found[-1] |= {components(state.entity)["world_position"][0].latitude: None for state in frame.entities}
        found += [{}] * len(frame.removed_entity_ids)
    return [list(stay) for stay in found]


BY_EVENT, BY_CAMERA = ({"Sim": 0}, {"Sim": 1}), ({"CAMERA STATE": 12}, {"CAMERA STATE": 2})


@pytest.mark.parametrize(
    ("menu", "back", "latitude", "expected"),
    [
        (*BY_EVENT, 48.86, [[BOSTON], [48.86]]),
        (*BY_CAMERA, 42.38, [[BOSTON], [42.38]]),
        (*BY_EVENT, 42.361, [[BOSTON, 42.361]]),
        (*BY_CAMERA, 42.361, [[BOSTON, 42.361]]),
    ],
    ids=["far away", "the same airfield", "where it was", "where it was, by the camera"],
)
def test_a_flight_from_somewhere_else_after_a_menu_is_a_new_stay(tmp_path, menu, back, latitude, expected):
    stored = fly(tmp_path, StandIn(), menu, {"PLANE LATITUDE": latitude}, back, *[{}] * 2)
    assert stays(stored) == expected


@pytest.mark.parametrize(
    ("start", "step_deg"),
    [
        ({"PLANE LATITUDE": -0.1, "PLANE LONGITUDE": 0}, 0.025),
        ({"IS SLEW ACTIVE": 1, "PLANE LATITUDE": 10}, 1),
        ({"CAMERA STATE": 26, "PLANE LATITUDE": 10}, 0.001),
    ],
    ids=["across 0/0", "slewing", "an unknown camera"],
)
def test_an_odd_flight_is_not_taken_for_a_menu(tmp_path, start, step_deg):
    track = [start["PLANE LATITUDE"] + number * step_deg for number in range(9)]
    stored = fly(tmp_path, StandIn(MSFS_2024, AIRBORNE | start), *({"PLANE LATITUDE": each} for each in track[1:]))
    assert latitudes(stored) == track


def test_a_sample_without_a_position_does_not_let_a_menu_in(tmp_path):
    menu = {"PLANE LATITUDE": 0.0004, "PLANE LONGITUDE": 0.014, "SIM ON GROUND": 1}
    stored = fly(tmp_path, StandIn(values=AIRBORNE), {"PLANE LATITUDE": float("nan")}, menu, {})
    places = [state["world_position"][0] for state in states(stored)]
    assert {place.latitude for place in places if place.HasField("latitude")} == {BOSTON}
    assert labels(stored) == ["airborne", "engine_running"]


def test_the_menu_filter_can_be_turned_off(tmp_path):
    steps = [(0, {}), (0.1, {"Sim": 0, "CAMERA STATE": 12, "PLANE LATITUDE": 0, "PLANE LONGITUDE": 0})]
    record_in_step(tmp_path / "a.mcap", steps, StandIn(), sim_connect_skip_menus=False)
    assert latitudes(read_stored(tmp_path / "a.mcap")) == [BOSTON, 0]


def test_the_debug_view_shows_propulsion_control(tmp_path):
    values = {"TITLE": "[red]F-16\x1b[2J", "NUMBER OF ENGINES": 2, "GENERAL ENG THROTTLE LEVER POSITION:2": 85}
    stand_in = StandIn(values=values, rejected={"TURB ENG REVERSE NOZZLE PERCENT:2"})
    with stand_in, recording(stand_in.address, tmp_path / "a.mcap", "--debug") as command:
        command.hears("throttle lever 85 %, reverse thrust unknown, afterburner no")
        stand_in.set({"TURB ENG AFTERBURNER:2": 1})
        command.hears("throttle lever 85 %, reverse thrust unknown, afterburner yes")
    assert r"[red]F-16\x1b[2J" in command.said


def test_a_check_shows_an_aircraft_that_is_still_paused_but_not_a_made_up_place():
    with StandIn(values=AIRBORNE, events={"Pause_EX1": 1}) as stand_in:
        shown = heat("check", stand_in.address, "--duration", 2).stdout
        assert "WorldPositionComponent: latitude, longitude" in shown and "STATE_CHANGED" not in shown
        stand_in.set({"PLANE LATITUDE": 0, "PLANE LONGITUDE": 0})
        assert "showed no entity" in heat("check", stand_in.address, "--duration", 2, status=1).stderr
