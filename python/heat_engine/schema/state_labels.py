"""The values of StateChangedEvent.state that the sources write, and that readers act on."""

from typing import NamedTuple


class FlagLabels(NamedTuple):
    """What a flag's two states are called."""

    off: str
    on: str
    is_off_extended: bool = False
    """Whether turning off is an event only with the setting ExtendedEvents."""


AIRBORNE = FlagLabels("grounded", "airborne")
ENGINE = FlagLabels("engine_stopped", "engine_running")
STALL_WARNING = FlagLabels("stall_warning_off", "stall_warning_on")
OVERSPEED_WARNING = FlagLabels("overspeed_warning_off", "overspeed_warning_on", is_off_extended=True)
MASTER_ARM = FlagLabels("master_arm_off", "master_arm_on")

WEAPON_SELECTED = "weapon_selected:"
"""The weapon's name follows it."""
WEAPON_SELECTION_CLEARED = "weapon_selection_cleared"
