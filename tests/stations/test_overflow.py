"""What a collector gets from a station whose spool has overflowed."""

import pytest

import heat_engine
from tests.stations.files import messages, of, record, spooled_bytes, wait_until
from tests.support.scripted import sets

LIMIT = "max.message.bytes"
MISSING_FRAMES = "frames that did not reach the collector"


@pytest.fixture
def refusing(broker, monkeypatch):
    """A topic that takes nothing until its limit is reset, and a station that keeps little in memory."""
    monkeypatch.setattr("heat_engine.transports.kafka.sender._WINDOW_BYTES", 4000)
    return broker.new_topic(config={LIMIT: "100"})


def lost_frame_count(summary):
    return sum(count for what, count in summary.losses.items() if what.startswith("frames"))


def test_publishing_resumes_at_a_keyframe_with_the_change_that_was_dropped(broker, refusing, tmp_path, home, caplog):
    def mend(_):
        wait_until(lambda: "are being dropped" in caplog.text)
        broker.reset(refusing, LIMIT)
        wait_until(lambda: spooled_bytes(home) == 0)

    local, script = tmp_path / "local.mcap", {0: sets(keys=list(range(40))), 7000: sets(health=0.5), 9000: mend}
    summary = record([refusing, local], "mace", seconds=12, script=script, kafka_spool_megabytes=0.05)
    collected = heat_engine.collect(refusing, tmp_path / "all.mcap", to_end=True)

    made, came = (of("mace", messages(path), "/heat/frames") for path in (local, collected.path))
    resumed_after = of("mace", messages(local), "/heat/keyframes")[1][2]
    dropped_count = lost_frame_count(summary)
    assert 30 < dropped_count < resumed_after and collected.losses[MISSING_FRAMES] == dropped_count
    assert came == made[: resumed_after - dropped_count] + made[resumed_after:]
    gapped, whole = heat_engine.open(collected.path), heat_engine.open(local)
    assert gapped.state_at(8) != whole.state_at(8)
    assert gapped.state_at(11) == whole.state_at(11) != {}


def test_a_session_that_ends_with_its_spool_full_still_says_how_much_is_missing(broker, refusing, tmp_path):
    summary = record([refusing, tmp_path / "local.mcap"], "mace", seconds=60, kafka_spool_megabytes=0.03)
    broker.reset(refusing, LIMIT)
    heat_engine.forward(refusing)
    collected = heat_engine.collect(refusing, tmp_path / "all.mcap", to_end=True)
    missing_count = summary.sessions[0].frame_count - collected.frame_counts["mace"]
    assert collected.losses[MISSING_FRAMES] == missing_count == lost_frame_count(summary) > 0
