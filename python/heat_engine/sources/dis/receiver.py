"""DIS as tables, for whoever makes snapshots of them."""

from os import PathLike
from typing import NamedTuple

import numpy as np

from heat_engine import _native, schema
from heat_engine.capture import Journal, MissionState, Status
from heat_engine.capture.clock import NS_PER_SECOND
from heat_engine.capture.rules import PublishIntervals
from heat_engine.engine import Rows
from heat_engine.settings import Settings
from heat_engine.sources.dis.feeds import FileFeed, feed
from heat_engine.sources.dis.report import Report
from heat_engine.sources.dis.tables import DTYPES

_MISSION_STATES = {
    "waiting": MissionState.INITIALIZED,
    "running": MissionState.RUNNING,
    "paused": MissionState.PAUSED,
    "stopped": MissionState.STOPPED,
}
_ENTITY_TABLES = ("entities", "states")


class Picture(NamedTuple):
    """One tick of an exercise. The arrays are read-only, and holding on to the entities' costs a copy next tick."""

    tables: dict[str, Rows]
    """Every table but those of events, by its name in `tables.DTYPES`."""
    changed: set[str]
    """The tables that may differ from the last picture's."""
    events: dict[str, Rows]
    """The events since the last picture. A table with none is left out."""


class Receiver:
    """Follows one exercise in a capture file or at `dis://ADDRESS:PORT`."""

    def __init__(self, address: str | PathLike[str], settings: Settings) -> None:
        self._feed = feed(address, settings)
        self._settings = settings
        self._intervals = PublishIntervals(settings)
        self.clock = self._feed.clock

    def open(self, journal: Journal) -> None:
        self._feed.open(journal)
        self._traffic = _traffic(self._feed.exercise, self._settings, self._intervals)
        self._report = Report(self._traffic, journal)
        self._equipment: dict[str, Rows] = {}
        self._next_count_ns = self._held_back_until_ns = 0
        if isinstance(self._feed, FileFeed):
            journal.describe("dis exercise", str(self._feed.exercise))
        if self._settings.dis_follow_start_stop:
            journal.inform("waiting for a Start/Resume PDU that is addressed to everyone")

    def poll(self, time_ns: int) -> Status:
        """Takes in what has come by `time_ns`."""
        status = self._poll_file(self._feed, time_ns) if isinstance(self._feed, FileFeed) else self._poll_live(time_ns)
        self._report.note_orders()
        return status

    def _poll_live(self, time_ns: int) -> Status:
        self._feed.play(self._traffic, time_ns)
        self._report.announce_exercises()
        if time_ns >= self._next_count_ns:
            self._next_count_ns = time_ns + NS_PER_SECOND
            self._report.count(self._feed.drops())
        return Status(_MISSION_STATES[self._traffic.state])

    def _poll_file(self, file: FileFeed, time_ns: int) -> Status:
        traffic, before_ns = self._traffic, file.next_time_ns
        file.play(traffic, time_ns)
        packet_ns = file.next_time_ns
        if packet_ns != before_ns:
            self._held_back_until_ns = time_ns + self._intervals.longest_ns
        if traffic.needs_another_tick:
            return Status(_MISSION_STATES[traffic.state], progress=file.progress)
        is_idle = packet_ns is not None and time_ns >= self._held_back_until_ns
        return Status(
            _MISSION_STATES[traffic.state],
            idle_until_ns=min(packet_ns, traffic.next_timeout_ns or packet_ns) if packet_ns and is_idle else None,
            progress=file.progress,
            is_finished=packet_ns is None,
        )

    def take(self, time_ns: int, *, is_last: bool = False) -> Picture:
        """Ends a tick. By the last one an exercise is chosen even if none has shown an entity."""
        if is_last:
            self._traffic.settle_choice()
            self._report.note_orders()
        changed, events = (
            {name: rows.view(DTYPES[name]) for name, rows in part} for part in self._traffic.close_tick(time_ns)
        )
        self._equipment.update((name, rows) for name, rows in changed.items() if name not in _ENTITY_TABLES)
        return Picture(self._equipment | changed, set(changed), events)

    def conclude(self) -> None:
        """Brings the journal up to date as a capture session ends."""
        if not isinstance(self._feed, FileFeed):
            self._report.announce_exercises()
        self._report.count(self._feed.drops())
        self._report.conclude()

    def close(self) -> None:
        self._feed.close()


def _traffic(exercise: int | None, settings: Settings, intervals: PublishIntervals) -> _native.DisTraffic:
    timeouts_seconds = (
        settings.dis_entity_timeout_seconds,
        settings.dis_stationary_timeout_seconds,
        settings.dis_designator_timeout_seconds,
        settings.dis_radio_timeout_seconds,
        settings.dis_beam_timeout_seconds,
        settings.dis_iff_timeout_seconds,
    )
    domains = np.arange(schema.UNIT_DOMAIN_SPACE + 1)
    by_domain_ns, munition_ns = (
        intervals.of(np.full_like(domains, kind), domains).tolist()
        for kind in (schema.UNIT_KIND_PLATFORM, schema.UNIT_KIND_MUNITION)
    )
    timeouts_ns = [round(seconds * NS_PER_SECOND) for seconds in timeouts_seconds]
    return _native.DisTraffic(exercise, timeouts_ns, (munition_ns[0], by_domain_ns), settings.dis_follow_start_stop)
