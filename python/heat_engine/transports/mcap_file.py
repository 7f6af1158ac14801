"""Records to MCAP files. Compressing, writing and syncing happen on native threads."""

import os
import tempfile
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from types import TracebackType

from heat_engine import _native, file_format
from heat_engine.capture import SessionInfo, Transport
from heat_engine.engine import Frame
from heat_engine.errors import OutputError
from heat_engine.schema import SimulationFrame
from heat_engine.schema.reflection import descriptor_set
from heat_engine.transports.naming import SUFFIX, numbered, session_file_name

_TOPICS = (file_format.FRAMES_TOPIC, file_format.KEYFRAMES_TOPIC)
_WAIT_MS = 100

# A backlog of this share of the queue makes the writer trade file size for speed.
_HURRY_SHARE = 1 / 8


class McapFile(Transport):
    """Writes each capture session to a file of its own.

    Given a file, later sessions get numbered names beside it. Given a folder, which is any path that is one already or
    that has no suffix, each is named by station and start. Only the named file is ever replaced, with `overwrite`.
    """

    def __init__(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        self._path = Path(path)
        self._is_folder = self._path.is_dir() or not self._path.suffix or os.fspath(path).endswith(("/", os.sep))
        self._overwrite = overwrite
        self._has_opened = False
        self._writer: _native.Writer | None = None
        self._faults = _Faults(self._path)

    def check(self) -> None:
        path = self._path
        if not self._is_folder and path.suffix.lower() != SUFFIX:
            raise OutputError(f"cannot write {path}: a recording's name ends in {SUFFIX}")
        with self._faults:
            if not self._is_folder and path.exists():
                if not self._overwrite:
                    raise OutputError(f"{path} already exists: choose another name, or replace it with --force")
                path.open("ab").close()
            else:
                tempfile.TemporaryFile(dir=path if path.exists() else path.parent).close()

    def open(self, session: SessionInfo) -> str:
        settings, path = session.settings, self._path
        is_named_file = not (self._is_folder or self._has_opened)
        overwrite = self._overwrite and is_named_file
        with self._faults:
            if self._is_folder:
                path.mkdir(exist_ok=True)
                path /= session_file_name(settings.station, session.start_time_ns)
            # Even the named file may have appeared since the check, and the exercise must be recorded all the same.
            path = next(name for name in numbered(path) if overwrite or not name.exists())
        library = f"heat-engine {version('heat-engine')}"
        contents = (library, SimulationFrame.DESCRIPTOR.full_name, descriptor_set())
        hurry_above_bytes = int((settings.queue_megabytes << 20) * _HURRY_SHARE) if session.is_real_time else None
        self._faults = _Faults(path)
        with self._faults:
            self._writer = _native.Writer(path, contents, overwrite, settings.compression, hurry_above_bytes)
            for channel, topic in enumerate(_TOPICS):
                self._writer.write_channel(channel, topic, {"station": settings.station})
        self._has_opened = True
        return str(path)

    def write(self, frame: Frame) -> None:
        assert self._writer
        with self._faults:
            self._writer.write(int(frame.is_keyframe), frame.sequence, frame.time_ns, frame)

    def write_record(self, name: str, fields: Mapping[str, str]) -> None:
        assert self._writer
        # A file name that is not valid text may be among the values.
        valid = {key: value.encode(errors="replace").decode() for key, value in fields.items()}
        with self._faults:
            self._writer.write_metadata(name, valid)

    @property
    def queued_bytes(self) -> int:
        with self._faults:
            return self._writer.queued_bytes if self._writer else 0

    @property
    def written_bytes(self) -> int:
        return self._writer.file_bytes if self._writer else 0

    def wait_for_room(self, limit_bytes: int) -> None:
        assert self._writer
        self._writer.wait_for_room(limit_bytes, _WAIT_MS)

    def close(self) -> None:
        if self._writer:
            with self._faults:
                self._writer.close()


class _Faults:
    """Turns what the system says of a file into an OutputError that names it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(error, OSError):
            raise OutputError(f"cannot write {self._path}: {error.strerror or error}") from None
