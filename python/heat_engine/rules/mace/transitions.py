"""The events that come of comparing one picture with the one before."""

from typing import NamedTuple

import numpy as np

from heat_engine.engine import Events, EventTable, Rows, TickTime
from heat_engine.rules.episodes import EpisodeRule
from heat_engine.rules.mace.cells import NOBODY, Format, Scales
from heat_engine.rules.mace.directory import Directory
from heat_engine.rules.mace.formats import EMITTERS, ENTITIES, SELECTION, VICTIMS, WARNINGS, unread_bit
from heat_engine.rules.mace.picture import ABSENT, Picture, where
from heat_engine.rules.mace.states import STATE_EVENTS, FlagStates, WeaponSelections
from heat_engine.rules.matching import Positions
from heat_engine.rules.transitions import emission_rule, esm_rule, jamming_rule, lock_rule
from heat_engine.settings import Settings

LOCK = np.dtype([("entity", "u4"), ("target", "u8")], align=True)


class Selected(NamedTuple):
    """What the rules have picked out of a picture."""

    directory: Directory
    aircraft: Rows
    fixed_wing: Rows
    emitters: Rows
    """Those that transmit."""
    locks: Rows


class Transitions:
    def __init__(self, settings: Settings, scales: Scales) -> None:
        self._extended = settings.extended_events
        beam = ("emitter_id", "beam_id")
        emission = ("function", "mode", "frequency", "effective_radiated_power")
        warning = ("emitter_id", "emitter_name", "function", "frequency", "bearing", "signal_strength")
        jamming = ("jammer_emitter_id", "jammer_name", "frequency", "technique")
        self._episodes: dict[Format, EpisodeRule] = {
            EMITTERS: emission_rule(
                EMITTERS.columns(scales, *beam, *emission, name="emitter_name"), beam, "u8", settings
            ),
            WARNINGS: esm_rule(
                WARNINGS.columns(scales, *warning, emitter="emitter_entity_id"), ["emitter", "emitter_id"], "u8"
            ),
            ENTITIES: lock_rule(ENTITIES.columns(scales, target="target_entity_id"), ["target"], "u8"),
            VICTIMS: jamming_rule(VICTIMS.columns(scales, *jamming), ["jammer_emitter_id"], "u8", settings),
        }
        self.reset()

    @property
    def event_tables(self) -> list[EventTable]:
        return [STATE_EVENTS, *(rule.table for rule in self._episodes.values())]

    def reset(self) -> None:
        for rule in self._episodes.values():
            rule.reset()
        self._last_directory, self._last_leaving = Directory(ENTITIES.rows(0)), np.zeros(0, bool)
        self._ground = FlagStates({"on_ground": (b"airborne", b"grounded")})
        self._warnings = FlagStates(
            {
                "stall_warning": (b"stall_warning_off", b"stall_warning_on"),
                "overspeed_warning": (b"overspeed_warning_off", b"overspeed_warning_on"),
            },
            silent=b"" if self._extended else b"overspeed_warning_off",
        )
        self._selections = WeaponSelections(tells_clearing=self._extended)

    def diff(self, picture: Picture, selected: Selected, time: TickTime) -> list[Events]:
        entities, keys = picture.entities, selected.directory.keys
        unread, leaving = entities["unread"].copy(), entities["leaving"].copy()
        earlier = self._earlier_places(selected.directory, leaving)
        selections = where(picture[SELECTION], unread.take(picture[SELECTION]["entity"]) & unread_bit(SELECTION) == 0)
        events = self._ground.diff(keys, earlier, selected.aircraft, time)
        events += self._warnings.diff(keys, earlier, selected.fixed_wing, time)
        events += self._selections.diff(keys, earlier, selections, time)
        active = {
            EMITTERS: selected.emitters,
            WARNINGS: picture[WARNINGS],
            ENTITIES: selected.locks,
            VICTIMS: where(picture[VICTIMS], picture[VICTIMS]["victim"] != NOBODY),
        }
        # The diffs gather from this many times, and the entity rows are too wide to stay in the cache.
        roster = np.empty(len(keys), [("key", "u8"), ("leaving", "?")])
        roster["key"], roster["leaving"] = keys, leaving
        is_any_unread = unread.any()
        for table, rule in self._episodes.items():
            unknown = unread & unread_bit(table) != 0 if is_any_unread else None
            events += rule.diff(roster, active[table], time, unknown=unknown)
        return events

    def _earlier_places(self, directory: Directory, leaving: Rows) -> Positions:
        """Each entity's row in the last picture, or ABSENT. One that left there and is back starts afresh."""
        last, left = self._last_directory, self._last_leaving
        self._last_directory, self._last_leaving = directory, leaving
        if np.array_equal(last.keys, directory.keys):
            earlier = np.arange(len(last.keys))
        else:
            earlier = last.by_key.find(directory.keys)
        return np.where(left[earlier], ABSENT, earlier) if left.any() else earlier
