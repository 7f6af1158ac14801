"""Keeps the headline benchmarks working. No timing is asserted."""

import json
import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import pytest

from benches import __main__ as command_line
from benches import catalogue


@pytest.mark.parametrize("name", catalogue.NAMES)
def test_it_runs_at_a_tiny_size(tmp_path, name):
    if reason := catalogue.missing_for(name):
        pytest.skip(reason)
    command = [sys.executable, "-m", "benches", "--tiny", "--only", name, "--json", tmp_path / "figures.json"]
    table = subprocess.run(command, cwd=Path(__file__).parents[1], check=True, stdout=subprocess.PIPE, text=True).stdout
    figures = json.loads((tmp_path / "figures.json").read_text())
    assert figures and all(math.isfinite(value) and figure in table for figure, value in figures.items())


@pytest.mark.parametrize(("value", "is_missed"), [(10, False), (10.1, True), (math.nan, True)])
def test_a_missed_target_fails_the_run(monkeypatch, value, is_missed):
    monkeypatch.setattr(command_line, "ProcessPoolExecutor", lambda *_: ThreadPoolExecutor())
    monkeypatch.setattr(catalogue, "benchmark", lambda _: lambda tiny: {"mace_vs_standard": value})
    monkeypatch.setattr(sys, "argv", ["benches", "--only", "mace"])
    with pytest.raises(SystemExit, match="mace_vs_standard") if is_missed else nullcontext():
        command_line.main()


def test_a_benchmark_whose_program_is_missing_is_skipped_with_the_reason():
    command = [sys.executable, "-m", "benches", "--only", "kafka", "--only", "plug-in"]
    variables = os.environ | {"PATH": str(Path(sys.executable).parent), "JAVA_HOME": ""}
    done = subprocess.run(command, cwd=Path(__file__).parents[1], env=variables, capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.count("is skipped: it needs") == 2
