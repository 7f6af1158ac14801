"""A made-up battle, captured by the rules that capture MACE."""

import time

from heat_engine.capture import Clock, Source, SystemClock, VirtualClock
from heat_engine.capture.operator import Operator
from heat_engine.engine import Snapshot, TickTime
from heat_engine.errors import UsageError
from heat_engine.rules.mace import MaceRules
from heat_engine.settings import Settings
from heat_engine.sources.synthetic.battle import Battle

DEMO_USER = "00000000-0000-4000-8000-00000000de30"


class SyntheticSource(Source):
    """Two sides along a front. It starts with `entity_count` entities, and munitions in flight come on top."""

    name = "synthetic"

    def __init__(self, entity_count: int = 1000, settings: Settings | None = None, *, real_time: bool = False) -> None:
        if entity_count < 1:
            raise UsageError("an exercise needs at least one entity")
        settings = settings or Settings()
        self._entity_count = entity_count
        self._real_time = real_time
        self._rules = MaceRules(settings)
        self._operator = Operator(settings.user or DEMO_USER)
        self._battle = Battle(entity_count)
        self._has_begun = False
        self.layout = self._rules.layout

    def set_user(self, user: str | None) -> None:
        """Changes the operator from the next tick on. Any thread may call it."""
        self._operator.set(user)

    def clock(self) -> Clock:
        return SystemClock() if self._real_time else VirtualClock(time.time_ns())

    def start_session(self) -> None:
        self._rules.reset()
        if self._has_begun:
            self._battle = Battle(self._entity_count)

    def sample(self, time: TickTime) -> Snapshot:
        self._has_begun = True
        picture, callbacks = self._battle.advance(time.simulation_time_seconds or 0, time.time_ns)
        return self._rules.snapshot(picture, callbacks, time, self._operator.user)
