"""A file's messages as `(sequence, time, bytes)`, by three readers."""

from dataclasses import replace

from mcap.reader import make_reader
from mcap.records import Chunk
from mcap.stream_reader import StreamReader, breakup_chunk

from heat_engine.storage import RecordingFile
from tests.delta.decoder import Decoder


def by_us(path):
    return [(frame.sequence, frame.time_ns, frame.data) for frame in RecordingFile(path).messages()]


def by_the_stock_reader(path):
    with path.open("rb") as file:
        return _plain(message for *_, message in make_reader(file).iter_messages(log_time_order=False))


def by_the_specification(path):
    decoder = Decoder()
    with path.open("rb") as file:
        chunks = [record for record in StreamReader(file, emit_chunks=True).records if isinstance(record, Chunk)]
    unpacked = [replace(chunk, data=decoder.decode(chunk), compression="") for chunk in chunks]
    return _plain(message for chunk in unpacked for message in breakup_chunk(chunk))


def chunk_indexes(path):
    with path.open("rb") as file:
        return make_reader(file).get_summary().chunk_indexes


def _plain(messages):
    return [(message.sequence, message.log_time, message.data) for message in messages]
