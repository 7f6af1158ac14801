"""Writes captures, and records them."""

import struct

import heat_engine
from tests.dis.pdus import key
from tests.support import components, read_stored, replay

START_SECONDS = 1_700_000_000
START_NS = START_SECONDS * 10**9


def pcap_bytes(timeline, port=3000):
    """A classic pcap of (seconds, datagram) pairs, over Ethernet and IPv4."""
    parts = [struct.pack("<IHH8xII", 0xA1B2C3D4, 2, 4, 262_144, 1)]
    for seconds, datagram in timeline:
        size = len(datagram)
        parts.append(struct.pack("<4I", *divmod(START_SECONDS * 10**6 + round(seconds * 1e6), 10**6), *[size + 42] * 2))
        parts.append(
            struct.pack(">12xHBxH4xBB10x3H2x", 0x800, 0x45, size + 28, 64, 17, port, port, size + 8) + datagram
        )
    return b"".join(parts)


def datagrams(path):
    """(seconds since 1970, datagram) of a capture that is laid out as `pcap_bytes` does it."""
    data, at = path.read_bytes(), 24
    while at < len(data):
        seconds, microseconds, size, _ = struct.unpack_from("<4I", data, at)
        yield seconds + microseconds / 1e6, data[at + 58 : at + 16 + size]
        at += 16 + size


def id_of(entity):
    return heat_engine.entity_id(entity if isinstance(entity, str) else key(entity))


class Recorded:
    """A recording as the stock reader sees it, with times in seconds since the timeline's start."""

    def __init__(self, path):
        self.stored = read_stored(path)
        self.frames = self.stored.frames
        self.counts = {name.removeprefix("count."): count for name, count in self.stored.counters.items()}
        self.warnings = [text for kind, text in self.stored.notes if kind == "warning"]

    def sightings(self, entity):
        """(seconds, entity message) of each time that it was published."""
        states = [(seconds_of(frame.timestamp), state.entity) for frame in self.frames for state in frame.entities]
        return [(seconds, found) for seconds, found in states if found.id == id_of(entity)]

    def history(self, entity, component):
        """(seconds, component) of each time that the component was published."""
        found = [(seconds, components(message).get(component)) for seconds, message in self.sightings(entity)]
        return [(seconds, held[0]) for seconds, held in found if held]

    def last(self, entity):
        """Its components at the end."""
        return {name: held[0] for name, held in replay(self.stored.keyframes[0], self.frames)[id_of(entity)][1].items()}

    def removals(self, entity):
        return [seconds_of(frame.timestamp) for frame in self.frames if id_of(entity) in frame.removed_entity_ids]

    def timeline(self, *verbs):
        """(seconds, verb) of each event, or of those with these verbs."""
        times = [seconds_of(event.tracking_event.timestamp) for frame in self.frames for event in frame.events[::2]]
        events = zip(times, (verb for verb, _, _ in self.stored.pairs()), strict=True)
        return [(seconds, verb) for seconds, verb in events if not verbs or verb in verbs]

    def payloads(self, verb):
        return [payload for _, _, payload in self.stored.pairs(verb)]


def seconds_of(timestamp):
    return (timestamp.unix_milliseconds - START_SECONDS * 1000) / 1000


def record_file(capture, output, core="rust", **settings):
    settings = heat_engine.Settings(**settings)
    source = heat_engine.source(capture, settings)
    return heat_engine.Recorder(source, [heat_engine.output(output)], settings, core=core).run()
