"""The MACE source."""

from heat_engine.capture import Journal, MissionState, Source, Status
from heat_engine.capture.operator import Operator
from heat_engine.engine import Snapshot, TickTime
from heat_engine.rules.mace import MaceRules
from heat_engine.rules.mace.formats import COLLISION, DESIGNATOR, TRANSMITTER
from heat_engine.settings import Settings
from heat_engine.sources.mace import coverage
from heat_engine.sources.mace.address import DEFAULT_ADDRESS, Address
from heat_engine.sources.mace.hello import Translator
from heat_engine.sources.mace.intake import Intake
from heat_engine.sources.mace.link import Link
from heat_engine.sources.mace.listener import Listener
from heat_engine.sources.mace.stage import Milestone, Stage, after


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
        self._stage = Stage.NO_SESSION
        self._make_rules(None)

    @property
    def address(self) -> str:
        """Where it listens. Once it is open, this has the port that the system chose for port 0."""
        return str(self._address)

    def set_user(self, user: str | None) -> None:
        """Changes the operator from the next tick on. Any thread may call it."""
        self._operator.set(user)

    def open(self, journal: Journal) -> None:
        link = Link(self._address, journal, allows_remote=self._settings.mace_allow_remote)
        try:
            if self._listener:
                self._listener.source.open(journal)
        except BaseException:
            link.close()
            raise
        self._journal, self._address = journal, link.address
        self._intake = Intake(link, journal, self._settings, has_listener=self._listener is not None)
        journal.inform(f"waiting for MACE at {self._address}")
        self._operator.warn_if_nobody(journal)

    def poll(self, time_ns: int) -> Status:
        if self._listener:
            self._listener.source.poll(time_ns)
        return self._intake.poll(time_ns, is_in_session=self._stage is not Stage.NO_SESSION)

    def start_session(self) -> None:
        self._stage = after(self._stage, Milestone.SESSION_STARTED)
        reader = self._intake.peer.reader
        self._make_rules(reader.translator if reader else None)
        if self._listener:
            self._listener.source.start_session()

    def sample(self, time: TickTime) -> Snapshot:
        intake, inbox = self._intake, self._intake.inbox
        picture, callbacks = (None, {}) if self._awaits_entities(time) else inbox.take()
        if picture is not None:
            is_running = inbox.mission.state is MissionState.RUNNING
            self._stage = after(self._stage, Milestone.PICTURE_RUNNING if is_running else Milestone.PICTURE_AT_REST)
        inbox.wants_preview = time.scheduled_ns is not None and self._stage is not Stage.FOLLOWING
        inbox.note_tick()
        if time.scheduled_ns is not None:
            intake.pacing.note_tick(time.scheduled_ns, had_picture=picture is not None)
        intake.request(time.time_ns)
        self._operator.warn_if_nobody(self._journal)
        if not self._listener:
            return self._rules.snapshot(picture, callbacks, time, self._operator.user)
        callbacks = {kind: rows for kind, rows in callbacks.items() if kind not in (COLLISION, DESIGNATOR)}
        snapshot = self._rules.snapshot(picture, callbacks, time, self._operator.user)
        return self._listener.add_to(snapshot, self._rules.directory, time)

    def end_session(self) -> None:
        self._stage = after(self._stage, Milestone.SESSION_ENDED)
        self._intake.inbox.wants_preview = False
        if self._listener:
            self._listener.source.end_session()

    def close(self) -> None:
        self._intake.link.close()
        if self._listener:
            self._listener.source.close()

    def _make_rules(self, translator: Translator | None) -> None:
        borrowed = self._listener.tables if self._listener else ()
        scales, unbound = (translator.scales, coverage.unfilled(translator.unbound)) if translator else ({}, set())
        self._rules = MaceRules(self._settings, scales, unbound=unbound, borrowed=borrowed)
        self.layout = self._rules.layout

    def _awaits_entities(self, time: TickTime) -> bool:
        """PDUs name their parties by DIS id, and before the first picture none could be matched to MACE's entities."""
        intake = self._intake
        if self._stage is not Stage.NO_PICTURE_YET or intake.inbox.pictures or time.scheduled_ns is None:
            return False
        is_picture_coming = intake.peer.is_connected and intake.status.state is MissionState.RUNNING
        return is_picture_coming and intake.inbox.holds(COLLISION, DESIGNATOR, TRANSMITTER)
