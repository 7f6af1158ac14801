"""The capture rules that MACE and DIS share: what is gated, who publishes when, and which transitions raise what.

A rule is made from the payload columns that its source can fill. The rows it is given hold those under the same names.
"""

from collections.abc import Sequence

import numpy as np
from google.protobuf.message import Message
from numpy.typing import DTypeLike, NDArray

from heat_engine import schema
from heat_engine.capture.clock import NS_PER_MS
from heat_engine.capture.episodes import Edge, EpisodeRule
from heat_engine.engine import Column, EventTable, Rows
from heat_engine.settings import PlatformStateMode, Settings

_ALWAYS_GATED = (
    schema.UnitTypeComponent,
    schema.SignatureComponent,
    schema.ReceiverCharacteristicsComponent,
    schema.CombatStateComponent,
    schema.IffComponent,
    schema.DataLinkComponent,
    schema.RadioComponent,
)
_PLATFORM_STATE = (
    schema.HealthComponent,
    schema.AircraftLightingComponent,
    schema.GroundVehicleLightingComponent,
    schema.TargetDataComponent,
    schema.LinkedEntityComponent,
)

_ACTIVE = Column("active", bool)
_ON, _OFF = {"active": True}, {"active": False}


def gated_components(settings: Settings) -> tuple[type[Message], ...]:
    on_change = settings.platform_state_mode is PlatformStateMode.ON_CHANGE
    return (*_ALWAYS_GATED, *_PLATFORM_STATE) if on_change else _ALWAYS_GATED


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
        self.longest_ns = max(int(self._by_domain_ns.max()), self._munition_ns, self._own_ns)
        """0 if every entity publishes every tick, in which case the entity table needs no such column."""

    def of(self, kinds: Rows, domains: Rows, own: NDArray[np.bool_] | None = None) -> NDArray[np.int64]:
        """The `interval_ns` column, from each entity's UnitKind and UnitDomain and whether it is the operator's."""
        intervals_ns: NDArray[np.int64] = self._by_domain_ns.take(domains, mode="clip")
        intervals_ns[kinds == schema.UNIT_KIND_MUNITION] = self._munition_ns
        if own is not None:
            intervals_ns[own] = self._own_ns
        return intervals_ns


def emission_rule(
    columns: Sequence[Column], identity: Sequence[str], key: DTypeLike, settings: Settings
) -> EpisodeRule:
    """For rows of emitters that are transmitting. A change of `function` or `mode` is an extended event."""
    modes = [column for column in columns if column.name in ("function", "mode")]
    watched = [column.name for column in modes]
    earlier = [
        Column(f"previous_{column.name}", column.dtype, unknown=None if column.name == "mode" else column.unknown or 0)
        for column in modes
    ]
    return EpisodeRule(
        EventTable(schema.EmissionEvent, [*columns, *earlier, _ACTIVE], key=key),
        identity,
        start=Edge(schema.TRACKING_EVENT_TYPE_RADAR_EMISSION_STARTED, _ON),
        end=Edge(schema.TRACKING_EVENT_TYPE_RADAR_EMISSION_STOPPED, _OFF),
        change=Edge(schema.TRACKING_EVENT_TYPE_MODE_CHANGED, _ON) if settings.extended_events and watched else None,
        watched=watched,
    )


def lock_rule(columns: Sequence[Column], identity: Sequence[str], key: DTypeLike) -> EpisodeRule:
    """For rows of the targets that each entity holds. Switching targets gives a release and then a lock."""
    return EpisodeRule(
        EventTable(schema.TargetTrackingEvent, [*columns, Column("state", "u1")], key=key),
        identity,
        start=Edge(schema.TRACKING_EVENT_TYPE_TARGETLOCKED, {"state": schema.TARGET_TRACKING_STATE_LOCKED}),
        end=Edge(schema.TRACKING_EVENT_TYPE_TARGETRELEASED, {"state": schema.TARGET_TRACKING_STATE_RELEASED}),
    )


def esm_rule(columns: Sequence[Column], identity: Sequence[str], key: DTypeLike) -> EpisodeRule:
    """For rows of the emitters that each entity's warning receiver hears."""
    return EpisodeRule(
        EventTable(schema.EsmContactEvent, [*columns, _ACTIVE], key=key),
        identity,
        start=Edge(schema.TRACKING_EVENT_TYPE_ESM_CONTACT_DETECTED, _ON),
        end=Edge(schema.TRACKING_EVENT_TYPE_ESM_CONTACT_LOST, _OFF),
    )


def jamming_rule(columns: Sequence[Column], identity: Sequence[str], key: DTypeLike, settings: Settings) -> EpisodeRule:
    """For rows of a jammer's victims: `entity` is the jammer, and `victim` the key of whom the event is about.

    The end of jamming is an extended event.
    """
    return EpisodeRule(
        EventTable(
            schema.JammingEvent, [*columns, Column("owner", key, "jammer_entity_id", holds_key=True), _ACTIVE], key=key
        ),
        ["victim", *identity],
        start=Edge(schema.TRACKING_EVENT_TYPE_JAMMED, _ON),
        end=Edge(schema.TRACKING_EVENT_TYPE_JAMMING_ENDED, _OFF) if settings.extended_events else None,
        subject="victim",
    )
