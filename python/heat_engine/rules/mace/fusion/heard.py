"""What DIS says of its entities, as of the moment of one picture."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from heat_engine.engine import Rows
from heat_engine.nanoseconds import NS_PER_MS
from heat_engine.rules.arrays import Positions, side_by_side, take
from heat_engine.rules.mace.fusion import reckoning
from heat_engine.rules.mace.fusion.places import Places


@dataclass
class Heard:
    """The DIS source's tables by name, and the time that their reports are carried to. It lasts for one tick."""

    tables: Mapping[str, Rows]
    time_ns: int
    rest: reckoning.Rest

    @property
    def entities(self) -> Rows:
        return self.tables["entities"]

    @cached_property
    def kinds(self) -> Rows:
        return self.tables["conditions"]["unit_type.kind"]

    @cached_property
    def addresses(self) -> Rows:
        """Each entity's DIS id as one number."""
        parts = (self.tables["conditions"][f"unit_type.dis_id.{part}"] for part in ("site", "application", "entity"))
        site, application, entity = (part.astype(np.uint64) for part in side_by_side(*parts))
        packed: Rows = site << 32 | application << 16 | entity
        return packed

    def report_times_ns(self, rows: Positions) -> Rows:
        return take(self.tables["movements"]["position.report_time.unix_milliseconds"], rows) * NS_PER_MS

    def motion(self, rows: Positions) -> Rows:
        """Rows of the motion cells, for these entities."""
        return reckoning.motion_at(self.tables["movements"], rows, self.time_ns, self.rest)

    def places(self, rows: Positions) -> tuple[Places, Rows]:
        """Where these entities are by now, and their speeds. An unknown speed is 0."""
        movements = take(self.tables["movements"], rows)
        moves_m = reckoning.moves_m(movements, self.time_ns, self.rest)
        latitudes, longitudes = movements["position.latitude"], movements["position.longitude"]
        places = Places.of(latitudes, longitudes, movements["position.altitude"], take(self.kinds, rows), moves_m)
        return places, np.fmax(movements["dynamics.speed"], 0).astype(float)
