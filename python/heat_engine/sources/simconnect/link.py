"""The thread that finds a simulator, talks to it, and finds it again. All waiting happens here."""

import asyncio
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from heat_engine.sources.simconnect.addresses import Address, Streams
from heat_engine.sources.simconnect.client import Client, News, VersionRefusedError
from heat_engine.sources.simconnect.samples import Sample
from heat_engine.sources.simconnect.wire import DIALECTS, ProtocolError, Quit

_RETRY_SECONDS = 0.5
_CONNECT_SECONDS = 3
_CLOSE_SECONDS = 1
_READ_BYTES = 65_536
# With this much news waiting, reading stops until the tick thread has caught up.
_INBOX_LIMIT = 2048
_INBOX_WAIT_SECONDS = 0.01


class Unreachable(NamedTuple):
    """No address had a simulator. This is why the last had none."""

    reason: str


class Incompatible(NamedTuple):
    """Something answered that capture cannot talk to."""

    reason: str


class Dropped(NamedTuple):
    """An open connection ended without the simulator's saying that it quits."""

    reason: str
    is_garbled: bool = False


Report: TypeAlias = News | Unreachable | Incompatible | Dropped


class Link:
    """A peer that has said nothing for `patience_seconds`, though asked, is taken for dead."""

    def __init__(
        self, addresses: Callable[[], Sequence[Address]], other_names: Mapping[str, str], patience_seconds: float
    ) -> None:
        self._addresses = addresses
        self._other_names = other_names
        self._patience_seconds = patience_seconds
        self._inbox: deque[tuple[int, Report | Exception]] = deque()
        # An application may have chosen another kind of loop for itself, but only this one can open pipes.
        if sys.platform == "win32":
            self._loop = asyncio.ProactorEventLoop()
        else:
            self._loop = asyncio.SelectorEventLoop()
        self._task = self._loop.create_task(self._keep_connected())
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
        with suppress(RuntimeError):  # The loop is closed if the thread has failed.
            self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join(_CLOSE_SECONDS)

    def _run(self) -> None:
        try:
            self._loop.run_until_complete(self._task)
        except asyncio.CancelledError:
            pass
        except Exception as error:
            self._post(error)
        finally:
            self._loop.close()

    def _post(self, report: Report | Exception) -> None:
        self._inbox.append((time.perf_counter_ns(), report))

    async def _keep_connected(self) -> None:
        while True:
            await self._wait_for_room()
            await self._search()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _wait_for_room(self) -> None:
        while len(self._inbox) >= _INBOX_LIMIT:
            await asyncio.sleep(_INBOX_WAIT_SECONDS)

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
            async with asyncio.timeout(_CONNECT_SECONDS):
                streams = await address.connect()
            client = Client(dialect, self._other_names)
            try:
                return await self._converse(client, streams)
            except VersionRefusedError:
                continue
            except (OSError, ProtocolError) as error:
                if client.is_open:
                    return self._post(Dropped(_explain(error), is_garbled=isinstance(error, ProtocolError)))
                if not isinstance(error, ConnectionError):
                    raise
                # Hanging up may be its way to refuse a version, or it may be only half started.
                has_hung_up = True
            finally:
                streams[1].transport.abort()
                await asyncio.sleep(0)
        if has_hung_up:
            raise ConnectionError("it hangs up without opening")
        versions = ", ".join(str(version) for version in sorted(dialect.version for dialect in DIALECTS))
        raise VersionRefusedError(f"it refuses the protocol versions {versions}")

    async def _converse(self, client: Client, streams: Streams) -> None:
        """Returns when the simulator quits."""
        reader, writer = streams
        probe_seconds = self._patience_seconds / 10
        heard_at = prompted_at = time.perf_counter()
        while True:
            if output := client.take_output():
                writer.write(output)
            await self._wait_for_room()
            data = await _read(reader, probe_seconds)
            now = time.perf_counter()
            for news in client.receive(data):
                self._post(news)
                if isinstance(news, Quit):
                    return
                if isinstance(news, Sample):
                    prompted_at = now
            if data and client.is_open:
                heard_at = now
            elif now - heard_at >= self._patience_seconds:
                raise TimeoutError(f"no answer for {self._patience_seconds:g} s")
            if now - prompted_at >= probe_seconds:
                prompted_at = now
                client.probe()


async def _read(reader: asyncio.StreamReader, wait_seconds: float) -> bytes:
    """What arrives in that time, which may be nothing."""
    try:
        async with asyncio.timeout(wait_seconds) as wait:
            data = await reader.read(_READ_BYTES)
    except TimeoutError:
        if wait.expired():
            return b""
        raise
    if not data:
        raise ConnectionError("the connection was closed")
    return data


def _explain(error: Exception) -> str:
    # asyncio's own text for a failed connection gives the address and not the cause.
    if isinstance(error, ConnectionError) and error.errno:
        return os.strerror(error.errno).lower()
    return getattr(error, "strerror", None) or str(error) or "no answer"
