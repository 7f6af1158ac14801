"""Joins a client to a socket or a pipe, and watches that the other end is alive."""

import asyncio
import time
from collections.abc import Callable
from typing import cast

from heat_engine.sources.simconnect.client import Client, News
from heat_engine.sources.simconnect.samples import Sample
from heat_engine.sources.simconnect.wire import Quit

_READ_BYTES = 65_536
_PROBES_BEFORE_GIVING_UP = 10
_LONGEST_WAIT_SECONDS = 0.5


class Connection(asyncio.BufferedProtocol):
    """One open conversation with a simulator. News goes to `post`, and reading waits while `has_room` is false.

    This is a protocol and not a stream because that takes far less processor time for each sample.
    """

    def __init__(self, client: Client, post: Callable[[News], None], has_room: Callable[[], bool]) -> None:
        self._client, self._post, self._has_room = client, post, has_room
        self._buffer = memoryview(bytearray(_READ_BYTES))
        self._ended: asyncio.Future[Exception | None] = asyncio.get_running_loop().create_future()
        self._heard_at = self._sampled_at = time.perf_counter()

    async def attend(self, timeout_seconds: float) -> None:
        """Returns if the simulator quits, and raises whatever else ends the connection."""
        wait_seconds = min(timeout_seconds / _PROBES_BEFORE_GIVING_UP, _LONGEST_WAIT_SECONDS)
        try:
            while not self._ended.done():
                self._check(timeout_seconds, wait_seconds)
                await asyncio.wait([self._ended], timeout=wait_seconds)
        finally:
            self._transport.abort()
            await asyncio.sleep(0)
        if error := self._ended.result():
            raise error

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)
        self._heard_at = time.perf_counter()
        self._flush()

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        if self._ended.done():
            return
        now = time.perf_counter()
        try:
            for news in self._client.receive(bytes(self._buffer[:nbytes])):
                self._post(news)
                if isinstance(news, Sample):
                    self._sampled_at = now
                elif isinstance(news, Quit):
                    self._end(None)
                    return
        except Exception as error:
            self._end(error)
            return
        if self._client.is_open:
            self._heard_at = now
        self._flush()
        if not self._has_room():
            self._transport.pause_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        self._end(exc or ConnectionError("the connection was closed"))

    def _check(self, timeout_seconds: float, wait_seconds: float) -> None:
        now = time.perf_counter()
        if not self._transport.is_reading():
            self._heard_at = now
            if self._has_room():
                self._transport.resume_reading()
        elif now - self._heard_at >= timeout_seconds:
            raise TimeoutError(f"no answer for {timeout_seconds:g} s")
        elif now - self._sampled_at >= wait_seconds:
            self._client.probe()
            self._flush()

    def _flush(self) -> None:
        if output := self._client.take_output():
            self._transport.write(output)

    def _end(self, error: Exception | None) -> None:
        if not self._ended.done():
            self._ended.set_result(error)
