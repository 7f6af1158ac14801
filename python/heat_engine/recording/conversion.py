"""Rewrites recordings with another compression, and cuts a stretch of time out of them."""

from pathlib import Path

from heat_engine.errors import UsageError
from heat_engine.nanoseconds import NS_PER_MS, NS_PER_SECOND
from heat_engine.recording.recording import Recording
from heat_engine.recording.selection import Time, resolve_time_ns
from heat_engine.recording.state import shift_times
from heat_engine.schema import EntityState, SimulationFrame
from heat_engine.settings import Compression
from heat_engine.storage import (
    TIME_LIMIT_NS,
    FileSet,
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
    joining = Joining(open_files(paths, leaving_out=output), {})
    if start is not None or end is not None:
        _cut(joining, start, end)
    elif len(joining.files) == 1:
        joining.keep_identity()
    return joining.write(output, chosen, overwrite=overwrite, progress=progress)


def _cut(joining: Joining, start: Time | None, end: Time | None) -> None:
    paths = [file.path for file in joining.files]
    files = FileSet(paths, warns=False)
    start_ns = 0 if start is None else resolve_time_ns(start, files.start_time_ns)
    end_ns = TIME_LIMIT_NS if end is None else resolve_time_ns(end, files.start_time_ns)
    if end_ns < start_ns:
        raise UsageError("the selection ends before it starts")
    if start_ns > files.last_ns or end_ns < files.first_ns:
        first, last = ((time_ns - files.start_time_ns) / NS_PER_SECOND for time_ns in (files.first_ns, files.last_ns))
        raise UsageError(f"no frame is in the selection: the recording runs from {first:,.1f} s to {last:,.1f} s")
    recording = Recording(paths)
    keyframes = (_keyframe_before(files, recording, station, start_ns) for station in files.stations)
    narrow(joining, Span(start_ns, end_ns), list(filter(None, keyframes)))


def _keyframe_before(files: FileSet, recording: Recording, station: str, time_ns: int) -> StoredFrame | None:
    """The keyframe that would follow a station's last frame before a time."""
    last = last_keyframe = None
    for last in files.frames([station], time_ns, time_ns - 1):
        last_keyframe = last if last.is_keyframe else last_keyframe
    if last is None or last is last_keyframe:
        return last
    keyframe = SimulationFrame.FromString(last.data)
    for name in ("entities", "events", "removed_entity_ids"):
        keyframe.ClearField(name)
    if last_keyframe:
        keyframe.gated_components.extend(SimulationFrame.FromString(last_keyframe.data).gated_components)
    # Halfway between the two, so that rounding cannot take it past either.
    seconds = ((last.time_ns + time_ns) // 2 - files.start_time_ns) / NS_PER_SECOND
    entities = recording.select(stations=station).state_at(seconds).values()
    state = SimulationFrame(entities=[EntityState(entity=entity) for entity in entities])
    shift_times(state, -(last.clock_offset_ns // NS_PER_MS))  # Stored frames are by the station's own clock.
    keyframe.MergeFrom(state)
    return last._replace(is_keyframe=True, data=keyframe.SerializeToString())
