"""A recorder's hold on the file that it is writing."""

import os
import stat
import struct
import sys
from pathlib import Path

# On Windows and on its shares a lock keeps readers out too, so it is on one byte far beyond any file's end.
_LOCKED_OFFSET = 1 << 43


class FileInUseError(OSError):
    def __init__(self) -> None:
        super().__init__("another recorder is writing it")


class Claim:
    """An open, locked file. Other recorders keep off it, and it can be read even after it has been deleted.

    A file that is not there is made. One that is there is a FileExistsError, or with `overwrite` is left as it is.
    """

    def __init__(self, path: Path, *, overwrite: bool) -> None:
        self.path = path
        self.file = path.open("a+b" if overwrite else "x+b", buffering=0)
        self._identity = os.fstat(self.file.fileno())
        try:
            if stat.S_ISREG(self._identity.st_mode):
                _lock(self.file.fileno())
        except (BlockingIOError, PermissionError):
            self.file.close()
            raise FileInUseError from None
        except OSError:
            pass  # A file system that has no locks is still good to record to.

    @property
    def is_in_place(self) -> bool:
        """Whether its name still leads to it. Windows lets nobody move or delete it."""
        try:
            return sys.platform == "win32" or os.path.samestat(self._identity, self.path.stat())
        except OSError as error:
            return not isinstance(error, FileNotFoundError | NotADirectoryError)

    def release(self) -> None:
        self.file.close()


if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        os.lseek(descriptor, _LOCKED_OFFSET, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _lock(descriptor: int) -> None:
        if sys.platform == "linux":
            # Unlike lockf's, this lock belongs to the open file: it holds within a process, and outlasts other closes.
            fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, struct.pack("hhqqi0q", fcntl.F_WRLCK, 0, _LOCKED_OFFSET, 1, 0))
        else:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
