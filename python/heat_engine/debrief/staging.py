"""An output is written under another name, and gets its own only when it is whole."""

import secrets
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from heat_engine.errors import OutputError


@contextmanager
def staged_file(path: Path, overwrite: bool) -> Iterator[Path]:
    with _explained(path):
        if path.is_dir():
            raise OutputError(f"cannot write {path}: it is a folder")
        if path.suffix.lower() == ".mcap":
            raise OutputError(f"cannot write {path}: that is a recording's name")
        _refuse_existing([path], overwrite)
        partial = path.with_name(_partial_name())
        partial.touch(exist_ok=False)
        try:
            yield partial
            _refuse_existing([path], overwrite)
            partial.replace(path)
        finally:
            with suppress(OSError):
                partial.unlink(missing_ok=True)


@contextmanager
def staged_folder(path: Path, names: Collection[str], overwrite: bool) -> Iterator[Path]:
    """`names` are the files that an export may have. Those of an earlier one go, and any others are left alone."""
    with _explained(path):
        if (is_there := path.exists()) and not path.is_dir():
            raise OutputError(f"cannot write {path}: it is a file, and this export is a folder of tables")
        _refuse_existing([path / name for name in names], overwrite)
        partial = (path if is_there else path.parent) / _partial_name()
        partial.mkdir()
        try:
            yield partial
            if not path.exists():
                partial.rename(path)
                return
            _refuse_existing([path / name for name in names], overwrite)
            for name in names:
                (path / name).unlink(missing_ok=True)
            for file in list(partial.iterdir()):
                file.replace(path / file.name)
        finally:
            shutil.rmtree(partial, ignore_errors=True)


def _partial_name() -> str:
    return f".heat-{secrets.token_hex(4)}.partial"


def _refuse_existing(paths: list[Path], overwrite: bool) -> None:
    for path in paths:
        if not overwrite and path.exists():
            raise OutputError(f"{path} already exists: choose another name, or replace it with --force")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from None
