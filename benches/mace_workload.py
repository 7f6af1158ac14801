"""The whole MACE tick, rules and engine, on pictures that are prepared beforehand.

A third of the entities are aeroplanes with every component, 2 emitters and 4 contacts. The rest are ground vehicles.
Each tick every number that moves has moved, 1% of the entities leave from anywhere in the table and as many arrive,
1% change a gated component, and 1% of the aeroplanes make each kind of transition. Ten shots are fired and land.
"""

import itertools

import numpy as np

from heat_engine import schema
from heat_engine.engine import CoreName, Engine, Frame, Rows, TickTime
from heat_engine.rules.mace import MaceRules, Picture, formats
from heat_engine.rules.mace.cells import NOBODY, Format, Kind
from heat_engine.settings import Settings

_USER = "0f8fad5b-d9cb-469f-a165-70867728950e"
_TICK_NS = 20_000_000
_MOVING = {
    *("latitude", "longitude", "altitude", "heading", "pitch", "roll", "ground_speed", "true_airspeed"),
    *("total_fuel_mass", "range", "bearing", "elevation", "azimuth_center", "noise_floor", "signal_strength"),
    *(name for name in formats.ENTITIES.cells if name.startswith(("velocity", "acceleration", "rate"))),
    *formats.FLIGHT.cells,
}


def _filled(table: Format, keys: Rows, step: int, /, **values: object) -> Rows:
    """Rows in which everything is known, and follows from the key."""
    rows = table.rows(len(keys))
    for place, (name, cell) in enumerate(table.cells.items()):
        if cell.kind is Kind.NUMBER:
            rows[name] = 40 + 30 * np.sin(keys * 0.37 + place + 0.01 * step * (name in _MOVING))
        elif cell.kind is Kind.TEXT:
            rows[name] = name[:8]
        elif cell.kind in (Kind.COUNT, Kind.CHOICE, Kind.FLAG):
            rows[name] = 1
    for name, value in values.items():
        rows[name] = value
    return rows


def _turns(keys: Rows, step: int, phase: int) -> Rows:
    """A count that goes up for 1% of the keys at each step."""
    return (keys + 7 * phase + step) // 100


def _picture(keys: Rows, step: int) -> Picture:
    is_air, everyone = keys % 3 == 0, np.arange(len(keys))
    air = np.flatnonzero(is_air)

    def listed(table: Format, owners: Rows, count: int = 1, /, **values: object) -> tuple[Format, Rows]:
        return table, _filled(table, keys[owners].repeat(count), step, entity=owners.repeat(count), **values)

    def flips(phase: int) -> Rows:
        return _turns(keys[air], step, phase) % 2

    entities = _filled(formats.ENTITIES, np.append(keys, 0), step, manual=0, killed=0, mobility_kill=0)
    units = entities[:-1]
    units["key"], units["name"] = keys, np.strings.add(b"Unit ", np.strings.zfill(keys.astype("S7"), 7))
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
        listed(formats.SELECTION, air, weapon=np.where(flips(3), b"AIM-120C", b"AIM-9X")),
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


class MaceWorkload:
    """`tick()` gives the next frame. The pictures are played to and fro, so no two ticks in a row are alike."""

    def __init__(self, entity_count: int = 10_000, *, core: CoreName = "rust", picture_count: int = 8) -> None:
        random, churn = np.random.default_rng(0), max(entity_count // 100, 1)
        keys, inputs = np.arange(1, entity_count + 1), []
        for step in range(picture_count):
            # Each aeroplane's radio reports once in the cycle, which is far more often than a real one does.
            radios = keys[keys % (3 * picture_count) == 3 * step]
            inputs.append((_picture(keys, step), _callbacks(keys, step, radios)))
            staying = np.delete(keys, random.choice(entity_count, churn, replace=False))
            keys = np.append(staying, entity_count + step * churn + np.arange(1, churn + 1))
        self.entity_count = entity_count
        self._inputs = itertools.cycle(inputs + inputs[-2:0:-1])
        self._times_ns = itertools.count(0, _TICK_NS)
        self._rules = MaceRules(Settings())
        self.engine = Engine(self._rules.layout, core=core)

    def tick(self) -> Frame | None:
        time_ns = next(self._times_ns)
        time = TickTime(time_ns, time_ns / 1e9)
        picture, callbacks = next(self._inputs)
        return self.engine.tick(self._rules.snapshot(picture, callbacks, time, _USER), time)
