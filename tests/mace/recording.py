"""A recorder on a thread beside the test."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import heat_engine
from tests.mace.expected import USER
from tests.support import components, read_stored


def wait_until(is_true, seconds=30):
    deadline = time.monotonic() + seconds
    while not is_true():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


@contextmanager
def recording(address, path, make_source=heat_engine.source, **settings):
    """After the block, what it gave also has the `summary` and the stored `sessions`."""
    settings = heat_engine.Settings(**{"CaptureIntervalMs": 20, "User": USER} | settings)
    source = make_source(address, settings)
    run = SimpleNamespace(source=source, recorder=heat_engine.Recorder(source, [heat_engine.output(path)], settings))
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run.recorder.run)
        try:
            yield run
        finally:
            run.recorder.finish()
            run.summary = running.result()
    run.sessions = [read_stored(session.locations[0]) for session in run.summary.sessions]


def history(stored, key, component):
    """Each publication of one entity's component."""
    states = (state for frame in stored.frames for state in frame.entities)
    entities = (state.entity for state in states if state.entity.id == heat_engine.entity_id(key))
    return [found[component][0] for found in map(components, entities) if component in found]
