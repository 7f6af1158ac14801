"""Finds last tick's rows among this tick's, without sorting and without a Python loop over rows."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from heat_engine.engine import Rows

Identities = NDArray[np.uint64]
Positions = NDArray[np.intp]

NEW = -1

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

# Below this many rows, sorting costs less than the NumPy calls that would avoid it.
_FEW_ROWS = 256


def identities(columns: Sequence[Rows]) -> Identities:
    """One 64-bit number for each row, mixed from its integers and texts. Different rows practically never share one."""
    mixed = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        for word in _words(column):
            mixed ^= word
            mixed *= _MULTIPLIER
            mixed ^= mixed >> np.uint64(32)
    return mixed


def _words(column: Rows) -> Sequence[Identities]:
    if column.dtype.kind != "S":
        return [column.astype(np.uint64)]
    word_count = -(-column.itemsize // 8)
    return list(column.astype(f"S{8 * word_count}").view(np.uint64).reshape(-1, word_count).T)


def match(previous: Identities, current: Identities) -> Positions:
    """For each of `current`, a place in `previous` that holds the same, or NEW."""
    positions = np.arange(len(current))
    shared = min(len(previous), len(current))
    moved = np.flatnonzero(previous[:shared] != current[:shared])
    sought = np.concatenate([moved, positions[shared:]])
    candidates = np.concatenate([moved, np.arange(shared, len(previous))])
    positions[sought] = NEW
    # One removal shifts every row behind it. A table addressed by the identities' bits finds most of those at once.
    for shift in (0, 24):
        if min(len(sought), len(candidates)) < _FEW_ROWS:
            break
        mask = (4 << len(candidates).bit_length()) - 1
        table = np.full(mask + 1, candidates[0], np.int32)
        table[(previous[candidates].view(np.int64) >> shift) & mask] = candidates
        guesses = table[(current[sought].view(np.int64) >> shift) & mask]
        sought, candidates = _settle(positions, previous, current, sought, candidates, guesses)
    if len(sought) and len(candidates):
        candidates = candidates[np.argsort(previous[candidates])]
        places = np.searchsorted(previous[candidates], current[sought]).clip(max=len(candidates) - 1)
        _settle(positions, previous, current, sought, candidates, candidates[places])
    return positions


def _settle(
    positions: Positions,
    previous: Identities,
    current: Identities,
    sought: Positions,
    candidates: Positions,
    guesses: Rows,
) -> tuple[Positions, Positions]:
    """Keeps the guesses that are right, and gives the rows of each side that are still unmatched."""
    is_right = previous[guesses] == current[sought]
    positions[sought[is_right]] = guesses[is_right]
    is_free = np.ones(len(previous), bool)
    is_free[guesses[is_right]] = False
    return sought[~is_right], candidates[is_free[candidates]]


def unmatched(positions: Positions, previous_count: int) -> Positions:
    """The places in last tick's rows that `match` found nothing for."""
    is_gone = np.ones(previous_count + 1, bool)
    is_gone[positions] = False  # NEW lands on the spare place at the end.
    return np.flatnonzero(is_gone[:previous_count])


def distinct(ids: Identities, positions: Positions) -> Positions:
    """`positions` with only the first of those that hold the same identity."""
    return positions[np.sort(np.unique(ids[positions], return_index=True)[1])] if len(positions) > 1 else positions


def absent_from(others: Identities, ids: Identities, positions: Positions) -> Positions:
    """The distinct `positions` whose identity is nowhere in `others`: a repeated row is unmatched, but not absent."""
    if not len(positions):
        return positions
    # A sieve of the few sought leaves few of the many others to be searched.
    mask = (64 << len(positions).bit_length()) - 1
    sieve = np.zeros(mask + 1, bool)
    sieve[ids[positions].view(np.int64) & mask] = True
    suspects = np.sort(others[sieve[others.view(np.int64) & mask]])
    if len(suspects):
        nearest = suspects[np.searchsorted(suspects, ids[positions]).clip(max=len(suspects) - 1)]
        positions = positions[nearest != ids[positions]]
    return distinct(ids, positions)
