"""The live view of a source's own values, for `heat record --debug`."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from heat_engine.capture import Source
from heat_engine.cli.console import printable, say

_REFRESHES_PER_SECOND = 4
_LOG_INTERVAL_SECONDS = 1


@contextmanager
def showing_debug_view(source: Source) -> Iterator[None]:
    """On a terminal, a table that keeps up to date. Elsewhere, a line each second with the values that changed."""
    console = Console(stderr=True)
    if console.is_terminal:
        with Live(
            console=console,
            get_renderable=lambda: _table(source.debug_values()),
            refresh_per_second=_REFRESHES_PER_SECOND,
            transient=True,
        ):
            yield
        return
    done = threading.Event()
    thread = threading.Thread(target=_log_changes, args=(source, done), name="heat-debug")
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _table(values: Mapping[str, str]) -> Table:
    table = Table.grid(padding=(0, 2))
    for label, value in values.items():
        table.add_row(Text(printable(label), "dim"), Text(printable(value)))
    return table


def _log_changes(source: Source, done: threading.Event) -> None:
    shown: Mapping[str, str] = {}
    while not done.wait(_LOG_INTERVAL_SECONDS):
        values = source.debug_values()
        if changes := [f"{label}: {value}" for label, value in values.items() if shown.get(label) != value]:
            say("; ".join(changes))
        shown = values
