"""What a station does with no broker, and with addresses and settings that are wrong."""

import shutil
import signal
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest

import heat_engine
from heat_engine import MissionState, Status, schema
from heat_engine.transports.kafka.packets import Message
from heat_engine.transports.kafka.spool import Spool, SpoolTakenError
from tests.stations.files import finish, messages, record, spooled_bytes, wait_until
from tests.support import heat, start_heat
from tests.support.command import wait_for_line
from tests.support.scripted import START_NS, Scripted, sets

CROWD = {0: sets(keys=list(range(20_000)))}
"""About 600 kB a frame."""


@pytest.fixture(params=["refusing", "silent"])
def absent(request):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if request.param == "silent":
            port.listen()
        yield f"kafka://127.0.0.1:{port.getsockname()[1]}/exercise"


refusing = pytest.mark.parametrize("absent", ["refusing"], indirect=True)


class Live(Scripted):
    """Nothing may hold it up, as with a live source, but its time passes at once."""

    def clock(self):
        clock = heat_engine.VirtualClock(START_NS)
        clock.is_real_time = True
        return clock


def drain(folder):
    spool = Spool(folder, 0)
    found = list(iter(spool.read, None))
    spool.close()
    return found


@refusing
@pytest.mark.parametrize("order", [1, -1], ids=["kafka first", "file first"])
def test_a_full_spool_costs_the_file_nothing_and_is_counted(absent, order, tmp_path, home):
    local = tmp_path / "a.mcap"
    settings = heat_engine.Settings(kafka_spool_megabytes=40, compression="none")
    outputs = [heat_engine.output(absent), heat_engine.output(local)][::order]
    summary = heat_engine.Recorder(Live(CROWD), outputs, settings).run(duration_seconds=12)
    finish(outputs)
    [session] = summary.sessions
    assert session.shed_tick_count == 0 and heat_engine.read_info(local).frames == session.frame_count >= 120
    assert 39e6 < spooled_bytes(home) <= 40e6
    packets = [schema.DataPacket.FromString(m.value) for m in drain(next(home.rglob("*.spool")).parent)]
    kept = [packet.payload for packet in packets if packet.stream == schema.DATA_STREAM_FRAMES]
    assert kept == [message[4] for message in messages(local)[1 : len(kept) + 1]]
    assert summary.losses == {f"frames dropped before {absent}": session.frame_count - len(kept)}


@refusing
def test_the_last_gigabyte_is_left_alone(absent, tmp_path, home, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2**30 + 2_000_000 - spooled_bytes(home)))
    summary = record([absent, tmp_path / "a.mcap"], "mace", seconds=8, script=CROWD, queue_megabytes=4)
    assert spooled_bytes(home) <= 2_000_000
    assert summary.losses[f"frames dropped before {absent}"] > 0
    recording = heat_engine.read_info(tmp_path / "a.mcap")
    assert recording.frames == summary.sessions[0].frame_count
    assert any("last gigabyte" in note.text for note in recording.notes)


@refusing
def test_frames_that_neither_broker_nor_spool_took_are_a_loss(absent):
    options = ["--entities", 20, "--seconds", 1, "--set", "KafkaSpoolMegabytes=0"]
    assert "11 frames still queued" in heat("demo", "-o", absent, *options, status=3).stdout


@refusing
def test_a_live_frame_that_was_never_sent_is_counted_once_however_many_missions_follow(absent):
    script = {1000 * n: Status(MissionState.RUNNING, mission=f"sortie {n}") for n in range(3)}
    settings = heat_engine.Settings(kafka_spool_megabytes=0)
    summary = heat_engine.Recorder(Live(script), [heat_engine.output(absent)], settings).run(duration_seconds=3)
    lost_count = sum(count for what, count in summary.losses.items() if what.startswith("frames"))
    assert len(summary.sessions) == 3 and lost_count == sum(session.frame_count for session in summary.sessions)


@pytest.mark.posix_only
def test_ctrl_c_ends_a_recording_and_leaves_it_in_the_spool(absent, home):
    options = ["--realtime", "--entities", 20, "--seconds", 3600, "--set", "ShutdownSeconds=3600"]
    with start_heat("demo", "-o", absent, *options) as process:
        wait_until(lambda: spooled_bytes(home) > 0)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 0 and "is away" in errors and "heat forward" in errors and "Traceback" not in errors
    assert schema.DataPacket.FromString(drain(next(home.rglob("*.spool")).parent)[-1].value).name == "heat.end"


@refusing
@pytest.mark.posix_only
def test_ctrl_c_ends_a_collector_that_waits(absent, tmp_path):
    with start_heat("collect", absent, "-o", tmp_path / "all.mcap") as process:
        assert "waiting for" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 1 and "nothing came" in errors and not list(tmp_path.iterdir())


def test_a_spool_outlasts_its_process_up_to_a_torn_end(tmp_path):
    sent = [Message(b"mace", bytes([number]) * 3_000_000) for number in range(7)]
    spool = Spool(tmp_path, 10**9)
    with pytest.raises(SpoolTakenError):
        Spool(tmp_path, 10**9)
    assert all(spool.append([message]) for message in sent)
    assert [spool.read() for _ in range(4)] == sent[:4]
    for _ in range(3):
        spool.release()
    spool.close()
    last = max(tmp_path.glob("*.spool"))
    last.write_bytes(last.read_bytes()[:-1])
    spool = Spool(tmp_path, 10**9)
    assert spool.append(sent[:1])
    assert list(iter(spool.read, None)) == [*sent[3:6], sent[0]] and spool.damaged_bytes > 3_000_000
    for _ in range(4):
        spool.release()
    assert spool.is_empty and spooled_bytes(tmp_path) == 0


@pytest.mark.parametrize(
    "rest", ["", "127.0.0.1:1", "127.0.0.1:1/a b", "127.0.0.1:99999/a", "me:hush@127.0.0.1:1/a", "127.0.0.1:1/a?p=hush"]
)
def test_a_wrong_address_is_refused_without_being_repeated(rest):
    with pytest.raises(heat_engine.UsageError, match="Kafka address") as refusal:
        heat_engine.output(f"kafka://{rest}")
    assert "hush" not in str(refusal.value)


@refusing
@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("sasl.password=hush", "is a table"),
        ({"sasl": {"password": "hush"}, "Enable.Idempotence": False}, "cannot be changed"),
        ({"sasl.pasword": "hush"}, "sasl.pasword"),
        ({"security.protocol": "SSL", "ssl.key.pem": "hush"}, "ssl.key.pem"),
    ],
)
def test_wrong_client_settings_are_refused_at_the_start_without_their_secrets(absent, table, words):
    with pytest.raises(heat_engine.UsageError, match=words) as refusal:
        settings = heat_engine.Settings(kafka=table)
        heat_engine.Recorder(Scripted(), [heat_engine.output(absent, settings=settings)], settings).run()
    assert "hush" not in str(refusal.value)


@refusing
def test_without_the_extra_one_line_says_what_to_install(absent, tmp_path):
    program = "import sys; sys.modules['confluent_kafka'] = None; from heat_engine.cli import main; main()"
    command = [sys.executable, "-c", program, "collect", absent, "-o", tmp_path / "all.mcap"]
    done = subprocess.run(command, capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1 and 'pip install "heat-engine[kafka]"' in line


@refusing
def test_forward_with_nothing_to_send(absent):
    assert "nothing" in heat("forward", absent).stdout


@pytest.mark.posix_only
def test_a_collector_that_was_started_with_nohup_outlives_its_terminal(tmp_path):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        command = "collect", f"kafka://127.0.0.1:{port.getsockname()[1]}/exercise", "-o", tmp_path / "all.mcap"
        with start_heat(*command, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)) as collector:
            wait_for_line(collector, "waiting for")
            collector.send_signal(signal.SIGHUP)
            with pytest.raises(subprocess.TimeoutExpired):
                collector.wait(3)
            collector.send_signal(signal.SIGTERM)
            wait_for_line(collector, "nothing came")
