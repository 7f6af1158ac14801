"""The real command on a terminal."""

import os
import re
import select
import time

import pyte
import pytest

from heat_engine import entity_id
from tests.dis import pdus
from tests.dis.listening import send
from tests.support import components, read_stored, start_heat

pytestmark = pytest.mark.posix_only

if os.name == "posix":
    import fcntl
    import termios

GUID = "0f8fad5b-d9cb-469f-a165-70867728950e"


class Terminal:
    def __init__(self, rows=24, columns=120):
        self.outside, self.inside = os.openpty()
        termios.tcsetwinsize(self.inside, (rows, columns))
        self._screen = pyte.Screen(columns, rows)
        self._emulator = pyte.ByteStream(self._screen)
        self._unread = ""

    def options(self):
        streams = dict.fromkeys(("stdin", "stderr"), self.inside)
        return streams | {"start_new_session": True, "preexec_fn": lambda: fcntl.ioctl(0, termios.TIOCSCTTY)}

    def type(self, keys, until):
        os.write(self.outside, keys.encode())
        deadline = time.monotonic() + 60
        while until not in self._unread:
            assert self._read(deadline - time.monotonic()), self._unread
        shown, _, self._unread = self._unread.partition(until)
        return shown

    def screen(self, once=""):
        """What a terminal emulator shows, when that matches a pattern and no more is being written."""
        deadline = time.monotonic() + 60
        while True:
            while self._read(0.05):
                pass
            if re.search(once, shown := "\n".join(map(str.rstrip, self._screen.display)).rstrip()):
                return shown
            assert time.monotonic() < deadline, shown

    def _read(self, wait_seconds):
        if not select.select([self.outside], [], [], max(0, wait_seconds))[0]:
            return False
        self._emulator.feed(written := os.read(self.outside, 4096))
        self._unread += written.decode(errors="replace")
        return True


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


def test_the_panel_shows_who_is_there_below_the_messages_and_leaves_nothing_behind(tmp_path):
    terminal = Terminal()
    with start_heat("record", "dis://127.0.0.1:0", "-o", tmp_path, "--debug", **terminal.options()) as process:
        port = int(re.search(r"127\.0\.0\.1:(\d+)", terminal.screen(once=r"127\.0\.0\.1:[1-9]"))[1])
        clearing = "Ax\x9b2Je".encode()  # A terminal that obeyed it would wipe the screen.
        states = [pdus.state(1, marking=clearing), pdus.state(2, marking=b"Bear", force=2), pdus.state(3, force=2)]
        send(port, *states, pdus.fire(1, 2))
        shown = terminal.screen(once=r"last shots(.*\n)+running.* 3 entities")
        assert re.search(r"sides +friendly: 1 land\n +hostile: 2 land\nlast shots \S+Z Ax.*e fired .*at Bear", shown)
        terminal.type("bsmoke\n", until="bookmark: smoke")
        shown = terminal.screen(once=r"heat: bookmark: smoke\nsides")
        assert shown.startswith("heat: keys:") and shown.count("sides") == shown.count("running") == 1
        os.write(terminal.outside, b"\x03")
        assert process.wait(timeout=60) == 0
    assert "sides" not in terminal.screen() and "running" not in terminal.screen()
    assert "heat: bookmark: smoke" in terminal.screen()


def test_a_small_terminal_keeps_the_status_and_never_scrolls(tmp_path):
    terminal = Terminal(rows=4, columns=30)
    with start_heat("demo", "--realtime", "--entities", 40, "-o", tmp_path / "a.mcap", **terminal.options()):
        for second in (1, 2):
            lines = terminal.screen(once=f"running 0:0[{second}-9]").splitlines()
            assert [line.split()[0] for line in lines[1::2]] == ["sides", "running"]
