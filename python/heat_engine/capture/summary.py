"""What a recorder has done. These are kept up to date while it runs, and any thread may read them."""

from dataclasses import dataclass, field


@dataclass
class SessionSummary:
    """One capture session."""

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
    """All that were due."""
    missed_tick_count: int = 0
    late_tick_count: int = 0
    """Those that were missed, or not done before the next was due."""
    shed_tick_count: int = 0
    busy_seconds: float = 0
    """The time spent in ticks."""
    queued_bytes: int = 0
    written_bytes: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    """Once it has closed, as are the losses."""
    losses: dict[str, int] = field(default_factory=dict)


@dataclass
class Summary:
    """All sessions."""

    sessions: list[SessionSummary] = field(default_factory=list)
    losses: dict[str, int] = field(default_factory=dict)
    """Of the sessions that have closed, and after the last. Empty if nothing was lost."""
