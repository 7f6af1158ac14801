"""Exports of a recording that lacks something, and of times that it does not have."""

import duckdb
import pytest

import heat_engine
from heat_engine import UsageError, export, report
from tests.debrief.test_acmi import flight_of
from tests.debrief.test_faults import counting
from tests.debrief.test_tables_exported import read_csv
from tests.support import heat

STRETCHES = [("22:13:34", "22:13:36"), ("22:13:54", "22:14:00")]


def with_a_hole(tmp_path):
    """The frame at 15 s is damaged, and the file is cut after 34 of its 40 s."""
    path, chunks = counting(tmp_path)
    data = bytearray(path.read_bytes()[: chunks[35].chunk_start_offset])
    data[chunks[15].chunk_start_offset + chunks[15].chunk_length - 10] ^= 0xFF
    path.write_bytes(data)
    return path


def recovered_with_a_hole(tmp_path):
    heat_engine.recover(with_a_hole(tmp_path), tmp_path / "recovered.mcap")
    return tmp_path / "recovered.mcap"


@pytest.mark.parametrize("make", [with_a_hole, recovered_with_a_hole])
def test_each_export_says_when_and_where_data_is_missing(tmp_path, make):
    path = make(tmp_path)
    export(path, tmp_path / "out", format="csv")
    rows = read_csv(tmp_path / "out/missing.csv")
    assert [(row["station"], row["start_time"][11:19], row["end_time"][11:19]) for row in rows] == [
        ("tower", *stretch) for stretch in STRETCHES
    ]
    export(path, tmp_path / "out", format="parquet")
    sql = "SELECT (epoch_ns(end_time) - epoch_ns(start_time)) / 1e9 FROM read_parquet(?)"
    assert duckdb.execute(sql, [str(tmp_path / "out/missing.parquet")]).fetchall() == [(2,), (6,)]
    flight = flight_of(path, tmp_path / "out.acmi")
    marks = [(time, text) for time, kind, text in flight.events if kind == "Bookmark"]
    assert [time for time, _ in marks] == [14, 34]
    for (_, text), (start, end) in zip(marks, STRETCHES, strict=True):
        assert (
            f"station tower from 2023-11-14T{start}.000Z to 2023-11-14T{end}.000Z" in text and text in flight.comments
        )


def test_a_whole_export_takes_away_what_an_earlier_one_said_was_missing(tmp_path, duel):
    export(with_a_hole(tmp_path), tmp_path / "out", format="csv")
    export([duel], tmp_path / "out", format="csv", overwrite=True)
    assert not (tmp_path / "out/missing.csv").exists()


def test_times_outside_the_recording_are_refused(tmp_path, duel):
    assert "lasts 20 s" in heat("report", duel, "-o", tmp_path / "out", "--from", 21, status=2).stderr
    with pytest.raises(UsageError, match="outside the recording"):
        export(heat_engine.open(duel).select(start=21), tmp_path / "out", format="acmi")
    assert list(tmp_path.iterdir()) == []
    report(str(duel), tmp_path / "out")
    assert (tmp_path / "out").exists()
