"""The plug-in's share of a MACE frame, in the stand-in host under Mono, with `heat record` asking for every frame.

The plug-in leaves to its own thread what does not fit in its share, so the rate of whole pictures stands beside it.
"""

import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.mace import stand_in
from tests.support import start_heat

_WARM_UP_FRAMES = 20


def measure(tiny: bool) -> dict[str, float]:
    """Milliseconds at 10,000 entities, of which a third carry all equipment, 2 emitters and 4 contacts."""
    entity_count, frame_count = (100, 5) if tiny else (10_000, 200)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        stand_in.build(folder)
        mace = stand_in.StandIn(folder, folder / "complete")
        options = ("-o", folder / "crowd.mcap", "--interval-ms", 20, "--set", "Compression=none")
        with start_heat("record", mace.address, *options), mace.running() as obey:
            obey(f"crowd {entity_count}", "enter Running", f"time {_WARM_UP_FRAMES}")
            started = time.perf_counter()
            frames_ms = [float(word) for word in obey(f"time {frame_count}").split()]
            pictures_per_second = len(frames_ms) / (time.perf_counter() - started)
            throwing_ms = [float(word) for word in obey("break", f"time {frame_count // 4}").split()]
    return {
        "mace_plugin_ms": statistics.median(frames_ms),
        "mace_plugin_p95_ms": statistics.quantiles(frames_ms, n=20, method="inclusive")[-1],
        "mace_plugin_throwing_ms": statistics.median(throwing_ms),
        "mace_pictures_per_second": pictures_per_second,
    }
