"""The MACE workload from source to file: the real `heat record mace://`, fed over loopback by a second process."""

import itertools
import multiprocessing
import tempfile
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from benches import mace_player
from benches.mace_workload import USER
from benches.real_time import on_a_terminal
from heat_engine.capture import Recorder, SessionSummary, Summary
from heat_engine.cli.app import app
from heat_engine.nanoseconds import NS_PER_MS
from tests.mace.stand_in import free_port

_MACE_FRAME_MS = 20
CASES = {"10k_20ms": (10_000, 20), "50k_100ms": (50_000, 100), "1k_2ms": (1000, 2), "10k_10ms": (10_000, 10)}


def _heat_record(*arguments: object) -> SessionSummary:
    """Runs the command in this process, to have its recorder's count of late ticks."""
    summaries, run = [], Recorder.run

    def run_and_keep(recorder: Recorder, *, duration_seconds: float | None) -> Summary:
        summaries.append(run(recorder, duration_seconds=duration_seconds))
        return summaries[-1]

    with patch.object(Recorder, "run", run_and_keep), on_a_terminal():
        app(["record", *map(str, arguments)], standalone_mode=False)
    (session,) = summaries[0].sessions
    return session


def record(
    entity_count: int,
    interval_ms: int,
    compression: str,
    seconds: float,
    *,
    dis_port: int | None = None,
    inspect: Callable[[Path], object] = id,
) -> SessionSummary:
    """With `dis_port`, the table is the shipped one and the rest comes from DIS. `inspect` is shown the recording."""
    context, port = multiprocessing.get_context("spawn"), free_port()
    is_prepared, frame_ns = context.Event(), min(interval_ms, _MACE_FRAME_MS) * NS_PER_MS
    player = context.Process(target=mace_player.play, args=(port, dis_port, entity_count, frame_ns, is_prepared))
    player.start()
    try:
        if not is_prepared.wait(120):
            raise TimeoutError("the pictures were not prepared")
        with tempfile.TemporaryDirectory() as folder:
            options = {"-o": Path(folder, "run.mcap"), "--interval-ms": interval_ms, "--duration": seconds}
            options |= {"--user": USER}
            settings = ("--set", f"Compression={compression}", "--set", f"ExpectedEntities={entity_count}")
            listening = ("--set", f"MaceDisAddress=dis://127.0.0.1:{dis_port}") if dis_port else ()
            session = _heat_record(
                f"mace://127.0.0.1:{port}", *itertools.chain(*options.items()), *settings, *listening
            )
            inspect(Path(session.locations[0]))
            return session
    finally:
        player.kill()
        player.join()


def figures_of(session: SessionSummary, published_count: int, name: str) -> dict[str, float]:
    """A tick is on time if it published a new picture in full, and was done before the next was due.

    A picture has `published_count` entities, the environment included.
    """
    run_count = session.tick_count - session.missed_tick_count
    picture_count = session.entity_update_count // published_count
    bad_count = session.late_tick_count + max(run_count - picture_count, session.shed_tick_count)
    return {
        f"on_time_mace_{name}": max(0, 1 - bad_count / session.tick_count),
        f"busy_ms_mace_{name}": 1000 * session.busy_seconds / run_count,
        f"file_bytes_mace_{name}": session.written_bytes / max(1, session.entity_update_count),
    }


def _measure(compression: str, suffix: str, tiny: bool) -> dict[str, float]:
    figures = {}
    for name, (count, interval_ms) in list(CASES.items())[: 1 if tiny else None]:
        count, seconds = (count // 100, 1) if tiny else (count, 20 if interval_ms < 100 else 40)
        figures |= figures_of(record(count, interval_ms, compression, seconds), count + 1, name + suffix)
    return figures


def with_lz4(tiny: bool) -> dict[str, float]:
    return _measure("lz4", "", tiny)


def with_delta(tiny: bool) -> dict[str, float]:
    return _measure("delta", "_delta", tiny)
