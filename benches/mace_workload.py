"""The whole MACE tick, rules and engine, on pictures that are prepared beforehand.

A third of the entities are aeroplanes with every component, 2 emitters and 4 contacts. The rest are ground vehicles.
Each tick every number that moves has moved, 1% of the entities leave from anywhere in the table and as many arrive,
1% change a gated component, and 1% of the aeroplanes make each kind of transition. Ten shots are fired and land.
Names have 15 to 45 bytes, and the other texts are as long as real ones. Both differ in length from entity to entity.
"""

import itertools

import numpy as np

from heat_engine import schema
from heat_engine.engine import CoreName, Engine, Frame, Rows, TickTime
from heat_engine.rules.mace import MaceRules, Picture, formats
from heat_engine.rules.mace.cells import NOBODY, Format, Kind
from heat_engine.settings import Settings

USER = "0f8fad5b-d9cb-469f-a165-70867728950e"
_TICK_NS = 20_000_000
_PICTURE_COUNT = 8
_MOVING = {
    *("latitude", "longitude", "altitude", "heading", "pitch", "roll", "ground_speed", "true_airspeed"),
    *("total_fuel_mass", "range", "bearing", "elevation", "azimuth_center", "noise_floor", "signal_strength"),
    *(name for name in formats.ENTITIES.cells if name.startswith(("velocity", "acceleration", "rate"))),
    *formats.FLIGHT.cells,
}
_ATTITUDE_AND_VELOCITY = _MOVING & set(formats.ENTITIES.cells) - {
    *("latitude", "longitude", "altitude", "ground_speed", "total_fuel_mass")
}
"""What the shipped binding table leaves unknown."""

_TYPES = ["F-16C Block 50", "MiG-29S Fulcrum-C", "M1A2 SEP Abrams", "T-72B3", "SA-15 Gauntlet TLAR (9A331 Tor-M1)"]
_TEXTS = {
    "team": ["Blue", "Red Air", "Coalition Strike"],
    "eoir_mode": ["White Hot", "Day TV", "Mid-wave IR"],
    "type_name": _TYPES,
    "emitters.name": ["AN/APG-68(V)9 Fire Control", "N019 Rubin (Slot Back)", "AN/ALQ-184 Jamming Pod"],
    "emitters.mode": ["Range While Search", "Track While Scan", "Single Target Track"],
    "receivers.name": ["AN/ALR-56M Warning Receiver", "SPO-15 Beryoza"],
    "receivers.mode": ["Wideband Search", "Priority"],
    "emitter_name": ["30N6E Flap Lid Engagement", "P-37 Bar Lock", "AN/MPQ-53 Patriot Radar"],
    "jammer_name": ["AN/ALQ-99 Band 9/10 Transmitter", "L005 Sorbtsiya"],
    "technique": ["Range Gate Pull-Off", "Barrage Noise"],
    "networks.name": ["Link 16", "SADL"],
    "track_number": ["00412", "17701"],
    "callsign": ["VIPER21", "DARKSTAR"],
    "stores.name": ["AIM-120C-7 AMRAAM", "R-77 (AA-12 Adder)", "GBU-31(V)1/B JDAM 2000 lb"],
    "weapon_name": ["LAU-129 Missile Rail Launcher", "M256 120 mm Smoothbore Gun"],
    "munition_name": ["AIM-120C-7 AMRAAM", "M829A3 120 mm APFSDS-T"],
}


def _one_of(texts: list[str], keys: Rows) -> Rows:
    """A text that follows from the key, in no pattern that a processor could foresee."""
    return np.array(texts, "S")[(keys.astype(np.int64) ** 2 // 7 * 2654435761 >> 20) % len(texts)]


def _filled(table: Format, keys: Rows, step: int, /, **values: object) -> Rows:
    """Rows in which everything is known, and follows from the key."""
    rows = table.rows(len(keys))
    for place, (name, cell) in enumerate(table.cells.items()):
        if cell.kind is Kind.NUMBER:
            rows[name] = 40 + 30 * np.sin(keys * 0.37 + place + 0.01 * step * (name in _MOVING))
        elif texts := _TEXTS.get(f"{table.name}.{name}") or _TEXTS.get(name):
            rows[name] = _one_of(texts, keys)
        elif cell.kind in (Kind.COUNT, Kind.CHOICE, Kind.FLAG):
            rows[name] = 1
    for name, value in values.items():
        rows[name] = value
    return rows


def _turns(keys: Rows, step: int, phase: int) -> Rows:
    """A count that goes up for 1% of the keys at each step."""
    return (keys + 7 * phase + step) // 100


def _picture(keys: Rows, step: int, knows_attitude: bool) -> Picture:
    is_air, everyone = keys % 3 == 0, np.arange(len(keys))
    air = np.flatnonzero(is_air)

    def listed(table: Format, owners: Rows, count: int = 1, /, **values: object) -> tuple[Format, Rows]:
        return table, _filled(table, keys[owners].repeat(count), step, entity=owners.repeat(count), **values)

    def flips(phase: int) -> Rows:
        return _turns(keys[air], step, phase) % 2

    entities = _filled(formats.ENTITIES, np.append(keys, 0), step, manual=0, killed=0, mobility_kill=0)
    units = entities[:-1]
    units["key"], units["name"] = keys, units["type_name"] + b" #" + np.strings.zfill(keys.astype("S7"), 7)
    for name in () if knows_attitude else _ATTITUDE_AND_VELOCITY:
        units[name] = np.nan
    units["domain"], units["airframe"] = np.where(is_air, schema.UNIT_DOMAIN_AIR, schema.UNIT_DOMAIN_LAND), is_air
    units["health"], units["manual"][air[:1]] = 1 - _turns(keys, step, 0) % 2 / 4, 1
    units["target"][air] = np.where(flips(1), (keys[air] + 1).astype(np.uint64), np.uint64(NOBODY))
    jammers, towing = air[keys[air] % 60 == 0], np.flatnonzero(keys % 50 == 1)
    is_radiating = np.ones(2 * len(air), bool)
    is_radiating[1::2] = (keys[air] + step) % 200 != 0
    tables = [
        listed(formats.FLIGHT, air, on_ground=flips(2), stall_warning=0, overspeed_warning=0),
        listed(formats.LIGHTS, everyone),
        listed(formats.IFF, air),
        listed(formats.SELECTION, air, weapon=np.where(flips(3), b"AIM-120C-7 AMRAAM", b"AIM-9X Sidewinder")),
        listed(formats.EMITTERS, air, 2, emitter_id=np.tile([1, 2], len(air)), active=is_radiating),
        listed(formats.CONTACTS, air, 4, target=(keys[air, None] + [1, 2, 4, 5]).ravel()),
        listed(formats.RECEIVERS, air),
        listed(formats.WARNINGS, air, emitter=keys[air] + 3 + 3 * flips(4)),
        listed(formats.VICTIMS, jammers, victim=keys[jammers] + 3 + 3 * (_turns(keys[jammers], step, 5) % 2)),
        listed(formats.NETWORKS, air),
        listed(formats.STORES, air),
        listed(formats.CHILDREN, towing, child=keys[towing] + 1),
    ]
    return Picture({formats.ENTITIES: entities, formats.WEATHER: _filled(formats.WEATHER, keys[:1], 0), **dict(tables)})


def _callbacks(keys: Rows, step: int, radios: Rows) -> dict[Format, Rows]:
    some = keys[:10]
    shot = {"munition": 10**9 + 10 * step + np.arange(len(some))}
    return {
        formats.FIRED: _filled(formats.FIRED, some, step, shooter=some, target=some + 1, **shot),
        formats.HIT: _filled(formats.HIT, some, step, victim=some + 1, **shot),
        formats.DETONATION: _filled(formats.DETONATION, some, step, shooter=some, **shot),
        formats.TRANSMITTER: _filled(formats.TRANSMITTER, radios, 0, key=radios),
    }


def prepared_inputs(entity_count: int, *, knows_attitude: bool = True) -> list[tuple[Picture, dict[Format, Rows]]]:
    """Pictures with their callbacks, to be played in a circle. They go to and fro, so no two in a row are alike."""
    random, churn = np.random.default_rng(0), max(entity_count // 100, 1)
    keys, inputs = np.arange(1, entity_count + 1), []
    for step in range(_PICTURE_COUNT):
        # Each aeroplane's radio reports once in the cycle, which is far more often than a real one does.
        radios = keys[keys % (3 * _PICTURE_COUNT) == 3 * step]
        inputs.append((_picture(keys, step, knows_attitude), _callbacks(keys, step, radios)))
        staying = np.delete(keys, random.choice(entity_count, churn, replace=False))
        keys = np.append(staying, entity_count + step * churn + np.arange(1, churn + 1))
    return inputs + inputs[-2:0:-1]


class MaceWorkload:
    """The rules and the engine on the prepared inputs. `tick()` gives the next frame."""

    def __init__(self, entity_count: int = 10_000, *, core: CoreName = "rust", knows_attitude: bool = True) -> None:
        self.entity_count = entity_count
        self._inputs = itertools.cycle(prepared_inputs(entity_count, knows_attitude=knows_attitude))
        self._times_ns = itertools.count(0, _TICK_NS)
        self._rules = MaceRules(Settings())
        self.engine = Engine(self._rules.layout, core=core)

    def tick(self) -> Frame | None:
        time_ns = next(self._times_ns)
        time = TickTime(time_ns, time_ns / 1e9)
        picture, callbacks = next(self._inputs)
        return self.engine.tick(self._rules.snapshot(picture, callbacks, time, USER), time)
