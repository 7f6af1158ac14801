"""A target that dies of a detonation beside it, with no hit reported."""

import pytest

import heat_engine
from tests.recording.test_engagements import KILLED, MUNITION, battle, detonated, fired, hit
from tests.recording.written import at, entity, write
from tests.support import heat, shared

BESIDE = {"latitude": 36.1001, "longitude": -115, "altitude": 3000}
AWAY = BESIDE | {"latitude": 36.101}


def outcomes(tmp_path, station):
    return [shot.outcome for shot in heat_engine.open(write(tmp_path / "run.mcap", station)).engagements()]


@pytest.mark.parametrize(
    ("ends", "died", "expected"),
    [
        ([detonated("a", position=BESIDE)], 4, ["KILL", "IN_FLIGHT"]),
        ([detonated("a", position=BESIDE)], 30, ["MISS", "IN_FLIGHT"]),
        ([detonated("a", position=AWAY)], 4, ["MISS", "IN_FLIGHT"]),
        ([detonated("a", position=BESIDE, result="DETONATION_RESULT_DUD")], 4, ["DUD", "IN_FLIGHT"]),
        ([hit("b"), detonated("a", position=BESIDE)], 4, ["MISS", "KILL"]),
        ([detonated("a", position=BESIDE), detonated("b", position=BESIDE)], 4, ["MISS", "KILL"]),
    ],
)
def test_a_death_that_no_hit_explains_goes_to_the_last_blast_beside_it(tmp_path, ends, died, expected):
    station = battle().frame(1, events=[fired("a"), fired("b")]).frame(3, events=ends)
    assert outcomes(tmp_path, station.frame(died, entity("Mig", KILLED))) == expected


def test_a_munition_that_is_spent_beside_a_blast_is_no_kill(tmp_path):
    station = battle().frame(1, entity("Rocket", at(36.1, -115, 3000), MUNITION), events=[fired("a", target="Rocket")])
    station.frame(3, events=[detonated("a", position=BESIDE)]).frame(4, entity("Rocket", KILLED))
    assert outcomes(tmp_path, station) == ["MISS"]


def test_each_of_the_convoys_three_wrecks_has_its_shot(tmp_path):
    heat("record", shared("data/dis/vrforces_apache_convoy.pcap"), "-o", tmp_path / "convoy.mcap")
    kills = [shot for shot in heat_engine.open(tmp_path / "convoy.mcap").engagements() if shot.outcome == "KILL"]
    assert [(shot.target.name, shot.result) for shot in kills] == [
        ("O1:3001_4", "ENTITY_IMPACT"),
        ("O1:3001_5", "GROUND_IMPACT"),
        ("O1:3001_6", "ENTITY_IMPACT"),
    ]
