"""Turns tables of entities into protobuf frames: ids, units, cadence, the change gate and encoding."""

from heat_engine.engine.columns import Column, Rows
from heat_engine.engine.core import Frame
from heat_engine.engine.engine import CoreName, Engine
from heat_engine.engine.errors import (
    DtypeError,
    DuplicateKeyError,
    DuplicateRowError,
    EngineError,
    LayoutError,
    LimitError,
    MissingAttributeError,
    ObjectError,
    SnapshotError,
    UnitError,
    UnknownEntityError,
    WrongValueError,
)
from heat_engine.engine.ids import entity_id
from heat_engine.engine.layout import EventTable, Layout, Table
from heat_engine.engine.objects.layout import ObjectLayout
from heat_engine.engine.snapshot import Event, Events, Snapshot, TickMode, TickTime

__all__ = [
    "Column",
    "CoreName",
    "DtypeError",
    "DuplicateKeyError",
    "DuplicateRowError",
    "Engine",
    "EngineError",
    "Event",
    "EventTable",
    "Events",
    "Frame",
    "Layout",
    "LayoutError",
    "LimitError",
    "MissingAttributeError",
    "ObjectError",
    "ObjectLayout",
    "Rows",
    "Snapshot",
    "SnapshotError",
    "Table",
    "TickMode",
    "TickTime",
    "UnitError",
    "UnknownEntityError",
    "WrongValueError",
    "entity_id",
]
