"""What MACE and DIS gate, and how often each class of entity is published."""

import numpy as np
from google.protobuf.message import Message
from numpy.typing import NDArray

from heat_engine import schema
from heat_engine.engine import Rows
from heat_engine.engine.gating import gated_platform_components
from heat_engine.nanoseconds import NS_PER_MS
from heat_engine.settings import Settings


def gated_components(settings: Settings) -> tuple[type[Message], ...]:
    return gated_platform_components(settings.platform_state_mode)


class PublishIntervals:
    """The publish interval of each class of entity."""

    def __init__(self, settings: Settings) -> None:
        by_domain_ms = np.full(256, settings.other_publish_interval_ms, float)
        by_domain_ms[schema.UNIT_DOMAIN_AIR] = settings.air_publish_interval_ms
        by_domain_ms[schema.UNIT_DOMAIN_LAND] = settings.ground_publish_interval_ms
        by_domain_ms[[schema.UNIT_DOMAIN_SURFACE, schema.UNIT_DOMAIN_SUBSURFACE]] = settings.sea_publish_interval_ms
        self._by_domain_ns = np.rint(by_domain_ms * NS_PER_MS).astype(np.int64)
        self._munition_ns = round(settings.munition_publish_interval_ms * NS_PER_MS)
        self._own_ns = round(settings.own_publish_interval_ms * NS_PER_MS)
        self.other_ns = int(self._by_domain_ns[0])
        """Of an entity that is of no class."""
        self.longest_ns = max(int(self._by_domain_ns.max()), self._munition_ns, self._own_ns)
        """0 if every entity publishes every tick, in which case the entity table needs no such column."""

    def of(self, kinds: Rows, domains: Rows, own: NDArray[np.bool_] | None = None) -> NDArray[np.int64]:
        """The `interval_ns` column, from each entity's UnitKind and UnitDomain and whether it is the operator's."""
        intervals_ns: NDArray[np.int64] = self._by_domain_ns.take(domains, mode="clip")
        intervals_ns[kinds == schema.UNIT_KIND_MUNITION] = self._munition_ns
        if own is not None:
            intervals_ns[own] = self._own_ns
        return intervals_ns
