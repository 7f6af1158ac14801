"""What the source needs of a capture file or a socket."""

from abc import ABC, abstractmethod

from heat_engine import _native
from heat_engine.capture import Clock, Journal, MissionState, Status
from heat_engine.sources.dis.report import Report

MISSION_STATES = {
    "waiting": MissionState.INITIALIZED,
    "running": MissionState.RUNNING,
    "paused": MissionState.PAUSED,
    "stopped": MissionState.STOPPED,
}


class Feed(ABC):
    clock: Clock

    @abstractmethod
    def open(self, journal: Journal) -> int | None:
        """Gives the exercise to record, if that is known already."""

    @abstractmethod
    def poll(self, traffic: _native.DisTraffic, report: Report, time_ns: int) -> Status:
        """Hands over what has come by the steady `time_ns`, but nothing beyond a change in the exercise's state."""

    @abstractmethod
    def account(self, report: Report) -> None:
        """Brings the report up to date."""

    def end_session(self, traffic: _native.DisTraffic) -> None:  # noqa: B027
        """What the journal is told now still gets into the recording."""

    @abstractmethod
    def close(self) -> None: ...
