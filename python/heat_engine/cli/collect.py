"""`heat collect` and `heat forward`."""

import signal
import threading
from typing import Annotated

import typer

from heat_engine import stations
from heat_engine.cli.console import ExitStatus, never_waiting, print_facts, size_text
from heat_engine.cli.merge import CompressionOption, OffsetOption, OutputOption, parse_offsets, report
from heat_engine.cli.options import ConfigOption, SetOption, load_settings, positive_seconds
from heat_engine.cli.signals import stopping_on_signals
from heat_engine.errors import UsageError
from heat_engine.transports import kafka

AddressArgument = Annotated[str, typer.Argument(metavar="kafka://HOST:PORT/TOPIC", help="Where the stations publish.")]


def collect(
    address: AddressArgument,
    output: OutputOption,
    duration: Annotated[
        float | None, typer.Option(metavar="S", callback=positive_seconds, help="Stop after so many seconds.")
    ] = None,
    to_end: Annotated[bool, typer.Option("--to-end", help="Stop once all that the topic holds is read.")] = False,
    from_now: Annotated[bool, typer.Option("--from-now", help="Leave out what the topic already holds.")] = False,
    offset: OffsetOption = None,
    compression: CompressionOption = None,
    config: ConfigOption = None,
    assignments: SetOption = None,
    force: Annotated[bool, typer.Option("--force", help="Start afresh, and replace the output file.")] = False,
) -> ExitStatus:
    """Collect the stations' frames from Kafka, until Ctrl-C. Run again, it goes on where it stopped."""
    if to_end and from_now:
        raise UsageError("--to-end does not go with --from-now")
    stop = threading.Event()

    def finish() -> None:
        stop.set()
        # A second Ctrl-C leaves the joining to the next run. Windows tells of a shutdown on another thread.
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, signal.default_int_handler)

    with never_waiting(), stopping_on_signals(finish):
        merged = stations.collect(
            address,
            output,
            load_settings(config, assignments, compression=compression),
            duration_seconds=duration,
            to_end=to_end,
            from_now=from_now,
            stop=stop,
            clock_offsets_seconds=parse_offsets(offset),
            overwrite=force,
        )
        return report(merged)


def forward(address: AddressArgument, config: ConfigOption = None, assignments: SetOption = None) -> None:
    """Send what recorders on this machine left in the spool while the broker was away."""
    sent_bytes = kafka.forward(address, load_settings(config, assignments))
    print_facts([("sent", size_text(sent_bytes) if sent_bytes else "nothing: none waits for this address")])
