"""A recording of each format version, kept as it was made. Every release must read each of them whole."""

from pathlib import Path

import pytest

import heat_engine
from heat_engine.storage.format import DELTA_VERSION
from tests.support import read_stored, replay, serialized

RELEASED = Path(__file__).parent / "released"


@pytest.mark.parametrize("version", range(1, DELTA_VERSION + 1))
def test_it_reads_as_its_own_descriptors_say(version, tmp_path):
    path = RELEASED / f"format-{version}.mcap"
    # The stock reader cannot unpack delta. tests/delta checks that sample's bytes against a decoder of its own.
    stored = read_stored(heat_engine.convert(path, tmp_path / "zstd.mcap").path if version == DELTA_VERSION else path)
    recording, info = heat_engine.open(path), heat_engine.read_info(path)
    frames = list(recording.frames())
    assert [frame.SerializeToString() for frame in frames] == stored.frame_bytes
    # A field whose number, name or type had changed would print differently.
    assert [str(frame) for frame in frames] == [str(frame) for frame in stored.frames]
    assert serialized(replay(next(recording.keyframes()), frames)) == serialized(
        replay(stored.keyframes[0], stored.frames)
    )
    assert (info.format_version, info.fault, info.entities) == (version, None, len(stored.entity_ids))
    assert (info.losses, info.missing) == ({}, [])
    assert info.events == stored.verbs
    assert len(stored.verbs) == 13
