"""What tests of every part need: outside files and programs, the real command, and a reader that is not ours."""

from tests.support.command import heat, start_heat, wait_for_line
from tests.support.outside import program, shared
from tests.support.stock_reader import Stored, components, read_stored, replay, serialized

__all__ = [
    "Stored",
    "components",
    "heat",
    "program",
    "read_stored",
    "replay",
    "serialized",
    "shared",
    "start_heat",
    "wait_for_line",
]
