"""What decides a shot's outcome when ids and reports are not what they should be."""

import pytest

import heat_engine
from heat_engine import entity_id, schema
from tests.recording.test_engagements import KILLED, battle, detonated, fired, hit
from tests.recording.written import BLUE, RED, at, entity, seconds, side, write

ALIVE = schema.HealthComponent(killed=False)
MISSILE, SHELL = ({"kind": 2, "domain": 1, "country": 225, "category": category} for category in (1, 2))
DIS = {"dis_result": 1, "dis_warhead": 1000}


@pytest.fixture
def opened(tmp_path):
    return lambda *stations: heat_engine.open(write(tmp_path / "run.mcap", *stations))


@pytest.fixture
def outcomes(opened):
    return lambda *stations: [shot.outcome for shot in opened(*stations).engagements()]


@pytest.mark.parametrize(
    "end",
    [
        detonated("other", event_id=1),
        detonated("m", event_id=2),
        detonated("m", "Eagle", event_id=1),
        detonated("m", event_id=1, munition_type=SHELL),
    ],
    ids=["munition", "event", "shooter", "weapon"],
)
def test_no_id_is_trusted_against_the_rest(outcomes, end):
    station = battle().frame(1, events=[fired("m", event_id=1, munition_type=MISSILE)]).frame(2, events=[end])
    assert outcomes(station) == ["IN_FLIGHT", "MISS"]


@pytest.mark.parametrize(
    ("weapon", "later", "is_entity", "waiting", "landed"),
    [
        (SHELL, 170, False, "IN_FLIGHT", ["MISS"]),
        (SHELL, 200, False, "UNKNOWN", ["UNKNOWN", "MISS"]),
        (MISSILE, 2000, False, "UNKNOWN", ["MISS"]),
        (MISSILE, 4000, False, "UNKNOWN", ["UNKNOWN", "MISS"]),
        (MISSILE, 4000, True, "IN_FLIGHT", ["MISS"]),
    ],
)
def test_how_long_a_shot_may_fly(outcomes, weapon, later, is_entity, waiting, landed):
    station = battle().frame(1, *[entity("m")] * is_entity, events=[fired("m", munition_type=weapon)])
    assert outcomes(station.frame(later, entity("Eagle"))) == [waiting]
    assert outcomes(station.frame(later + 1, events=[detonated("m")])) == landed


def test_a_detonation_that_names_its_round_as_the_shooter_does_not_disagree(opened):
    (shot,) = opened(battle().frame(1, events=[fired("m")]).frame(2, events=[detonated("m", "m")])).engagements()
    assert (shot.shooter.name, shot.outcome) == ("Viper", "MISS")


def test_a_round_that_left_long_ago_is_not_in_flight(outcomes):
    station = battle().frame(1, entity("m"), events=[fired("m")]).frame(5, removed=["m"])
    assert outcomes(station.frame(30, entity("Eagle"))) == ["UNKNOWN"]


def test_an_event_id_that_comes_round_again_belongs_to_the_later_shot(outcomes):
    station = battle().frame(1, events=[fired(None, event_id=1)]).frame(60, events=[fired(None, event_id=1)])
    assert outcomes(station.frame(65, events=[detonated(None, event_id=1)])) == ["UNKNOWN", "MISS"]


def test_a_kill_is_not_lost_in_a_long_tick(outcomes):
    station = battle().frame(1, events=[fired("m")]).frame(2, events=[hit("m")])
    frame = schema.SimulationFrame.FromString(station.messages.pop()[3])
    station.sequence -= 1
    *head, death = station.frame(16, entity("Mig", KILLED)).messages.pop()
    station.messages.append((*head, death + schema.SimulationFrame(events=frame.events).SerializeToString()))
    assert outcomes(station) == ["KILL"]


def test_a_revival_erases_neither_the_death_nor_the_kill_and_only_one_shot_has_it(opened):
    station = battle().frame(1, entity("Mig", ALIVE), events=[fired("a"), fired("b")])
    station.frame(2, events=[hit("a", killed=True), hit("b", killed=True)]).frame(2.5, entity("Mig", KILLED))
    station.frame(20, events=[fired("c"), hit("c", killed=True)]).frame(30, entity("Mig", ALIVE), events=[fired("d")])
    recording = opened(station)
    assert [(shot.outcome, shot.target_was_dead) for shot in recording.engagements()] == [
        ("KILL", False),
        ("HIT", False),
        ("HIT", True),
        ("IN_FLIGHT", False),
    ]
    mig = recording.select(entities="Mig").table("entities")
    assert (mig["killed"].to_pylist(), seconds(mig["killed_time"])) == ([False], [2])


def test_a_wreck_that_was_never_seen_alive_is_nobodys_kill(opened):
    station = battle().frame(1, events=[fired("m", target="Hulk"), hit("m", "Hulk")]).frame(2, entity("Hulk", KILLED))
    (shot,) = opened(station).engagements()
    assert (shot.outcome, shot.target_was_dead) == ("HIT", None)
    assert opened(station).table("entities")["killed_time"].null_count == 4


class TestRecordingsOfTheFirstRelease:
    """They keep repeated datagrams and a round's hit on itself, and take munition ids from the latest Fire."""

    def test_a_datagram_that_came_twice_is_one_shot_and_a_burst_is_not(self, outcomes):
        first, second = (fired(None, event_id=number, munition_type=SHELL) for number in (1, 2))
        station = battle().frame(1, events=[first, second]).frame(1.005, events=[first])
        assert outcomes(station.frame(2, events=[detonated(None, event_id=1, **DIS)] * 2)) == ["MISS", "IN_FLIGHT"]

    def test_a_borrowed_munition_id_is_no_evidence(self, opened):
        station = battle().frame(1, events=[fired("a", event_id=7)])
        station.frame(2, events=[fired("b", target="Eagle", event_id=7)])
        end = detonated("b", event_id=7, target_entity_id=entity_id("Mig"), time_of_flight=2, **DIS)
        station.frame(4, events=[end, hit("b", event_id=7, dis_result=1)])
        shots = opened(station).engagements()
        assert [(shot.outcome, shot.time_of_flight_seconds) for shot in shots] == [("HIT", 3), ("IN_FLIGHT", None)]

    @pytest.mark.parametrize(("owner", "outcome"), [(BLUE, "MISS"), (RED, "INTERCEPT")])
    def test_a_round_cannot_intercept_itself(self, outcomes, owner, outcome):
        kind = schema.UnitTypeComponent(kind="UNIT_KIND_MUNITION", dis_type=MISSILE | {"specific": 3})
        station = battle().frame(0.8, entity("round", side(owner), kind))
        station.frame(1, events=[fired("shot:1:1:1", event_id=1, munition_type=MISSILE)])
        struck = {"target_entity_id": entity_id("round"), "result": "DETONATION_RESULT_ENTITY_IMPACT"}
        ends = [detonated("shot:1:1:1", event_id=1, **struck, **DIS), hit("shot:1:1:1", "round", 1, dis_result=1)]
        assert outcomes(station.frame(3, events=ends)) == [outcome]

    @pytest.mark.parametrize(
        "descriptor", [{"munition_type": {"kind": 8}, "dis_warhead": 0}, {}], ids=["flare", "blast"]
    )
    def test_what_is_no_weapon_is_no_engagement(self, outcomes, descriptor):
        ends = [detonated(None, event_id=1, dis_result=1, **descriptor), hit(None, event_id=1, dis_result=1)]
        assert outcomes(battle().frame(1, events=ends)) == []

    @pytest.mark.parametrize(("delay", "expected"), [(0.3, ("KILL", True)), (3, ("HIT", False))])
    def test_a_victim_that_is_deactivated_at_once_was_killed(self, opened, delay, expected):
        station = (
            battle().frame(1, events=[fired("m")]).frame(2, events=[detonated("m", **DIS), hit("m", dis_result=1)])
        )
        (shot,) = opened(station.frame(2 + delay, entity("Mig", at(36.1)), removed=["Mig"])).engagements()
        assert (shot.outcome, shot.inferred) == expected
