"""A run that hears traffic and keeps none of it."""

import heat_engine as heat
from tests.support.scripted import Scripted


def test_the_file_and_the_summary_both_count_it_as_lost(tmp_path):
    source = Scripted({100: lambda source: source.journal.pass_over("PDUs of another exercise", 5)})
    source.keys = []
    summary = heat.Recorder(source, tmp_path / "a.mcap").run(duration_seconds=1)
    assert heat.read_info(tmp_path / "a.mcap").losses == summary.losses == {"PDUs of another exercise": 5}
