"""The MCAP files themselves, against the stock `mcap` package."""

import pytest
from mcap.reader import NonSeekingReader, make_reader
from mcap.writer import Writer

from heat_engine import Recorder, Recording, RecordingError, Settings, output, read_info
from tests.support import read_stored
from tests.support.scripted import MS, START_NS, Scripted, sets


def record(path, **settings):
    source = Scripted({0: sets(keys=range(3000))})
    Recorder(source, [output(path)], Settings(**settings)).run(duration_seconds=3)
    return path


@pytest.mark.parametrize("compression", ["none", "lz4", "zstd"])
def test_the_stock_reader_can_stream_seek_and_verify(tmp_path, compression):
    path = record(tmp_path / "run.mcap", Compression=compression)
    with path.open("rb") as file:
        reader = make_reader(file, validate_crcs=True)
        summary = reader.get_summary()
        window = reader.iter_messages(
            ["/heat/frames"], starting_at=START_NS + 2000 * MS, ending_before=START_NS + 2300 * MS
        )
        assert [message.sequence for _, _, message in window] == [21, 22, 23]
        file.seek(0)
        streamed = [
            message for *_, message in NonSeekingReader(file, validate_crcs=True).iter_messages(["/heat/frames"])
        ]
    assert len(summary.chunk_indexes) == summary.statistics.chunk_count > 1
    assert {index.compression or "none" for index in summary.chunk_indexes} == {compression}
    assert summary.statistics.message_count == 32
    assert (summary.statistics.message_start_time, summary.statistics.message_end_time) == (
        START_NS,
        START_NS + 3000 * MS,
    )
    ours = [frame.SerializeToString() for frame in Recording(path).frames()]
    assert ours == [message.data for message in streamed] == read_stored(path).frame_bytes


def test_a_cut_file_reads_up_to_the_cut_and_says_so(tmp_path):
    path = record(tmp_path / "run.mcap", Compression="none")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    info = read_info(path)
    assert 0 < info.frames < 31
    assert info.fault == "it is cut short"


@pytest.mark.parametrize(
    ("records", "cause"), [({}, "not a heat_engine recording"), ({"format_version": "99"}, "needs a newer heat_engine")]
)
def test_other_mcap_files_are_refused(tmp_path, records, cause):
    with (tmp_path / "other.mcap").open("wb") as file:
        writer = Writer(file)
        writer.start()
        writer.add_metadata("heat.recording" if records else "other", records)
        writer.finish()
    with pytest.raises(RecordingError, match=cause):
        Recording(tmp_path / "other.mcap")
