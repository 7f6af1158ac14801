import json
import subprocess

import pytest

from tests.support import heat, read_stored, start_heat

GUID = "0f8fad5b-d9cb-469f-a165-70867728950e"
SMALL = ("--entities", 40, "--seconds", 12)


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "small.mcap"
    heat("demo", "-o", path, *SMALL, "--user", GUID.upper(), "--set", "station=Halle Süd", "--interval-ms", 200)
    return path


def test_the_demo_needs_no_options_and_replaces_its_own_file(tmp_path):
    (tmp_path / "demo.mcap").write_text("an earlier demo")
    assert "demo.mcap" in heat("demo", "--seconds", 1, cwd=tmp_path).stdout
    assert len(read_stored(tmp_path / "demo.mcap").entity_ids) >= 1000


def test_a_recording_says_how_it_was_made(recording):
    (header,) = read_stored(recording).named("heat.recording")
    assert (header["format_version"], header["station"], header["user"]) == ("1", "Halle Süd", GUID)
    assert json.loads(header["settings"])["CaptureIntervalMs"] == 200


def test_info_agrees_with_the_stock_reader(recording):
    stored, info = read_stored(recording), json.loads(heat("info", recording, "--json").stdout)
    assert (info["frames"], info["keyframes"]) == (len(stored.frames), len(stored.keyframes)) == (61, 2)
    assert (info["entities"], info["events"]) == (len(stored.entity_ids), stored.verbs)
    assert info["entity_updates"] == sum(len(frame.entities) for frame in stored.frames)
    assert (info["duration_seconds"], info["losses"], info["fault"]) == (12, {}, None)
    assert "Halle Süd" in heat("info", recording).stdout


def test_dump_prints_each_frame_as_json(recording):
    frames = [json.loads(line) for line in heat("dump", recording).stdout.splitlines()]
    assert [int(frame["sequence"]) for frame in frames] == list(range(1, 62))
    assert frames[0]["entities"][0]["entity"]["name"] == read_stored(recording).frames[0].entities[0].entity.name
    assert len(heat("dump", recording, "--keyframes").stdout.splitlines()) == 2


def test_json_shows_what_a_terminal_would_obey_as_escapes(tmp_path):
    name = "a\u009b31m\u202eb"
    for station in (name, "other"):
        heat("demo", "-o", tmp_path, "--entities", 1, "--seconds", 0.1, "--set", f"Station={station}")
    info, dump = heat("info", tmp_path, "--json").stdout, heat("dump", tmp_path).stdout
    assert (info + dump).isascii()
    assert json.loads(info)["sessions"][0]["station"] == json.loads(dump.splitlines()[0])["station"] == name


def test_dump_ends_quietly_when_its_reader_has_had_enough(recording):
    with start_heat("dump", recording) as dump:
        dump.stdout.read(10)
        dump.stdout.close()
        assert dump.stderr.read() == ""
        assert dump.wait(timeout=60) == 0


def test_a_folder_gets_a_file_named_by_station_and_start(tmp_path):
    heat("demo", "-o", tmp_path / "day", "--seconds", 1, "--set", "Station=a/b:c")
    (path,) = (tmp_path / "day").iterdir()
    assert path.match("a_b_c_2???????T??????Z.mcap")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["demo", "-o", "no/such/folder.mcap"], 1, "cannot write"),
        (["demo", "-o", "kept.mcap/inside.mcap"], 1, "cannot write"),
        (["demo", "-o", "kept.mcap"], 1, "already exists"),
        (["demo", "-o", "notes.txt"], 1, "ends in .mcap"),
        (["demo", "-o", "Exercise 25.12.2026"], 1, "in a slash: Exercise 25.12.2026/"),
        (["demo", "-o", "ftp://somewhere"], 2, "an output is"),
        (["demo", "--set", "Intervall=5"], 2, "nearest is CaptureIntervalMs"),
        (["demo", "--set", "Interval"], 2, "KEY=VALUE"),
        (["demo", "--interval-ms", "-5"], 2, "CaptureIntervalMs cannot be"),
        (["demo", "--seconds", "nan"], 2, "above 0"),
        (["demo", "--user", "me"], 2, "GUID"),
        (["demo", "--core", "c"], 2, "--core"),
        (["demo", "--config", "missing.toml"], 2, "cannot read missing.toml"),
        (["record", "gopher://somewhere", "-o", "out.mcap"], 2, "a source is"),
        (["record", "some.pcap", "-o", "a.mcap", "-o", "./a.mcap"], 2, "given twice"),
        (["record", "some.pcap"], 2, "-o"),
        (["info", "missing.mcap"], 1, "cannot read missing.mcap"),
        (["info", "."], 1, "cannot read"),
        (["dump", "kept.mcap"], 1, "not an MCAP file"),
    ],
)
def test_bad_input_gives_one_line_and_no_stray_file(tmp_path, arguments, status, cause):
    (tmp_path / "kept.mcap").write_text("someone's work")
    done = heat(*arguments, status=status, cwd=tmp_path, stdin=subprocess.DEVNULL)
    (line,) = done.stderr.splitlines()
    assert cause in line
    assert done.stdout == ""
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept.mcap", "someone's work")]


def test_force_does_not_mix_the_parts_of_two_recordings(tmp_path):
    (tmp_path / "run.part2.mcap").touch()
    assert "earlier recording" in heat("demo", "-o", tmp_path / "run.mcap", "--force", status=1).stderr


def test_what_runs_on_its_own_time_starts_even_without_auto_start(tmp_path):
    heat("demo", "--entities", 5, "--seconds", 1, "--set", "AutoStartTransport=false", cwd=tmp_path)
    assert len(read_stored(tmp_path / "demo.mcap").frames) == 11
