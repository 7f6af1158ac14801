"""How far a capture session of MACE has come, as one transition table.

An operator, or `heat check`, may start capture before the mission runs. Until a picture of the running mission has been
recorded, the plug-in is therefore asked for previews: pictures of a mission at rest.
"""

from enum import Enum, auto


class Stage(Enum):
    NO_SESSION = auto()
    NO_PICTURE_YET = auto()
    PREVIEWING = auto()
    """The session has had pictures, but none of a running mission."""
    FOLLOWING = auto()


class Milestone(Enum):
    SESSION_STARTED = auto()
    PICTURE_AT_REST = auto()
    PICTURE_RUNNING = auto()
    SESSION_ENDED = auto()


_NEXT = {
    **{(stage, Milestone.SESSION_STARTED): Stage.NO_PICTURE_YET for stage in Stage},
    (Stage.NO_PICTURE_YET, Milestone.PICTURE_AT_REST): Stage.PREVIEWING,
    (Stage.NO_PICTURE_YET, Milestone.PICTURE_RUNNING): Stage.FOLLOWING,
    (Stage.PREVIEWING, Milestone.PICTURE_RUNNING): Stage.FOLLOWING,
    **{(stage, Milestone.SESSION_ENDED): Stage.NO_SESSION for stage in Stage},
}


def after(stage: Stage, milestone: Milestone) -> Stage:
    """The next stage. A pair that the table lacks changes nothing."""
    return _NEXT.get((stage, milestone), stage)
