"""The names inside a recording, shared by what writes one and what reads it. docs/recordings.md explains them."""

from collections.abc import Mapping
from dataclasses import dataclass

FORMAT_VERSION = 1

FRAMES_TOPIC = "/heat/frames"
KEYFRAMES_TOPIC = "/heat/keyframes"

HEADER_RECORD = "heat.recording"
NOTE_RECORD = "heat.note"
COUNTERS_RECORD = "heat.counters"

LOSS_PREFIX = "lost."
COUNT_PREFIX = "count."


def counter_fields(counts: Mapping[str, int], losses: Mapping[str, int]) -> dict[str, str]:
    """The totals as a record of counters holds them."""
    prefixed = ((COUNT_PREFIX, counts), (LOSS_PREFIX, losses))
    return {prefix + what: str(count) for prefix, totals in prefixed for what, count in totals.items()}


@dataclass(frozen=True)
class Note:
    """Something that happened to the capture, such as a pause or an outage."""

    time_ns: int
    kind: str
    """What it is about: "session", "warning", "error", or a word of the source's."""
    text: str
