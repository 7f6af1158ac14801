"""The real command on a terminal."""

import os
import select
import time

import pytest

from heat_engine import entity_id
from tests.support import components, read_stored, start_heat

pytestmark = pytest.mark.posix_only

if os.name == "posix":
    import fcntl
    import termios

GUID = "0f8fad5b-d9cb-469f-a165-70867728950e"


class Terminal:
    def __init__(self):
        self.outside, self.inside = os.openpty()
        termios.tcsetwinsize(self.inside, (24, 120))
        self._unread = ""

    def options(self):
        streams = dict.fromkeys(("stdin", "stderr"), self.inside)
        return streams | {"start_new_session": True, "preexec_fn": lambda: fcntl.ioctl(0, termios.TIOCSCTTY)}

    def type(self, keys, until):
        os.write(self.outside, keys.encode())
        deadline = time.monotonic() + 60
        while until not in self._unread:
            assert select.select([self.outside], [], [], max(0, deadline - time.monotonic()))[0], self._unread
            self._unread += os.read(self.outside, 4096).decode(errors="replace")
        shown, _, self._unread = self._unread.partition(until)
        return shown


def test_an_operators_day_by_the_keys(tmp_path):
    terminal = Terminal()
    arguments = ("demo", "--realtime", "--entities", 20, "--seconds", 600, "--set", "AutoStartTransport=false")
    with start_heat(*arguments, "-o", tmp_path / "day.mcap", **terminal.options()) as process:
        terminal.type("", until="not recording")
        assert list(tmp_path.iterdir()) == []
        terminal.type("s", until="day.mcap")
        status = terminal.type("", until="events")
        assert all(word in status for word in ("entities", "queue", "tick", "late", "shed"))
        terminal.type("\x1b[Bbspx lö\x7f\x7fate\n", until="bookmark: spx ate")
        terminal.type("unobody\n", until="GUID of 32")
        terminal.type(f"u{GUID.upper()}\n", until="the user is now")
        terminal.type("n", until="day.part2.mcap")
        terminal.type("p", until="paused 0:")
        terminal.type("s", until="running 0:")
        terminal.type("x", until="not recording")
        terminal.type("s", until="day-2.mcap")
        os.write(terminal.outside, b"\x03")
        assert process.wait(timeout=60) == 0
    assert termios.tcgetattr(terminal.inside)[3] & termios.ECHO
    first, second, third = (read_stored(tmp_path / name) for name in ("day.mcap", "day.part2.mcap", "day-2.mcap"))
    assert [(id_, mark.label) for _, id_, mark in first.pairs("BOOKMARKED")] == [(entity_id(""), "spx ate")]
    assert [text for kind, text in second.notes if kind == "session"] == ["paused", "running", "stopped"]
    users = [components(state.entity).get("heat_user") for state in second.frames[0].entities]
    assert [user[0].user_name for user in users if user] == [GUID] == [third.named("heat.recording")[0]["user"]]
