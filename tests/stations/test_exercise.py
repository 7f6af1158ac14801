import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import heat_engine
from tests.stations.files import messages, of, spooled_bytes, wait_until

STATIONS = ["mace-1", "mace-2", "cockpit-1", "cockpit-2"]


def test_four_stations_with_a_restart_and_a_broker_that_is_killed(broker, tmp_path, home, caplog):
    address, output = broker.new_topic(4), tmp_path / "exercise.mcap"
    caplog.set_level("INFO", "heat_engine")
    stop = threading.Event()

    def start(station):
        command = [sys.executable, "-m", "tests.stations.station", station, address, tmp_path / station]
        process = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, cwd=Path(__file__).parents[2]))
        stack.callback(process.kill)
        return process

    def finish(*processes):
        for process in processes:
            process.stdin.close()
        assert [process.wait(150) for process in processes] == [0] * len(processes)

    with ExitStack() as stack:
        collecting = stack.enter_context(ThreadPoolExecutor()).submit(heat_engine.collect, address, output, stop=stop)
        stack.callback(stop.set)
        processes = [start(station) for station in STATIONS]
        wait_until(lambda: caplog.text.count("has joined") == 4 and spooled_bytes(home) == 0)

        broker.kill()
        try:
            wait_until(lambda: len({path.parent for path in home.rglob("*.spool")}) == 4)
            finish(processes[0])
            processes[0] = start(STATIONS[0])
            wait_until(lambda: len(list((tmp_path / STATIONS[0]).iterdir())) == 2)
        finally:
            broker.start()
        wait_until(lambda: caplog.text.count("has joined") == 5 and spooled_bytes(home) == 0)

        finish(*processes)
        assert spooled_bytes(home) == 0
        stop.set()
        assert collecting.result().session_count == 5

    assert heat_engine.collect(address, output, to_end=True).losses == {}
    collected = messages(output)
    for station in STATIONS:
        local = messages(*sorted((tmp_path / station).iterdir()))
        assert of(station, collected) == local and len(local) > 5
    assert [message[3] for message in collected] == sorted(message[3] for message in collected)
