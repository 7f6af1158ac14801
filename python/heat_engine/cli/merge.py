"""`heat merge`."""

from pathlib import Path
from typing import Annotated

import typer

from heat_engine import stations
from heat_engine.cli.console import ExitStatus, listed, print_facts, size_text
from heat_engine.cli.options import ForceOption
from heat_engine.cli.reading import loss_facts, working
from heat_engine.errors import UsageError
from heat_engine.settings import Compression

OutputOption = Annotated[Path, typer.Option("-o", "--output", metavar="FILE.mcap", help="The recording to write.")]
CompressionOption = Annotated[
    Compression | None,
    typer.Option(case_sensitive=False, help="delta is the smallest, and only heat reads it.  [default: zstd]"),
]
OffsetOption = Annotated[
    list[str] | None,
    typer.Option("--offset", metavar="STATION=SECONDS", help="Add this to a station's times. May repeat."),
]


def merge(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Recordings, and folders of them.")],
    output: OutputOption,
    offset: OffsetOption = None,
    compression: CompressionOption = None,
    force: ForceOption = False,
) -> ExitStatus:
    """Join several stations' recordings into one."""
    offsets, chosen = parse_offsets(offset), compression or Compression.ZSTD
    with working(output) as progress:
        merged = stations.merge(
            files, output, clock_offsets_seconds=offsets, compression=chosen, overwrite=force, progress=progress
        )
    return report(merged)


def parse_offsets(assignments: list[str] | None) -> dict[str, float]:
    offsets: dict[str, float] = {}
    for assignment in assignments or ():
        station, _, seconds = (text.strip() for text in assignment.rpartition("="))
        if station in offsets:
            raise UsageError(f"--offset is given twice for {station}")
        try:
            offsets[station] = float(seconds if station else "")
        except ValueError:
            raise UsageError(f"--offset takes STATION=SECONDS, such as cockpit=-1.5, not '{assignment}'") from None
    return offsets


def report(merged: stations.Merged) -> ExitStatus:
    print_facts(
        [
            ("wrote", f"{merged.path} ({size_text(merged.path.stat().st_size)})"),
            ("sessions", f"{merged.session_count:,}"),
            *listed("frames", {f"of {station}": count for station, count in merged.frame_counts.items()}),
            ("duplicates", f"{merged.duplicate_count:,} dropped" if merged.duplicate_count else None),
            *loss_facts(merged.losses, merged.missing),
        ]
    )
    return ExitStatus.DATA_LOST if merged.losses or merged.missing else ExitStatus.DONE
