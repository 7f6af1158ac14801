"""A recording has to prove that it is whole, and a copy of one that is not stays incomplete."""

import zlib

import pytest
from mcap.reader import make_reader

import heat_engine
from heat_engine import NoteState, RecordingError
from heat_engine.capture.outages import Outages
from heat_engine.cli import app
from heat_engine.storage import FileSet
from tests.stations.files import record, records
from tests.support import heat
from tests.support.records import as_first_release
from tests.support.scripted import MS, START_NS, sets

CROWD = {0: sets(keys=range(3000))}
COPIERS = {"recover": heat_engine.recover, "merge": heat_engine.merge, "convert": heat_engine.convert}


def stretches(missing):
    """(start, end) of each in milliseconds."""
    times = ((each.start_time_ns, each.end_time_ns) for each in missing)
    return [tuple(ns and (ns - START_NS) // MS for ns in pair) for pair in times]


def chunks(path):
    with path.open("rb") as file:
        return make_reader(file).get_summary().chunk_indexes


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("whole") / "run.mcap"
    record(path, "hall", seconds=5, script=CROWD, compression="none")
    return path


@pytest.fixture
def parts(tmp_path):
    """The files of a session of 3.5 s, whose frames reach to 0.9, 1.9, 2.9 and 3.5 s."""
    (tmp_path / "day").mkdir()
    summary = record(tmp_path / "day" / "run.mcap", "hall", seconds=3.5, split_minutes=1 / 60)
    return [tmp_path / location for location in summary.sessions[0].locations]


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_of_a_cut_file_stays_incomplete_however_often_it_is_copied(whole, tmp_path, copier):
    path = tmp_path / "cut.mcap"
    path.write_bytes(whole.read_bytes()[: whole.stat().st_size * 6 // 10])
    last_ms = list(heat_engine.open(path).frames())[-1].timestamp.unix_milliseconds - START_NS // MS
    ((start_ms, end_ms),) = stretches(heat_engine.read_info(path).missing)
    assert 0 < start_ms == last_ms < 5000 and end_ms in (None, 5000)
    for number, copy in enumerate([COPIERS[copier], *COPIERS.values()]):
        written = copy(path, path := tmp_path / f"{number}.mcap")
        info = heat_engine.read_info(path)
        assert stretches(written.missing) == stretches(info.missing) == [(start_ms, end_ms)]
        assert written.losses == info.losses == {"recordings that were cut or damaged": 1}
    mended = heat_engine.merge([path, whole], tmp_path / "mended.mcap")
    assert (mended.losses, mended.missing, heat_engine.read_info(mended.path).missing) == ({}, [], [])


@pytest.mark.parametrize("is_recovered", [False, True])
def test_a_whole_copy_mends_a_cut_file_and_an_excerpt_does_not(whole, tmp_path, is_recovered):
    (path := tmp_path / "cut.mcap").write_bytes(whole.read_bytes()[: chunks(whole)[1].chunk_start_offset])
    if is_recovered:
        heat_engine.recover(path, path := tmp_path / "recovered.mcap")
    copy = heat_engine.merge(whole, tmp_path / "copy.mcap").path
    for number in range(2):  # What has been mended is a whole copy in its turn.
        copy = heat_engine.merge([path, copy], tmp_path / f"{number}.mcap").path
        info = heat_engine.read_info(copy)
        assert (info.fault, info.losses, info.missing) == (None, {}, [])
    excerpt = heat_engine.convert(whole, tmp_path / "excerpt.mcap", start=0.1).path
    assert heat_engine.merge([path, excerpt], tmp_path / "partly.mcap").losses


def test_a_file_cut_after_the_note_of_its_end_lacks_its_last_frames(whole, tmp_path):
    *_, before, last = chunks(whole)
    (path := tmp_path / "cut.mcap").write_bytes(whole.read_bytes()[: last.chunk_start_offset + 50])
    recovered = heat_engine.recover(path, tmp_path / "recovered.mcap")
    assert stretches(recovered.missing) == [((before.message_end_time - START_NS) // MS, 5000)]
    # The first release stored only a note when it recovered a cut file.
    as_first_release(tmp_path / "recovered.mcap", old := tmp_path / "old.mcap", lambda name, _: name != "heat.counters")
    assert FileSet(old).missing == heat_engine.merge(old, tmp_path / "merged.mcap").missing == recovered.missing


@pytest.mark.parametrize("number", [0, 1, -1])
def test_a_damaged_chunk_is_a_missing_stretch_before_and_after_recovery(whole, tmp_path, number):
    content, every = bytearray(whole.read_bytes()), chunks(whole)
    content[every[number].chunk_start_offset + 500] ^= 1
    (path := tmp_path / "damaged.mcap").write_bytes(content)
    start_ns = every[number - 1].message_end_time if number else START_NS
    end_ns = every[number + 1].message_start_time if number >= 0 else START_NS + 5000 * MS
    heat_engine.recover(path, tmp_path / "recovered.mcap")
    for each in (path, tmp_path / "recovered.mcap"):
        assert heat_engine.read_info(each).missing == [heat_engine.MissingStretch("hall", start_ns, end_ns)]


def test_a_chunk_that_a_cut_file_hides_is_missed_by_its_sequence_numbers(whole, tmp_path):
    before, hidden, after, *_, last = chunks(whole)
    content = bytearray(whole.read_bytes()[: last.chunk_start_offset])
    content[hidden.chunk_start_offset] ^= 0x55
    (path := tmp_path / "damaged.mcap").write_bytes(content)
    first, _ = heat_engine.read_info(path).missing
    assert (first.start_time_ns, first.end_time_ns) == (before.message_end_time, after.message_start_time)


def test_every_command_says_whose_data_is_missing_and_when(whole, tmp_path):
    (tmp_path / "cut.mcap").write_bytes(whole.read_bytes()[: chunks(whole)[1].chunk_start_offset])
    record(tmp_path / "other.mcap", "cockpit")
    heat_engine.merge(tmp_path, joined := tmp_path / "all.mcap", clock_offsets_seconds={"hall": 60})
    seconds = (chunks(whole)[0].message_end_time - START_NS) / 1e9
    words = f"station hall from 2023-11-14T22:14:{20 + seconds:06.3f}Z to the end of its session"
    assert words in heat("info", joined, status=3).stdout
    assert words in heat("dump", joined, "--to", 0, status=3).stderr
    assert "lost       nothing" in heat("info", joined, "--station", "cockpit").stdout


@pytest.mark.parametrize(
    ("lacking", "fault", "missing"),
    [([0], "part 1", (0, 900)), ([1, 2], "parts 2 to 3", (900, 2900)), ([3], "the end", (2900, None))],
)
def test_a_folder_that_lacks_any_part_is_incomplete(parts, tmp_path, lacking, fault, missing):
    folder = parts[0].parent
    assert (FileSet(folder).fault, FileSet(folder).missing) == (None, [])
    for number in lacking:
        parts[number].unlink()
    for paths in (folder, list(folder.iterdir())):
        files = FileSet(paths)
        assert (files.fault, stretches(files.missing)) == (f"station hall lacks {fault} of a session", [missing])
        assert not files.missing[0].is_in_other_parts
    merged = heat_engine.merge(folder, tmp_path / "all.mcap")
    assert merged.losses == {"files of a split session": len(lacking)}
    assert stretches(merged.missing) == stretches(FileSet(merged.path).missing) == [missing]


@pytest.mark.parametrize(
    ("named", "missing"),
    [([0], [(900, None)]), ([1], [(0, 900), (1900, None)]), ([3], [(0, 2900)]), ([0, 1], [(1900, None)])],
)
def test_parts_may_be_read_alone_with_a_warning(parts, caplog, named, missing):
    files = FileSet([parts[number] for number in named])
    assert (files.fault, stretches(files.missing)) == (None, missing)
    assert all(stretch.is_in_other_parts for stretch in files.missing)
    assert "name all its parts or their folder" in caplog.text


@pytest.mark.parametrize("number", [0, 1, 3])
def test_a_part_that_was_taken_away_is_a_part_when_named_and_a_loss_as_a_folder(parts, tmp_path, number):
    (folder := tmp_path / "away").mkdir()
    part = parts[number].rename(folder / parts[number].name)
    named = heat_engine.convert(part, tmp_path / "named.mcap")
    for files in (FileSet(part), FileSet(named.path)):
        assert files.fault is None and {stretch.is_in_other_parts for stretch in files.missing} == {True}
    assert FileSet(folder).fault and not named.losses
    assert "files of a split session" in heat_engine.convert(folder, tmp_path / "folder.mcap").losses


def test_an_excerpt_of_a_part_lacks_only_the_parts_that_it_reaches_into(parts, tmp_path):
    assert heat_engine.convert(parts[1], tmp_path / "within.mcap", start=1.2, end=1.5).losses == {}
    beyond = heat_engine.convert(parts[2], tmp_path / "beyond.mcap", start=2.2)
    assert (beyond.losses, stretches(beyond.missing)) == ({"files of a split session": 1}, [(2900, None)])
    before = heat_engine.convert(parts[3], tmp_path / "before.mcap", start=2.2)
    assert before.losses and stretches(before.missing) == [(2200, 2900)]


def test_a_lack_of_memory_is_an_error_and_no_traceback(whole, monkeypatch, capsys):
    monkeypatch.setattr("heat_engine.cli.inspect.MessageToDict", lambda *_, **__: bytes(1 << 62))
    assert app._run(["dump", str(whole)]) == 1
    assert capsys.readouterr().err == "heat: error: there is not enough memory\n"


def test_the_exit_status_tells_a_part_alone_from_a_part_lost(parts):
    alone = heat("info", parts[0])
    assert "their folder" in alone.stderr and "in other parts" in alone.stdout and "nothing\n" not in alone.stdout
    parts[-1].unlink()
    assert "lacks the end" in heat("info", parts[0].parent, status=3).stderr


def test_parts_that_are_converted_or_merged_apart_are_whole_together(parts, tmp_path, caplog):
    (archive := tmp_path / "archive").mkdir()
    for part in parts:
        assert heat_engine.convert(part, archive / part.name, compression="lz4").losses == {}
        assert f"{part} is part" in caplog.text
    assert (FileSet(archive).fault, FileSet(archive).missing) == (None, [])
    halves = [heat_engine.merge(some, tmp_path / f"{n}.mcap") for n, some in enumerate([parts[:2], parts[2:]])]
    assert all(half.losses for half in halves)
    joined = heat_engine.merge([half.path for half in halves], tmp_path / "all.mcap")
    assert (joined.losses, joined.missing) == ({}, [])


def test_files_of_the_first_release_are_whole_only_if_they_end_and_have_every_part(parts, tmp_path):
    (old := tmp_path / "old").mkdir()
    for part in parts:
        as_first_release(part, old / part.name)
    assert (FileSet(old).fault, FileSet(old).missing) == (None, [])
    as_first_release(parts[-1], old / parts[-1].name, lambda _, fields: fields.get("text") != "stopped")
    assert stretches(FileSet(old).missing) == [(3500, None)]
    merged = heat_engine.merge(parts[1:], tmp_path / "merged.mcap").path
    as_first_release(merged, tmp_path / "old.mcap", lambda name, _: name != "heat.counters")
    assert FileSet(tmp_path / "old.mcap").fault == "station hall lacks some of a session"


def test_notes_have_the_same_states_whether_they_are_stored_or_only_worded(tmp_path):
    def trouble(source):
        source.journal.describe_not_captured("fuel")
        (outages := Outages(source.journal)).begin(START_NS + 100 * MS, "no answer: none")
        outages.end(START_NS + 200 * MS)

    record(
        path := tmp_path / "run.mcap", "hall", script={100: trouble, 300: lambda s: s.journal.describe_not_captured("")}
    )
    for each in (path, as_first_release(path, tmp_path / "old.mcap")):
        assert [(note.kind, note.state, note.detail) for note in FileSet(each).sessions[0].notes if note.state] == [
            ("session", NoteState.RUNNING, ""),
            ("not captured", NoteState.BEGAN, "fuel"),
            ("outage", NoteState.BEGAN, "no answer: none"),
            ("outage", NoteState.ENDED, ""),
            ("not captured", NoteState.ENDED, ""),
            ("session", NoteState.STOPPED, ""),
        ]


def test_no_flipped_bit_in_a_record_changes_what_a_file_says_unnoticed(tmp_path, monkeypatch):
    monkeypatch.setattr("heat_engine.storage.writer.descriptor_set", bytes)
    monkeypatch.setattr(heat_engine.Settings, "as_recorded", lambda _: {"CaptureIntervalMs": 100})
    script = {0: lambda source: source.journal.lose("datagrams", 40_245)}
    record(path := tmp_path / "run.mcap", "hall", seconds=0.1, script=script)
    content, (truth,) = path.read_bytes(), FileSet(path).sessions
    with path.open("rb") as file:
        indexes = make_reader(file).get_summary().metadata_indexes
    assert {index.name for index in indexes} == {"heat.recording", "heat.note", "heat.counters"}
    with path.open("r+b", buffering=0) as file:
        for offset in (index.offset + at for index in indexes for at in range(index.length)):
            for flipped in (content[offset] ^ 1, content[offset] ^ 1 << (1 + offset % 7), content[offset]):
                file.seek(offset), file.write(bytes([flipped]))
                try:
                    files = FileSet(path)
                except RecordingError:
                    continue
                assert "damaged" in files.fault if files.fault else files.sessions == [truth]
    assert FileSet(path).fault is None


def test_the_checksum_is_as_the_manual_says(whole):
    (fields,) = records(whole, "heat.recording")
    stored, texts = fields.pop("crc32"), ["heat.recording"]
    for key in sorted(fields):
        texts += key, fields[key]
    assert stored == f"{zlib.crc32(chr(0).join(texts).encode()):08x}"
