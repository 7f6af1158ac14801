"""What a mission's state does to the capture session.

- Every way out of RUNNING publishes one final frame, so nothing that was collected is left behind.
- A pause keeps the gate and the transition diffs. A stop keeps nothing: the next start is a new session and file.
- A pair of state and command that the table lacks changes nothing.
"""

from enum import Enum, auto


class MissionState(Enum):
    """What the simulator is doing."""

    UNDEFINED = auto()
    LOADING = auto()
    INITIALIZED = auto()
    RESET = auto()
    RUNNING = auto()
    PAUSED = auto()
    STOPPED = auto()


class SessionState(Enum):
    """What capture is doing."""

    STOPPED = "stopped"
    RUNNING = "running"
    PAUSED = "paused"


class Command(Enum):
    START = auto()
    PAUSE = auto()
    STOP = auto()
    SPLIT = auto()


class Step(Enum):
    OPEN = auto()
    RESUME = auto()
    FINAL_TICK = auto()
    """Publishes all that has news, due or not."""
    SUSPEND = auto()
    DRAIN = auto()
    """Publishes only what happened during the pause: events, arrivals and departures."""
    SPLIT = auto()
    CLOSE = auto()


COMMAND_ON_ENTERING: dict[MissionState, Command] = {
    MissionState.RUNNING: Command.START,
    MissionState.PAUSED: Command.PAUSE,
    MissionState.STOPPED: Command.STOP,
}

STEPS: dict[tuple[SessionState, Command], tuple[Step, ...]] = {
    (SessionState.STOPPED, Command.START): (Step.OPEN,),
    (SessionState.PAUSED, Command.START): (Step.RESUME,),
    (SessionState.RUNNING, Command.PAUSE): (Step.FINAL_TICK, Step.SUSPEND),
    (SessionState.RUNNING, Command.STOP): (Step.FINAL_TICK, Step.CLOSE),
    (SessionState.PAUSED, Command.STOP): (Step.DRAIN, Step.CLOSE),
    (SessionState.RUNNING, Command.SPLIT): (Step.SPLIT,),
    (SessionState.PAUSED, Command.SPLIT): (Step.SPLIT,),
}
