"""The battle as MACE would show it: a picture, and the callbacks since the last one."""

import numpy as np

from heat_engine import schema
from heat_engine.engine import Rows
from heat_engine.nanoseconds import NS_PER_SECOND
from heat_engine.rules.mace import Picture, formats
from heat_engine.rules.mace.cells import Format
from heat_engine.sources.synthetic import script
from heat_engine.sources.synthetic.forces import Forces
from heat_engine.sources.synthetic.platforms import Platforms
from heat_engine.sources.synthetic.sensors import Sensors
from heat_engine.sources.synthetic.weapons import Weapons

_WEATHER = formats.WEATHER.rows(
    1, visibility=40_000, cloud_coverage=0.3, cloud_base=4200, cloud_top=5100, fog_present=0
)


class Battle:
    """It starts with `entity_count` entities, of which one stands for the weather unless there is only one."""

    def __init__(self, entity_count: int) -> None:
        self._forces = forces = Forces(max(entity_count - 1, 1))
        self._weather = {formats.WEATHER: _WEATHER} if entity_count > 1 else {}
        self._platforms, self._sensors, self._weapons = Platforms(forces), Sensors(forces), Weapons(forces)
        self._lasings, self._collisions = forces.cast(script.LASINGS), forces.cast(script.COLLISIONS)
        self._rows = formats.ENTITIES.rows(forces.count + len(forces.shots) + 1)
        self._platforms.describe(self._rows[: forces.count])
        self._clocks = forces.clocks(0)

    def advance(self, seconds: float, time_ns: int) -> tuple[Picture, dict[Format, Rows]]:
        """Moves on to `seconds` into the mission, which is `time_ns`. The picture holds until the next call."""
        forces, units = self._forces, self._rows[: self._forces.count]
        before, self._clocks = self._clocks, forces.clocks(seconds)
        rounds, round_s = self._clocks
        units["key"] = keys = forces.keys(np.arange(forces.count), rounds)
        motion = forces.motion(slice(None), rounds, round_s)
        tables = self._platforms.update(units, motion, rounds, round_s, seconds)
        tables |= self._sensors.update(keys, motion, round_s, seconds) | self._weapons.aim(units, round_s)
        tables[formats.ENTITIES] = self._with_munitions(before)
        callbacks = self._callbacks(before)
        for rows in callbacks.values():
            age_ns = np.rint((seconds - rows["simulation_time_seconds"]) * NS_PER_SECOND).astype(np.int64)
            rows["time_ns"] = time_ns - age_ns
        callbacks[formats.TRANSMITTER] = self._platforms.radio_reports(keys, seconds)
        return Picture(tables | self._weather), callbacks

    def _with_munitions(self, before: tuple[Rows, Rows]) -> Rows:
        count, shots = self._forces.count, self._forces.shots
        rounds, now_s = (clock[shots["actor"]] for clock in self._clocks)
        earlier_rounds, earlier_s = (clock[shots["actor"]] for clock in before)
        had_arrived = (earlier_rounds == rounds) & (earlier_s >= shots["end_s"])
        flying = np.flatnonzero((shots["start_s"] <= now_s) & ~had_arrived)
        rows = self._rows[: count + len(flying) + 1]
        if len(flying):
            munitions = rows[count:-1]
            munitions.view(np.uint8)[:] = formats.ENTITIES.rows(len(flying)).view(np.uint8)
            self._weapons.fly(munitions, rows, flying, rounds[flying], now_s[flying])
        return rows

    def _passed(self, lines: Rows, moment: str, before: tuple[Rows, Rows]) -> tuple[Rows, Rows]:
        """The numbers of the lines whose moment has come since the last call, each with its round."""
        actors = lines["actor"]
        first, after = (rounds[actors] + (now_s[actors] >= lines[moment]) for rounds, now_s in (before, self._clocks))
        counts = np.maximum(after - first, 0)
        numbers = np.repeat(np.arange(len(lines)), counts)
        return numbers, after[numbers] - (np.cumsum(counts)[numbers] - np.arange(len(numbers)))

    def _callbacks(self, before: tuple[Rows, Rows]) -> dict[Format, Rows]:
        forces, weapons, callbacks = self._forces, self._weapons, {}
        if len((launched := self._passed(forces.shots, "start_s", before))[0]):
            callbacks[formats.FIRED] = weapons.fired(*launched)
        if len((arrived := self._passed(forces.shots, "end_s", before))[0]):
            callbacks[formats.HIT], callbacks[formats.DETONATION] = (
                weapons.hits(*arrived),
                weapons.detonations(*arrived),
            )
        for kind, lines, values in (
            (formats.DESIGNATOR, self._lasings, {"laser_code": 1688, "wavelength": 1.064e-6, "power": 2}),
            (formats.COLLISION, self._collisions, {"mass": 8400, "collision_type": schema.COLLISION_TYPE_ELASTIC}),
        ):
            numbers, rounds = self._passed(lines, "start_s", before)
            if len(numbers):
                actors, others, start_s = (lines[name][numbers] for name in ("actor", "other", "start_s"))
                callbacks[kind] = kind.rows(
                    len(numbers),
                    key=forces.keys(actors, rounds),
                    other_key=forces.keys(others, rounds),
                    simulation_time_seconds=forces.mission_seconds(actors, rounds, start_s),
                    **values,
                )
        return callbacks
