"""The transmitter cache: the latest report of each radio, until it times out."""

import numpy as np

from heat_engine import schema
from heat_engine.engine import Rows, Table, units
from heat_engine.rules.episodes import take
from heat_engine.rules.mace.cells import NOBODY, Scale, Scales
from heat_engine.rules.mace.directory import Directory
from heat_engine.rules.mace.formats import TRANSMITTER
from heat_engine.rules.mace.picture import ABSENT, KeyIndex, where
from heat_engine.rules.matching import identities

_TIMEOUT_SECONDS = 24
_BAND_FLOORS_HZ = np.array([0, 30e3, 300e3, 3e6, 30e6, 300e6, 3e9, 30e9])
_FIELDS = ("radio_id", "frequency", "band", "secure", "selected", "powered", "transmitting")
_WHOLE_ROW = f"V{TRANSMITTER.dtype.itemsize}"


class Radios:
    def __init__(self, scales: Scales) -> None:
        self._selected = Table(schema.RadioComponent, TRANSMITTER.columns(scales, *_FIELDS))
        self._listed = Table(schema.RadioComponent, TRANSMITTER.columns(scales, *_FIELDS, under="radios"))
        self.tables = [self._selected, self._listed]
        self._hertz = units.conversion(scales.get("transmitter.frequency", Scale("Hz")).unit, "Hz").scale
        self.reset()

    def reset(self) -> None:
        self._keep(TRANSMITTER.rows(0))

    def _keep(self, radios: Rows) -> None:
        """`radios` are in order of key and then radio, so that the order of the reports does not show."""
        self._cache, self._index = radios, KeyIndex(_radio_ids(radios))

    def hear(self, reports: Rows, directory: Directory, now_seconds: float) -> None:
        """Takes in transmitter reports, oldest first. Those that name nobody in MACE are passed over."""
        if not len(reports):
            return
        keys = directory.keys_of(reports)
        reports = take(reports, np.flatnonzero(keys != NOBODY))
        reports["key"], reports["simulation_time_seconds"] = keys[keys != NOBODY], now_seconds
        hertz = reports["frequency"] * self._hertz
        reports["band"] = np.where(hertz > 0, np.searchsorted(_BAND_FLOORS_HZ, hertz, "right"), 0)
        ids = _radio_ids(reports)
        latest = len(ids) - 1 - np.unique(ids[::-1], return_index=True)[1]
        places = self._index.find(ids[latest])
        cache, news = self._cache.view(_WHOLE_ROW), reports.view(_WHOLE_ROW)[latest]
        cache[places[places != ABSENT]] = news[places != ABSENT]
        if (places == ABSENT).any():
            grown = np.concatenate([cache, news[places == ABSENT]]).view(TRANSMITTER.dtype)
            self._keep(take(grown, np.lexsort((grown["radio_id"], grown["key"]))))

    def rows(self, directory: Directory, now_seconds: float) -> dict[Table, Rows]:
        is_fresh = abs(now_seconds - self._cache["simulation_time_seconds"]) <= _TIMEOUT_SECONDS
        if not is_fresh.all():
            self._keep(where(self._cache, is_fresh))
        if not len(self._cache):
            return {}
        places = directory.by_key.find(self._cache["key"])
        self._cache["entity"] = places
        radios, places = where(self._cache, places != ABSENT), places[places != ABSENT]
        is_first = np.diff(places, prepend=ABSENT) != 0
        # The first radio stands in where none is selected.
        described = np.flatnonzero(is_first)
        selected = np.flatnonzero(radios["selected"] == 1)[::-1]
        described[np.cumsum(is_first)[selected] - 1] = selected
        return {self._selected: take(radios, described), self._listed: radios}


def _radio_ids(rows: Rows) -> Rows:
    return identities([rows["key"], rows["radio_id"]])
