"""The Recorder and the Writer, with sources and outputs by the names that the command line uses."""

from collections.abc import Callable, Sequence
from os import PathLike, fspath
from types import TracebackType
from typing import Any, Self, TypeAlias

from heat_engine import capture
from heat_engine.capture import Clock, Source, Summary, Transport
from heat_engine.capture.calls import Calls
from heat_engine.capture.controls import Controls
from heat_engine.engine import CoreName, Layout, ObjectLayout, Snapshot, TickTime
from heat_engine.engine.data_frames import as_tables
from heat_engine.errors import UsageError
from heat_engine.settings import Settings
from heat_engine.sources.dis import DisSource
from heat_engine.sources.mace import MaceSource
from heat_engine.sources.simconnect import SimConnectSource
from heat_engine.transports import McapFile
from heat_engine.transports.kafka import KafkaOutput

_Outputs: TypeAlias = Sequence[Transport | str | PathLike[str]] | Transport | str | PathLike[str]


def _mace(address: str, settings: Settings) -> Source:
    dis_address = settings.mace_dis_address
    return MaceSource(address, settings, listener=DisSource(dis_address, settings) if dis_address else None)


# By the scheme of an address. The empty scheme is a file.
_SOURCES: dict[str, Callable[[str, Settings], Source]] = {
    "": DisSource,
    "dis": DisSource,
    "simconnect": SimConnectSource,
    "mace": _mace,
}


def source(address: str | PathLike[str] | Sequence[str | PathLike[str]], settings: Settings | None = None) -> Source:
    """The source that `heat record` would take for `address`. Nothing is opened until it is recorded.

    A list of several capture files and folders is one capture.
    """
    addresses = [address] if isinstance(address, str | PathLike) else address
    if len(addresses) != 1:
        return DisSource(addresses, settings)
    address = fspath(addresses[0])
    scheme = address.lower() if address.lower() in _SOURCES else _scheme(address)
    if scheme not in _SOURCES:
        known = ", ".join(f"{scheme}://" for scheme in _SOURCES if scheme)
        raise UsageError(f"cannot record {address}: a source is a capture file or one of {known}")
    return _SOURCES[scheme](address, settings or Settings())


def output(address: str | PathLike[str], settings: Settings | None = None, *, overwrite: bool = False) -> Transport:
    """The output that `heat record -o` would take for `address`. With `settings`, a fault in them shows at once."""
    if _scheme(fspath(address)) == "kafka":
        return KafkaOutput(fspath(address), settings)
    if _scheme(fspath(address)):
        raise UsageError(f"cannot record to {address}: an output is a file, a folder or kafka://HOST:PORT/TOPIC")
    return McapFile(address, overwrite=overwrite)


class Recorder(capture.Recorder):
    """Records one source to some outputs, from mission to mission. An output may be given by its address.

    `run` does the work on the thread that calls it. All else may be used from any thread at any time.
    `on_sample` is called on that thread with each snapshot that the source gives.
    """

    def __init__(
        self,
        source: Source,
        outputs: _Outputs,
        settings: Settings | None = None,
        *,
        core: CoreName = "rust",
        clock: Clock | None = None,
        on_sample: Callable[[Snapshot, TickTime], None] | None = None,
    ) -> None:
        super().__init__(source, _transports(outputs, settings), settings, core=core, clock=clock, on_sample=on_sample)


class Writer(Controls):
    """Records one capture session to some outputs, a tick for each call of `write`. Use it in a `with` statement.

    An output may be given by its address, and `overwrite` lets such a one replace its file.
    """

    def __init__(
        self,
        outputs: _Outputs,
        layout: Layout,
        settings: Settings | None = None,
        *,
        overwrite: bool = False,
        core: CoreName = "rust",
        clock: Clock | None = None,
    ) -> None:
        if not isinstance(layout, Layout):
            raise UsageError(f"a Writer takes its outputs and then an ObjectLayout or a Layout, not {layout!r:.60}")
        transports = _transports(outputs, settings, overwrite=overwrite)
        self._layout = layout
        self._calls = Calls(layout, transports, settings or Settings(), core, clock)
        super().__init__(self._calls)

    def write(self, entities: Any, *, simulation_time_seconds: float | None = None, time_ns: int | None = None) -> None:
        """Records one tick: every live entity, as objects, a Snapshot, a mapping of columns or a data frame.

        It is stamped now, or with `time_ns`, which is UTC in nanoseconds since 1970. After an EngineError or a
        UsageError nothing has been recorded, and the writer goes on. Any other error closes the recording.
        """
        if isinstance(entities, Snapshot):
            snapshot = entities
        elif isinstance(self._layout, ObjectLayout):
            snapshot = self._layout.snapshot(entities)
        else:
            snapshot = as_tables(self._layout, entities)
        self._calls.write(snapshot, time_ns, simulation_time_seconds)

    def close(self) -> Summary:
        """Completes the recording, within the setting ShutdownSeconds. It adds a frame only if events are waiting."""
        self._calls.close()
        return self.summary

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._calls.close(error)


def _transports(outputs: _Outputs, settings: Settings | None, *, overwrite: bool = False) -> list[Transport]:
    listed = [outputs] if isinstance(outputs, Transport | str | PathLike) else outputs
    return [
        output(each, settings, overwrite=overwrite) if isinstance(each, str | PathLike) else each for each in listed
    ]


def _scheme(address: str) -> str:
    scheme, separator, _ = address.partition("://")
    return scheme.lower() if separator else ""
