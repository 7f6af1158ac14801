"""Makes one event of the many reports that a collision or a laser gives."""

from collections import OrderedDict
from collections.abc import Hashable

from heat_engine.engine import Rows
from heat_engine.nanoseconds import NS_PER_SECOND

_COLLISION_WINDOW_SECONDS = 2
_LASING_TIMEOUT_SECONDS = 12


class _Ongoing:
    """What is going on between pairs of parties. Each ends when it has not been reported for `window_seconds`."""

    def __init__(self, window_seconds: float) -> None:
        self._window_ns = round(window_seconds * NS_PER_SECOND)
        self._last: OrderedDict[tuple[bytes, bytes], tuple[float, Hashable]] = OrderedDict()

    def begins(self, party: bytes, other: bytes, time_ns: float, variant: Hashable = None) -> bool:
        """Takes a report, and says whether it begins something. Another variant for the same pair does."""
        while self._last and abs(time_ns - next(iter(self._last.values()))[0]) > self._window_ns:
            self._last.popitem(last=False)
        last = self._last.pop((party, other), None)
        self._last[party, other] = time_ns, variant
        return last is None or last[1] != variant

    def end(self, party: bytes, other: bytes) -> None:
        """Ends what is going on between two parties. Without `other`, it ends all that `party` has going on."""
        for pair in [(party, other)] if other else [each for each in self._last if each[0] == party]:
            self._last.pop(pair, None)


class Onsets:
    """Picks the reports that begin a collision or a lasing episode.

    Reports come as columns, in order: the keys of the two parties as text, and times on a clock that stands still in
    a pause.
    """

    def __init__(self, lasing_timeout_seconds: float = _LASING_TIMEOUT_SECONDS) -> None:
        self._lasing_timeout_seconds = lasing_timeout_seconds
        self.reset()

    def reset(self) -> None:
        """Forgets what is going on, as a new capture session must."""
        self._collisions = _Ongoing(_COLLISION_WINDOW_SECONDS)
        self._lasings = _Ongoing(self._lasing_timeout_seconds)

    def of_collisions(self, parties: Rows, others: Rows, times_ns: Rows) -> list[bool]:
        """Both parties report a collision, and go on for as long as they touch."""
        reports = zip(parties.tolist(), others.tolist(), times_ns.tolist(), strict=True)
        return [self._collisions.begins(min(one, other), max(one, other), time_ns) for one, other, time_ns in reports]

    def of_lasing(self, designators: Rows, targets: Rows, times_ns: Rows, codes: Rows, powers: Rows) -> list[bool]:
        """A designator reports many times a second. A new target or code is a new episode."""
        columns = (designators, targets, times_ns, codes, powers)
        return list(map(self._begins_lasing, *(column.tolist() for column in columns)))

    def _begins_lasing(self, designator: bytes, target: bytes, time_ns: float, code: int, power: float) -> bool:
        # No power means switched off, and a sender may clear the target as it says so. Unknown power counts as on.
        if power <= 0:
            self._lasings.end(designator, target)
            return False
        return self._lasings.begins(designator, target, time_ns, code)
