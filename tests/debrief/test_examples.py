"""The programs in examples/, run as a user would."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import heat_engine
from tests.support import read_stored

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(name, *arguments, cwd):
    command = [sys.executable, EXAMPLES / name, *arguments]
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True, timeout=120).stdout


def test_a_source_of_ones_own(tmp_path):
    run("own_source.py", cwd=tmp_path)
    world = heat_engine.open(tmp_path / "balloons.mcap").state_at(10)
    altitudes = {entity.name: entity.components[0].world_position.altitude for entity in world.values()}
    assert altitudes == dict.fromkeys(["Alto", "Cirrus", "Nimbus"], pytest.approx(160 * 0.3048))


def test_capture_embedded_in_another_program(tmp_path):
    assert re.findall(r" s  (.*)", run("embedded_capture.py", cwd=tmp_path)) == [
        "Briefing",
        "First pass",
        "Second pass",
    ]


def test_a_duckdb_query_over_an_export(tmp_path, demo):
    shots = re.findall(r"of (\d+) hit", run("query_with_duckdb.py", demo, cwd=tmp_path))
    assert sum(map(int, shots)) == read_stored(demo).verbs["FIRED"] > 0
