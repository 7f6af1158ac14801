"""The entity updates a second that one station gets through a real broker, on the standard workload.

The station ticks as fast as the broker acknowledges, with no local file. The broker has default limits and runs on the
same machine. The time runs from the first tick to the last acknowledgement. Then a collector reads it all back and
joins it into a file, which must have every frame. A first round warms the broker up and is not counted.
"""

import tempfile
import time
from pathlib import Path
from statistics import median

import heat_engine
from benches.workload import Workload, WorkloadSource
from heat_engine.transports.kafka import KafkaOutput
from tests.stations.broker import MISSING, Broker, running_broker


def measure(tiny: bool) -> dict[str, float]:
    if MISSING:
        raise RuntimeError(f"the Kafka benchmark {MISSING}")
    entity_count, seconds, round_count = (100, 1, 1) if tiny else (10_000, 20, 3)
    with tempfile.TemporaryDirectory() as folder, running_broker(Path(folder), quick_start=tiny) as broker:
        rounds = [_round(broker, Path(folder), entity_count, seconds) for _ in range(1 + round_count)][1:]
    return {f"kafka_{name}": median(figures[name] for figures in rounds) for name in rounds[0]}


def _round(broker: Broker, folder: Path, entity_count: int, exercise_seconds: float) -> dict[str, float]:
    address = broker.new_topic()
    settings = heat_engine.Settings(kafka_spool_folder=str(folder / "spool"))
    output = KafkaOutput(address)
    recorder = heat_engine.Recorder(WorkloadSource(Workload(entity_count)), [output], settings)
    started_seconds, started_cpu_seconds = time.perf_counter(), time.process_time()
    [session] = recorder.run(duration_seconds=exercise_seconds).sessions
    output.finish()
    published_seconds, cpu_seconds = time.perf_counter(), time.process_time() - started_cpu_seconds
    merged = heat_engine.collect(address, folder / "collected.mcap", to_end=True, overwrite=True)
    collected_seconds = time.perf_counter()
    if merged.losses or sum(merged.frame_counts.values()) != session.frame_count:
        raise RuntimeError(f"not every frame came back: {merged}")
    logs = (folder / "data").glob(f"{address.rpartition('/')[2]}-*/*.log")
    updates = session.entity_update_count
    return {
        "published_updates_per_second": updates / (published_seconds - started_seconds),
        "station_cpu_ns_per_update": 1e9 * cpu_seconds / updates,
        "collected_updates_per_second": updates / (collected_seconds - published_seconds),
        "frame_bytes_per_update": session.written_bytes / updates,
        "broker_bytes_per_update": sum(path.stat().st_size for path in logs) / updates,
        "file_bytes_per_update": merged.path.stat().st_size / updates,
    }
