"""Makes a whole, indexed file out of what can be read of a cut or damaged one."""

from collections import Counter
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from heat_engine import _native, file_format
from heat_engine.errors import OutputError
from heat_engine.recording.file import RecordingFile
from heat_engine.recording.sessions import Session, read_sessions
from heat_engine.writing import open_writer, staged

_QUEUE_BYTES = 64 << 20
_MISSING = "frames missing from a damaged file"


@dataclass(frozen=True)
class Recovery:
    frame_count: int
    missing_frame_count: int
    """Those between frames that were saved. How many followed a cut, nothing can tell."""
    fault: str | None
    """What was wrong with the file, if anything."""


def recover(path: str | PathLike[str], output: str | PathLike[str], *, overwrite: bool = False) -> Recovery:
    """Writes all that can be read of `path` to `output`, with a note of what was wrong. `path` is left as it is."""
    file, output = RecordingFile(path), Path(output)
    if output.exists() and output.samefile(file.path):
        raise OutputError(f"cannot write {output}: it is the file that is being recovered")
    sessions = read_sessions([file])
    with staged(output, overwrite=overwrite) as partial:
        writer = open_writer(partial, descriptors=file.descriptors)
        try:
            _copy_records(file, sessions, writer)
            frame_count, missing = _copy_frames(file, sessions, writer)
            for session in {session.station: session for session in sessions}.values():
                _write_findings(session, file, missing[session.station], writer)
        finally:
            writer.close()
    return Recovery(frame_count, missing.total(), file.fault)


def _origin(session: Session) -> dict[str, str]:
    return {"station": session.station, "session_id": session.id}


def _copy_records(file: RecordingFile, sessions: list[Session], writer: _native.Writer) -> None:
    if not any(name == file_format.HEADER_RECORD for name, _ in file.records):
        for session in sessions:
            header = {"format_version": str(session.format_version), "start_time_ns": str(session.start_time_ns)}
            writer.write_metadata(file_format.HEADER_RECORD, _origin(session) | header)
    for name, fields in file.records:
        writer.write_metadata(name, fields)


def _copy_frames(file: RecordingFile, sessions: list[Session], writer: _native.Writer) -> tuple[int, Counter[str]]:
    """Gives how many frames there are, and by station how many are missing between them."""
    for number, channel in file.channels.items():
        topic = file_format.KEYFRAMES_TOPIC if channel.is_keyframes else file_format.FRAMES_TOPIC
        offset = {"clock_offset_ns": str(channel.clock_offset_ns)} if channel.clock_offset_ns else {}
        writer.write_channel(number, topic, {"station": channel.station} | offset)
    numbers = {tuple(channel): number for number, channel in file.channels.items()}
    frame_count, missing, last_sequences = 0, Counter[str](), dict[str, int]()
    # The frames before a later part's first are in other files, and only its keyframe says how many they are.
    continued = {session.station for session in sessions if min(session.parts, default=1) > 1}
    for frame in file.messages():
        while writer.queued_bytes >= _QUEUE_BYTES:
            writer.wait_for_room(_QUEUE_BYTES, 100)
        channel_number = numbers[frame.station, frame.is_keyframe, frame.clock_offset_ns]
        writer.write(channel_number, frame.sequence, frame.time_ns, frame.data)
        sequence_before = frame.sequence if frame.is_keyframe else frame.sequence - 1
        if frame.station in last_sequences or not (frame.is_keyframe or frame.station in continued):
            missing[frame.station] += max(0, sequence_before - last_sequences.get(frame.station, 0))
        last_sequences[frame.station] = frame.sequence
        frame_count += not frame.is_keyframe
    # In a sound file, a gap is one that the recorder has already counted.
    return frame_count, missing if file.is_damaged else Counter()


def _write_findings(session: Session, file: RecordingFile, missing_count: int, writer: _native.Writer) -> None:
    if file.fault:
        end_ns = (file.span_ns(session.station) or (0, session.start_time_ns))[1]
        note = {"time_ns": str(end_ns), "kind": "recovered", "text": f"from {file.path.name!a}: {file.fault}"}
        writer.write_metadata(file_format.NOTE_RECORD, _origin(session) | note)
    if missing_count:
        fields = file_format.counter_fields(session.counts, session.losses | {_MISSING: missing_count})
        writer.write_metadata(file_format.COUNTERS_RECORD, _origin(session) | fields)
