"""The real command on a Windows console."""

import pytest

from tests.support import read_stored

pytestmark = pytest.mark.windows_only


def test_an_operators_day_by_the_keys(tmp_path):
    from tests.support.windows_console import Console

    arguments = ("demo", "--realtime", "--entities", 20, "--seconds", 600, "--set", "AutoStartTransport=false")
    with Console(*arguments, "-o", tmp_path / "day.mcap") as console:
        console.type("", until="keys:")
        console.type("s", until="day.mcap")
        # An arrow key comes as two characters, of which the second is a P. DEL is how a terminal sends Backspace.
        console.type("\x1b[Bbspx löx\x7f\r", until="bookmark:")
        console.type("n", until="day.part2.mcap")
        console.type("x", until="not")
        console.type("s", until="day-2.mcap")
        assert console.press_ctrl_c() == 0
    first = read_stored(tmp_path / "day.mcap")
    assert [mark.label for _, _, mark in first.pairs("BOOKMARKED")] == ["spx lö"]
    assert ("session", "paused") not in first.notes
    assert read_stored(tmp_path / "day-2.mcap").notes[-1] == ("session", "stopped")
