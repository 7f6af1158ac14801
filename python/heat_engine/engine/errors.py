"""What the engine refuses. After any of these its state is as it was before the call."""

from collections.abc import Sequence
from typing import Self

from heat_engine.errors import HeatError


class EngineError(HeatError):
    """A fault in one table, and in one of its columns if `column` is set."""

    def __init__(self, table: str, column: str | None, problem: str) -> None:
        super().__init__(table, column, problem)
        self.table = table
        self.column = column
        self.problem = problem

    def __str__(self) -> str:
        place = self.table if self.column is None else f"{self.table}, column '{self.column}'"
        return f"{place}: {self.problem}"


class LayoutError(EngineError):
    """A declaration does not fit the schema."""


class UnitError(LayoutError):
    """A column's unit is unknown, or measures something other than its field does."""


class SnapshotError(EngineError):
    """A snapshot does not fit its layout."""


class DtypeError(SnapshotError):
    """A column is missing, or has another type than was declared."""


class UnknownEntityError(SnapshotError):
    """A row names an entity that is not in the entity table."""


class DuplicateRowError(SnapshotError):
    """An entity has two rows of a component that occurs at most once."""


class LimitError(SnapshotError):
    """There are more entities or rows, or a larger message, than the engine takes."""


class DuplicateKeyError(SnapshotError):
    """Entities share an id. `rows` holds every row but the first of each such id."""

    def __init__(self, table: str, column: str | None, problem: str, rows: Sequence[int] = ()) -> None:
        super().__init__(table, column, problem)
        self.rows = list(rows)

    @classmethod
    def of(cls, key: str, rows: Sequence[int]) -> Self:
        """The error for some rows that repeat an id. `key` is that of the first of `rows`."""
        return cls("entities", "key", f"row {rows[0]} repeats the id of key '{key}'", rows)


class ObjectError(SnapshotError):
    """One of a program's own objects cannot be read at `path`. `key` is its key as text, if that can be read."""

    def __init__(self, table: str, path: str, problem: str, entity: str = "", key: str | None = None) -> None:
        super().__init__(table, path, problem)
        self.path = path
        self.key = key
        self._entity = entity

    def __str__(self) -> str:
        return f"{self._entity}, '{self.path}' for {self.table}: {self.problem}"


class MissingAttributeError(ObjectError):
    """An object lacks an attribute, a key or an index on the path."""


class WrongValueError(ObjectError):
    """A value is of the wrong type for its field, or outside its range."""
