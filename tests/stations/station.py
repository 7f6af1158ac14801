"""A live station in a process of its own: NAME OUTPUT... It records until its standard input is closed."""

import logging
import sys
import threading

import heat_engine

if __name__ == "__main__":
    logging.basicConfig()
    settings = heat_engine.Settings(station=sys.argv[1], capture_interval_ms=200, shutdown_seconds=120)
    source = heat_engine.SyntheticSource(20, settings, real_time=True)
    recorder = heat_engine.Recorder(source, [heat_engine.output(address) for address in sys.argv[2:]], settings)
    threading.Thread(target=lambda: (sys.stdin.read(), recorder.finish()), daemon=True).start()
    sys.exit(bool(recorder.run().losses))
