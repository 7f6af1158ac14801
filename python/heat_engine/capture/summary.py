"""What a recorder has done. These are kept up to date while it runs, and any thread may read them."""

from dataclasses import dataclass, field


@dataclass
class SessionSummary:
    """What one capture session has recorded."""

    locations: list[str]
    """Each of its files."""
    start_time_ns: int
    duration_seconds: float = 0
    frame_count: int = 0
    event_count: int = 0
    entity_update_count: int = 0
    entity_count: int = 0
    """How many are live."""
    peak_entity_count: int = 0
    tick_count: int = 0
    """How many ticks were due."""
    missed_tick_count: int = 0
    late_tick_count: int = 0
    """Those that were missed, or not done before the next was due."""
    shed_tick_count: int = 0
    busy_seconds: float = 0
    """The time spent in ticks."""
    queued_bytes: int = 0
    written_bytes: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    """What was counted and is no loss. This and `losses` are filled when the session closes."""
    losses: dict[str, int] = field(default_factory=dict)


@dataclass
class Summary:
    """What a whole run has recorded."""

    sessions: list[SessionSummary] = field(default_factory=list)
    losses: dict[str, int] = field(default_factory=dict)
    """What the closed sessions lost, and what was lost after the last. Empty if nothing was."""
