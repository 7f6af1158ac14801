"""A source of your own: three balloons that drift and climb. Run it, then `heat report balloons.mcap -o b.html`."""

import time

import numpy as np

import heat_engine as heat
from heat_engine import schema

POSITION = heat.Table(
    schema.WorldPositionComponent,
    [heat.Column("latitude", "f8"), heat.Column("longitude", "f8"), heat.Column("altitude", "f4", unit="ft")],
)


class Balloons(heat.Source):
    name = "balloons"
    layout = heat.Layout([POSITION])

    def clock(self) -> heat.Clock:
        return heat.VirtualClock(time.time_ns())  # As fast as it can go. Leave this out to run in real time.

    def sample(self, time: heat.TickTime) -> heat.Snapshot:
        seconds, numbers = time.simulation_time_seconds or 0, np.arange(1, 4)
        entities, positions = self.layout.entities(3), POSITION.rows(3)
        entities["key"], entities["name"] = numbers, ["Alto", "Cirrus", "Nimbus"]
        positions["latitude"] = 36.2 + 0.002 * numbers
        positions["longitude"] = -115.0 + 0.00005 * numbers * seconds
        positions["altitude"] = 16 * seconds
        return heat.Snapshot(entities, {POSITION: positions})


heat.Recorder(Balloons(), [heat.output("balloons.mcap", overwrite=True)]).run(duration_seconds=60)
