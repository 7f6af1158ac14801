"""The names inside a recording, shared by what writes one and what reads it. docs/recordings.md explains them."""

from dataclasses import dataclass

FORMAT_VERSION = 1

FRAMES_TOPIC = "/heat/frames"
KEYFRAMES_TOPIC = "/heat/keyframes"

HEADER_RECORD = "heat.recording"
NOTE_RECORD = "heat.note"
COUNTERS_RECORD = "heat.counters"

LOSS_PREFIX = "lost."
COUNT_PREFIX = "count."


@dataclass(frozen=True)
class Note:
    """Something that happened to the capture, such as a pause or an outage."""

    time_ns: int
    kind: str
    """What it is about: "session", "warning", "error", or a word of the source's."""
    text: str
