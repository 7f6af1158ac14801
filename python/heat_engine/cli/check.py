"""`heat check` and `heat config`."""

import json
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from pydantic.alias_generators import to_pascal

from heat_engine import api, preflight
from heat_engine.cli.console import ExitStatus, labelled, listed, print_facts, print_lines, say, size_text
from heat_engine.cli.options import (
    ConfigOption,
    IntervalOption,
    SetOption,
    SourceArgument,
    UserOption,
    load_settings,
    positive_seconds,
)
from heat_engine.cli.overview import entities_overview, traffic_overview
from heat_engine.errors import SourceError
from heat_engine.schema import HeatUserComponent
from heat_engine.settings import Settings
from heat_engine.storage import SESSION_NOTE
from heat_engine.transports.disk_space import hours_text

_TEXT_WIDTH = 105
_LEAST_SAVING = 0.01


def check(
    source: SourceArgument,
    folder: Annotated[
        Path, typer.Option("-o", "--output", metavar="FOLDER", help="Where the recording will go.")
    ] = Path(),
    duration: Annotated[float, typer.Option(metavar="S", callback=positive_seconds, help="How long to listen.")] = 10,
    interval_ms: IntervalOption = None,
    user: UserOption = None,
    config: ConfigOption = None,
    assignments: SetOption = None,
) -> ExitStatus:
    """Listen before the exercise, and say what would be recorded."""
    settings = load_settings(config, assignments, capture_interval_ms=interval_ms, user=user)
    folder = folder.parent if folder.suffix.lower() == ".mcap" else folder
    say(f"making a trial recording of {duration:g} s, which is not kept")
    found = preflight.check(api.source(source, settings), settings, duration_seconds=duration, folder=folder)
    traffic = labelled(traffic_overview(found.traffic))
    if found.info is None or not found.info.entities:
        print_facts(traffic)
        raise SourceError(f"nothing would be recorded: {' '.join(source)} showed no entity in {duration:g} s")
    info, hours = found.info, found.disk_hours
    is_attached = HeatUserComponent.DESCRIPTOR.name in found.filled
    operator = f"{info.user}, on {'an' if is_attached else 'no'} entity" if info.user else "none is set"
    lasting = f": {hours_text(hours)}" if hours is not None else ""
    notes = [f"{note.kind}: {note.text}" for note in info.notes if note.kind != SESSION_NOTE]
    print_facts(
        [
            ("source", info.source),
            ("entities", f"{info.entities:,}, in {info.entity_updates:,} updates over {info.duration_seconds:.1f} s"),
            *labelled(entities_overview(found.entity_counts, found.last_shots)),
            *listed("events", info.events),
            *traffic,
            *labelled(
                {"filled": _field_lines(found.filled), "not filled": _field_lines(found.unfilled), "notes": notes}
            ),
            ("operator", operator),
            ("data rate", f"{size_text(round(found.bytes_per_second))}/s" if lasting else "too little to measure"),
            ("disk", f"{size_text(found.free_bytes)} free in {folder.resolve()}{lasting}"),
            ("with delta", _delta_saving(found)),
            *listed("LOST", info.losses),
        ]
    )
    return ExitStatus.DATA_LOST if info.losses else ExitStatus.DONE


def _delta_saving(found: preflight.Preflight) -> str | None:
    if not (found.bytes_per_second and (rate := found.delta_bytes_per_second)):
        return None
    if (saved := 1 - rate / found.bytes_per_second) < _LEAST_SAVING:
        return "this trial would be no smaller"
    hours = replace(found, bytes_per_second=rate).disk_hours or 0
    return f"{size_text(round(rate))}/s, {saved:.0%} less: {hours_text(hours)} with --set Compression=delta"


def _field_lines(fields: Mapping[str, list[str]]) -> Iterator[str]:
    for component, names in fields.items():
        yield from textwrap.wrap(f"{component}: {', '.join(names)}", _TEXT_WIDTH, subsequent_indent="    ")


def config() -> None:
    """Print a settings file, with every setting explained."""
    lines = ["# Settings for heat_engine. Save this as UTF-8, remove the # before what you change, and pass --config."]
    defaults = Settings().as_recorded()
    for group in Settings.__bases__:
        for name, field in group.model_fields.items():  # type: ignore[attr-defined]
            explanation = textwrap.wrap((field.description or "").replace("`", ""), _TEXT_WIDTH)
            default = defaults.get(to_pascal(name), {})
            value = '""' if default is None else json.dumps(default, ensure_ascii=False)
            lines += ["", *(f"# {line}" for line in explanation), f"#{to_pascal(name)} = {value}"]
    print_lines(lines)
