"""`heat info` and `heat dump`."""

import dataclasses
import json
from pathlib import Path
from typing import Annotated

import typer
from google.protobuf.json_format import MessageToDict

from heat_engine.cli.console import ExitStatus, listed, print_facts, print_lines, say, size_text, time_text
from heat_engine.recording import Recording, RecordingInfo, read_info

FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A recording.")]

_SHOWN_NOTE_LIMIT = 20


def info(
    file: FileArgument, as_json: Annotated[bool, typer.Option("--json", help="Print it all, as JSON.")] = False
) -> ExitStatus:
    """Say what a recording holds, and whether anything was lost."""
    found = read_info(file)
    if as_json:
        print_lines([json.dumps(dataclasses.asdict(found), indent=2, ensure_ascii=False)])
    else:
        _print_info(found)
    return ExitStatus.DATA_LOST if _is_faulty(file, found.fault) or found.losses else ExitStatus.DONE


def dump(
    file: FileArgument,
    keyframes: Annotated[bool, typer.Option("--keyframes", help="Print the keyframes instead.")] = False,
) -> ExitStatus:
    """Print a recording's frames as JSON, one to a line."""
    recording = Recording(file)
    frames = recording.keyframes() if keyframes else recording.frames()
    print_lines(json.dumps(MessageToDict(f, preserving_proto_field_name=True), ensure_ascii=False) for f in frames)
    return ExitStatus.DATA_LOST if _is_faulty(file, recording.fault) else ExitStatus.DONE


def _is_faulty(file: Path, fault: str | None) -> bool:
    if fault:
        say(f"warning: {file} could not be read to its end: {fault}")
    return fault is not None


def _print_info(found: RecordingInfo) -> None:
    notes = [f"{(note.time_ns - found.start_time_ns) / 1e9:+,.3f} s {note.kind}: {note.text}" for note in found.notes]
    if len(notes) > _SHOWN_NOTE_LIMIT:
        notes[_SHOWN_NOTE_LIMIT:] = [f"and {len(notes) - _SHOWN_NOTE_LIMIT:,} more, which --json shows"]
    print_facts(
        [
            ("file", f"{found.path} ({size_text(found.size_bytes)}, format {found.format_version})"),
            ("source", found.source),
            ("mission", found.mission),
            ("station", found.station),
            ("user", found.user),
            ("start", time_text(found.start_time_ns)),
            ("duration", f"{found.duration_seconds:,.1f} s"),
            ("frames", f"{found.frames:,}, and {found.keyframes:,} keyframes"),
            ("entities", f"{found.entities:,}, in {found.entity_updates:,} updates"),
            *listed("components", found.components),
            *listed("events", found.events),
            *[("" if number else "notes", note) for number, note in enumerate(notes)],
            *listed("counted", found.counts),
            *(listed("LOST", found.losses) or [("lost", "all after the fault" if found.fault else "nothing")]),
        ]
    )
