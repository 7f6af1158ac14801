import itertools

import pytest

from tests.dis.captures import Recorded, pcap_bytes, record_file
from tests.support import read_stored


@pytest.fixture
def record(tmp_path):
    """Records (seconds, datagram) pairs as a capture, with both cores, and demands the same bytes of them."""
    numbers = itertools.count()

    def record_timeline(*timeline, **settings):
        folder = tmp_path / str(next(numbers))
        folder.mkdir()
        (folder / "in.pcap").write_bytes(pcap_bytes(timeline))
        for core in ("rust", "python"):
            assert not record_file(folder / "in.pcap", folder / f"{core}.mcap", core, **settings).losses
        recorded = Recorded(folder / "rust.mcap")
        assert recorded.stored.frame_bytes == read_stored(folder / "python.mcap").frame_bytes
        return recorded

    return record_timeline
