"""Which simulator is at the other end."""

from enum import Flag, auto


class Simulator(Flag):
    MSFS_2020 = auto()
    MSFS_2024 = auto()
    PREPAR3D = auto()
    OTHER = auto()
    """It gets only what both families know."""

    MSFS = MSFS_2020 | MSFS_2024
    ANY = MSFS | PREPAR3D | OTHER


# MSFS goes by its code names. The protocol version that was accepted tells nothing.
_BY_WORD = {
    "prepar3d": (Simulator.PREPAR3D, "Prepar3D"),
    "kittyhawk": (Simulator.MSFS_2020, "Microsoft Flight Simulator 2020"),
    "sunrise": (Simulator.MSFS_2024, "Microsoft Flight Simulator 2024"),
}


def identify(name: str) -> tuple[Simulator, str]:
    """The simulator that gives this name on opening, and what people call it."""
    return next((found for word, found in _BY_WORD.items() if word in name.casefold()), (Simulator.OTHER, name))
