"""What the rules do to arrays beside what NumPy does: match rows by key, and copy them whole.

NumPy copies a structured row field by field, which is many times slower. The kernels are in rust/arrays.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from heat_engine import _native
from heat_engine.engine import Rows

Positions: TypeAlias = NDArray[np.int64]

ABSENT = -1
"""The position of what is not there."""

KeyIndex = _native.KeyIndex
differing = _native.differing
keep = _native.keep
look_up = _native.look_up
side_by_side = _native.side_by_side
take = _native.take


def copied(rows: Rows) -> Rows:
    """`rows.copy()`, as whole rows."""
    return np.frombuffer(bytearray(np.frombuffer(np.ascontiguousarray(rows), np.uint8).data), rows.dtype)


def joined(batches: Sequence[Rows]) -> Rows:
    """`np.concatenate(batches)`, as whole rows. They have one type, and a single batch is not copied."""
    if len(batches) == 1:
        return batches[0]
    return np.frombuffer(np.concatenate([np.frombuffer(rows, np.uint8) for rows in batches]), batches[0].dtype)


def converted(rows: Rows, positions: Positions, blank: Rows, fixed: tuple[str, ...] = ()) -> Rows:
    """The one row `blank` for each of `rows[positions]`, with the cells that the two have under one name and type.

    The `fixed` cells stay as `blank` has them.
    """
    return _native.convert(rows, positions, blank, _shared_cells(rows.dtype, blank.dtype, fixed))


@lru_cache(maxsize=256)
def _shared_cells(source: np.dtype[Any], target: np.dtype[Any], fixed: tuple[str, ...]) -> list[tuple[int, int, int]]:
    theirs: Mapping[str, Any] = source.fields or {}
    ours: Mapping[str, Any] = target.fields or {}
    shared = [name for name in ours if name in theirs and theirs[name][0] == ours[name][0] and name not in fixed]
    return [(theirs[name][1], ours[name][1], ours[name][0].itemsize) for name in shared]
