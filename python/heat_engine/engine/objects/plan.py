"""All that is read of each object, and the error for one that cannot be read."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from google.protobuf.message import Message

from heat_engine.engine.errors import EngineError, LimitError, MissingAttributeError, ObjectError, WrongValueError
from heat_engine.engine.objects.declaration import declare_component, declare_key, declare_name
from heat_engine.engine.objects.parts import Each, EntityField, Leaf, Path, paths_of
from heat_engine.engine.objects.values import CASTS, TooLargeError, UnfitError


class Plan:
    """A declaration that has been checked against the schema. Each core has a reader that runs it."""

    casts = CASTS

    def __init__(
        self,
        key: str,
        name: str | None,
        components: Mapping[type[Message], Any],
        reroute: Callable[[Path], Path] = lambda path: path,
        original: "Plan | None" = None,
    ) -> None:
        self.original: Plan = original or self
        """The layout's own plan, of which this one may be a copy with its paths rerouted."""
        self.key = declare_key(key, reroute)
        self.name = declare_name(name, reroute)
        declared = [declare_component(component, fields, reroute) for component, fields in components.items()]
        self.components = sorted(declared, key=lambda component: component.number)
        self.paths = list(paths_of([self.key, self.name.part, *(component.part for component in self.components)]))

    def key_of(self, entity: object) -> str:
        return self.key.key_text(self.key.path.follow(entity))

    def refusal(
        self, objects: Sequence[object], row: int, at: Path | Leaf | Each | EntityField, cause: Exception
    ) -> EngineError:
        """The error for `cause`, which reading one of the objects has raised."""
        path = at if isinstance(at, Path) else at.path
        try:
            key = self.key_of(objects[row])
        except Exception:
            key = None
        entity = f"the object at index {row}" if key is None else f"entity {key!r}"
        if isinstance(cause, TooLargeError):
            return LimitError(path.component, path.text, f"in {entity}, {cause}")
        if isinstance(cause, UnfitError):
            return WrongValueError(path.component, path.text, str(cause), entity, key)
        error: EngineError
        if isinstance(cause, AttributeError | LookupError):
            problem = f"there is no key {cause}" if isinstance(cause, KeyError) else str(cause)
            error = MissingAttributeError(path.component, path.text, problem, entity, key)
        else:
            problem = f"reading it raised {type(cause).__name__}: {cause}"
            error = ObjectError(path.component, path.text, problem, entity, key)
        error.__cause__ = cause
        return error


class Objects(NamedTuple):
    """One tick's entities, and the plan to read them by."""

    plan: Plan
    items: tuple[object, ...]
