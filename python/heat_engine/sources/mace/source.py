"""The MACE source."""

from dataclasses import replace
from time import perf_counter_ns

from heat_engine.capture import Journal, MissionState, Source, Status
from heat_engine.capture.operator import Operator
from heat_engine.capture.outages import Outages
from heat_engine.engine import Snapshot, TickTime
from heat_engine.nanoseconds import NS_PER_MS, NS_PER_SECOND
from heat_engine.rules.mace import MaceRules
from heat_engine.rules.mace.formats import COLLISION, DESIGNATOR, TRANSMITTER
from heat_engine.settings import Settings
from heat_engine.sources.mace import coverage
from heat_engine.sources.mace.address import DEFAULT_ADDRESS, Address
from heat_engine.sources.mace.feed import Feed
from heat_engine.sources.mace.hello import Translator
from heat_engine.sources.mace.link import Arrival, Connection, Link
from heat_engine.sources.mace.listener import Listener
from heat_engine.sources.mace.mission import MissionClock
from heat_engine.sources.mace.pacing import Pacing
from heat_engine.sources.mace.wire import PREVIEW, Kind, Message

_TICK_SLACK_NS = 250 * NS_PER_MS
_MOST_MESSAGES_A_POLL = 10_000
_OUTSIDE_SESSIONS = "MACE events outside any capture session"


class MaceSource(Source):
    """Listens at `mace://ADDRESS:PORT` for the plug-in. A DIS `listener` gives collisions, lasing and radios."""

    name = "mace"

    def __init__(
        self, address: str = DEFAULT_ADDRESS, settings: Settings | None = None, *, listener: Source | None = None
    ) -> None:
        self._address = Address.parse(address)
        self._settings = settings = settings or Settings()
        self._listener = Listener(listener) if listener else None
        self._operator = Operator(settings.user)
        self._interval_ns = round(settings.capture_interval_ms * NS_PER_MS)
        self._silence_ns = round(settings.mace_silence_seconds * NS_PER_SECOND)
        self._pacing = Pacing(self._interval_ns)
        self._connection: Connection | None = None
        self._instance: str | None = None
        self._translator: Translator | None = None
        self._requested = 0, 0, False
        self._is_in_session = self._has_had_picture = self._has_seen_it_run = False
        self._status = Status(MissionState.UNDEFINED)
        self._held_since_ns: int | None = None
        """When a poll first saw something waiting that no tick has taken since."""
        self._progress: tuple[float | None, int] = None, 0
        """The last simulation time, and when it was first seen."""
        self._make_rules()

    @property
    def address(self) -> str:
        """Where it listens. Once it is open, this has the port that the system chose for port 0."""
        return str(self._address)

    def set_user(self, user: str | None) -> None:
        """Changes the operator from the next tick on. Any thread may call it."""
        self._operator.set(user)

    def open(self, journal: Journal) -> None:
        self._journal, self._feed, self._outages = journal, Feed(journal), Outages(journal)
        self._link = Link(self._address, journal, allows_remote=self._settings.mace_allow_remote)
        try:
            if self._listener:
                self._listener.source.open(journal)
        except BaseException:
            self._link.close()
            raise
        self._address, self._opened_ns = self._link.address, perf_counter_ns()
        journal.inform(f"waiting for MACE at {self._address}")
        self._operator.warn_if_nobody(journal)

    def poll(self, time_ns: int) -> Status:
        self._polled_ns = perf_counter_ns()
        if self._listener:
            self._listener.source.poll(time_ns)
        self._drop_untaken(time_ns)
        is_ending = not self._take_in(time_ns)
        self._watch(time_ns)
        self._request(time_ns)
        self._status = replace(self._feed.status, state=MissionState.STOPPED) if is_ending else self._feed.status
        return self._status

    def start_session(self) -> None:
        self._is_in_session = True
        self._has_had_picture = self._has_seen_it_run = False
        self._make_rules()
        if self._listener:
            self._listener.source.start_session()

    def sample(self, time: TickTime) -> Snapshot:
        picture, callbacks = (None, {}) if self._awaits_entities(time) else self._feed.take()
        self._has_had_picture |= picture is not None
        # `heat check`, or an operator, may start capture before the mission, and should see its entities.
        self._has_seen_it_run |= picture is not None and self._feed.mission.state is MissionState.RUNNING
        self._feed.wants_preview = time.scheduled_ns is not None and not self._has_seen_it_run
        self._held_since_ns = None
        if time.scheduled_ns is not None:
            self._pacing.note_tick(time.scheduled_ns, had_picture=picture is not None)
        self._request(time.time_ns)
        self._operator.warn_if_nobody(self._journal)
        if not self._listener:
            return self._rules.snapshot(picture, callbacks, time, self._operator.user)
        callbacks = {kind: rows for kind, rows in callbacks.items() if kind not in (COLLISION, DESIGNATOR)}
        snapshot = self._rules.snapshot(picture, callbacks, time, self._operator.user)
        return self._listener.add_to(snapshot, self._rules.directory, time)

    def end_session(self) -> None:
        self._is_in_session = self._feed.wants_preview = False
        if self._listener:
            self._listener.source.end_session()

    def close(self) -> None:
        self._link.close()
        if self._listener:
            self._listener.source.close()

    def _make_rules(self) -> None:
        translator, borrowed = self._translator, self._listener.tables if self._listener else ()
        scales, unbound = (translator.scales, coverage.unfilled(translator.unbound)) if translator else ({}, set())
        self._rules = MaceRules(self._settings, scales, unbound=unbound, borrowed=borrowed)
        self.layout = self._rules.layout

    def _awaits_entities(self, time: TickTime) -> bool:
        """PDUs name their parties by DIS id, and before the first picture none could be matched to MACE's entities."""
        if self._has_had_picture or self._feed.pictures or time.scheduled_ns is None:
            return False
        is_picture_coming = self._connection is not None and self._status.state is MissionState.RUNNING
        return is_picture_coming and self._feed.holds(COLLISION, DESIGNATOR, TRANSMITTER)

    def _is_overdue(self, now_ns: int) -> bool:
        """Whether what is waiting has had its chance of a tick, so that capture must be paused or stopped by hand."""
        return self._held_since_ns is not None and now_ns - self._held_since_ns > self._interval_ns + _TICK_SLACK_NS

    def _drop_untaken(self, now_ns: int) -> None:
        if self._is_overdue(now_ns):
            self._feed.pictures.clear()
        is_by_choice = self._status.state is MissionState.RUNNING or not self._settings.auto_start_transport
        if is_by_choice and not self._is_in_session and self._is_overdue(now_ns):
            self._journal.count("MACE events while capture was stopped", self._feed.discard())
        if not self._feed.is_holding:
            self._held_since_ns = None

    def _take_in(self, now_ns: int) -> bool:
        """Reads on to the next change of status. False if the mission must end before the next one can be read."""
        feed, before = self._feed, self._feed.mission
        try:
            for _ in range(_MOST_MESSAGES_A_POLL):
                arrival = self._link.peek()
                if arrival is None or feed.mission != before or feed.is_full:
                    break
                after = feed.mission_for(arrival.message) if arrival.message else before
                if after.name != before.name or self._is_restart(arrival):
                    if self._is_in_session and feed.is_holding and not self._is_overdue(now_ns):
                        return False
                    self._journal.lose(_OUTSIDE_SESSIONS, feed.discard())
                elif after != before and len(feed.pictures) > 1:
                    break
                self._handle(arrival, now_ns)
                self._link.pop()
            return True
        finally:
            if feed.mission != before:
                self._pacing.restart()
                self._progress = None, now_ns
            if feed.is_holding and self._held_since_ns is None:
                self._held_since_ns = now_ns

    def _is_restart(self, arrival: Arrival) -> bool:
        return self._instance not in (None, arrival.connection.reader.hello.instance)

    def _handle(self, arrival: Arrival, now_ns: int) -> None:
        if arrival.message:
            self._receive(arrival.connection, arrival.message, now_ns)
        elif arrival.ending is None:
            self._connect(arrival, now_ns)
        elif self._connection:
            self._connection = None
            self._outages.begin(now_ns, arrival.ending)

    def _receive(self, connection: Connection, message: Message, now_ns: int) -> None:
        self._feed.take_in(message, connection.clock_offset_ns + now_ns - self._polled_ns, now_ns)
        if message.kind is Kind.PICTURE:
            self._pacing.note_picture()
        if message.kind is Kind.GOODBYE:
            self._connection = None
            self._journal.inform("MACE has closed the plug-in")
            if not self._is_in_session:
                self._drop_last_events()

    def _drop_last_events(self) -> None:
        """No session will take them now, and no later recorder can get them from the plug-in."""
        if self._settings.auto_start_transport and self._status.state is not MissionState.RUNNING:
            self._journal.lose(_OUTSIDE_SESSIONS, self._feed.discard())

    def _connect(self, arrival: Arrival, now_ns: int) -> None:
        hello, translator = arrival.connection.reader.hello, arrival.connection.reader.translator
        unbound = dict(translator.unbound)
        if self._listener:
            unbound = {field: why for field, why in unbound.items() if field.split(".")[0] not in coverage.FROM_DIS}
        missing = coverage.unfilled(unbound)
        clock = MissionClock(translator.scales, knows_state="mission.state" not in missing)
        self._feed.connect(clock, hello.backlog_end, is_restart=self._is_restart(arrival))
        self._connection, self._instance, self._translator = arrival.connection, hello.instance, translator
        self._requested, self._progress = (0, 0, False), (None, now_ns)
        self._pacing.reconnect()
        self._journal.inform("MACE has connected")
        for failure in coverage.failures(unbound):
            self._journal.warn(failure)
        if coverage.not_captured(missing):
            self._journal.inform("the binding table leaves some of MACE uncaptured: `heat info` lists what")
        self._journal.describe("not captured", coverage.not_captured(missing) or "nothing")
        self._journal.describe("unverified bindings", ", ".join(hello.unverified) or "none")

    def _watch(self, now_ns: int) -> None:
        if self._connection is None:
            if self._instance is None and self._polled_ns - self._opened_ns > self._silence_ns:
                self._journal.warn("no MACE has connected yet: is it running, with the plug-in installed and enabled?")
            return
        seconds = self._feed.status.simulation_time_seconds
        is_expected = self._feed.mission.state is MissionState.RUNNING and seconds is not None
        if seconds != self._progress[0] or not is_expected:
            self._progress = seconds, now_ns
        silent_ns = self._polled_ns - self._connection.heard_ns
        if silent_ns > self._silence_ns and self._link.peek() is None:
            self._outages.begin(now_ns - silent_ns, "MACE has fallen silent")
        elif now_ns - self._progress[1] > self._silence_ns + 2 * self._interval_ns + _TICK_SLACK_NS:
            self._outages.begin(self._progress[1], "MACE's mission is running, but its time stands still")
        else:
            self._outages.end(now_ns)

    def _request(self, now_ns: int) -> None:
        is_running = self._feed.mission.state is MissionState.RUNNING
        is_previewing = self._feed.is_previewing
        delay_ns = self._pacing.ask(len(self._feed.pictures), now_ns) if is_running or is_previewing else 0
        request = self._feed.acknowledged, self._pacing.asked_count, is_previewing
        if self._connection and request != self._requested:
            self._requested = request
            self._connection.request(*request[:2], PREVIEW if is_previewing else delay_ns)
