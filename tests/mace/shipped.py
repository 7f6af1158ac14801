"""What a plug-in with the shipped binding table says of it."""

import csv
from pathlib import Path

from heat_engine.sources.mace.coverage import NO_MEMBER

with (Path(__file__).parents[2] / "plugins/mace/HeatBridge.bindings.csv").open(encoding="utf-8", newline="") as _file:
    _ENTRIES = list(csv.DictReader(_file))

UNBOUND = {entry["field"]: NO_MEMBER for entry in _ENTRIES if not entry["member"]}
UNVERIFIED = [entry["field"] for entry in _ENTRIES if entry["member"] and entry["verified"] == "no"]
