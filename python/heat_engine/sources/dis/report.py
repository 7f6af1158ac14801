"""Puts into words what became of the traffic, for the user and for the recording."""

from heat_engine import _native
from heat_engine.capture import Journal
from heat_engine.sources.dis.steady_time import SteadyTime

_COUNTS = {
    "pdus": "PDUs of the exercise",
    "malformed": "malformed PDUs",
    "deactivated_unknown": "deactivations of entities that were not live",
    "updates_unknown": "Entity State Updates of entities that were not live",
    "events_outside_run": "event PDUs while the exercise was not running",
}
_UNCLAIMED = {
    "radios": "radio reports whose entity never came",
    "links": "data-link reports whose entity never came",
    "beams": "beam reports whose entity never came",
    "iff": "IFF reports whose entity never came",
}
_STOP_REASONS = {
    0: "other",
    1: "recess",
    2: "termination",
    3: "system failure",
    4: "security violation",
    5: "entity reconstitution",
    6: "reset",
    7: "restart",
    8: "abort training",
}
_REFUSED = "reports beyond the limits on entities, equipment and waiting events"
_EVERYONE = "65535:65535:65535"


def other_exercise_warning(other: int, recorded: int, entity_count: int | None = None) -> str:
    size = "" if entity_count is None else f" (entities: {entity_count:,})"
    return (
        f"recording DIS exercise {recorded}; exercise {other} is there too{size}: --set DisExercise={other} records it"
    )


class Report:
    """Passes the traffic's running totals to a journal, which adds up what it is given."""

    def __init__(self, traffic: _native.DisTraffic, journal: Journal, steady: SteadyTime) -> None:
        self._traffic = traffic
        self._journal = journal
        self._steady = steady
        self._reported: dict[str, int] = {}
        self._announced: set[int] = set()
        self._feed_losses: dict[str, int] = {}
        self._has_heard_before = False

    def follow(self, traffic: _native.DisTraffic) -> None:
        """Goes on with other traffic from the same feed, whose totals start at nothing."""
        self._count_unclaimed()
        self.count()
        self._traffic, self._reported, self._announced = traffic, {}, set()
        self._has_heard_before = True
        self._journal.withdraw("dis exercise")

    def note_orders(self) -> None:
        for time_ns, sender, receiver, stop_reason in self._traffic.take_orders():
            parties = f"from {sender} to {'everyone' if receiver == _EVERYONE else receiver}"
            if stop_reason is None:
                text = f"Start/Resume {parties}"
            else:
                text = f"Stop/Freeze {parties}, reason: {_STOP_REASONS.get(stop_reason, stop_reason)}"
            self._journal.note("dis order", text, time_ns=self._steady.on_clock(time_ns))

    def announce_exercises(self) -> None:
        recorded = self._traffic.exercise
        if recorded is None:
            return
        for exercise in sorted({recorded, *self._traffic.pdus_by_exercise} - self._announced):
            self._announced.add(exercise)
            if exercise == recorded:
                self._journal.describe("dis exercise", str(recorded))
            else:
                self._journal.warn(other_exercise_warning(exercise, recorded))

    def count(self) -> None:
        traffic = self._traffic
        counts, others = traffic.counts, traffic.pdus_by_exercise
        totals = {label: counts[name] for name, label in _COUNTS.items()}
        totals |= {f"PDUs of type {kind}, skipped": count for kind, count in traffic.skipped_by_type.items()}
        if traffic.exercise is not None:
            totals |= {f"PDUs of exercise {id_}, skipped": others[id_] for id_ in others if id_ != traffic.exercise}
        for label, total in totals.items():
            self._journal.count(label, _increase(self._reported, label, total))
        self._journal.lose(_REFUSED, _increase(self._reported, _REFUSED, counts["refused"]))

    def count_untaken(self, event_count: int) -> None:
        self._journal.count("DIS events while nothing was being recorded", event_count)

    def lose(self, label: str, total: int) -> None:
        """Takes a running total of the feed's own."""
        self._journal.lose(label, _increase(self._feed_losses, label, total))

    def conclude(self) -> None:
        """Says what can be said only once nothing more will come."""
        self.note_orders()
        self._count_unclaimed()
        counts, exercise = self._traffic.counts, self._traffic.exercise
        if malformed_count := _increase(self._reported, "warned of as malformed", counts["malformed"]):
            self._journal.warn(f"malformed PDUs were left out: {malformed_count:,}")
        if not (self._traffic.pdus_by_exercise or self._has_heard_before):
            self._journal.warn("no DIS was heard: check the address, the port and the firewall")
        elif not counts["arrivals"]:
            name = "DIS" if exercise is None else f"DIS exercise {exercise}"
            self._journal.warn(f"{name} showed no entity, so the recording has none")

    def _count_unclaimed(self) -> None:
        unclaimed = self._traffic.unclaimed
        for name, label in _UNCLAIMED.items():
            self._journal.count(label, _increase(self._reported, label, unclaimed[name]))


def _increase(reported: dict[str, int], label: str, total: int) -> int:
    before = reported.get(label, 0)
    reported[label] = max(before, total)
    return reported[label] - before
