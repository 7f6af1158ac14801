"""`heat record` and `heat demo`."""

import gc
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from heat_engine import api
from heat_engine.capture import Recorder, SessionSummary, Source, Transport
from heat_engine.capture.census import Census
from heat_engine.cli import keyboard
from heat_engine.cli.console import ExitStatus, listed, never_waiting, print_facts, say, size_text
from heat_engine.cli.options import (
    ConfigOption,
    Core,
    CoreOption,
    ForceOption,
    IntervalOption,
    SetOption,
    SourceArgument,
    UserOption,
    load_settings,
    positive_seconds,
)
from heat_engine.cli.progress import Watched, showing_progress
from heat_engine.cli.signals import stopping_on_signals
from heat_engine.errors import UsageError
from heat_engine.settings import Settings
from heat_engine.sources.synthetic import SyntheticSource

_DEMO_FILE = "demo.mcap"

# Python's own 5 ms is how long any other thread could hold a tick up.
_THREAD_SWITCH_SECONDS = 0.0002


def record(
    source: SourceArgument,
    output: Annotated[
        list[str],
        typer.Option(
            "-o", "--output", metavar="OUT", help="FILE.mcap, a folder or kafka://HOST:PORT/TOPIC. May repeat."
        ),
    ],
    duration: Annotated[
        float | None, typer.Option(metavar="S", callback=positive_seconds, help="Stop after so many seconds.")
    ] = None,
    interval_ms: IntervalOption = None,
    core: CoreOption = Core.RUST,
    user: UserOption = None,
    config: ConfigOption = None,
    assignments: SetOption = None,
    force: ForceOption = False,
    debug: Annotated[
        bool, typer.Option("--debug", help="Also show the source's own values and all its traffic.")
    ] = False,
) -> ExitStatus:
    """Record a source, until it ends or Ctrl-C."""
    settings = load_settings(config, assignments, capture_interval_ms=interval_ms, user=user)
    if len({os.path.normcase(os.path.realpath(address)) for address in output}) < len(output):
        raise UsageError("the same output is given twice")
    with never_waiting():
        outputs = [api.output(address, overwrite=force, settings=settings) for address in output]
        return _run(api.source(source, settings), outputs, settings, core, duration, is_debugging=debug)


def demo(
    output: Annotated[
        str | None, typer.Option("-o", "--output", metavar="FILE", help=f"Where to record.  [default: {_DEMO_FILE}]")
    ] = None,
    entities: Annotated[int, typer.Option(metavar="N", min=1, max=500_000, help="How many take part.")] = 1000,
    seconds: Annotated[float, typer.Option(metavar="S", callback=positive_seconds, help="How long it lasts.")] = 60,
    realtime: Annotated[bool, typer.Option("--realtime", help="Take as long as the exercise does.")] = False,
    interval_ms: IntervalOption = None,
    core: CoreOption = Core.RUST,
    user: UserOption = None,
    config: ConfigOption = None,
    assignments: SetOption = None,
    force: ForceOption = False,
) -> ExitStatus:
    """Record a synthetic exercise through the real pipeline."""
    settings = load_settings(config, assignments, capture_interval_ms=interval_ms, user=user)
    source = SyntheticSource(entities, settings, real_time=realtime)
    file = api.output(output or _DEMO_FILE, overwrite=force or output is None, settings=settings)
    with never_waiting():
        return _run(source, [file], settings, core, seconds)


@contextmanager
def running(recorder: Recorder, watched: Watched | None = None) -> Iterator[None]:
    """Tunes the process for one recorder, shows its console, and lets signals finish it."""
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    gc.freeze()  # A full collection of all that has been imported would take many ticks.
    with showing_progress(recorder, watched), stopping_on_signals(recorder.finish):
        yield


def _run(
    source: Source,
    outputs: list[Transport],
    settings: Settings,
    core: Core,
    duration_seconds: float | None,
    *,
    is_debugging: bool = False,
) -> ExitStatus:
    started, census = time.perf_counter(), Census()
    recorder = Recorder(source, outputs, settings, core=core.value, on_sample=census.observe)
    if not recorder.settings.auto_start_transport:
        if not recorder.clock.is_real_time:
            recorder.start()  # A file is over before anyone could.
        else:
            say(f"AutoStartTransport is off: {'press s to start' if keyboard.is_there() else 'there is no console'}")
    with running(recorder, Watched(source, census, is_debugging)):
        summary = recorder.run(duration_seconds=duration_seconds)
    for session in summary.sessions:
        _print_session(session)
    if not summary.sessions:
        say("warning: nothing was recorded, because capture never started")
    print_facts([("took", f"{time.perf_counter() - started:,.1f} s"), *listed("LOST", summary.losses)])
    return ExitStatus.DATA_LOST if summary.losses else ExitStatus.DONE


def _print_session(session: SessionSummary) -> None:
    print_facts(
        [
            ("recorded", f"{', '.join(session.locations)} ({size_text(session.written_bytes)})"),
            ("duration", f"{session.duration_seconds:,.1f} s in {session.frame_count:,} frames"),
            ("entities", f"{session.peak_entity_count:,} at most at once, {session.entity_update_count:,} updates"),
            ("events", f"{session.event_count:,}"),
            *listed("counted", session.counts),
        ]
    )
