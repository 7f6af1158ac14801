"""Single keys from the terminal, on Windows and elsewhere."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_WAIT_SECONDS = 0.05

if sys.platform == "win32":
    import msvcrt
    import time

    def is_there() -> bool:
        """Whether keys can be read."""
        return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()

    @contextmanager
    def reading() -> Iterator[Callable[[], str]]:
        """Gives a function that waits a moment and returns what has been typed."""

        def read() -> str:
            if not msvcrt.kbhit():
                time.sleep(_WAIT_SECONDS)
                return ""
            key = msvcrt.getwch()
            # An arrow or a function key comes as two, of which the first is one of these.
            is_special = key == "\0" or (key == "\xe0" and msvcrt.kbhit())
            return msvcrt.getwch()[:0] if is_special else key

        yield read

else:
    import codecs
    import os
    import re
    import select
    import termios
    import time
    import tty
    from contextlib import suppress

    def is_there() -> bool:
        """Whether keys can be read. A job in the background would be stopped for touching the terminal."""
        try:
            return sys.stderr.isatty() and os.tcgetpgrp(0) == os.getpgrp()
        except OSError:
            return False

    @contextmanager
    def reading() -> Iterator[Callable[[], str]]:
        """Gives a function that waits a moment and returns what has been typed."""
        decode, earlier = codecs.getincrementaldecoder("utf-8")("replace").decode, termios.tcgetattr(0)

        def read() -> str:
            with suppress(OSError):  # The terminal has gone.
                if not select.select([0], [], [], _WAIT_SECONDS)[0]:
                    return ""
                if typed := os.read(0, 1024):
                    # The letters in what an arrow or a function key sends are no commands.
                    return re.sub(r"\x1b[\[O][0-9;]*[@-~]", "", decode(typed))
            time.sleep(_WAIT_SECONDS)
            return ""

        tty.setcbreak(0)
        try:
            yield read
        finally:
            with suppress(termios.error):
                termios.tcsetattr(0, termios.TCSANOW, earlier)
