"""One pass through a selection of a recording. Every reader but the plainest is made of this."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from google.protobuf.message import DecodeError

from heat_engine import _native, schema
from heat_engine.recording.columns import Column, Rows
from heat_engine.recording.dead_reckoning import dead_reckon
from heat_engine.recording.echoes import SHARED_VERBS, Echoes
from heat_engine.recording.engagements import Engagement, engagements_of
from heat_engine.recording.events import Occurrence, Party, is_selected, occurrence_of, pairs
from heat_engine.recording.names import stated_label
from heat_engine.recording.plan import KEY_HEADINGS, TablePlan, Texts
from heat_engine.recording.selection import Selection
from heat_engine.recording.shots import WEAPON_VERBS, Shots
from heat_engine.recording.state import EntityKey, Life, describe, shift_times
from heat_engine.storage import FileSet, StoredFrame

log = logging.getLogger("heat_engine")

BATCH_BYTES = 16 << 20
MALFORMED = "a frame is not valid protobuf"

_OCCURRENCE_BYTES = 1000
"""About what one takes in memory."""
_SEQUENCE_MASK = 0xFFFF_FFFF

Progress = Callable[[float], object]
"""Is told the share of the work that is done, from 0 to 1."""


@dataclass
class Batch:
    """What a stretch of the recording held."""

    tables: dict[str, Rows]
    """Of the components that have rows."""
    events: list[Occurrence]
    lives: list[Life]
    """Those that ended. The last batch also has those that did not."""
    kills: list[tuple[int, int]]
    """The number and time of each life whose health turned to killed, selected or not."""
    engagements: list[Engagement]
    """All are in the last batch, since a shot's outcome may come at any later time."""


class Playback:
    """`opens_with_all` gives every component a row for its state as the selection starts, and not only gated ones."""

    def __init__(
        self,
        files: FileSet,
        selection: Selection,
        plans: Iterable[TablePlan] = (),
        *,
        with_events: bool = False,
        with_engagements: bool = False,
        with_lives: bool = False,
        opens_with_all: bool = False,
    ) -> None:
        self._files, self._selection = files, selection
        self._plans = {plan.native[0]: plan for plan in plans}
        self._with_events, self._with_lives, self._opens_with_all = with_events, with_lives, opens_with_all
        self._numbers = {station: number for number, station in enumerate(selection.stations)}
        components = [plan.native for plan in self._plans.values()]
        sides = None if selection.sides is None else list(selection.sides)
        self._replay = _native.Replay(len(self._numbers), components, selection.ids_and_names(), sides)
        self._offsets_ms = dict.fromkeys(selection.stations, 0)
        self._in_step: dict[str, tuple[int, int]] = {}
        """The sequence and time of each station's last frame, while none has been missed since a keyframe."""
        self._has_begun = self._has_found_entities = False
        self._events: list[Occurrence] = []
        self._shots = Shots() if with_engagements else None
        cockpits = [s.station for s in files.sessions if (s.source or "").lower().startswith("simconnect")]
        self._echoes = Echoes(cockpits) if len(selection.stations) > 1 else None

    def frames(self) -> Iterator[StoredFrame]:
        """Applies each frame and keyframe, and then gives it if its time is selected."""
        selection = self._selection
        for frame in self._files.frames(selection.stations, selection.start_ns, selection.end_ns):
            if not self._has_begun and frame.time_ns >= (selection.start_ns or 0):
                self._begin()
            try:
                self._apply(frame)
            except (ValueError, DecodeError):
                self._files.note_damage(frame, MALFORMED)
                self._in_step.pop(frame.station, None)
                continue
            if self._has_begun:
                yield frame

    def batches(self, size_bytes: int = BATCH_BYTES, progress: Progress | None = None) -> Iterator[Batch]:
        first_ns, last_ns = span_ns(self._files, self._selection)
        for frame in self.frames():
            if progress:
                progress(share_done(frame.time_ns, first_ns, last_ns))
            if self._replay.batch_bytes + len(self._events) * _OCCURRENCE_BYTES >= size_bytes:
                yield self._take_batch()
        if not self._has_begun and first_ns <= last_ns:
            self._begin()
        self._replay.end()
        batch = self._take_batch()
        if not self._has_found_entities:
            warn_if_narrowed(self._selection)
        if self._shots:
            self._shots.credit_kills()
            batch.engagements = engagements_of(self._shots.all)
        yield batch

    def take_events(self) -> list[Occurrence]:
        """For a caller that follows `frames` and wants no batches."""
        if self._replay.batch_bytes >= BATCH_BYTES:
            self._replay.take_batch()
        events, self._events = self._events, []
        return events

    def world(self, dead_reckoned_to_ns: int | None) -> dict[EntityKey, schema.Entity]:
        """The selected entities, as the frames so far have left them. None is carried past its session's end."""
        world = {}
        for station, number in self._numbers.items():
            end_ns = None if dead_reckoned_to_ns is None else self._files.last_watched_ns(station, dead_reckoned_to_ns)
            for published_ns, state in self._replay.states(number):
                if entity := self._parse(station, state, published_ns):
                    if end_ns is not None:
                        dead_reckon(entity, end_ns, published_ns)
                    world[EntityKey(station, entity.id)] = entity
        return world

    def narrow(self, frame: schema.SimulationFrame, stored: StoredFrame) -> None:
        """Takes what is not selected out of the frame that was applied last."""
        wants, party = partial(self._replay.wants, self._numbers[stored.station]), partial(self._party, stored.station)
        kept = schema.SimulationFrame(
            entities=[state for state in frame.entities if wants(state.entity.id)],
            removed_entity_ids=filter(wants, frame.removed_entity_ids),
        )
        for pair in pairs(frame.events):
            if is_selected(occurrence_of(pair, stored.station, stored.time_ns, party)):
                kept.events.extend(pair)
        for name in ("entities", "events", "removed_entity_ids"):
            frame.ClearField(name)
        frame.MergeFrom(kept)
        self.take_events()

    def _begin(self) -> None:
        self._has_begun = True
        try:
            # Just before the start, so that a change at the start itself comes later.
            self._replay.begin((self._selection.start_ns or 0) - 1, self._opens_with_all)
        except ValueError:
            self._files.files[0].note_damage(MALFORMED)

    def _apply(self, frame: StoredFrame) -> None:
        station, mark = frame.station, (frame.sequence, frame.time_ns)
        last = self._in_step.pop(station, None)
        if frame.is_keyframe or (last and (last[0] + 1) & _SEQUENCE_MASK == frame.sequence):
            self._in_step[station] = mark
        if frame.is_keyframe and last == mark:
            return
        if frame.is_keyframe and frame.sequence == 0 and self._shots:
            self._shots.restart(station)
        offset_ms = self._offsets_ms[station] = frame.clock_offset_ns // 1_000_000
        events = self._replay.apply(self._numbers[station], frame.is_keyframe, frame.time_ns, offset_ms, frame.data)
        if events and self._has_begun and (self._with_events or self._shots):
            parsed = schema.SimulationFrame.FromString(events)
            if offset_ms:
                shift_times(parsed, offset_ms)
            party = partial(self._party, station)
            for pair in pairs(parsed.events):
                self._add(occurrence_of(pair, station, frame.time_ns, party))

    def _add(self, occurrence: Occurrence) -> None:
        sighting = self._echoes.sighting(occurrence) if self._echoes and occurrence.verb in SHARED_VERBS else None
        if self._shots and occurrence.verb in WEAPON_VERBS:
            self._shots.add(occurrence, partial(self._state, occurrence), sighting)
        if self._with_events and is_selected(occurrence) and not (sighting and sighting.is_told):
            self._events.append(occurrence)
            if sighting:
                sighting.is_told = True

    def _party(self, station: str, id_: int) -> Party:
        number = self._numbers[station]
        name, side, life = self._replay.party(number, id_) or ("", 0, None)
        is_wanted = self._selection.has_every_entity or self._replay.wants(number, id_)
        return Party(id_, name or None, stated_label(schema.ForceAffiliation, side), life, is_wanted)

    def _state(self, occurrence: Occurrence, id_: int) -> schema.Entity | None:
        state = self._replay.state(self._numbers[occurrence.station], id_)
        if entity := state and self._parse(occurrence.station, state, occurrence.time_ns):
            dead_reckon(entity, occurrence.time_ns, occurrence.time_ns)
        return entity or None

    def _parse(self, station: str, state: bytes, time_ns: int, *, shifts: bool = True) -> schema.Entity | None:
        try:
            entity = schema.Entity.FromString(state)
        except DecodeError:
            self._files.note_damage(StoredFrame(station, False, 0, time_ns, 0, state), MALFORMED)
            return None
        if shifts and self._offsets_ms[station]:
            shift_times(entity, self._offsets_ms[station])
        return entity

    def _take_batch(self) -> Batch:
        decoded, names, stored_texts, ended, kills = self._replay.take_batch()
        stations, texts, tables = self._selection.stations, Texts(stored_texts), {}
        for number, times_ns, station_codes, ids, name_codes, life_numbers, values in decoded:
            plan, count = self._plans[number], len(ids)
            keys = zip(KEY_HEADINGS, (times_ns, station_codes, ids, name_codes), ((), stations, (), names), strict=True)
            columns = [Column(heading, count, array, None, words) for heading, array, words in keys]
            columns += plan.columns(values, count, texts)
            tables[plan.name] = Rows({column.heading.name: column for column in columns}, life_numbers)
        self._has_found_entities |= bool(ended)
        lives = []
        for number, station, first_ns, last_ns, left_ns, updates, state in ended if self._with_lives else ():
            entity = self._parse(stations[station], state, last_ns, shifts=False) or schema.Entity()
            lives.append(Life(number, stations[station], first_ns, last_ns, left_ns, updates, **describe(entity)))
        if self._shots:
            self._shots.add_kills(kills)
        return Batch(tables, self.take_events(), lives, kills, [])


def share_done(time_ns: int, first_ns: int, last_ns: int) -> float:
    return min(1, max(0, time_ns - first_ns) / max(1, last_ns - first_ns))


def warn_if_narrowed(selection: Selection) -> None:
    """For when nothing was found, which is then most likely a mistyped name or time."""
    if selection != Selection(selection.stations):
        log.warning("no entity is in the selection")


def span_ns(files: FileSet, selection: Selection) -> tuple[int, int]:
    """The selected times that the recording covers. If there are none, the first is after the last."""
    end_ns = files.last_ns if selection.end_ns is None else min(files.last_ns, selection.end_ns)
    return max(files.first_ns, selection.start_ns or 0), end_ns
