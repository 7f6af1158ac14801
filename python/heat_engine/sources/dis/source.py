"""The DIS source."""

from os import PathLike, fspath
from pathlib import Path

import numpy as np

from heat_engine import _native, schema
from heat_engine.capture import Clock, Journal, Source, Status
from heat_engine.engine import Events, EventTable, Layout, Rows, Snapshot, Table, TickTime
from heat_engine.nanoseconds import NS_PER_SECOND
from heat_engine.rules.publishing import PublishIntervals, gated_components
from heat_engine.settings import Settings
from heat_engine.sources.dis.capture_file import FileFeed
from heat_engine.sources.dis.network import NetworkFeed
from heat_engine.sources.dis.report import Report
from heat_engine.sources.dis.steady_time import SteadyTime
from heat_engine.sources.dis.tables import COMPONENT_TABLES, DTYPES, EMISSION_TABLES, EVENT_TABLES, KEY, NAME
from heat_engine.sources.dis.transitions import Transitions


class DisSource(Source):
    """One DIS exercise, from a pcap or pcapng file or live from `dis://ADDRESS:PORT`. It only listens."""

    name = "dis"

    def __init__(self, address: str | PathLike[str], settings: Settings | None = None) -> None:
        address = fspath(address)
        self._settings = settings = settings or Settings()
        is_network = address.lower().startswith("dis://")
        self._steady = SteadyTime()
        self._feed = NetworkFeed(address, settings, self._steady) if is_network else FileFeed(Path(address), settings)
        self._transitions = Transitions(settings)
        self._tables = COMPONENT_TABLES | (EMISSION_TABLES if settings.capture_emissions else {})
        declared: list[Table | EventTable] = [*self._tables, *EVENT_TABLES.values(), *self._transitions.event_tables]
        self.layout = Layout(declared, gated=gated_components(settings), key=KEY, name=NAME)
        self._equipment: dict[str, Rows] = {}
        """The tables that Rust hands over only when they change."""
        self._is_in_session = False
        self._is_choice_provisional = False
        """An exercise with no entity was chosen, only so that a pause or a stop could publish its events."""
        self._polled_ns: int | None = None

    def clock(self) -> Clock:
        return self._feed.clock

    def open(self, journal: Journal) -> None:
        self._traffic = _traffic(self._feed.open(journal), self._settings)
        self._report = Report(self._traffic, journal, self._steady)
        if self._settings.dis_follow_start_stop:
            journal.inform("waiting for a Start/Resume PDU that is addressed to everyone")

    def poll(self, time_ns: int) -> Status:
        if not self._is_in_session and self._polled_ns is not None:
            # Nobody took the last tick. Ending it lets entities time out, and keeps its events out of a later session.
            _, happened = self._close_tick(self._polled_ns)
            self._report.count_untaken(sum(map(len, happened.values())))
        if self._is_choice_provisional:
            self._is_choice_provisional = False
            self._traffic = _traffic(None, self._settings)
            self._report.follow(self._traffic)
        self._polled_ns = self._steady.of(time_ns)
        status = self._feed.poll(self._traffic, self._report, self._polled_ns)
        self._report.note_orders()
        return status

    def start_session(self) -> None:
        self._is_in_session = True
        self._transitions.reset()
        if self._feed.clock.is_real_time:
            self._steady.expect_step()

    def sample(self, time: TickTime) -> Snapshot:
        traffic, steady = self._traffic, self._steady
        # Only the last tick before a pause or a stop is off the schedule.
        if time.scheduled_ns is None and traffic.exercise is None:
            traffic.settle_choice()
            # One that has been ordered to start has shown itself, and its order must not be forgotten.
            has_started = self._settings.dis_follow_start_stop and traffic.state != "waiting"
            self._is_choice_provisional = traffic.exercise is not None and not has_started
        changed, happened = self._close_tick(steady.of(time.time_ns))
        tables = self._equipment | changed | {"states": steady.states_on_clock(changed["states"])}
        events: list[Events] = [(EVENT_TABLES[name], steady.events_on_clock(rows)) for name, rows in happened.items()]
        return Snapshot(
            tables["entities"],
            {table: rows for table, name in self._tables.items() if len(rows := tables[name])},
            events=events + self._transitions.diff(tables, time, have_beams_changed="emitters" in changed),
        )

    def _close_tick(self, time_ns: int) -> tuple[dict[str, Rows], dict[str, Rows]]:
        parts = self._traffic.close_tick(time_ns)
        changed, happened = ({name: rows.view(DTYPES[name]) for name, rows in part} for part in parts)
        # The entities' own arrays come every tick. Rust would have to copy them if they were still held at the next.
        self._equipment.update((name, rows) for name, rows in changed.items() if name not in ("entities", "states"))
        return changed, happened

    def end_session(self) -> None:
        self._is_in_session = False
        self._feed.account(self._report)
        self._feed.end_session(self._traffic)
        self._report.conclude()

    def close(self) -> None:
        self._feed.close()


def _traffic(exercise: int | None, settings: Settings) -> _native.DisTraffic:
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
        PublishIntervals(settings).of(np.full_like(domains, kind), domains).tolist()
        for kind in (schema.UNIT_KIND_PLATFORM, schema.UNIT_KIND_MUNITION)
    )
    timeouts_ns = [round(seconds * NS_PER_SECOND) for seconds in timeouts_seconds]
    return _native.DisTraffic(exercise, timeouts_ns, (munition_ns[0], by_domain_ns), settings.dis_follow_start_stop)
