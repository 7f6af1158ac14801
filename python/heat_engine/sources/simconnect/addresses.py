"""Where a simulator may be listening, and how to connect to it."""

import asyncio
import sys
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias, cast
from urllib.parse import urlsplit

from heat_engine.errors import UsageError

_SCHEME = "simconnect"
_USUAL_PORT = 500
_PREPAR3D_VERSIONS = ("v6", "v5", "v4")


class TcpAddress(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    async def connect(self, protocol: asyncio.BaseProtocol) -> None:
        await asyncio.get_running_loop().create_connection(lambda: protocol, self.host, self.port)


class PipeAddress(NamedTuple):
    path: str

    def __str__(self) -> str:
        return self.path

    async def connect(self, protocol: asyncio.BaseProtocol) -> None:
        if sys.platform != "win32":
            raise OSError("only Windows has named pipes")
        loop = asyncio.get_running_loop()
        assert isinstance(loop, asyncio.ProactorEventLoop)
        # This waits while the pipe is busy. The stubs ask for a narrower kind of protocol than it needs.
        await loop.create_pipe_connection(cast("Any", lambda: protocol), self.path)
        # Unlike create_connection, that returns a turn of the loop before the protocol has its transport.
        await asyncio.sleep(0)


Address: TypeAlias = TcpAddress | PipeAddress


def names_no_place(source: str) -> bool:
    return source.strip().lower() in (_SCHEME, f"{_SCHEME}://")


def parse_address(text: str) -> Address:
    """A pipe's path, or HOST:PORT, either of them with or without `simconnect://`."""
    place = text.strip()
    if place.lower().startswith(f"{_SCHEME}://"):
        place = place.partition("://")[2]
    if place.startswith("\\\\") and "\\pipe\\" in place.lower() and place.isprintable():
        if sys.platform != "win32":
            raise UsageError(f"cannot reach {place}: only Windows has named pipes, so give a HOST:PORT")
        return PipeAddress(place)
    with suppress(ValueError):
        parts = urlsplit(f"//{place}")
        host, port = parts.hostname, _USUAL_PORT if parts.port is None else parts.port
        is_bare = parts.netloc == place.removesuffix("/") and parts.username is None
        if host and port and is_bare and host.isprintable() and " " not in host and host.encode("idna"):
            return TcpAddress(host, port)
    raise UsageError(f"'{text}' is not a SimConnect address: write {_SCHEME}://HOST:PORT, with a port of 1 to 65535")


def local_addresses() -> list[Address]:
    """The usual places on this machine, in the order to try. Ask again for each try, as ports change with each run."""
    pipes: list[Address] = []
    if sys.platform == "win32":
        makers = ["Microsoft Flight Simulator", *(f"Lockheed Martin Prepar3D {v}" for v in _PREPAR3D_VERSIONS)]
        pipes = [PipeAddress(rf"\\.\pipe\{maker}\SimConnect") for maker in makers]
    return [*pipes, *(TcpAddress("127.0.0.1", port) for port in dict.fromkeys([*_registered_ports(), _USUAL_PORT]))]


def _registered_ports() -> list[int]:
    ports: list[int] = []
    if sys.platform == "win32":
        import winreg

        keys = [rf"Software\Lockheed Martin\Prepar3D {version}" for version in _PREPAR3D_VERSIONS]
        for key in [*keys, r"Software\Microsoft\Microsoft Games\Flight Simulator"]:
            with suppress(OSError, TypeError, ValueError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
                ports.append(int(winreg.QueryValueEx(opened, "SimConnect_Port_IPv4")[0]))
    return [port for port in ports if 0 < port < 2**16]
