"""Every benchmark, and the targets that their figures are held to."""

from collections.abc import Callable
from pkgutil import resolve_name

Measure = Callable[[bool], dict[str, float]]
"""Gives figures by name. Told to be tiny, it only shows that it works."""

_BENCHMARKS = {
    "memcpy": "ticks:against_memcpy",
    "encoders": "ticks:against_encoders",
    "mace": "ticks:against_mace",
    "files": "files:measure",
    "real-time": "real_time:measure",
    "memory": "memory:measure",
    "reading": "reading:measure",
    "dis": "dis_rates:measure",
    "plug-in": "mace_plugin:measure",
    "simconnect": "simconnect:measure",
    "kafka": "kafka:measure",
}
NAMES = list(_BENCHMARKS)

AT_MOST = {"tick_vs_memcpy_10k": 2.5, "tick_vs_memcpy_100k": 2, "mace_vs_standard": 8, "bytes_per_entity": 2000}
AT_LEAST = {
    "tick_vs_python": 80,
    "tick_vs_prost": 2.5,
    "file_vs_rerun": 1.5,
    "file_vs_foxglove": 2,
    "on_time_1k_1ms": 0.99,
    "on_time_10k_10ms": 0.99,
    "on_time_100k_50ms": 0.99,
    "dis_vs_opendis": 20,
    "read_vs_python": 20,
}


def benchmark(name: str) -> Measure:
    """Imports it only now, since some bring large packages with them."""
    measure: Measure = resolve_name(f"benches.{_BENCHMARKS[name]}")
    return measure
