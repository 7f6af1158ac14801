"""The time that the plug-in takes from MACE's thread, in the stand-in host under Mono, while `heat record` runs.

The host times its call of the frame event, which at this size has no deadline in it. The equipment is copied after the
frame, so the rate of whole pictures that reach the file stands beside it. The host runs 50 frames a second.
"""

import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from mcap.reader import make_reader

from heat_engine.nanoseconds import NS_PER_SECOND
from tests.mace import stand_in
from tests.support.command import interrupt, start_heat

_WARM_UP_FRAMES = 50


def measure(tiny: bool) -> dict[str, float]:
    """Milliseconds at 10,000 entities, of which a third carry all equipment, 2 emitters and 4 contacts."""
    entity_count, frame_count = (100, 8) if tiny else (10_000, 200)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        stand_in.build(folder)
        mace = stand_in.StandIn(folder, folder / "complete")
        options = ("-o", folder / "crowd.mcap", "--interval-ms", 20, "--set", "Compression=lz4")
        with start_heat("record", mace.address, *options) as recorder, mace.running() as obey:
            obey(f"crowd {entity_count}", "enter Running", f"time {_WARM_UP_FRAMES}")
            started_ns = time.time_ns()
            frames_ms = [float(word) for word in obey(f"time {frame_count}").split()]
            ended_ns = time.time_ns()
            throwing_ms = [float(word) for word in obey("break", f"time {frame_count // 4}").split()]
            interrupt(recorder)
            recorder.communicate(timeout=60)
        picture_count = _frame_count(folder / "crowd.mcap", started_ns, ended_ns, least_bytes=50 * entity_count)
    return {
        "mace_plugin_ms": statistics.median(frames_ms),
        "mace_plugin_p95_ms": statistics.quantiles(frames_ms, n=20, method="inclusive")[-1],
        "mace_plugin_throwing_ms": statistics.median(throwing_ms),
        "mace_pictures_per_second": picture_count / (ended_ns - started_ns) * NS_PER_SECOND,
    }


def _frame_count(path: Path, from_ns: int, to_ns: int, *, least_bytes: int) -> int:
    with path.open("rb") as file:
        frames = make_reader(file).iter_messages("/heat/frames", from_ns, to_ns)
        return sum(len(frame.data) >= least_bytes for _, _, frame in frames)
