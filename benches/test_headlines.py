"""Keeps the headline benchmarks working. No timing is asserted."""

import json
import math
import subprocess
import sys
from pathlib import Path

import pytest

from benches import catalogue
from tests.stations import broker
from tests.support import program


@pytest.mark.parametrize("name", catalogue.NAMES)
def test_it_runs_at_a_tiny_size(tmp_path, name):
    if name == "plug-in":
        program("mono")
    if name == "kafka" and broker.MISSING:
        pytest.skip(broker.MISSING)
    command = [sys.executable, "-m", "benches", "--tiny", "--only", name, "--json", tmp_path / "figures.json"]
    table = subprocess.run(command, cwd=Path(__file__).parents[1], check=True, stdout=subprocess.PIPE, text=True).stdout
    figures = json.loads((tmp_path / "figures.json").read_text())
    assert figures and all(math.isfinite(value) and figure in table for figure, value in figures.items())
