"""The MACE source."""

from heat_engine.capture import Journal, MissionState, Source, Status, Traffic
from heat_engine.capture.operator import Operator
from heat_engine.engine import Snapshot, TickTime
from heat_engine.rules.mace import MaceRules
from heat_engine.rules.mace.formats import COLLISION, DESIGNATOR, TRANSMITTER
from heat_engine.settings import Settings
from heat_engine.sources.mace.address import DEFAULT_ADDRESS, Address
from heat_engine.sources.mace.coverage import Coverage
from heat_engine.sources.mace.intake import Intake
from heat_engine.sources.mace.link import Link
from heat_engine.sources.mace.listener import Dis, Listener
from heat_engine.sources.mace.stage import Milestone, Stage, after
from heat_engine.sources.mace.user_listener import UserListener


class MaceSource(Source):
    """Listens at `mace://ADDRESS:PORT` for the plug-in. A DisSource as `listener` fills what is unbound."""

    name = "mace"

    def __init__(
        self, address: str = DEFAULT_ADDRESS, settings: Settings | None = None, *, listener: Source | None = None
    ) -> None:
        self._address = Address.parse(address)
        self._settings = settings = settings or Settings()
        kind = Listener if isinstance(listener, Dis) else UserListener
        self._listener: Listener | UserListener | None = kind(listener, settings) if listener else None
        self._operator = Operator(settings.user)
        self._stage = Stage.NO_SESSION
        self._make_rules(Coverage())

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
                self._listener.open(journal)
        except BaseException:
            link.close()
            raise
        self._journal, self._address = journal, link.address
        self._intake = Intake(link, journal, self._settings, has_listener=isinstance(self._listener, Listener))
        journal.inform(f"waiting for MACE at {self._address}")
        self._operator.warn_if_nobody(journal)

    def poll(self, time_ns: int) -> Status:
        status = self._intake.poll(time_ns, is_in_session=self._stage is not Stage.NO_SESSION)
        if self._listener:
            self._listener.poll(time_ns, is_at_rest=self._intake.inbox.is_at_rest)
        return status

    def start_session(self) -> None:
        self._stage = after(self._stage, Milestone.SESSION_STARTED)
        self._make_rules(self._intake.coverage)
        if self._listener:
            self._listener.start_session()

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
        snapshot = (self._listener or self._rules).snapshot(picture, callbacks, time, self._operator.user)
        if COLLISION in callbacks or DESIGNATOR in callbacks:
            for what, count in self._rules.take_folded_counts().items():
                self._journal.count(what, count)
        return snapshot

    def end_session(self) -> None:
        self._stage = after(self._stage, Milestone.SESSION_ENDED)
        self._intake.inbox.wants_preview = False
        if self._listener:
            self._listener.end_session()

    def traffic(self) -> Traffic:
        return self._listener.traffic() if self._listener else Traffic()

    def close(self) -> None:
        self._intake.link.close()
        if self._listener:
            self._listener.source.close()

    def _make_rules(self, coverage: Coverage) -> None:
        if self._listener:
            fused = self._listener.prepare(coverage)
            self._rules, self.layout = fused.own, fused.layout
        else:
            self._rules = MaceRules(self._settings, coverage.scales, unbound=coverage.unbound)
            self.layout = self._rules.layout

    def _awaits_entities(self, time: TickTime) -> bool:
        """PDUs name their parties by DIS id, and before the first picture none could be matched to MACE's entities."""
        intake = self._intake
        if self._stage is not Stage.NO_PICTURE_YET or intake.inbox.pictures or time.scheduled_ns is None:
            return False
        is_picture_coming = intake.peer.is_connected and intake.status.state is MissionState.RUNNING
        return is_picture_coming and intake.inbox.holds(COLLISION, DESIGNATOR, TRANSMITTER)
