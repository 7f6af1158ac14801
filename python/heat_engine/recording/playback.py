"""Plays the selected part of a set of files: as batches of columns, as frames, or up to one moment."""

import logging
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np
from google.protobuf.message import DecodeError

from heat_engine import _native
from heat_engine.nanoseconds import NS_PER_MS
from heat_engine.recording.plan import KEY_HEADINGS, plan_data_event
from heat_engine.recording.selection import Selection
from heat_engine.recording.series import RowBatch, Series
from heat_engine.recording.state import EntityKey, move, shift_times
from heat_engine.recording.tables import SUMMARIES, Tables
from heat_engine.schema import Entity, SimulationFrame
from heat_engine.storage import FileSet, ShowProgress, Span, StoredFrame

log = logging.getLogger("heat_engine")

BATCH_BYTES = 16 << 20

Batch = dict[str, RowBatch]
"""The rows that a stretch of the recording gave, by table. A table that got none is left out."""


@dataclass(frozen=True)
class Playback:
    """Every reader is made of this. Each method reads the files anew, and hands their frames to a native replay."""

    files: FileSet
    tables: Tables
    selection: Selection

    @property
    def span(self) -> Span:
        """The selected times that the recording covers. If there are none, it starts after it ends."""
        files, end_ns = self.files, self.selection.end_ns
        last_ns = files.last_ns if end_ns is None else min(files.last_ns, end_ns)
        return Span(max(files.first_ns, self.selection.start_ns or 0), last_ns)

    def batches(
        self,
        names: Collection[str],
        size_bytes: int = BATCH_BYTES,
        progress: ShowProgress | None = None,
        *,
        opens_with_all: bool = False,
    ) -> Iterator[Batch]:
        """The tables that are named, components and `SUMMARIES` alike, in batches of about `size_bytes`.

        A stay's row comes when it ends, and a shot's when no more can be learnt of it. `opens_with_all` gives every
        component a row for its state as the selection starts, and not only the gated ones.
        """
        replay, span = self._replay(names, opens_with_all), self.span
        for frame in self._apply_frames(replay):
            if progress:
                progress(span.share_done(frame.time_ns))
            if replay.batch_bytes >= size_bytes:
                yield self._take_batch(replay)
        try:
            if span.start_ns <= span.end_ns:
                replay.begin()
        except ValueError as error:
            self.files.files[0].note_damage(str(error))
        if not replay.end():
            self._warn_if_narrowed()
        while batch := self._take_batch(replay):
            yield batch

    def rows(
        self, names: Collection[str], size_bytes: int = BATCH_BYTES, progress: ShowProgress | None = None
    ) -> Iterator[tuple[str, RowBatch]]:
        """The same, one table's rows at a time."""
        for batch in self.batches(names, size_bytes, progress):
            while batch:
                yield batch.popitem()

    def table_rows(
        self, names: Collection[str], size_bytes: int = BATCH_BYTES, progress: ShowProgress | None = None
    ) -> Iterator[tuple[str, RowBatch]]:
        """The same, with only the columns that users get."""
        for name, rows in self.rows(names, size_bytes, progress):
            yield name, rows.only(heading.name for heading in self.tables.headings[name])

    def frames(self, *, keyframes: bool) -> Iterator[tuple[str, SimulationFrame]]:
        """Each frame or each keyframe with its station, and without what is not selected."""
        selection, is_empty = self.selection, not keyframes
        replay = None if selection.has_every_entity else self._replay()
        for stored in self._apply_frames(replay) if replay else self.stored_frames():
            if stored.is_keyframe != keyframes or stored.time_ns < (selection.start_ns or 0):
                continue
            try:
                data = replay.narrow(selection.stations.index(stored.station), stored.data) if replay else stored.data
                frame = SimulationFrame.FromString(data)
            except (ValueError, DecodeError):
                self.note_malformed(stored.station, stored.time_ns)
                continue
            if keyframes or not replay or frame.entities or frame.events or frame.removed_entity_ids:
                if stored.clock_offset_ns:
                    shift_times(frame, stored.clock_offset_ns // NS_PER_MS)
                is_empty = False
                yield stored.station, frame
        if is_empty:
            self._warn_if_narrowed()

    def state_at(self, time_ns: int, *, dead_reckoning: bool) -> dict[EntityKey, Entity]:
        """The selected entities after the frames up to `time_ns`. None is dead-reckoned past its session's end."""
        until = replace(self, selection=replace(self.selection, start_ns=time_ns + 1, end_ns=time_ns))
        replay, world = until._replay(), {}
        offsets_ns = {frame.station: frame.clock_offset_ns for frame in until._apply_frames(replay)}
        for number, station in enumerate(self.selection.stations):
            end_ns = self.files.last_watched_ns(station, time_ns)
            for state, pose in replay.states(number, end_ns if dead_reckoning else None):
                try:
                    entity = Entity.FromString(state)
                except DecodeError:
                    self.note_malformed(station, time_ns)
                    continue
                if offsets_ns.get(station):
                    shift_times(entity, offsets_ns[station] // NS_PER_MS)
                if pose:
                    move(entity, pose, end_ns)
                world[EntityKey(station, entity.id)] = entity
        return world

    def stored_frames(self) -> Iterator[StoredFrame]:
        """The selected stations' frames and keyframes as they are stored, from the last keyframe before the start."""
        for frame in self.files.frames(self.selection.stations, self.selection.start_ns, self.selection.end_ns):
            if _native.is_hollow(frame.data):
                self.files.note_damage(frame, "a frame is padded with empty records")
            else:
                yield frame

    def note_malformed(self, station: str, time_ns: int) -> None:
        self.files.note_damage(StoredFrame(station, False, 0, time_ns, 0, b""), "a frame is not valid protobuf")

    def _replay(self, names: Collection[str] = (), opens_with_all: bool = False) -> _native.Replay:
        selection, plans = self.selection, self.tables.plans
        cockpits = {session.station for session in self.files.sessions if session.is_cockpit}
        return _native.Replay(
            [(station, station in cockpits) for station in selection.stations],
            (selection.start_ns or 0, selection.ids_and_names(), selection.sides),
            [plans[name].native for name in names if name in plans],
            [name for name in names if name in SUMMARIES],
            plan_data_event(),
            opens_with_all,
        )

    def _apply_frames(self, replay: _native.Replay) -> Iterator[StoredFrame]:
        """Gives each frame and keyframe after it has been applied."""
        numbers = {station: number for number, station in enumerate(self.selection.stations)}
        for frame in self.stored_frames():
            mark = frame.is_keyframe, frame.sequence, frame.time_ns, frame.clock_offset_ns // NS_PER_MS
            try:
                replay.apply(numbers[frame.station], mark, frame.data)
            except ValueError:
                self.note_malformed(frame.station, frame.time_ns)
            else:
                yield frame

    def _take_batch(self, replay: _native.Replay) -> Batch:
        (components, names, summaries), batch = replay.take_batch(), {}
        plans = {plan.native.number: plan for plan in self.tables.plans.values()}
        for number, (*keys, stays), decoded in components:
            plan, count, remaining = plans[number], len(stays), iter(decoded)
            keyed = zip(KEY_HEADINGS, keys, ((), self.selection.stations, (), names), strict=True)
            columns = [Series(heading, count, values, None, words) for heading, values, words in keyed]
            columns += [decoder.series(remaining, count) for decoder in plan.decoders]
            batch[plan.native.name] = RowBatch(
                count, {each.heading.name: each for each in columns}, stays.view(np.int64)
            )
        for name, count, by_name in summaries:
            columns = [decoder.series(iter(by_name[decoder.heading.name]), count) for decoder in SUMMARIES[name]]
            batch[name] = RowBatch(count, {each.heading.name: each for each in columns})
        return batch

    def _warn_if_narrowed(self) -> None:
        """Warns that a selection found nothing, for which the likeliest cause is a mistyped name or time."""
        if self.selection != Selection(self.selection.stations):
            log.warning("no entity is in the selection")
