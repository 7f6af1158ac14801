import math

import pytest

from heat_engine import Recorder, Settings, output
from heat_engine.capture import VirtualClock
from heat_engine.sources.synthetic import SyntheticSource
from tests.mace.expected import COMPONENTS, USER, VERBS, component_names
from tests.support import components, heat, read_stored


def record(path, entity_count, seconds, core="rust", **settings):
    settings = Settings(**settings)
    source = SyntheticSource(entity_count, settings)
    recorder = Recorder(source, [output(path)], settings, core=core, clock=VirtualClock(10**18))
    assert not recorder.run(duration_seconds=seconds).losses
    return read_stored(path)


@pytest.fixture(scope="module")
def two_rounds(tmp_path_factory):
    return record(tmp_path_factory.mktemp("demo") / "battle.mcap", 81, 300, CaptureIntervalMs=1000)


def test_the_demo_shows_every_component_and_verb_within_twenty_seconds(tmp_path):
    heat("demo", "--entities", 20, "--seconds", 20, "--user", "{" + USER.upper() + "}", cwd=tmp_path)
    stored = read_stored(tmp_path / "demo.mcap")
    assert {verb for verb, _, _ in stored.pairs()} == VERBS
    assert component_names(stored.frames) == COMPONENTS
    attributed = [components(state.entity).get("heat_user") for state in stored.frames[-1].entities]
    assert [user[0].user_name for user in attributed if user] == [USER]


def test_both_cores_record_the_same_battle(tmp_path):
    rust, python = (record(tmp_path / f"{core}.mcap", 30, 50, core, Interval=1000) for core in ("rust", "python"))
    assert len(rust.frames) == 51
    assert rust.frame_bytes == python.frame_bytes


@pytest.mark.parametrize("entity_count", [1, 2, 3, 5, 12, 42])
def test_any_number_of_entities_can_take_part(tmp_path, entity_count):
    stored = record(tmp_path / "few.mcap", entity_count, 130, Interval=10_000)
    assert len(stored.frames[0].entities) == entity_count
    assert "heat_user" in component_names(stored.frames[:1])


def test_shots_join_their_outcomes_and_name_entities_that_exist(two_rounds):
    fired = {shot.bullet_entity_id: (shooter, shot) for _, shooter, shot in two_rounds.pairs("FIRED")}
    assert len(fired) == two_rounds.verbs["FIRED"] > 40
    assert fired.keys() <= two_rounds.entity_ids
    for _, victim, hit in two_rounds.pairs("HIT"):
        assert fired[hit.bullet_entity_id][1].target_entity_id == victim
    for _, _, detonation in two_rounds.pairs("DETONATION"):
        assert fired[detonation.munition_entity_id][0] == detonation.firing_entity_id
    assert {entity for _, entity, _ in two_rounds.pairs()} <= two_rounds.entity_ids


def test_everything_moves_as_its_velocity_says(two_rounds):
    last = {}
    for frame in two_rounds.frames:
        for state in frame.entities:
            found = components(state.entity)
            if "dynamics" not in found:
                continue
            now, speed = found["world_position"][0], found["dynamics"][0].ground_speed
            before, speed_before = last.get(state.entity.id, (now, speed))
            east = (now.longitude - before.longitude) * math.cos(math.radians(now.latitude))
            assert 111_000 * math.hypot(now.latitude - before.latitude, east) <= 1.02 * max(speed, speed_before) + 0.01
            assert speed < 2000 and now.altitude >= 1500
            last[state.entity.id] = now, speed
    assert len(last) > 120
