from collections.abc import Sequence
from typing import Any, TypeAlias

from numpy.typing import NDArray

_FieldPlan: TypeAlias = tuple[int, str, bool, int, list[_FieldPlan], dict[int, str]]
_Array: TypeAlias = NDArray[Any]
_Series: TypeAlias = tuple[_Array, _Array | None, list[Any]]
_Pose: TypeAlias = tuple[float, float, float | None, list[float] | None]

class Replay:
    def __init__(
        self,
        stations: list[tuple[str, bool]],
        selection: tuple[int, tuple[list[int], list[str]] | None, Sequence[int] | None],
        components: list[_FieldPlan],
        summaries: list[str],
        data_event: _FieldPlan,
        opens_with_all: bool,
    ) -> None: ...
    def apply(self, station: int, mark: tuple[bool, int, int, int], bytes: bytes) -> None: ...
    def begin(self) -> None: ...
    def end(self) -> bool: ...
    @property
    def batch_bytes(self) -> int: ...
    def take_batch(
        self,
    ) -> tuple[
        list[tuple[int, tuple[_Array, _Array, _Array, _Array, _Array], list[_Series]]],
        list[str],
        list[tuple[str, int, dict[str, list[_Series]]]],
    ]: ...
    def narrow(self, station: int, frame: bytes) -> bytes: ...
    def states(self, station: int, to_ns: int | None) -> list[tuple[bytes, _Pose | None]]: ...

class Totals:
    def add(self, frame: bytes) -> None: ...
    def counts(self) -> tuple[int, int, list[int], dict[int, int]]: ...

def is_hollow(frame: bytes) -> bool: ...
def format_lines(row_count: int, pieces: Sequence[str | tuple[str, Any, _Array | None]]) -> list[str]: ...
