"""Tables as Parquet files. Import it only after `require_arrow`."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from heat_engine.recording import Recording, arrow
from heat_engine.recording.columns import Heading
from heat_engine.recording.playback import Progress
from heat_engine.recording.tables import SUMMARY_HEADINGS

# Values compress best along one entity's track, so a row group should hold many ticks even of a large exercise.
_ROW_GROUP_BYTES = 128 << 20
_PAGE_ROWS = 200_000


def write_parquet(recording: Recording, folder: Path, progress: Progress | None) -> None:
    tables = recording._tables
    with ExitStack() as stack:

        def open_writer(name: str) -> pq.ParquetWriter:
            return stack.enter_context(_writer(folder / f"{name}.parquet", tables.headings[name]))

        writers = {name: open_writer(name) for name in SUMMARY_HEADINGS}
        for name, rows in tables.read(recording._selection, tables.headings, _ROW_GROUP_BYTES, progress):
            if name not in writers:
                writers[name] = open_writer(name)
            batch = arrow.record_batch(rows)
            if rows.lives is not None:
                batch = batch.take(np.argsort(rows.lives, kind="stable"))
            writers[name].write_batch(batch, row_group_size=len(batch))


def _writer(path: Path, headings: list[Heading]) -> pq.ParquetWriter:
    leaves = list(_leaves(headings))
    floats = [stored for stored, heading in leaves if heading.type.startswith("float")]
    units = {stored.replace(".list.element", ""): heading.unit for stored, heading in leaves if heading.unit}
    return pq.ParquetWriter(
        path,
        # Arrow's readers find each unit on its field, and all others find them here.
        arrow.schema(headings).with_metadata({"heat.units": json.dumps(units)}),
        compression="zstd",
        use_byte_stream_split=floats,
        use_dictionary=[stored for stored, _ in leaves if stored not in floats],
        max_rows_per_page=_PAGE_ROWS,
    )


def _leaves(headings: list[Heading] | tuple[Heading, ...], prefix: str = "") -> Iterator[tuple[str, Heading]]:
    """Each column that holds values, by its path in the file."""
    for heading in headings:
        path = ".".join(filter(None, [prefix, heading.name]))
        if heading.type == "list":
            yield from _leaves(heading.inner, f"{path}.list.element")
        else:
            yield path, heading
