"""The memory that the setting ExpectedEntities makes ready."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from types import SimpleNamespace

import psutil

import heat_engine as heat
from heat_engine import schema

MB = 1_000_000


def resident_bytes_around_a_first_frame_of_40_mb(path):
    layout = heat.ObjectLayout(key="id", name="callsign", components={schema.HealthComponent: {"health": "hp"}})
    units = [SimpleNamespace(id=number, callsign="x" * 1000, hp=1.0) for number in range(1, 40_001)]
    process = psutil.Process()
    at_first = process.memory_info().rss
    with heat.Writer(path, layout, settings=heat.Settings(expected_entities=100_000)) as writer:
        ready = process.memory_info().rss
        writer.write(units)
        return at_first, ready, process.memory_info().rss


def test_the_first_frame_is_made_in_it(tmp_path):
    # In a new process the allocator has nothing else to spare.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        at_first, ready, after = pool.submit(resident_bytes_around_a_first_frame_of_40_mb, tmp_path / "a.mcap").result()
    assert ready - at_first > 590 * MB
    # None is added. Only a huge buffer that has been outgrown is handed back at once.
    assert ready - 100 * MB < after < ready + 20 * MB
