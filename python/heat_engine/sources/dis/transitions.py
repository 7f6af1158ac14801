"""Radar starts and stops, locks and jamming: the shared rules, applied to the beams that Rust holds."""

from collections.abc import Mapping
from dataclasses import replace

from heat_engine.engine import Column, Events, Rows, TickTime
from heat_engine.rules.transitions import emission_rule, jamming_rule, lock_rule
from heat_engine.settings import Settings
from heat_engine.sources.dis.tables import KEY, columns

_BEAM_COLUMNS = {column.name: column for column in columns("emitters", "emitters")}


def _beam_columns(*names: str, **fields_by_name: str) -> list[Column]:
    renamed = [replace(_BEAM_COLUMNS[name], field=field) for name, field in fields_by_name.items()]
    return [*(_BEAM_COLUMNS[name] for name in names), *renamed]


class Transitions:
    def __init__(self, settings: Settings) -> None:
        beam = ("emitter_id", "beam_id")
        signal = ("function", "frequency", "effective_radiated_power", "dis_emitter_name", "dis_beam_function")
        target = Column("target_entity_id", KEY, holds_key=True)
        jammer = _beam_columns(
            "frequency", "bandwidth", "dis_jamming_technique", emitter_id="jammer_emitter_id", beam_id="jammer_beam_id"
        )
        self._rules = {
            "emitters": emission_rule(_beam_columns(*beam, *signal), beam, KEY, settings),
            "locks": lock_rule([target, *_beam_columns(*beam)], [target.name], KEY),
            "jamming": jamming_rule(jammer, [], KEY, settings),
        }
        self.event_tables = [rule.table for rule in self._rules.values()]
        self._is_first = True

    def reset(self) -> None:
        self._is_first = True
        for rule in self._rules.values():
            rule.reset()

    def diff(self, tables: Mapping[str, Rows], time: TickTime, *, have_beams_changed: bool) -> list[Events]:
        if not (have_beams_changed or self._is_first):
            return []
        self._is_first = False
        entities = tables["entities"]
        return [events for name, rule in self._rules.items() for events in rule.diff(entities, tables[name], time)]
