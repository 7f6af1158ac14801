"""What everything that writes a file shares."""

import itertools
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from types import TracebackType

from heat_engine import _native
from heat_engine.errors import OutputError
from heat_engine.schema import SimulationFrame
from heat_engine.schema.reflection import descriptor_set


class Faults:
    """Turns what the system says of a file into an OutputError that names it. It can be entered again and again."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(error, OSError):
            raise OutputError(f"cannot write {self._path}: {error.strerror or error}") from None


def refuse_existing(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise OutputError(f"{path} already exists: choose another name, or replace it with --force")


def numbered(path: Path) -> Iterator[Path]:
    """`path`, and then the numbered names beside it: run.mcap, run-2.mcap, run-3.mcap."""
    yield path
    for number in itertools.count(2):
        yield path.with_name(f"{path.stem}-{number}{path.suffix}")


def open_writer(
    path: Path,
    *,
    overwrite: bool = True,
    compression: str = "zstd",
    hurry_above_bytes: int | None = None,
    descriptors: bytes = b"",
) -> _native.Writer:
    """Starts an MCAP file of frames. `descriptors` are those of the frames' own files, which may be newer than ours."""
    # Fields are only ever added, so the longest says it all.
    contents = SimulationFrame.DESCRIPTOR.full_name, max(descriptor_set(), descriptors, key=len)
    library = f"heat-engine {version('heat-engine')}"
    return _native.Writer(path, (library, *contents), overwrite, compression, hurry_above_bytes)


@contextmanager
def staged(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """Gives another name to write under. The file gets its own only when it is whole."""
    with Faults(path):
        if path.is_dir():
            raise OutputError(f"cannot write {path}: it is a folder")
        refuse_existing(path, overwrite)
        partial = path.with_name(f".heat-{secrets.token_hex(4)}.partial")
        partial.touch(exist_ok=False)
        try:
            yield partial
            refuse_existing(path, overwrite)
            partial.replace(path)
        finally:
            with suppress(OSError):
                partial.unlink(missing_ok=True)
