"""The state of a mission at one moment, and finding entities in it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from heat_engine.engine import Rows
from heat_engine.rules.episodes import take
from heat_engine.rules.mace.cells import Format
from heat_engine.rules.mace.formats import ENTITIES
from heat_engine.rules.matching import Positions

ABSENT = -1


@dataclass(frozen=True)
class Picture:
    """Rows by their format. A table that is left out is empty. The rules write into the cells that are their own.

    ENTITIES has one spare row at its end, which lets the rules add the environment without copying the table.
    """

    tables: Mapping[Format, Rows]

    def __getitem__(self, table: Format) -> Rows:
        rows = self.tables.get(table)
        return table.blank[:0].copy() if rows is None else rows

    @property
    def entities(self) -> Rows:
        return self.tables[ENTITIES][:-1]


def where(rows: Rows, is_wanted: Rows) -> Rows:
    """The wanted rows, uncopied if that is all of them."""
    return rows if is_wanted.all() else take(rows, np.flatnonzero(is_wanted))


class KeyIndex:
    """Finds many 64-bit keys at once. Keys that collide in one hash table move on to the next, smaller one."""

    def __init__(self, keys: Rows) -> None:
        self._keys = keys
        self._levels: list[tuple[np.uint64, np.uint64, Rows]] = []
        unplaced, multiplier = np.arange(len(keys)), 1
        while len(unplaced):
            multiplier = multiplier * 0x9E3779B97F4A7C15 % 2**64
            bit_count = len(unplaced).bit_length() + 2
            level = np.uint64(multiplier), np.uint64(64 - bit_count), np.zeros(1 << bit_count, np.int32)
            placed_keys = keys[unplaced]
            slots = (placed_keys * level[0] >> level[1]).view(np.int64)
            # Backwards, so that the first of two rows with one key wins, as it does in the engine.
            level[2][slots[::-1]] = unplaced[::-1]
            unplaced = unplaced[keys.take(level[2].take(slots)) != placed_keys]
            self._levels.append(level)

    def find(self, sought: Rows) -> Positions:
        """The place of each of `sought` among the keys, or ABSENT."""
        return self._find(np.ascontiguousarray(sought), 0)

    def _find(self, sought: Rows, level: int) -> Positions:
        if level == len(self._levels):
            return np.full(len(sought), ABSENT)
        multiplier, shift, table = self._levels[level]
        places: Positions = table.take((sought * multiplier >> shift).view(np.int64)).astype(np.intp)
        if len(missing := (self._keys.take(places) != sought).nonzero()[0]):
            places[missing] = self._find(sought[missing], level + 1)
        return places
