"""A source that follows a script, and an output that keeps what it is given."""

from heat_engine import Column, Layout, MissionState, Snapshot, Source, Status, Table, Transport, VirtualClock, schema

MS = 1_000_000
START_NS = 1_700_000_000_000 * MS

POSITION = Table(schema.WorldPositionComponent, [Column("latitude", "f8")])
HEALTH = Table(schema.HealthComponent, [Column("health", "f8")])


class Scripted(Source):
    """`script` maps milliseconds to a Status, or to a function that is given the source at that time."""

    layout = Layout([POSITION, HEALTH], gated=[schema.HealthComponent])

    def __init__(self, script=None, state=MissionState.RUNNING):
        self.script = dict(sorted((script or {}).items()))
        self.status = Status(state)
        self.keys, self.health, self.events = [1], 1.0, []
        self.calls = []

    def clock(self):
        return VirtualClock(START_NS)

    def open(self, journal):
        self.journal = journal

    def poll(self, time_ns):
        for ms in [ms for ms in self.script if START_NS + ms * MS <= time_ns]:
            step = self.script.pop(ms)
            if isinstance(step, Status):
                self.status = step
            else:
                step(self)
        return self.status

    def start_session(self):
        self.calls.append("start_session")

    def sample(self, time):
        entities, positions, health = (
            make(len(self.keys)) for make in (self.layout.entities, POSITION.rows, HEALTH.rows)
        )
        entities["key"], positions["latitude"], health["health"] = self.keys, range(len(self.keys)), self.health
        events, self.events = self.events, []
        return Snapshot(entities, {POSITION: positions, HEALTH: health}, events=events)

    def close(self):
        self.calls.append("close")


def sets(**values):
    """A step of a script that changes the source."""
    return lambda source: vars(source).update(values)


class Kept(Transport):
    """`stream` holds frames and keyframes as they came. `backlog_bytes` is what it claims to have queued."""

    def __init__(self):
        self.stream, self.records, self.backlog_bytes, self.is_closed = [], [], 0, False

    def open(self, session):
        return "memory"

    def write(self, frame):
        self.stream.append((frame.is_keyframe, schema.SimulationFrame.FromString(bytes(frame))))

    def write_record(self, name, fields):
        self.records.append((name, fields))

    @property
    def queued_bytes(self):
        return self.backlog_bytes

    def close(self):
        self.is_closed = True

    @property
    def frames(self):
        return [frame for is_keyframe, frame in self.stream if not is_keyframe]


def milliseconds(frames):
    return [frame.timestamp.unix_milliseconds - START_NS // MS for frame in frames]
