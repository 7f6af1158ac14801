"""Who takes part in one sector of the front, and what they do in each two-minute round.

The figures are made up to look plausible. They describe no real equipment.
"""

from typing import NamedTuple

from heat_engine import schema

ROUND_SECONDS = 120.0
NEVER = 1e9


class Model(NamedTuple):
    name: str
    speed_mps: float
    radar_cross_section_dbsm: float
    fuel_kg: float
    airframe: int = 0


_FIXED, _ROTARY = schema.AIRFRAME_TYPE_FIXED_WING, schema.AIRFRAME_TYPE_ROTARY_WING
F16, SU27 = Model("F-16C", 240, 3, 3200, _FIXED), Model("Su-27", 250, 11, 9400, _FIXED)
EA18, A10 = Model("EA-18G", 200, 5, 6300, _FIXED), Model("A-10C", 130, 12, 4900, _FIXED)
AH64, MI24 = Model("AH-64D", 45, 8, 1100, _ROTARY), Model("Mi-24", 50, 12, 1500, _ROTARY)
M1, T72 = Model("M1A2", 6, 13, 1500), Model("T-72B", 6, 12, 1000)
M2, BMP2 = Model("M2A3", 6, 12, 500), Model("BMP-2", 6, 10, 380)
SA11, NASAMS = Model("SA-11", 0, 15, 600), Model("NASAMS", 0, 14, 300)
P18, TPS77 = Model("P-18", 0, 20, 300), Model("AN/TPS-77", 0, 18, 300)
HMMWV, URAL, M1101 = Model("HMMWV", 0, 8, 80), Model("Ural-4320", 7, 12, 250), Model("M1101 trailer", 6, 5, 0)


class Role(NamedTuple):
    """A unit moves round a circle, clockwise if the radius is positive. Blue holds the west, and red the east."""

    callsign: str
    model: Model
    east_m: float
    north_m: float
    radius_m: float = 1
    height_m: float = 0
    start_deg: float = 0
    """Its bearing from the circle's centre at the start."""
    moves: tuple[float, float] = (0, ROUND_SECONDS)
    """The part of each round in which it moves. An aircraft is on the ground for the rest."""


def _platoon(callsign: str, model: Model, east_m: float, north_m: float, count: int) -> list[Role]:
    return [Role(callsign, model, east_m, north_m, 500, start_deg=-9.0 * place) for place in range(count)]


# Two lorries that go opposite ways round a circle of this size meet once a round.
_TRACK_RADIUS_M = URAL.speed_mps * ROUND_SECONDS / 3.141592653589793

# In order of interest, because a small exercise has only the first few.
ROLES = [
    Role("Viper", F16, -8000, 0, 5000, 6000, -40),
    Role("Flanker", SU27, 8000, 1000, -5000, 6500, 40),
    Role("Growler", EA18, -22000, 0, 6000, 7500),
    Role("Gadfly", SA11, 6000, -1500),
    Role("Steel", M1, -1500, 500, 500),
    Role("Ural", T72, 1500, 300, -500),
    Role("Gunfighter", AH64, -3500, -1000, 900, 120, moves=(3, 110)),
    Role("Spoonrest", P18, 14000, 2000),
    Role("Warhawk", HMMWV, -2200, -600),
    Role("Mule", URAL, 4500, 1500, _TRACK_RADIUS_M, start_deg=-12),
    Role("Ox", URAL, 4500, 1500, -_TRACK_RADIUS_M, start_deg=12),
    Role("Hog", A10, -5000, -500, 2500, 1500),
    Role("Bradley", M2, -2800, 1400, 500),
    Role("Wagon", M1101, -2800, 1400, 500, start_deg=-0.8),
    Role("Viper", F16, -8000, 0, 5200, 6100, -44),
    Role("Flanker", SU27, 8000, 1000, -5200, 6600, 44),
    Role("Shield", NASAMS, -7000, 1200),
    Role("Hind", MI24, 3800, -1200, -1000, 150, moves=(12, 100)),
    Role("Lookout", TPS77, -15000, -1800),
    *_platoon("Steel", M1, -1700, -900, 4),
    *_platoon("Ural", T72, 1700, -1000, 6),
    *_platoon("Bradley", M2, -2700, 100, 4),
    *_platoon("Yozh", BMP2, 2600, 600, 7),
]
VIPER, FLANKER, GROWLER, GADFLY, STEEL, RED_TANK, APACHE, SPOONREST, JTAC, MULE, OX, HOG, BRADLEY, WAGON = range(14)
VIPER_2, FLANKER_2, SHIELD, HIND, LOOKOUT, STEEL_2 = range(14, 20)
RED_TANK_2 = 23

OPERATOR = VIPER
TOWS = [(BRADLEY, WAGON)]


class Emission(NamedTuple):
    actor: int
    name: str
    mode: str
    function: int
    frequency_hz: float
    power_dbm: float
    start_s: float = 0
    end_s: float = NEVER
    others: tuple[int, ...] = ()
    """Those whom a radar sees and whose warning receivers hear it, or a jammer's victims."""


_SEARCH, _TRACK = schema.EMITTER_FUNCTION_SEARCH, schema.EMITTER_FUNCTION_TRACKING
EMISSIONS = [
    Emission(VIPER, "AN/APG-68", "RWS", _SEARCH, 9.8e9, 98, 0, 2, (FLANKER, FLANKER_2)),
    Emission(VIPER, "AN/APG-68", "STT", _TRACK, 9.8e9, 98, 2, 18, (FLANKER,)),
    Emission(VIPER, "AN/APG-68", "RWS", _SEARCH, 9.8e9, 98, 18, NEVER, (FLANKER_2,)),
    Emission(FLANKER, "N001", "Search", _SEARCH, 9.4e9, 99, 1, 16, (VIPER, VIPER_2)),
    Emission(VIPER_2, "AN/APG-68", "TWS", _SEARCH, 9.7e9, 98, others=(FLANKER, FLANKER_2)),
    Emission(FLANKER_2, "N001", "Track", _TRACK, 9.5e9, 99, 20, 70, (VIPER_2,)),
    Emission(GADFLY, "9S35", "Track", _TRACK, 7.5e9, 96, 1, 8, (HOG, VIPER)),
    Emission(GADFLY, "9S35", "Track", _TRACK, 7.5e9, 96, 30, 52, (HOG, VIPER)),
    Emission(GROWLER, "AN/ALQ-99", "Spot noise", schema.EMITTER_FUNCTION_JAMMING, 7.5e9, 80, 4, 28, (GADFLY,)),
    Emission(SPOONREST, "P-18", "Search", _SEARCH, 160e6, 103, others=(VIPER, VIPER_2, GROWLER)),
    Emission(LOOKOUT, "AN/TPS-77", "Search", _SEARCH, 1.3e9, 108, others=(FLANKER, FLANKER_2)),
    Emission(SHIELD, "AN/MPQ-64", "Track", _TRACK, 9.2e9, 90, 55, 85, (HIND,)),
]


class Shot(NamedTuple):
    """The shooter holds its target from shortly before the shot until it lands. No damage is a miss."""

    actor: int
    other: int
    weapon: str
    munition: str
    start_s: float
    end_s: float
    damage: float


# A unit that is destroyed lies as a wreck until the next round replaces it. No unit is hit twice.
SHOTS = [
    Shot(VIPER, FLANKER, "LAU-129", "AIM-120C", 4, 16, 1),
    Shot(STEEL, RED_TANK, "M256", "M829A3", 2, 3.9, 0.4),
    Shot(RED_TANK, STEEL, "2A46M", "3BM42", 6, 7.9, 0),
    Shot(APACHE, RED_TANK_2, "M299", "AGM-114K", 14, 29, 1),
    Shot(RED_TANK_2 + 1, STEEL_2, "2A46M", "3BM42", 21, 23.1, 0.3),
    Shot(GADFLY, HOG, "9A310", "9M38", 34, 47, 0.5),
    Shot(FLANKER_2, VIPER_2, "APU-470", "R-27ER", 38, 52, 0),
    Shot(STEEL_2 + 1, RED_TANK_2 + 2, "M256", "M829A3", 44, 46.1, 1),
    Shot(SHIELD, HIND, "LCHR", "AIM-120B", 62, 75, 0.6),
    Shot(RED_TANK_2 + 3, STEEL_2 + 2, "2A46M", "3BM42", 81, 83.1, 1),
    Shot(HOG, RED_TANK_2 + 4, "LAU-117", "AGM-65D", 88, 108, 0.7),
]


class Moment(NamedTuple):
    actor: int
    other: int
    start_s: float
    end_s: float = NEVER


LASINGS = [Moment(JTAC, RED_TANK, 1), Moment(JTAC, RED_TANK_2, 12)]
COLLISIONS = [Moment(MULE, OX, 12 / 180 * ROUND_SECONDS)]
STALLS = [Moment(HOG, HOG, 47, 51)]
OVERSPEEDS = [Moment(VIPER_2, VIPER_2, 44, 50)]
