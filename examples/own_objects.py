"""A program that has its own objects and its own loop. Run it, then `heat report patrol.mcap -o patrol.html`."""

import time
from dataclasses import dataclass, field
from enum import Enum, auto

import heat_engine as heat
from heat_engine import schema


class Side(Enum):
    FRIENDLY = auto()
    HOSTILE = auto()


@dataclass
class Place:
    lat: float
    lon: float
    alt_ft: float


@dataclass
class Radar:
    label: str
    megahertz: float


@dataclass
class Unit:
    id: int
    callsign: str
    side: Side
    place: Place
    hp: float | None = None  # None is unknown.
    radars: list[Radar] = field(default_factory=list)


layout = heat.ObjectLayout(
    key="id",
    name="callsign",
    components={
        schema.WorldPositionComponent: {
            "latitude": "place.lat",
            "longitude": "place.lon",
            "altitude": ("place.alt_ft", "ft"),
        },
        schema.HealthComponent: {"health": "hp"},
        schema.CombatStateComponent: {"affiliation": "side"},
        schema.EmissionComponent: {"emitters": ("radars", {"name": "label", "frequency": ("megahertz", "MHz")})},
    },
)

leader = Unit(1, "Mölders 1", Side.FRIENDLY, Place(54.0, 8.0, 10_000), 100, [Radar("Nose radar", 9_500)])
bandit = Unit(2, "Bandit", Side.HOSTILE, Place(54.2, 8.0, 12_000))
start_ns = time.time_ns()

with heat.Writer("patrol.mcap", layout, overwrite=True) as writer:
    for second in range(60):
        leader.place.lat += 0.002
        bandit.place.lat -= 0.001
        if second == 45:
            leader.hp = 60
            writer.bookmark("Leader is hit")
        # This loop runs faster than real time, so it gives the time. A live one leaves `time_ns` out.
        writer.write([leader, bandit], simulation_time_seconds=second, time_ns=start_ns + second * 10**9)

print(writer.summary.sessions[0].frame_count, "frames, and lost:", writer.summary.losses or "nothing")
