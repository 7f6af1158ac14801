"""The terms in which variables.py declares what is asked of the simulator."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

from google.protobuf.message import Message

from heat_engine.engine import Column
from heat_engine.sources.simconnect.simulators import Simulator


class Unit(NamedTuple):
    """A unit as the simulator spells it, and as the engine does."""

    asked: str
    symbol: str | None = None
    dtype: str = "f8"


TEXT = Unit("", dtype="S256")
UNITLESS = Unit("")
BOOL = Unit("bool")
ENUM = Unit("enum")
NUMBER = Unit("number")
BCO16 = Unit("BCO16")
GFORCE = Unit("gforce", "1")
MACH = Unit("mach", "1")
POSITION = Unit("position", "1")
FRACTION = Unit("percent over 100", "1")
PERCENT = Unit("percent", "%")
DEGREES = Unit("degrees", "deg")
RADIANS = Unit("radians", "rad")
FEET = Unit("feet", "ft")
METERS = Unit("meters", "m")
KNOTS = Unit("knots", "kn")
FEET_PER_SECOND = Unit("feet per second", "ft/s")
FEET_PER_MINUTE = Unit("feet per minute", "ft/min")
FEET_PER_SECOND_SQUARED = Unit("feet per second squared", "ft/s^2")
CELSIUS = Unit("celsius", "degC")
INCHES_OF_MERCURY = Unit("inHg", "inHg")
MILLIBARS = Unit("millibars", "hPa")
GALLONS = Unit("gallons", "gal")
FOOT_POUNDS = Unit("foot pounds", "ft*lbf")
# The simulator has one word for these three.
POUNDS = Unit("pounds", "lb")
POUNDS_FORCE = Unit("pounds", "lbf")
POUNDS_PER_GALLON = Unit("pounds", "lb/gal")


@dataclass(frozen=True)
class Variable:
    name: str
    """In a group with several rows, `{}` stands for each row's label."""
    unit: Unit
    field: str
    """The field that it fills, which also names its column."""
    _: KW_ONLY
    only: Simulator = Simulator.ANY
    negate: bool = False
    raw: bool = False
    """It fills no field as it is: a derived column is made from it."""


@dataclass(frozen=True)
class Group:
    """Variables that make one table. Without a component they are only read, and not published."""

    component: type[Message] | None
    variables: Sequence[Variable]
    _: KW_ONLY
    labels: Sequence[int | str] = ("",)
    """One for each row."""
    row_limits: Mapping[Simulator, int] = field(default_factory=dict)
    """For simulators that have fewer rows."""
    only: Simulator = Simulator.ANY
    derived: Sequence[Column] = ()
    constants: Mapping[str, float] = field(default_factory=dict)

    def columns(self) -> list[Column]:
        """Those that the engine publishes."""
        filling = {
            each.field: Column(each.field, each.unit.dtype, unit=each.unit.symbol, negate=each.negate)
            for each in self.variables
            if not each.raw
        }
        return [*filling.values(), *self.derived]
