"""The transitions that raise events in both MACE and DIS: emissions, locks, warnings and jamming.

A rule is made from the payload columns that its source can fill. The rows it is given hold those under the same names.
"""

from collections.abc import Sequence

from numpy.typing import DTypeLike

from heat_engine import schema
from heat_engine.engine import Column, EventTable
from heat_engine.rules.episodes import Edge, EpisodeRule
from heat_engine.settings import Settings

_ACTIVE = Column("active", bool)
_ON, _OFF = {"active": True}, {"active": False}


def emission_rule(
    columns: Sequence[Column], identity: Sequence[str], key: DTypeLike, settings: Settings
) -> EpisodeRule:
    """The rule for the start and stop of an emission.

    It takes rows of emitters that are transmitting. A change of `function` or `mode` is an extended event.
    """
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
    """The rule for a lock and its release.

    It takes rows of the targets that each entity holds. Switching targets gives a release and then a lock.
    """
    return EpisodeRule(
        EventTable(schema.TargetTrackingEvent, [*columns, Column("state", "u1")], key=key),
        identity,
        start=Edge(schema.TRACKING_EVENT_TYPE_TARGETLOCKED, {"state": schema.TARGET_TRACKING_STATE_LOCKED}),
        end=Edge(schema.TRACKING_EVENT_TYPE_TARGETRELEASED, {"state": schema.TARGET_TRACKING_STATE_RELEASED}),
    )


def esm_rule(columns: Sequence[Column], identity: Sequence[str], key: DTypeLike) -> EpisodeRule:
    """The rule for a warning contact that is detected and lost.

    It takes rows of the emitters that each entity's warning receiver hears.
    """
    return EpisodeRule(
        EventTable(schema.EsmContactEvent, [*columns, _ACTIVE], key=key),
        identity,
        start=Edge(schema.TRACKING_EVENT_TYPE_ESM_CONTACT_DETECTED, _ON),
        end=Edge(schema.TRACKING_EVENT_TYPE_ESM_CONTACT_LOST, _OFF),
    )


def jamming_rule(columns: Sequence[Column], identity: Sequence[str], key: DTypeLike, settings: Settings) -> EpisodeRule:
    """The rule for the start and end of jamming.

    It takes rows of a jammer's victims: `entity` is the jammer, and `victim` the key of whom the event is about.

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
