"""Shows how a recording is going."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

from heat_engine.capture import Recorder

_REFRESH_SECONDS = 0.25


@contextmanager
def showing_progress(recorder: Recorder) -> Iterator[None]:
    """On a terminal, a bar for as long as a file is being read."""
    if not sys.stderr.isatty():
        yield
        return
    done = threading.Event()

    def show() -> None:
        with Progress(console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
            task = bar.add_task("reading", total=1, visible=False)
            while not done.wait(_REFRESH_SECONDS):
                bar.update(
                    task,
                    completed=recorder.source_status.progress,
                    visible=recorder.source_status.progress is not None,
                    refresh=True,
                )

    thread = threading.Thread(target=show, name="heat-progress")
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
