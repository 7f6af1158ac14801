"""The file names of capture sessions."""

import re
from datetime import UTC, datetime
from pathlib import Path

from heat_engine.nanoseconds import NS_PER_SECOND

SUFFIX = ".mcap"
# A name has 255 bytes, and a letter takes up to four.
_STATION_LETTERS = 50


def session_file_name(station: str, start_time_ns: int) -> str:
    """A name that sorts by time, and that Windows allows."""
    start = datetime.fromtimestamp(start_time_ns // NS_PER_SECOND, UTC)
    safe_station = re.sub(r"[^\w-]+", "_", station)[:_STATION_LETTERS]
    return f"{safe_station}_{start:%Y%m%dT%H%M%SZ}{SUFFIX}"


def part_path(first: Path, part: int) -> Path:
    """Where a split session goes on: run.mcap, run.part2.mcap, run.part3.mcap."""
    return first.with_name(f"{first.stem}.part{part}{first.suffix}")
