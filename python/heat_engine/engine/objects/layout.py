"""What a program declares once about its own objects."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from google.protobuf.message import Message

from heat_engine.engine import data_frames
from heat_engine.engine.errors import DtypeError, LimitError, SnapshotError
from heat_engine.engine.gating import gated_by_default
from heat_engine.engine.layout import Layout
from heat_engine.engine.limits import ENTITY_LIMIT
from heat_engine.engine.objects.declaration import Fields
from heat_engine.engine.objects.parts import Path
from heat_engine.engine.objects.plan import Objects, Plan
from heat_engine.engine.snapshot import Event, Snapshot
from heat_engine.settings import PlatformStateMode


class ObjectLayout(Layout):
    """Says which attribute of a program's own objects fills which field of which component.

    `key`, `name` and the attributes in `components` are paths, such as "place.lat". A field takes a path, a path and
    its unit, or a constant. A list takes its path and the fields of each element: `("radars", {"name": "label"})`.
    A `gated` component goes out only when its bytes change. By default those that change slowly are.
    """

    def __init__(
        self,
        *,
        key: str,
        name: str | None = None,
        components: Mapping[type[Message], Fields | tuple[str, Fields]],
        gated: Iterable[type[Message]] | None = None,
    ) -> None:
        super().__init__(gated=gated_by_default(PlatformStateMode.ON_CHANGE) if gated is None else gated)
        self.plan = Plan(key, name, components)
        self._declared = key, name, {component: copy.deepcopy(fields) for component, fields in components.items()}
        self._gates_by_default = gated is None
        self._plan_for_columns = lru_cache(maxsize=8)(self._reroute_to_columns)

    def snapshot(self, entities: Any, *, events: Sequence[Event] = ()) -> Snapshot:
        """Of some objects, or of a mapping of columns or a data frame, whose columns the paths then name."""
        if (names := data_frames.column_names(entities)) is not None:
            plan, used = self._plan_for_columns(names)
            columns = [data_frames.listed(column) for column in data_frames.columns_named(entities, used)]
            objects = Objects(plan, tuple(zip(*columns, strict=True)))
        elif isinstance(entities, Iterable) and not isinstance(entities, str | bytes):
            objects = Objects(self.plan, tuple(entities))
        else:
            problem = f"expected some objects, a mapping of columns or a data frame, found {type(entities).__name__}"
            raise SnapshotError("entities", None, problem)
        if len(objects.items) > ENTITY_LIMIT:
            raise LimitError("entities", None, f"there are {len(objects.items):,}, and the limit is {ENTITY_LIMIT:,}")
        return Snapshot(objects=objects, events=events)

    def _reroute_to_columns(self, names: frozenset[object]) -> tuple[Plan, list[str]]:
        """A plan that reads tuples of cells, and the columns that those come from."""
        used: dict[str, int] = {}

        def reroute(path: Path) -> Path:
            for length in range(len(path.steps), 0, -1):
                if (name := ".".join(map(str, path.steps[:length]))) in names:
                    return replace(path, steps=(used.setdefault(name, len(used)), *path.steps[length:]))
            hint = "" if used else ". A mapping is taken for columns: if it holds the objects, give its values()"
            raise DtypeError(path.component, path.text, f"there is no such column{hint}")

        return Plan(*self._declared, reroute, self.plan), list(used)


def in_mode(layout: Layout, mode: PlatformStateMode) -> Layout:
    """`layout` as it is under the setting PlatformStateMode, which bears on an ObjectLayout's default gates."""
    if isinstance(layout, ObjectLayout) and layout._gates_by_default:
        layout = copy.copy(layout)
        layout.gated_numbers = Layout(gated=gated_by_default(mode)).gated_numbers
    return layout
