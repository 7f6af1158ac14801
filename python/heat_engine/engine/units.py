"""The units that fields have and that columns may arrive in. The Rust core holds the same table."""

import math
from typing import NamedTuple


class Unit(NamedTuple):
    """A value in this unit is `value * scale + offset` in the base unit of its dimension."""

    dimension: str
    scale: float = 1.0
    offset: float = 0.0


_FOOT = 0.3048
_POUND = 0.45359237
_POUND_FORCE = 4.4482216152605
_GALLON = 0.003785411784
_RADIAN = 180 / math.pi

_SCALES: dict[str, dict[str, float]] = {
    "length": {"m": 1, "um": 1e-6, "mm": 1e-3, "km": 1e3, "ft": _FOOT, "hft": 30.48, "nmi": 1852, "mi": 1609.344},
    "area": {"m^2": 1, "ft^2": _FOOT * _FOOT},
    "volume": {"m^3": 1, "L": 1e-3, "gal": _GALLON},
    "speed": {"m/s": 1, "km/h": 1 / 3.6, "kn": 1852 / 3600, "mph": 0.44704, "ft/s": _FOOT, "ft/min": _FOOT / 60},
    "acceleration": {"m/s^2": 1, "ft/s^2": _FOOT, "g0": 9.80665},
    "volume flow": {"m^3/s": 1, "L/min": 1e-3 / 60, "gal/h": _GALLON / 3600},
    "angle": {"deg": 1, "rad": _RADIAN},
    "angular speed": {"deg/s": 1, "rad/s": _RADIAN},
    "angular acceleration": {"deg/s^2": 1, "rad/s^2": _RADIAN},
    "time": {"s": 1, "ns": 1e-9, "us": 1e-6, "ms": 1e-3, "min": 60, "h": 3600},
    "frequency": {"Hz": 1, "kHz": 1e3, "MHz": 1e6, "GHz": 1e9, "rpm": 1 / 60, "1/min": 1 / 60},
    "mass": {"kg": 1, "lb": _POUND},
    "mass flow": {"kg/s": 1, "kg/h": 1 / 3600, "lb/h": _POUND / 3600},
    "density": {"kg/m^3": 1, "lb/gal": _POUND / _GALLON},
    "force": {"N": 1, "kN": 1e3, "lbf": _POUND_FORCE},
    "torque": {"N*m": 1, "ft*lbf": _FOOT * _POUND_FORCE},
    "impulse": {"N*s": 1},
    "pressure": {"Pa": 1, "hPa": 100, "kPa": 1e3, "inHg": 3386.389, "psi": 6894.757293168361},
    "power": {"W": 1, "kW": 1e3},
    "radiant intensity": {"W/sr": 1},
    "energy": {"J": 1, "Wh": 3600},
    "voltage": {"V": 1},
    "current": {"A": 1},
    "conductance": {"S": 1, "uS": 1e-6},
    "illuminance": {"lx": 1},
    "data rate": {"bit/s": 1},
    "level": {"dB": 1},
    "power level": {"dBm": 1},
    "antenna gain": {"dBi": 1},
    "cross-section level": {"dBsm": 1},
    "sound level": {"dBuPa": 1},
    "temperature": {"degC": 1},
    "ratio": {"1": 1, "%": 0.01},
}

UNITS: dict[str, Unit] = {
    **{symbol: Unit(name, float(scale)) for name, scales in _SCALES.items() for symbol, scale in scales.items()},
    "K": Unit("temperature", 1.0, -273.15),
    "degF": Unit("temperature", 5 / 9, -160 / 9),
    "dBW": Unit("power level", 1.0, 30.0),
}


class Conversion(NamedTuple):
    """From a column's unit to its field's."""

    scale: float = 1.0
    offset: float = 0.0

    def apply(self, value: float) -> float:
        # Adding a zero offset would turn -0.0 into 0.0.
        return value * self.scale + self.offset if self.offset else value * self.scale


def conversion(source: str | None, target: str | None) -> Conversion:
    """How to get from unit `source` to unit `target`. A ValueError says why there is no way."""
    if source is None or source == target:
        return Conversion()
    if source not in UNITS:
        raise ValueError(f"'{source}' is not a known unit")
    if target is None:
        raise ValueError(f"it arrives in {source}, but its field has no unit")
    have, want = UNITS[source], UNITS[target]
    if have.dimension != want.dimension:
        raise ValueError(f"{source} measures {have.dimension}, but its field holds {want.dimension} in {target}")
    return Conversion(have.scale / want.scale, (have.offset - want.offset) / want.scale)
