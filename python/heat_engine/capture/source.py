"""What a recorder needs of a simulator."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

from heat_engine.capture.clock import Clock, SystemClock
from heat_engine.capture.journal import Journal
from heat_engine.capture.lifecycle import MissionState
from heat_engine.engine import Layout, Snapshot, TickTime


@dataclass(frozen=True)
class Status:
    """What a source is doing."""

    state: MissionState = MissionState.RUNNING
    _: KW_ONLY
    mission: str = ""
    """Names the mission. Another name ends the capture session."""
    simulation_time_seconds: float | None = None
    """The source's own. If None, it is the unpaused time since the session started."""
    idle_until_ns: int | None = None
    """No tick before this time would publish anything, so those ticks are skipped."""
    progress: float | None = None
    """How much of a finite source has been read, from 0 to 1."""
    is_finished: bool = False
    """Nothing more will come. One final tick follows."""


@dataclass(frozen=True)
class Traffic:
    """What a source has heard on its network in this capture session, or since the last one ended."""

    senders: Mapping[str, int] = field(default_factory=dict)
    """How many messages came from each sender."""
    skipped: Mapping[str, int] = field(default_factory=dict)
    """How many messages were not recorded, by what they were."""
    matches: Sequence[str] = ()
    """Lines that say how many of the source's own entities were matched to those on the network."""


class Source(ABC):
    """A simulator, a network or a file. Only `layout` and `sample` are needed; all calls come from one thread."""

    name: str = "custom"
    """What the recording calls its source."""

    is_cockpit: bool = False
    """Whether it is one aircraft's simulator, which sees its own shots and not the rest of the exercise."""

    layout: Layout
    """Read as each capture session starts."""

    def clock(self) -> Clock:
        """The time that the source runs on. Asked once, before `open`."""
        return SystemClock()

    def open(self, journal: Journal) -> None:  # noqa: B027
        """Takes hold of sockets and files, or raises SourceError. No output exists yet."""

    def poll(self, time_ns: int) -> Status:
        """Takes in what has come by `time_ns`, without waiting. Called before each tick, and also while paused."""
        return Status()

    def start_session(self) -> None:  # noqa: B027
        """A capture session starts: every entity is about to be seen for the first time."""

    @abstractmethod
    def sample(self, time: TickTime) -> Snapshot:
        """The present state, and the events since the last sample. Its arrays are not kept beyond the tick."""

    def set_user(self, user: str | None) -> None:  # noqa: B027
        """The operator is now this GUID, or nobody. It may come from any thread."""

    def end_session(self) -> None:  # noqa: B027
        """The session's last tick is done. What the journal is told now still gets into its recording."""

    def debug_values(self) -> Mapping[str, str]:
        """What to show in the live debug view, by label. Unlike the rest, any thread may call it at any time."""
        return {}

    def traffic(self) -> Traffic:
        """Who is heard, for the live console. Any thread may call it at any time."""
        return Traffic()

    def close(self) -> None:  # noqa: B027
        """Lets go of what `open` took."""
