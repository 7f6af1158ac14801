"""Keeps a recording under its name. If the file is moved or deleted while it is written, it is saved again."""

import os
import shutil
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from heat_engine.capture import Journal
from heat_engine.storage import Claim, FileInUseError, numbered

_LOOK_INTERVAL_SECONDS = 1


def claim_free_name(path: Path, *, overwrite: bool = False) -> Claim:
    """Takes a numbered name if `path` is taken: that may have happened since it was checked, and must stop nothing."""
    path.parent.mkdir(parents=True, exist_ok=True)
    names = numbered(path)
    while True:
        name = next(names)
        with suppress(FileExistsError, FileInUseError):
            return Claim(name, overwrite=overwrite and name == path)


class ClosedFiles:
    """The files that an output has completed. One may be moved away, but if its folder goes, it counts as lost."""

    def __init__(self) -> None:
        self.paths: set[Path] = set()

    def count_vanished(self, journal: Journal) -> None:
        for path in self.paths.copy():
            if not os.path.lexists(path):
                self.paths.discard(path)
                journal.warn(f"{path} has been moved or deleted")
                journal.lose("earlier files that were moved or deleted")

    def check_folder(self, folder: Path, journal: Journal) -> None:
        if not os.path.isdir(folder):  # noqa: PTH112  Unlike Path's, it never raises.
            self.count_vanished(journal)


class Keeper:
    """Watches one file from a thread of its own, since a disk may be slow to answer.

    The writer goes on in the open file whatever becomes of its name, so a copy that follows it misses nothing.
    """

    def __init__(self, claim: Claim, journal: Journal, closed_files: ClosedFiles) -> None:
        self._claim, self._journal, self._closed_files = claim, journal, closed_files
        self._named = claim
        """The file that has a name: the writer's own, or the copy of it."""
        self._alarm = f"file {claim.path}"
        self._is_written = threading.Event()
        self._thread = threading.Thread(target=self._run, name="heat-keeper", daemon=True)
        self._thread.start()

    def end_within(self, timeout_ms: int) -> bool:
        """The writer has closed. Says whether the last look is done in time."""
        self._is_written.set()
        self._thread.join(timeout_ms / 1000)
        return not self._thread.is_alive()

    def _run(self) -> None:
        while not self._is_written.wait(_LOOK_INTERVAL_SECONDS):
            self._look()
        is_saved = self._look()
        if not (is_saved and self._named.path == self._claim.path):
            self._journal.lose("files that were moved or deleted while they were recorded")
        if is_saved:
            self._closed_files.paths.add(self._named.path)
        self._journal.clear_alarm(self._alarm)
        self._claim.release()
        self._named.release()

    def _look(self) -> bool:
        """Says whether all that has been written so far is in a file with a name."""
        trouble = f"{self._claim.path} was moved or deleted while it was recorded"
        try:
            if not self._named.is_in_place:
                self._closed_files.count_vanished(self._journal)
                self._start_copy()
                self._journal.clear_alarm(self._alarm)
            if self._named is not self._claim:
                self._journal.raise_alarm(self._alarm, f"{trouble}, and is being saved again as {self._named.path}")
                self._extend_copy()
        except OSError as error:
            self._journal.raise_alarm(self._alarm, text := f"{trouble}, and cannot be saved: {error.strerror or error}")
            self._journal.warn(text)
            return False
        return True

    def _start_copy(self) -> None:
        try:
            copy = claim_free_name(self._claim.path)
        except OSError:
            copy = claim_free_name(Path(tempfile.gettempdir(), self._claim.path.name))
        if self._named is not self._claim:
            self._named.release()
        self._named = copy

    def _extend_copy(self) -> None:
        with os.fdopen(self._named.file.fileno(), "ab", closefd=False) as copy:
            self._claim.file.seek(copy.tell())
            shutil.copyfileobj(self._claim.file, copy)
        os.fsync(self._named.file.fileno())
