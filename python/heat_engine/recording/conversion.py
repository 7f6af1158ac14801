"""Rewrites recordings with another compression, and cuts a stretch of time out of them."""

from pathlib import Path

from heat_engine.errors import UsageError
from heat_engine.nanoseconds import NS_PER_MS
from heat_engine.recording.recording import Recording, playback_of
from heat_engine.recording.selection import Time
from heat_engine.recording.state import shift_times
from heat_engine.schema import EntityState, SimulationFrame
from heat_engine.settings import Compression
from heat_engine.storage import (
    Joining,
    Merged,
    Paths,
    PathText,
    ShowProgress,
    Span,
    StoredFrame,
    check_new_recording,
    open_files,
)
from heat_engine.storage.excerpts import narrow


def convert(
    paths: Paths,
    output: PathText,
    *,
    compression: str = "zstd",
    start: Time | None = None,
    end: Time | None = None,
    overwrite: bool = False,
    progress: ShowProgress | None = None,
) -> Merged:
    """Writes files and folders as one recording, whose frames are theirs byte for byte.

    With `start` or `end`, which are as for `Recording.select`, it has only that stretch, and opens with the whole
    state at its start. `progress` is called with the share that is done, from 0 to 1.
    """
    output, chosen = Path(output), Compression.named(compression)
    check_new_recording(output, overwrite=overwrite)
    opened = open_files(paths, leaving_out=output)
    joining = Joining(opened, {})
    if start is not None or end is not None:
        _cut(joining, start, end)
    elif len(opened.files) == 1 and not opened.in_folders:
        joining.keep_identity()
    return joining.write(output, chosen, overwrite=overwrite, progress=progress)


def _cut(joining: Joining, start: Time | None, end: Time | None) -> None:
    recording = Recording(file.path for file in joining.files).select(start=start, end=end)
    playback = playback_of(recording)
    if playback.span.start_ns > playback.span.end_ns:
        raise UsageError(f"no frame is in the selection: the recording lasts {recording.duration_seconds:g} s")
    start_ns, end_ns = playback.selection.start_ns or 0, playback.selection.end_ns
    keyframes = [_keyframe_before(recording, station, start_ns) for station in recording.stations]
    narrow(joining, Span(start_ns) if end_ns is None else Span(start_ns, end_ns), list(filter(None, keyframes)))
    if not joining.sessions:
        raise UsageError("no frame is in the selection: it lies between two sessions")


def _keyframe_before(recording: Recording, station: str, time_ns: int) -> StoredFrame | None:
    """The keyframe that would follow a station's last frame before a time."""
    playback = playback_of(recording.select(stations=station))
    last = last_keyframe = None
    for last in playback.files.frames([station], time_ns, time_ns - 1):
        last_keyframe = last if last.is_keyframe else last_keyframe
    if last is None or last is last_keyframe:
        return last
    keyframe = SimulationFrame.FromString(last.data)
    for name in ("entities", "events", "removed_entity_ids"):
        keyframe.ClearField(name)
    if last_keyframe:
        keyframe.gated_components.extend(SimulationFrame.FromString(last_keyframe.data).gated_components)
    entities = playback.state_at(last.time_ns, dead_reckoning=False).values()
    state = SimulationFrame(entities=[EntityState(entity=entity) for entity in entities])
    shift_times(state, -(last.clock_offset_ns // NS_PER_MS))  # Stored frames are by the station's own clock.
    keyframe.MergeFrom(state)
    return last._replace(is_keyframe=True, data=keyframe.SerializeToString())
