"""What reports and exports cost in time and memory, and how that grows with a recording."""

import multiprocessing
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures import wait as wait_for
from functools import partial
from pathlib import Path

import psutil

import heat_engine
from benches.guns import record_gun_battle
from benches.reading import record
from benches.rounds import interleaved, median_ratio


def record_demo(path: Path, entity_count: int, seconds: int, interval_ms: int) -> Path:
    settings = heat_engine.Settings(capture_interval_ms=interval_ms)
    source = heat_engine.SyntheticSource(entity_count, settings)
    heat_engine.Recorder(source, [heat_engine.output(path)], settings).run(duration_seconds=seconds)
    return path


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _write(path: Path, format: str) -> None:
    recording, output = heat_engine.open(path), path.with_name(f"out.{format}")
    if format == "html":
        heat_engine.report(recording, output, overwrite=True)
    else:
        heat_engine.export(recording, output, format=format, overwrite=True)


def _cost(path: Path, format: str) -> tuple[float, int]:
    """The seconds and the peak of resident memory, in a process that does nothing else."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        process, peak_bytes = pool.submit(_own_id).result(), 0
        work = pool.submit(_seconds, partial(_write, path, format))
        while not wait_for([work], timeout=0.005).done or not peak_bytes:
            peak_bytes = max(peak_bytes, psutil.Process(process).memory_info().rss)
        return work.result(), peak_bytes


def _own_id() -> int:
    return psutil.Process().pid


def measure_reports(tiny: bool) -> dict[str, float]:
    """Memory for a shot is what a tenth as many do without. All are fired in 40 s, so none is let go before the end."""
    count = 200 if tiny else 200_000
    with tempfile.TemporaryDirectory() as name:
        _, few_bytes = _cost(record_gun_battle(Path(name) / "few.mcap", count // 10, 40), "html")
        seconds, many_bytes = _cost(record_gun_battle(Path(name) / "many.mcap", count, 40), "html")
        hour = record_demo(Path(name) / "hour.mcap", *((20, 60) if tiny else (10_000, 3600)), 15_000)
        hour_seconds, hour_bytes = _cost(hour, "html")
    return {
        "report_seconds_200k_shots": seconds,
        "report_bytes_per_shot": (many_bytes - few_bytes) / (count - count // 10),
        "report_seconds_10k_entities_hour": hour_seconds,
        "report_megabytes_10k_entities_hour": hour_bytes / 1e6,
    }


def measure_exports(tiny: bool) -> dict[str, float]:
    """Each ratio that is held to a target is the worst of three kinds of recording."""
    figures = {}
    with tempfile.TemporaryDirectory() as name:
        paths = {kind: Path(name) / f"{kind}.mcap" for kind in ("standard", "demo", "guns")}
        record(paths["standard"], 20 if tiny else 4000, 100)
        record_demo(paths["demo"], 20 if tiny else 1000, 2 if tiny else 60, 500)
        record_gun_battle(paths["guns"], 20 if tiny else 30_000, 60)
        for kind, path in paths.items():
            writers = {
                format: partial(_seconds, partial(_write, path, format)) for format in ("parquet", "csv", "acmi")
            }
            costs = interleaved(writers, 1 if tiny else 2)
            figures |= {f"{f}_vs_parquet_{kind}": median_ratio(costs[f], costs["parquet"]) for f in ("csv", "acmi")}
    worst = {f"{f}_vs_parquet": max(figures[f"{f}_vs_parquet_{kind}"] for kind in paths) for f in ("csv", "acmi")}
    return worst | figures


def measure_growth(tiny: bool) -> dict[str, float]:
    """Two stations see one gun, which fires ten times as fast. Parquet is made of a demo three times as long."""
    with tempfile.TemporaryDirectory() as name:
        folder, readers = Path(name), {}
        for size, count in (("few", 10 if tiny else 4000), ("many", 100 if tiny else 40_000)):
            paths = [record_gun_battle(folder / f"{size}-{s}.mcap", count, 30, 1, station=s) for s in ("east", "west")]
            if len(heat_engine.open(paths).table("engagements")) != count:
                raise AssertionError("the two stations' shots were not taken for the same")
            readers[size] = partial(_seconds, partial(heat_engine.open(paths).tables, "events", "engagements"))
        costs = interleaved(readers, 1 if tiny else 3)
        lengths = (1, 3) if tiny else (360, 1080)
        peaks = [_cost(record_demo(folder / f"{n}.mcap", 10 if tiny else 2000, n, 500), "parquet")[1] for n in lengths]
    return {
        "two_stations_cost_of_10x_shots": median_ratio(costs["many"], costs["few"]),
        "parquet_memory_of_3x_length": peaks[1] / peaks[0],
        "parquet_peak_megabytes": peaks[1] / 1e6,
    }
