"""The thread that finds a simulator, talks to it, and finds it again. All waiting happens here."""

import asyncio
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from typing import NamedTuple, TypeAlias

from heat_engine.sources.simconnect.addresses import Address
from heat_engine.sources.simconnect.client import Client, News, VersionRefusedError
from heat_engine.sources.simconnect.connection import Connection
from heat_engine.sources.simconnect.wire import DIALECTS, ProtocolError

# An application may have chosen another kind of loop for itself, but only the proactor can open pipes.
if sys.platform == "win32":
    _Loop = asyncio.ProactorEventLoop
else:
    _Loop = asyncio.SelectorEventLoop

_RETRY_SECONDS = 0.5
_CONNECT_SECONDS = 3
_CLOSE_SECONDS = 1
# With this much news waiting, reading stops until the tick thread has caught up.
_INBOX_LIMIT = 2048


class Unreachable(NamedTuple):
    """The news that no address had a simulator, with the reason why the last had none."""

    reason: str


class Incompatible(NamedTuple):
    """Something answered that capture cannot talk to."""

    reason: str


class Dropped(NamedTuple):
    """An open connection ended without the simulator's saying that it quits."""

    reason: str
    is_garbled: bool = False


Report: TypeAlias = News | Unreachable | Incompatible | Dropped


class SimulatorLink:
    """The connection to a simulator, kept up by a thread of its own.

    A peer that has said nothing for `timeout_seconds`, though asked, is taken for dead.
    """

    def __init__(
        self, addresses: Callable[[], Sequence[Address]], other_names: Mapping[str, str], timeout_seconds: float
    ) -> None:
        self._addresses = addresses
        self._other_names = other_names
        self._timeout_seconds = timeout_seconds
        self._inbox: deque[tuple[int, Report | Exception]] = deque()
        self._closing: Future[None] = Future()
        self._thread = threading.Thread(target=self._run, name="heat-simconnect", daemon=True)
        self._thread.start()

    def reports(self) -> Iterator[tuple[int, Report]]:
        """What has happened, each with its time by `time.perf_counter_ns`. What is not taken stays for later."""
        for _ in range(len(self._inbox)):
            time_ns, report = self._inbox.popleft()
            if isinstance(report, Exception):
                raise report
            yield time_ns, report

    def close(self) -> None:
        if not self._closing.done():
            self._closing.set_result(None)
        self._thread.join(_CLOSE_SECONDS)

    def _run(self) -> None:
        # The loop is made here: on the main thread of Windows, it would take over how signals wake Python.
        try:
            with asyncio.Runner(loop_factory=_Loop) as runner:
                runner.run(self._work_until_closed())
        except Exception as error:
            self._post(error)

    async def _work_until_closed(self) -> None:
        work = asyncio.create_task(self._keep_connected())
        await asyncio.wait([work, asyncio.wrap_future(self._closing)], return_when=asyncio.FIRST_COMPLETED)
        if work.done():
            work.result()

    def _post(self, report: Report | Exception) -> None:
        self._inbox.append((time.perf_counter_ns(), report))

    def _has_room(self) -> bool:
        return len(self._inbox) < _INBOX_LIMIT

    async def _keep_connected(self) -> None:
        while True:
            if self._has_room():
                await self._search()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _search(self) -> None:
        """Stays with the first address that has a simulator, for as long as it is there."""
        reason = ""
        for address in self._addresses():
            try:
                return await self._negotiate(address)
            except OSError as error:
                reason = _explain(error)
            except (ProtocolError, VersionRefusedError) as error:
                reason = str(error)
                self._post(Incompatible(f"{address} is no SimConnect server that can be used: {error}"))
        return self._post(Unreachable(reason))

    async def _negotiate(self, address: Address) -> None:
        has_hung_up = False
        for dialect in DIALECTS:
            client = Client(dialect, self._other_names)
            connection = Connection(client, self._post, self._has_room)
            async with asyncio.timeout(_CONNECT_SECONDS):
                await address.connect(connection)
            try:
                return await connection.attend(self._timeout_seconds)
            except VersionRefusedError:
                continue
            except (OSError, ProtocolError) as error:
                if client.is_open:
                    return self._post(Dropped(_explain(error), is_garbled=isinstance(error, ProtocolError)))
                if not isinstance(error, ConnectionError):
                    raise
                # Hanging up may be its way to refuse a version, or it may be only half started.
                has_hung_up = True
        if has_hung_up:
            raise ConnectionError("it hangs up without opening")
        versions = ", ".join(str(version) for version in sorted(dialect.version for dialect in DIALECTS))
        raise VersionRefusedError(f"it refuses the protocol versions {versions}")


def _explain(error: Exception) -> str:
    # Here asyncio's own text may give the address and not the cause.
    if isinstance(error, ConnectionRefusedError):
        return "connection refused"
    return getattr(error, "strerror", None) or str(error) or "no answer"
