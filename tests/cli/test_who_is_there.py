"""What `heat check` and the live console say of who is there."""

import json
import re
import time
from collections import Counter

import pytest

from heat_engine import Event, Recorder, Settings, Snapshot, check, schema
from heat_engine.capture import Traffic
from heat_engine.capture.census import Census
from heat_engine.cli.console import json_text
from heat_engine.cli.progress import Watched, showing_progress
from heat_engine.engine import DtypeError
from heat_engine.sources.synthetic import SyntheticSource
from heat_engine.transports import McapFile
from tests.support import heat, read_stored, replay, shared
from tests.support.scripted import HEALTH, Kept, Scripted, sets


def test_the_census_agrees_with_the_recording(tmp_path):
    census = Census()
    Recorder(SyntheticSource(80, Settings()), [McapFile(tmp_path / "a.mcap")], on_sample=census.observe).run(
        duration_seconds=15
    )
    stored = read_stored(tmp_path / "a.mcap")
    world = replay(stored.keyframes[0], stored.frames)
    states = [
        (held.get("combat_state", [schema.CombatStateComponent()])[0], held["unit_type"][0])
        for _, held in world.values()
    ]
    assert census.entity_counts == Counter((combat.affiliation, unit.kind, unit.domain) for combat, unit in states)
    names = {state.entity.id: state.entity.name for frame in stored.frames for state in frame.entities}
    shots = [(names[id_], shot.munition_name, names[shot.target_entity_id]) for _, id_, shot in stored.pairs("FIRED")]
    assert len(shots) > 3 and [(shot.shooter, shot.weapon, shot.target) for shot in census.shots] == shots[-3:]


class Cockpit(Scripted):
    """Hands over messages and single events, and hears six senders."""

    def sample(self, time):
        snapshot = super().sample(time)
        snapshot.entities["name"] = "Viper"
        unit = schema.UnitTypeComponent(kind=schema.UNIT_KIND_PLATFORM, domain=schema.UNIT_DOMAIN_AIR)
        return Snapshot(snapshot.entities, snapshot.tables, messages=[(0, unit)], events=snapshot.events)

    def traffic(self):
        return Traffic({f"station {number}": 1000 * number for number in range(1, 7)}, {"Comment PDUs": 2})


def shooting():
    return sets(events=[Event(schema.TRACKING_EVENT_TYPE_FIRED, 1, schema.FiredEvent(weapon_name="gun"))])


def test_a_check_counts_messages_and_single_events_too(tmp_path):
    found = check(Cockpit({300: shooting()}), folder=tmp_path)
    assert found.entity_counts == {(0, schema.UNIT_KIND_PLATFORM, schema.UNIT_DOMAIN_AIR): 1}
    assert [(shot.shooter, shot.weapon, shot.target) for shot in found.last_shots] == [("Viper", "gun", "")]
    assert found.traffic.skipped == {"Comment PDUs": 2}


def test_a_faulty_snapshot_gets_the_engines_error_and_not_one_of_the_census(tmp_path):
    class Faulty(Scripted):
        def sample(self, time):
            return Snapshot([1, 2], {HEALTH: HEALTH.rows(2)})

    with pytest.raises(DtypeError):
        check(Faulty(), folder=tmp_path)


def test_without_a_terminal_news_is_said_once_and_an_alarm_each_time(capsys):
    said = []

    def wait_for_two_updates(source):
        source.journal.raise_alarm("deaf", "nothing is being recorded")
        deadline = time.monotonic() + 30
        while "".join(said).count("heat: running") < 2 and time.monotonic() < deadline:
            time.sleep(0.05)
            said.append(capsys.readouterr().err)

    source, census = Cockpit({300: shooting(), 1500: wait_for_two_updates}), Census()
    recorder = Recorder(source, [Kept()], on_sample=census.observe)
    with showing_progress(recorder, Watched(source, census, is_debugging=True)):
        recorder.run(duration_seconds=2)
    lines = Counter("".join(said).splitlines())
    assert lines["heat: sides: no side: 1 air"] == lines["heat: last shots: 22:13:20Z Viper fired gun"] == 1
    assert lines["heat: skipped: 2 Comment PDUs"] == 1 and lines["heat: ALARM: nothing is being recorded"] >= 2


def test_the_busiest_senders_are_shown_and_the_rest_summed():
    senders = Watched(Cockpit(), Census()).overview(None)["senders"]
    assert senders[:3] == ["6,000 from station 6", "5,000 from station 5", "4,000 from station 4"]
    assert senders[3:] == ["6,000 others, in 3 lines that --debug shows"]


def test_check_says_who_is_in_a_real_capture(tmp_path):
    report = heat("check", shared("data/dis/vrforces_hind_kills_m1a2.pcap"), "--duration", 60, cwd=tmp_path).stdout
    assert re.search(r"sides +friendly: 1 land\n +hostile: 1 air\nlast shots \S+ CISARW 1 fired .*at M1A2 1\n", report)


def test_json_keeps_its_meaning_and_loses_what_a_terminal_would_obey():
    value = {"name": "Сокол\x9b2J\u202e\x7f\U000e0001\\\x9b"}
    text = json_text(json.dumps(value, ensure_ascii=False, indent=1))
    assert json.loads(text) == value and "Сокол" in text and text.replace("\n", "").isprintable()
