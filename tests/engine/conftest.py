import pytest

from heat_engine import Column, Engine, EventTable, Layout, Snapshot, Table, TickMode, TickTime, schema

MS = 1_000_000

POSITION = Table(
    schema.WorldPositionComponent,
    [Column("latitude", "f8"), Column("altitude", "f8", unit="ft"), Column("pitch", "f8", unit="rad", negate=True)],
    constants={"altitude_datum": schema.ALTITUDE_DATUM_MEAN_SEA_LEVEL},
)
HEALTH = Table(schema.HealthComponent, [Column("health", "f8"), Column("killed", "?", known="has_killed")])
EMITTERS = Table(
    schema.EmissionComponent,
    [
        Column("name", "S8", "emitters.name"),
        Column("target", "u8", "emitters.target_entity_id", holds_key=True, unknown=0),
    ],
)
WHEELS = Table(schema.WheelComponent, [Column("index", "u1")])
SHOTS = EventTable(schema.FiredEvent, [Column("round", "S8", "bullet_entity_id", holds_key=True)])
MARKS = EventTable()


class Bench:
    """One engine with a small layout, taking rows as dicts and giving frames as messages."""

    position, health, emitters, wheels, shots, marks = POSITION, HEALTH, EMITTERS, WHEELS, SHOTS, MARKS
    layout = Layout(
        [POSITION, HEALTH, EMITTERS, WHEELS, SHOTS, MARKS], gated=[schema.HealthComponent, schema.IffComponent]
    )

    def __init__(self, core):
        self.engine = Engine(self.layout, core=core, start_time_ns=5 * MS)

    def entities(self, *keys, **columns):
        return self._filled(self.layout.entities(len(keys), *columns.keys() - {"name"}), {"key": keys} | columns)

    def rows(self, table, entities, **columns):
        return self._filled(table.rows(entities), columns)

    def tick(self, entities, tables=None, *, ms=0, scheduled_ms=None, mode=TickMode.NORMAL, **more):
        time = TickTime(ms * MS, ms / 1000, None if scheduled_ms is None else scheduled_ms * MS)
        frame = self.engine.tick(Snapshot(entities, tables or {}, **more), time, mode=mode)
        return frame and schema.SimulationFrame.FromString(bytes(frame))

    def keyframe(self):
        return schema.SimulationFrame.FromString(bytes(self.engine.keyframe()))

    @staticmethod
    def _filled(rows, columns):
        for name, values in columns.items():
            rows[name] = values
        return rows


@pytest.fixture
def bench(core):
    return Bench(core)
