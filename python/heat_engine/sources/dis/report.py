"""Puts into words what became of the traffic, for the user and for the recording."""

from heat_engine import _native
from heat_engine.capture import Journal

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
_EVERYONE = "65535:65535:65535"


def other_exercise_warning(other: int, recorded: int, entity_count: int | None = None) -> str:
    size = "" if entity_count is None else f" (entities: {entity_count:,})"
    return (
        f"recording DIS exercise {recorded}; exercise {other} is there too{size}: --set DisExercise={other} records it"
    )


class Report:
    """Passes the traffic's running totals to a journal, which adds up what it is given."""

    def __init__(self, traffic: _native.DisTraffic, journal: Journal) -> None:
        self._traffic = traffic
        self._journal = journal
        self._reported: dict[str, int] = {}
        self._announced: set[int] = set()

    def note_orders(self) -> None:
        for time_ns, sender, receiver, stop_reason in self._traffic.take_orders():
            parties = f"from {sender} to {'everyone' if receiver == _EVERYONE else receiver}"
            if stop_reason is None:
                text = f"Start/Resume {parties}"
            else:
                text = f"Stop/Freeze {parties}, reason: {_STOP_REASONS.get(stop_reason, stop_reason)}"
            self._journal.note("dis order", text, time_ns=time_ns)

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
            self._journal.count(label, self._increase(label, total))
        self.lose("reports beyond the limits on entities and their equipment", counts["refused"])

    def lose(self, label: str, total: int) -> None:
        self._journal.lose(label, self._increase(label, total))

    def conclude(self) -> None:
        """Says what can be said only once nothing more will come."""
        self.note_orders()
        unclaimed, counts = self._traffic.unclaimed, self._traffic.counts
        for name, label in _UNCLAIMED.items():
            self._journal.count(label, self._increase(label, unclaimed[name]))
        if counts["malformed"]:
            self._journal.warn(f"malformed PDUs were left out: {counts['malformed']:,}")
        if not self._traffic.pdus_by_exercise:
            self._journal.warn("no DIS was heard: check the address, the port and the firewall")
        elif not counts["arrivals"]:
            self._journal.warn(f"DIS exercise {self._traffic.exercise} showed no entity, so the recording has none")

    def _increase(self, label: str, total: int) -> int:
        before = self._reported.get(label, 0)
        self._reported[label] = max(before, total)
        return self._reported[label] - before
