"""What a run says when it keeps nothing, and what a recorder does once its run is over."""

import pytest

from heat_engine import MissionState, Recorder, UsageError
from tests.support.scripted import Kept, Scripted


def test_an_alarm_stands_until_it_is_cleared_and_is_stored_once():
    kept, seen = Kept(), []
    script = {
        100: lambda source: source.journal.raise_alarm("skipping", "1 skipped"),
        200: lambda source: source.journal.raise_alarm("skipping", "2 skipped"),
        400: lambda source: source.journal.clear_alarm("skipping"),
    }
    recorder = Recorder(Scripted(script), [kept], on_sample=lambda *_: seen.append(recorder.alarms))
    recorder.run(duration_seconds=0.4)
    assert seen == [[], ["1 skipped"], ["2 skipped"], ["2 skipped"], []]
    assert [fields["text"] for _, fields in kept.records if fields.get("kind") == "warning"] == ["1 skipped"]


@pytest.mark.parametrize(("state", "losses"), [(MissionState.RUNNING, {}), (MissionState.UNDEFINED, {"PDUs": 7})])
def test_what_was_passed_over_is_lost_only_if_nothing_was_kept(state, losses):
    source = Scripted({100: lambda source: source.journal.pass_over("PDUs", 7)}, state)
    assert Recorder(source, [Kept()]).run(duration_seconds=0.3).losses == losses


def test_a_recorder_runs_once_and_counts_a_late_bookmark():
    recorder = Recorder(Scripted(), [Kept()])
    summary = recorder.run(duration_seconds=0.1)
    recorder.bookmark("too late")
    assert summary.losses == {"events raised after the last session": 1}
    with pytest.raises(UsageError, match="already run"):
        recorder.run(duration_seconds=0.1)
