"""The DIS source."""

from os import PathLike

from heat_engine.capture import Clock, Journal, Source, Status
from heat_engine.capture.rules import gated_components
from heat_engine.engine import Events, EventTable, Layout, Snapshot, Table, TickTime
from heat_engine.settings import Settings
from heat_engine.sources.dis.receiver import Receiver
from heat_engine.sources.dis.tables import EMISSION_TABLES, EVENT_TABLES, KEY, NAME, OTHER_TABLES, RADIO_TABLES
from heat_engine.sources.dis.transitions import Transitions


class DisSource(Source):
    """One DIS exercise, from a pcap or pcapng file or live from `dis://ADDRESS:PORT`. It only listens."""

    name = "dis"

    def __init__(self, address: str | PathLike[str], settings: Settings | None = None) -> None:
        settings = settings or Settings()
        self._receiver = Receiver(address, settings)
        self._transitions = Transitions(settings)
        self._tables = OTHER_TABLES | RADIO_TABLES | (EMISSION_TABLES if settings.capture_emissions else {})
        declared: list[Table | EventTable] = [*self._tables, *EVENT_TABLES.values(), *self._transitions.event_tables]
        self.layout = Layout(declared, gated=gated_components(settings), key=KEY, name=NAME)
        self._is_in_session = False
        self._polled_ns: int | None = None

    def clock(self) -> Clock:
        return self._receiver.clock

    def open(self, journal: Journal) -> None:
        self._receiver.open(journal)

    def poll(self, time_ns: int) -> Status:
        if not self._is_in_session and self._polled_ns is not None:
            # Nobody took the last tick. Ending it lets entities time out, and keeps its events out of a later session.
            self._receiver.take(self._polled_ns)
        self._polled_ns = time_ns
        return self._receiver.poll(time_ns)

    def start_session(self) -> None:
        self._is_in_session = True
        self._transitions.reset()

    def sample(self, time: TickTime) -> Snapshot:
        # Only the tick that ends or pauses a session is off the schedule.
        picture = self._receiver.take(time.time_ns, is_last=time.scheduled_ns is None)
        events: list[Events] = [(EVENT_TABLES[name], rows) for name, rows in picture.events.items()]
        return Snapshot(
            picture.tables["entities"],
            {table: rows for table, name in self._tables.items() if len(rows := picture.tables[name])},
            events=events + self._transitions.diff(picture, time),
        )

    def end_session(self) -> None:
        self._is_in_session = False
        self._receiver.conclude()

    def close(self) -> None:
        self._receiver.close()
