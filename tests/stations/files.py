"""Makes stations' recordings, and reads joined ones with the stock `mcap` package."""

from mcap.reader import make_reader

import heat_engine
from tests.support.scripted import MS, START_NS, Scripted


class StartingAt(Scripted):
    def __init__(self, start_ms, script=None):
        super().__init__(script)
        self._start_ms = start_ms

    def clock(self):
        return heat_engine.VirtualClock(START_NS + self._start_ms * MS)


def record(outputs, station, *, start_ms=0, seconds=1, script=None, **settings):
    settings = heat_engine.Settings(station=station, **settings)
    outputs = [heat_engine.output(output) for output in (outputs if isinstance(outputs, list) else [outputs])]
    return heat_engine.Recorder(StartingAt(start_ms, script), outputs, settings).run(duration_seconds=seconds)


def messages(*paths):
    """(station, topic, sequence, time, bytes) of each, in file order."""
    found = []
    for path in paths:
        with path.open("rb") as file:
            for _, channel, message in make_reader(file, validate_crcs=True).iter_messages(log_time_order=False):
                station = channel.metadata["station"]
                found.append((station, channel.topic, message.sequence, message.log_time, message.data))
    return found


def of(station, found, topic=None):
    return [message for message in found if message[0] == station and topic in (None, message[1])]


def records(path, name):
    with path.open("rb") as file:
        return [record.metadata for record in make_reader(file).iter_metadata() if record.name == name]


def channels(path):
    with path.open("rb") as file:
        return [(channel.topic, channel.metadata) for channel in make_reader(file).get_summary().channels.values()]
