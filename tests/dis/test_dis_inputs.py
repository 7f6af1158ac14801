"""Several files, folders, compression and pipes all give the frames of one plain capture."""

import gzip
import logging
import os
import subprocess
import sys
import threading
import time

import pyarrow
import pytest

from heat_engine import Recorder, SourceError, UsageError, source
from heat_engine.sources.dis import captures
from tests.dis import pdus
from tests.dis.captures import Recorded, pcap_bytes
from tests.support import heat

TIMELINE = [(step / 4, pdus.state(1 + step % 3, timestamp=step) + pdus.fire(1, event=step)) for step in range(40)]
WHOLE = pcap_bytes(TIMELINE)
THIRDS = [pcap_bytes(TIMELINE[first : first + 14]) for first in (0, 14, 28)]


@pytest.fixture
def recording_of(tmp_path):
    def record_source(address):
        summary = Recorder(source(address), [tmp_path / "out.mcap"]).run()
        return Recorded(summary.sessions[0].locations[0])

    return record_source


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


@pytest.fixture
def assert_whole(record):
    def compare(recorded):
        assert recorded.stored.frame_bytes == record(*TIMELINE).stored.frame_bytes
        assert (recorded.counts, recorded.warnings) == ({"PDUs of the exercise": 80}, [])

    return compare


def written(folder, **contents):
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    return [folder / name for name in contents]


def test_files_are_taken_in_the_order_of_their_times_and_once_each(folder, recording_of, assert_whole):
    files = written(folder, c=THIRDS[0], a=THIRDS[2], b=gzip.compress(THIRDS[1]), d=pcap_bytes([]))
    assert_whole(recording_of([*files[::-1], files[0]]))


def test_captures_that_were_made_side_by_side_are_merged(folder, recording_of, assert_whole):
    assert_whole(recording_of(written(folder, a=pcap_bytes(TIMELINE[1::2]), b=pcap_bytes(TIMELINE[::2], port=3001))))


def test_a_folder_gives_its_captures_whatever_they_are_called(folder, recording_of, assert_whole):
    written(
        folder,
        **{"ring.pcap0": THIRDS[0], "RING.PCAP": THIRDS[1], "ring": THIRDS[2], "notes.txt": b"Day 1", "next.pcap": b""},
    )
    assert_whole(recording_of(folder))


@pytest.mark.parametrize("codec", ["gzip", "zstd", "lz4"])
def test_compressed_captures(codec, folder, recording_of, assert_whole):
    assert_whole(recording_of(written(folder, packed=pyarrow.compress(WHOLE, codec, asbytes=True))))


def test_a_compressed_capture_that_is_cut_keeps_what_it_has(folder, recording_of):
    recorded = recording_of(written(folder, packed=gzip.compress(WHOLE, 0)[:-400]))
    assert (recorded.stored.verbs, ["cut short" in text for text in recorded.warnings]) == ({"FIRED": 38}, [True])


def test_a_compressed_capture_that_is_damaged_is_a_loss(folder, recording_of):
    recorded = recording_of(
        written(folder, packed=gzip.compress(THIRDS[0]) + b"\x1f\x8b\x08" + b"\0" * 7 + b"\xff" * 50)
    )
    assert recorded.stored.verbs == {"FIRED": 14}
    assert recorded.counts["lost.bytes of the capture beyond its damage"] > 0


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ({"notes.txt": b"Day 1"}, "holds no pcap or pcapng capture"),
        ({"a.pcap": WHOLE, "b.pcap": bytes(99)}, "b.pcap is not a pcap or pcapng capture"),
        ({"a.pcap": b"PK\3\4" + bytes(99)}, "it is a zip archive"),
        ({"a.pcap": b"\x1f\x8b" + bytes(99)}, "compressed, and damaged at its start"),
    ],
)
def test_a_folder_that_cannot_be_read_says_why(contents, cause, folder, recording_of):
    written(folder, **contents)
    with pytest.raises(SourceError, match=cause):
        recording_of(folder)


@pytest.mark.parametrize("addresses", [[], ["a.pcap", "-"], ["a.pcap", "dis://127.0.0.1:0"]])
def test_only_files_and_folders_go_together(addresses):
    with pytest.raises(UsageError):
        source(addresses)


def test_the_first_pass_shows_its_progress(folder, recording_of, monkeypatch, caplog):
    monkeypatch.setattr(captures, "_PROGRESS_INTERVAL_SECONDS", 0)
    caplog.set_level(logging.INFO, "heat_engine")
    recording_of(written(folder, a=THIRDS[0], b=THIRDS[1]))
    shown = [message.split()[-1] for message in caplog.messages if message.startswith("looking through")]
    assert (shown[0], shown[-1]) == ("50%", "100%")


def record_standard_input(content, output):
    command = [sys.executable, "-m", "heat_engine", "record", "-", "-o", output]
    return subprocess.run(command, input=content, capture_output=True, timeout=60)


def test_standard_input_may_hold_several_compressed_captures(tmp_path, assert_whole):
    assert record_standard_input(b"".join(map(gzip.compress, THIRDS)), tmp_path / "out.mcap").returncode == 0
    assert_whole(Recorded(tmp_path / "out.mcap"))


def test_standard_input_with_no_dis_gives_an_error_and_no_output(tmp_path):
    done = record_standard_input(pcap_bytes([(0, b"something else")]), tmp_path / "out.mcap")
    assert (done.returncode, b"standard input holds no DIS" in done.stderr) == (1, True)
    assert not (tmp_path / "out.mcap").exists()


@pytest.mark.linux_only
@pytest.mark.parametrize("ending", ["goes on", "is damaged", "is stopped"])
def test_a_pipe_that_stalls_holds_time_still_and_does_not_hold_up_a_stop(ending, tmp_path, assert_whole):
    os.mkfifo(tmp_path / "pipe")
    recorder, done = Recorder(source(tmp_path / "pipe"), [tmp_path / "out.mcap"]), threading.Event()

    def feed():
        with (tmp_path / "pipe").open("wb", buffering=0) as pipe:
            pipe.write(WHOLE[:5000])
            time.sleep(0.35)
            if ending == "is stopped":
                recorder.finish()
                done.wait(30)
            else:
                pipe.write(WHOLE[5000:] + b"\xff" * 99 * (ending == "is damaged"))

    feeder = threading.Thread(target=feed)
    feeder.start()
    losses = recorder.run().losses
    assert feeder.is_alive() or ending != "is stopped"
    done.set()
    feeder.join()
    assert losses == ({"bytes of the capture beyond its damage": 99} if ending == "is damaged" else {})
    if ending == "goes on":
        assert_whole(Recorded(tmp_path / "out.mcap"))


@pytest.mark.linux_only
def test_a_pipe_that_never_gives_dis_does_not_hold_up_a_stop(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with (tmp_path / "pipe").open("r+b", buffering=0) as pipe:
        pipe.write(pcap_bytes([(0, b"something else")]))
        recorder = Recorder(source(tmp_path / "pipe"), [tmp_path / "out.mcap"])
        threading.Timer(0.1, recorder.finish).start()
        with pytest.raises(SourceError, match="stopped while looking through"):
            recorder.run()


def test_the_command_takes_several_captures(folder, tmp_path, assert_whole):
    heat("record", *written(folder, a=THIRDS[1], b=THIRDS[0], c=THIRDS[2]), "-o", tmp_path / "out.mcap")
    assert_whole(Recorded(tmp_path / "out.mcap"))
