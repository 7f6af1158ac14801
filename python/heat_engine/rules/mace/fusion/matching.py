"""Which DIS entity is which of MACE's: by bound DIS id, else by marking, else by place and kind.

A pair is kept for as long as either side is there, so events can still name one that has just left. It is undone only
if the two plainly cannot be one entity.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from heat_engine import schema
from heat_engine.engine import Rows, units
from heat_engine.nanoseconds import NS_PER_MS, NS_PER_SECOND
from heat_engine.rules.arrays import ABSENT, KeyIndex, Positions, joined, keep, look_up, take
from heat_engine.rules.mace.cells import NOBODY, Scales
from heat_engine.rules.mace.directory import addresses, key_texts
from heat_engine.rules.mace.formats import ENTITIES
from heat_engine.rules.mace.fusion.heard import Heard
from heat_engine.rules.mace.fusion.places import Places, contradict, sole_neighbours

IS_EXPENDED = np.isin(np.arange(256), [schema.UNIT_KIND_MUNITION, schema.UNIT_KIND_EXPENDABLE])
"""A flag for each UnitKind. Such entities share their markings, and their ids are used again."""

_PAIR = np.dtype(
    [
        ("key", "u8"),
        ("address", "u8"),
        ("parted_ns", "i8"),  # When it left MACE, or 0.
        ("key_text", "S22"),  # As wide as the keys in DIS's tables, which it replaces.
        ("dis_key", "S17"),
        ("has_lapsed", "?"),  # It has left DIS, so the id may come back as another entity's.
        ("is_suspect", "?"),
    ],
    align=True,
)
_MARKING = "S11"
_NO_ADDRESS = addresses(ENTITIES.blank)[0]
_WHOLE_PAIR = np.dtype(f"V{_PAIR.itemsize}")
# No DIS id is as large as its address.
_VACANT = np.array([(NOBODY, NOBODY, 0, b"", b"", False, False)], _PAIR)
# Every pair is checked once a second, a part of them at a time.
_AUDIT_PART_COUNT = 8
_AUDIT_INTERVAL_NS = NS_PER_SECOND // _AUDIT_PART_COUNT
_SEARCH_INTERVAL_NS = 250 * NS_PER_MS
# A search rests for this long for each entity that it could not match, which keeps it to a small share of the time.
_SEARCH_REST_NS = 30_000
_LEAST_SEARCH_REST_NS = 8 * NS_PER_MS


class Matches:
    """The pairs of one picture."""

    def __init__(self, pairs: Rows, dis_rows: Positions, mace_rows: Positions, strangers: Positions) -> None:
        self._pairs = pairs
        self.dis_rows = dis_rows
        """For each of MACE's entities, its row in DIS or ABSENT."""
        self.mace_rows = mace_rows
        """The other way round."""
        self.strangers = strangers
        """The DIS entities that have no match, and have not just lost theirs."""

    @cached_property
    def unmatched(self) -> Positions:
        """MACE's entities that have no match."""
        return np.flatnonzero(self.dis_rows == ABSENT)

    @cached_property
    def _by_dis_key(self) -> KeyIndex:
        return KeyIndex(self._pairs["dis_key"])

    def moved(self, rows: Rows) -> Rows:
        """A copy of those rows of a DIS table whose entity is matched, naming MACE's entity in its place."""
        owners = take(self.mace_rows, rows["entity"])
        (kept,) = (owners != ABSENT).nonzero()
        rows = take(rows, kept)
        rows["entity"] = owners[kept]
        return rows

    def keys_of(self, dis_keys: Rows) -> Rows:
        """MACE's key for each "site:application:entity", or NOBODY."""
        if not len(dis_keys):
            return np.zeros(0, np.uint64)
        return look_up(np.append(self._pairs["key"], np.uint64(NOBODY)), self._by_dis_key.find(dis_keys))

    def renamed(self, dis_keys: Rows) -> Rows:
        """The same as text. One with no match keeps its DIS id."""
        if not len(self._pairs):
            return dis_keys
        found = self._by_dis_key.find(dis_keys)
        texts, (strange,) = look_up(self._pairs["key_text"], found), (found == ABSENT).nonzero()
        if len(strange):
            texts[strange] = dis_keys[strange]
        return texts


class Matcher:
    """Follows the pairs from picture to picture. `scales` say how MACE states a position."""

    def __init__(self, scales: Scales) -> None:
        self._scales = {}
        for name in ("latitude", "longitude", "altitude"):
            unit = ENTITIES.cells[name].unit
            stated, is_negated = scales.get(f"entities.{name}", (unit, False))
            self._scales[name] = units.conversion(stated, unit).scale * (-1 if is_negated else 1)
        self._pairs = np.zeros(0, _PAIR)
        self._audit_ns = self._audit_count = self._searched_ns = self._rest_ns = 0
        self._left_over = b""
        """The keys of those that the last search left unmatched."""
        nothing = np.zeros(0, np.int64)
        self.matches = Matches(self._pairs, nothing, nothing, nothing)
        """Those of the latest picture."""

    def follow(self, entities: Rows, heard: Heard) -> Matches:
        keys = entities["key"].copy()
        ours = KeyIndex(keys).find(self._pairs["key"])
        theirs = KeyIndex(heard.addresses).find(self._pairs["address"])
        (vacant,) = (~self._review(entities, heard, ours, theirs)).nonzero()
        self._vacate(vacant)
        ours[vacant] = theirs[vacant] = ABSENT
        # ABSENT lands in the spare entry at the end.
        dis_rows, mace_rows = np.full(len(keys) + 1, ABSENT), np.full(len(heard.entities) + 1, ABSENT)
        dis_rows[ours], mace_rows[theirs] = theirs, ours
        is_free = ~heard.entities["leaving"].astype(bool, copy=False)
        is_free[keep(theirs, theirs != ABSENT)] = False
        lonely, strangers = (dis_rows[:-1] == ABSENT).nonzero()[0], is_free.nonzero()[0]
        if len(lonely) and len(strangers) and self._is_search_due(keys[lonely], heard, strangers):
            mine, yours = self._search(take(entities, lonely), heard, strangers)
            found_ours, found_theirs = lonely[mine], strangers[yours]
            dis_rows[found_ours], mace_rows[found_theirs] = found_theirs, found_ours
            # One that had lapsed may have come back under another DIS id.
            (lapsed,) = ((theirs == ABSENT) & (ours != ABSENT)).nonzero()
            self._vacate(lapsed[dis_rows[ours[lapsed]] != ABSENT])
            self._add(_new_pairs(keys[found_ours], heard, found_theirs), vacant)
            lonely, strangers = np.delete(lonely, mine), np.delete(strangers, yours)
            self._searched_ns, self._rest_ns = heard.time_ns, (len(lonely) + len(strangers)) * _SEARCH_REST_NS
            self._left_over = _identity(keys[lonely], heard, strangers)
        self.matches = Matches(self._pairs, dis_rows[:-1], mace_rows[:-1], strangers)
        return self.matches

    def _vacate(self, slots: Positions) -> None:
        """Slots are used again, since closing the gaps would copy every pair on most ticks."""
        self._pairs.view(_WHOLE_PAIR)[slots] = _VACANT.view(_WHOLE_PAIR)

    def _add(self, pairs: Rows, vacant: Positions) -> None:
        slots = vacant[: len(pairs)]
        self._pairs.view(_WHOLE_PAIR)[slots] = pairs[: len(slots)].view(_WHOLE_PAIR)
        if len(slots) < len(pairs):
            self._pairs = joined([self._pairs, pairs[len(slots) :]])

    def _is_search_due(self, keys: Rows, heard: Heard, strangers: Positions) -> bool:
        """At once for a newcomer, and now and then for the rest, who may have drawn apart."""
        waited_ns = abs(heard.time_ns - self._searched_ns)
        if waited_ns < max(self._rest_ns, _LEAST_SEARCH_REST_NS):
            return False
        return waited_ns >= _SEARCH_INTERVAL_NS or _identity(keys, heard, strangers) != self._left_over

    def _review(self, entities: Rows, heard: Heard, ours: Positions, theirs: Positions) -> Rows:
        """Notes which pairs have lost a side, and flags those that still hold."""
        pairs, is_in_mace, is_in_dis = self._pairs, ours != ABSENT, theirs != ABSENT
        is_whole = is_in_mace & is_in_dis
        is_kept: Rows = is_in_mace | is_in_dis
        parted_ns, has_lapsed = pairs["parted_ns"], pairs["has_lapsed"]
        if len(parted := (is_in_dis & ~is_in_mace).nonzero()[0]):
            parted_ns[parted[parted_ns[parted] == 0]] = heard.time_ns
            lives_on = heard.report_times_ns(theirs[parted]) > parted_ns[parted] + NS_PER_SECOND
            is_kept[parted[lives_on | has_lapsed[parted]]] = False
        if len(back := (is_whole & (has_lapsed | (parted_ns != 0))).nonzero()[0]):
            parted_ns[back] = 0
            is_other = self._are_two(take(entities, ours[back]), heard, theirs[back])
            is_kept[back[is_other | IS_EXPENDED[heard.kinds[theirs[back]]]]] = False
        has_lapsed[:] = look_up(np.append(heard.entities["leaving"], True), theirs)
        if abs(heard.time_ns - self._audit_ns) >= _AUDIT_INTERVAL_NS:
            self._audit_ns, self._audit_count = heard.time_ns, self._audit_count + 1
            is_due = pairs["address"] % _AUDIT_PART_COUNT == self._audit_count % _AUDIT_PART_COUNT
            if len(due := (is_whole & is_due).nonzero()[0]):
                # It takes two audits, since the two views see a jump across the map at different moments.
                is_suspect = self._are_two(take(entities, ours[due]), heard, theirs[due])
                is_kept[due[is_suspect & pairs["is_suspect"][due]]] = False
                pairs["is_suspect"][due] = is_suspect
        return is_kept

    def _are_two(self, entities: Rows, heard: Heard, dis_rows: Positions) -> Rows:
        """For each pair, whether it cannot be one entity. A bound DIS id has the last word."""
        bound = addresses(entities)
        is_apart = _are_apart(self._places(entities), *heard.places(dis_rows), heard, dis_rows)
        return np.where(bound == _NO_ADDRESS, is_apart, bound != heard.addresses[dis_rows])

    def _search(self, entities: Rows, heard: Heard, strangers: Positions) -> tuple[Positions, Positions]:
        """New pairs, as positions in `entities` and in `strangers`."""
        bound, our_places, (their_places, speeds_mps) = (
            addresses(entities),
            self._places(entities),
            heard.places(strangers),
        )

        def by_id(mine: Positions, yours: Positions) -> tuple[Positions, Positions]:
            return _sole_equals(bound[mine], heard.addresses[strangers[yours]], _NO_ADDRESS)

        def by_marking(mine: Positions, yours: Positions) -> tuple[Positions, Positions]:
            markings = _markings(entities["name"][mine], our_places.kinds[mine])
            their_names = take(heard.entities["name"], strangers[yours])
            one, other = _sole_equals(markings, _markings(their_names, their_places.kinds[yours]), b"")
            if not len(one):
                return one, other
            pair = our_places.at(mine[one]), their_places.at(yours[other]), speeds_mps[yours[other]]
            is_apart = _are_apart(*pair, heard, strangers[yours[other]])
            return one[~is_apart], other[~is_apart]

        def by_place(mine: Positions, yours: Positions) -> tuple[Positions, Positions]:
            return sole_neighbours(our_places.at(mine), their_places.at(yours), speeds_mps[yours])

        partners, is_free = np.full(len(entities), ABSENT), np.ones(len(strangers), bool)
        has_id = bound != _NO_ADDRESS
        steps: list[tuple[Callable[[Positions, Positions], tuple[Positions, Positions]], Rows]]
        steps = [(by_id, has_id), (by_marking, ~has_id), (by_place, ~has_id)]
        for rule, is_eligible in steps:
            mine, yours = (is_eligible & (partners == ABSENT)).nonzero()[0], is_free.nonzero()[0]
            if len(mine) and len(yours):
                one, other = rule(mine, yours)
                partners[mine[one]], is_free[yours[other]] = yours[other], False
        (matched,) = (partners != ABSENT).nonzero()
        return matched, partners[matched]

    def _places(self, entities: Rows) -> Places:
        latitudes, longitudes, altitudes_m = (entities[name] * scale for name, scale in self._scales.items())
        return Places.of(latitudes, longitudes, altitudes_m, entities["kind"], None)


def _are_apart(ours: Places, theirs: Places, speeds_mps: Rows, heard: Heard, dis_rows: Positions) -> Rows:
    return contradict(ours, theirs, speeds_mps, np.abs(heard.time_ns - heard.report_times_ns(dis_rows)) / NS_PER_SECOND)


def _identity(keys: Rows, heard: Heard, strangers: Positions) -> bytes:
    return keys.tobytes() + heard.addresses[strangers].tobytes()


def _new_pairs(keys: Rows, heard: Heard, dis_rows: Positions) -> Rows:
    pairs = np.zeros(len(keys), _PAIR)
    pairs["key"], pairs["key_text"] = keys, key_texts(keys)
    pairs["address"], pairs["dis_key"] = heard.addresses[dis_rows], take(heard.entities["key"], dis_rows)
    return pairs


def _markings(names: Rows, kinds: Rows) -> Rows:
    """Names as DIS can carry them, whatever their case and padding. A munition's is blank."""
    letters = np.strings.strip(names.astype(_MARKING)).astype(_MARKING).view(np.uint8)
    markings = np.where((letters >= ord("a")) & (letters <= ord("z")), letters - 32, letters).view(_MARKING)
    markings[IS_EXPENDED[kinds]] = b""
    return markings


def _sole_equals(ours: Rows, theirs: Rows, blank: object) -> tuple[Positions, Positions]:
    """The positions of the values, other than `blank`, that occur exactly once on each side."""
    index = KeyIndex(ours)
    firsts, found = index.find(ours), index.find(theirs)
    (yours,) = ((found != ABSENT) & (theirs != blank)).nonzero()
    mine = found[yours]
    is_sole = (np.bincount(firsts)[mine] == 1) & (np.bincount(mine)[mine] == 1)
    return mine[is_sole], yours[is_sole]
