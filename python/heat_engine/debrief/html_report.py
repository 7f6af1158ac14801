"""The debrief as one HTML file, with its data, scripts and styles inside."""

import base64
import hashlib
import json
import zlib
from importlib.resources import files
from os import PathLike
from pathlib import Path
from string import Template

from heat_engine.debrief.opening import opened
from heat_engine.debrief.report_data import ReportData
from heat_engine.debrief.staging import staged_file
from heat_engine.recording import Recording
from heat_engine.storage import Paths, ShowProgress

SIZE_LIMIT_BYTES = 19_500_000

_LEAFLET, _UPLOT = "vendor/leaflet-1.9.4", "vendor/uplot-1.6.32"
_STYLES = [f"{_LEAFLET}/leaflet.css", f"{_UPLOT}/uPlot.min.css", "report.css"]
_LIBRARIES = [f"{_LEAFLET}/leaflet.js", f"{_UPLOT}/uPlot.iife.min.js"]
_SCRIPTS = ["text.js", "data.js", "symbols.js", "map.js", "timeline.js", "chart.js", "lists.js", "health.js", "main.js"]


def report(
    recording: Recording | Paths,
    output: str | PathLike[str],
    *,
    overwrite: bool = False,
    progress: ShowProgress | None = None,
) -> None:
    """Writes a debrief of what is selected, as one HTML file of under 20 MB that needs no network.

    `recording` may also be whatever `open` takes. Nothing appears under `output` until it is whole. `progress` is
    called with the share that is done, from 0 to 1.
    """
    recording = opened(recording)
    with staged_file(Path(output), overwrite) as file:
        data, share = ReportData(recording, progress), 1.0
        while len(page := _page(data, share)) > SIZE_LIMIT_BYTES and share > 0.001:
            share *= 0.7
        file.write_bytes(page)


def _page(data: ReportData, share: float) -> bytes:
    facts, points = data.packed(share)
    libraries = "\n".join(_read(name).partition("//# sourceMappingURL")[0] for name in _LIBRARIES)
    script = f'{libraries}\n(() => {{\n"use strict";\n{"".join(map(_read, _SCRIPTS))}}})();'
    return (
        Template(_read("report.html"))
        .substitute(
            licences="\n".join(_read(f"{library}/LICENSE") for library in (_LEAFLET, _UPLOT)),
            style="\n".join(map(_read, _STYLES)),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            # As base64, nothing that a user wrote can be taken for markup.
            facts=_encoded(json.dumps(facts, separators=(",", ":"), allow_nan=False, check_circular=False).encode()),
            points=_encoded(points),
        )
        .encode()
    )


def _read(name: str) -> str:
    return files("heat_engine.debrief").joinpath("page", *name.split("/")).read_text(encoding="utf-8")


def _encoded(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data)).decode()
