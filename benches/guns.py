"""A gun battle over DIS: few entities, and a Fire and a Detonation for every round."""

import random
from pathlib import Path

from tests.dis import pdus
from tests.dis.captures import pcap_bytes, record_file

_TARGETS = range(101, 141)
_FLIGHT_SECONDS = 1.2
_HIT, _GROUND_IMPACT = 1, 3


def record_gun_battle(path: Path, shot_count: int, seconds: int, gun_count: int = 10, station: str = "range") -> Path:
    """The guns fire in turn at an even rate, and a third of their rounds hit. It is the same for every station."""
    rng, timeline = random.Random(0), []
    places = {unit: pdus.ecef(36 + unit / 10_000, -115, 900) for unit in (*range(1, gun_count + 1), *_TARGETS)}
    for unit, place in places.items():
        state = pdus.state(unit, position=place, force=1 + (unit in _TARGETS), marking=b"Unit %d" % unit)
        timeline += [(time, state) for time in range(0, seconds + 6, 5)]
    for shot in range(shot_count):
        gun, target, time = 1 + shot % gun_count, rng.choice(_TARGETS), 0.5 + shot * seconds / shot_count
        event, velocity = (1, gun, 1 + shot // gun_count % 65_535), [rng.uniform(-600, 600) for _ in range(3)]
        impact = [axis + rng.uniform(-20, 20) for axis in places[target]]
        struck, result = (pdus.NOBODY, _GROUND_IMPACT) if shot % 3 else (target, _HIT)
        timeline.append((time, pdus.fire(gun, target, event=event, position=places[gun], velocity=velocity)))
        timeline.append(
            (time + _FLIGHT_SECONDS, pdus.detonation(gun, struck, event=event, result=result, position=impact))
        )
    capture = path.with_suffix(".pcap")
    capture.write_bytes(pcap_bytes(sorted(timeline)))
    record_file(capture, path, station=station)
    capture.unlink()
    return path
