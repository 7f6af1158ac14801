"""Joins recordings into one, in time order."""

import math
from collections.abc import Mapping
from pathlib import Path

from heat_engine.errors import UsageError
from heat_engine.settings import Compression
from heat_engine.storage import Joining, Merged, Paths, PathText, ShowProgress, check_new_recording, open_files


def merge(
    paths: Paths,
    output: PathText,
    *,
    clock_offsets_seconds: Mapping[str, float] | None = None,
    compression: str = "zstd",
    overwrite: bool = False,
    progress: ShowProgress | None = None,
) -> Merged:
    """Joins files, and the .mcap files of folders. `clock_offsets_seconds` are added to those stations' times.

    `progress` is called with the share that is done, from 0 to 1.
    """
    output, offsets_ns, chosen = Path(output), offsets_in_ns(clock_offsets_seconds), Compression.named(compression)
    check_new_recording(output, overwrite=overwrite)
    joining = Joining(open_files(paths, leaving_out=output), offsets_ns)
    if unknown := sorted(offsets_ns.keys() - joining.clocks.keys()):
        raise UsageError(f"there is no station '{unknown[0]}' to offset: the stations are {', '.join(joining.clocks)}")
    return joining.write(output, chosen, overwrite=overwrite, progress=progress)


def offsets_in_ns(offsets_seconds: Mapping[str, float] | None) -> dict[str, int]:
    for station, seconds in (offsets_seconds or {}).items():
        if not math.isfinite(seconds * 1e9):
            raise UsageError(f"the clock offset of {station} should be a number of seconds")
    return {station: round(seconds * 1e9) for station, seconds in (offsets_seconds or {}).items()}
