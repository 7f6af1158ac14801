"""Small files whose chunks unpack to a great deal, read by the real command with little memory."""

import os
import struct

import pytest
import zstandard

from heat_engine import Recorder, output
from tests.delta.reading import chunk_indexes
from tests.support import heat
from tests.support.scripted import START_NS, Scripted

pytestmark = pytest.mark.linux_only

MIB = 1 << 20
CAP_BYTES = 900 * MIB


def capped(*arguments, status):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))

    # Each thread of NumPy's would take address space, and a large machine gives it many.
    return heat(*arguments, status=status, preexec_fn=cap, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}).stderr


def message_head(size_bytes):
    return struct.pack("<BQHIQQ", 5, 22 + size_bytes, 0, 2, START_NS, START_NS)


def repeated(block, count):
    """As zstd, whose frames may follow each other."""
    return zstandard.compress(block) * count


def with_chunk(folder, compression, size_bytes, data):
    """A recording that is cut after its one real chunk and then this one, which has no checksum."""
    path = folder / "large.mcap"
    Recorder(Scripted(), [output(path)]).run(duration_seconds=0)
    (real,) = chunk_indexes(path)
    head = struct.pack("<QQQII", START_NS, START_NS, size_bytes, 0, len(compression)) + compression
    body = head + struct.pack("<Q", len(data)) + data
    start = path.read_bytes()[: real.chunk_start_offset + real.chunk_length + real.message_index_length]
    path.write_bytes(start + struct.pack("<BQ", 6, len(body)) + body)
    assert path.stat().st_size < MIB
    return path


def empty_messages_as_zstd(count):
    return b"zstd", 31 * count, repeated(message_head(0) * (1 << 15), count >> 15)


def empty_messages_as_delta(count):
    def stream(size_bytes, stored):
        return b"".join(_varint(number) for number in (size_bytes, len(stored))) + stored

    guard = b"\x03\x1e\0\0\0\0\0\0\0\0\0\x18\0\0\0\xffdelta: use heat convert"
    # A track of one message that is its own successor, and is the same again and again.
    first_ops = bytes([4, 0, 31, 0, 0, 3, 0])
    ops = stream(len(first_ops) + count, repeated(first_ops, 1) + repeated(b"\1" * MIB, count // MIB))
    return b"delta", 31 * (count + 1), guard + bytes(8) + ops + stream(31, message_head(0)) + 4 * stream(0, b"")


def _varint(number):
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)


@pytest.mark.parametrize("chunk", [empty_messages_as_zstd, empty_messages_as_delta])
def test_a_thousand_megabytes_of_empty_messages_are_refused_for_their_number(tmp_path, chunk):
    assert "limit of 262,144 records" in capped("info", with_chunk(tmp_path, *chunk(32 * MIB)), status=3)


def test_a_size_that_is_only_claimed_takes_no_memory(tmp_path):
    path = with_chunk(tmp_path, b"zstd", 1000 * MIB, repeated(message_head(0), 1))
    assert "does not decompress" in capped("info", path, status=3)


@pytest.mark.parametrize("megabytes", [400, 990], ids=["for the copy", "for the chunk"])
def test_a_lack_of_memory_is_not_damage(tmp_path, megabytes):
    head = message_head(megabytes * MIB)
    data = repeated(head, 1) + repeated(bytes(MIB), megabytes)
    path, mended = with_chunk(tmp_path, b"zstd", len(head) + megabytes * MIB, data), tmp_path / "mended.mcap"
    said = capped("recover", path, "-o", mended, status=1)
    assert "not enough memory" in said
    assert "damage" not in said
    assert not mended.exists()
