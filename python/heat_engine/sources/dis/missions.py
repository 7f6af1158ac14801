"""Tells one mission from the next on a network, where nobody announces them."""

from datetime import UTC, datetime

from heat_engine import _native
from heat_engine.capture import MissionState, Status
from heat_engine.nanoseconds import NS_PER_SECOND
from heat_engine.settings import Settings
from heat_engine.sources.dis.account import Account
from heat_engine.sources.dis.feed import MISSION_STATES
from heat_engine.sources.dis.steady_time import SteadyTime

# Entities often report just before their Start/Resume, which is no cause for alarm.
_START_GRACE_NS = NS_PER_SECOND


class Missions:
    """Names each mission after the first, and a new name is what starts a new capture session.

    A mission is over when no entity has reported for the mission gap. If the operator has stopped capture, the
    shorter time of a silence will do. The next begins with the next report, or when another exercise takes over.
    """

    def __init__(self, settings: Settings, steady: SteadyTime) -> None:
        self._steady = steady
        self._may_switch = settings.dis_exercise is None
        self._follows_orders = settings.dis_follow_start_stop
        self._silence_ns = round(settings.dis_silence_seconds * NS_PER_SECOND)
        self._gap_ns = round(settings.dis_mission_gap_seconds * NS_PER_SECOND)
        self._name = ""
        self.is_in_session = False
        self._has_entities_reported = False
        """In this capture session."""
        self._is_over = False
        self._reported_ns: int | None = None
        self._quiet_since_ns: int | None = None
        """When an entity last reported, or the exercise was last not running."""
        self._unstarted_since_ns: int | None = None

    def start_session(self) -> None:
        self.is_in_session, self._is_over = True, False

    def end_session(self) -> None:
        self.is_in_session = self._has_entities_reported = False

    def follow(self, traffic: _native.DisTraffic, account: Account, time_ns: int) -> Status:
        """Where the exercise stands, once the traffic up to `time_ns` has been taken in."""
        if self._may_switch and (successor := self._successor(traffic, time_ns)) is not None:
            account.count_unclaimed()
            account.update(besides=successor)
            if self.is_in_session and self._has_entities_reported and not self._is_over:
                self._is_over = True
                # A stop first, whose last tick publishes all that is left of the old exercise.
                return Status(MissionState.STOPPED, mission=self._name)
            self._is_over |= self._follows_orders or not self.is_in_session
            traffic.choose(successor)
            self._reported_ns = None
        state, has_reported = MISSION_STATES[traffic.state], traffic.reported_ns != self._reported_ns
        self._reported_ns = traffic.reported_ns
        if has_reported or state is not MissionState.RUNNING or self._quiet_since_ns is None:
            self._quiet_since_ns = time_ns
        if has_reported and self._is_over:
            began = datetime.fromtimestamp(self._steady.on_clock(time_ns) / NS_PER_SECOND, UTC)
            self._name = f"DIS exercise {traffic.exercise} from {began.isoformat(' ', 'milliseconds')}"
            self._is_over = False
        elif state is MissionState.RUNNING and not self._is_over and self._has_ended(traffic, time_ns):
            self._is_over = True
            account.count_unclaimed()
            traffic.forget_entities()
        self._has_entities_reported |= traffic.has_entities
        # While radios go on talking between missions, the old file stays open for them.
        is_silent = traffic.heard_ns is not None and time_ns - traffic.heard_ns >= self._gap_ns
        return Status(MissionState.STOPPED if self._is_over and is_silent else state, mission=self._name)

    def unrecorded(self, traffic: _native.DisTraffic, time_ns: int) -> str | None:
        """What to tell the operator, if entities are heard and none of them is being recorded."""
        is_alive = self._is_recent(traffic.reported_ns, time_ns)
        if not is_alive or traffic.state not in ("waiting", "stopped"):
            self._unstarted_since_ns = None
        elif self._unstarted_since_ns is None:
            self._unstarted_since_ns = time_ns
        elif traffic.has_entities and self._is_unstarted_for_long(traffic, time_ns):
            return (
                f"DIS exercise {traffic.exercise} is heard and not recorded: DisFollowStartStop is waiting for a "
                "Start/Resume to everyone, or to one of its sites or applications"
            )
        if is_alive or (self._may_switch and self._successor(traffic, time_ns) is not None):
            return None
        if (successor := traffic.successor) and self._is_recent(successor[1], time_ns):
            return (
                f"DIS exercise {successor[0]} is heard and not recorded, while exercise {traffic.exercise} is silent: "
                f"--set DisExercise={successor[0]} records it"
            )
        return None

    def _is_unstarted_for_long(self, traffic: _native.DisTraffic, time_ns: int) -> bool:
        """Whether a Start/Resume is overdue. After a Stop, only time in which entities go on reporting counts."""
        latest_ns = time_ns if traffic.state == "waiting" else traffic.reported_ns or 0
        return latest_ns - (self._unstarted_since_ns or 0) >= _START_GRACE_NS

    def _successor(self, traffic: _native.DisTraffic, time_ns: int) -> int | None:
        """The exercise to go over to, if the recorded one has gone."""
        if not (successor := traffic.successor):
            return None
        exercise, reported_ns, is_new = successor
        is_silent, is_empty = not self._is_recent(traffic.reported_ns, time_ns), not traffic.has_entities
        if is_new:
            return exercise if is_silent or is_empty else None
        # One that has been there all along is probably somebody else's, and ours may only be standing still.
        return exercise if is_silent and is_empty and self._is_recent(reported_ns, time_ns) else None

    def _has_ended(self, traffic: _native.DisTraffic, time_ns: int) -> bool:
        quiet_ns = time_ns - (self._quiet_since_ns or 0)
        if self.is_in_session:
            return self._has_entities_reported and quiet_ns >= self._gap_ns
        return quiet_ns >= min(self._silence_ns, self._gap_ns) or not traffic.has_entities

    def _is_recent(self, then_ns: int | None, time_ns: int) -> bool:
        return then_ns is not None and time_ns - then_ns < self._silence_ns
