"""What DIS adds to MACE's entities, and what stays MACE's."""

import re

import numpy as np
import pytest

import heat_engine
from heat_engine import entity_id, schema
from heat_engine.rules.mace import formats
from heat_engine.rules.mace.cells import Scale
from tests.dis import pdus
from tests.dis.captures import pcap_bytes
from tests.mace import shipped
from tests.mace.fused import angles_of, body_axes, level_axes, record, state, unit
from tests.support import read_stored

NAVIGATION_LIGHTS = 1 << 13
PAIR = {1: unit(name=b"Viper"), 2: unit(9000, name=b"Flanker")}
HEARD = [(0, state(11)), (0, state(12, 9000))]


def entries(*tables):
    return [name for name in shipped.UNBOUND if name.split(".")[0] in tables]


def turned(axes, rates, seconds):
    """By many small steps, each about the body's own axes."""
    p, q, r = np.array(rates) * seconds / 2**20
    return axes @ np.linalg.matrix_power(np.eye(3) + np.array([[0, -r, q], [r, 0, -p], [-q, p, 0]]), 2**20)


def vector(message):
    return [message.x, message.y, message.z]


@pytest.mark.parametrize("algorithm", [*range(10), 200, "frozen"])
def test_attitude_and_velocity_are_carried_forward_by_the_senders_algorithm(tmp_path, algorithm):
    attitude, rates, push = (350, 12, -40), (0.2, 0.1, 0.35), 3
    start, level = body_axes(*attitude), level_axes()
    frame = np.eye(3) if algorithm in range(6, 10) else level @ start
    pull = np.array([push, 0, 0]) + (np.cross(rates, (200, 0, 0)) if algorithm == 8 else 0)
    motion = {"velocity": frame @ (200, 0, 0), "acceleration": frame @ pull, "spin": rates, "algorithm": algorithm}
    motion |= {"algorithm": 4, "appearance": pdus.FROZEN} if algorithm == "frozen" else {}
    recorded = record(tmp_path, [(0, state(11, attitude=attitude, **motion))], {1: unit(altitude=2950)}, 3)
    (seconds, position), (_, dynamics) = (recorded.history("1", name)[-2] for name in ("world_position", "dynamics"))
    assert seconds > 2.5
    axes = turned(start, rates, seconds * (algorithm in (3, 4, 7, 8)))
    expected = np.degrees(angles_of(axes))
    assert (position.heading, position.pitch, position.roll) == pytest.approx(
        (expected[0] % 360, *expected[1:]), abs=0.01
    )
    speed = 200 + push * seconds * (algorithm in (4, 5, 8, 9))
    assert vector(dynamics.velocity) == pytest.approx((axes if algorithm in (7, 8) else start)[:, 0] * speed, abs=0.05)
    assert vector(dynamics.angular_velocity) == pytest.approx(np.degrees(rates), abs=1e-3)
    assert (position.latitude, position.altitude) == (unit()["latitude"], 2950)
    assert position.altitude_datum == schema.ALTITUDE_DATUM_MEAN_SEA_LEVEL


@pytest.mark.parametrize("number", [3e38, np.inf, np.nan])
def test_a_senders_impossible_numbers_stay_out(tmp_path, number):
    wild = dict.fromkeys(("velocity", "acceleration", "spin"), (number,) * 3)
    traffic = [
        (0, state(11, marking=b"Viper")),
        (0.1, state(11, algorithm=4, **wild)),
        (0, state(12, algorithm=4, **wild)),
    ]
    recorded = record(tmp_path, traffic, PAIR, 2.5)
    assert recorded.last("1")["unit_type"].dis_id.entity == 11
    assert not re.search(r": -?(inf|nan)", str(recorded.frames))


def test_a_bound_member_wins_column_by_column_and_a_blank_entrys_unit_does_not_count(tmp_path):
    own = {formats.IFF: [{"mode_3a_code": 7700}], formats.LIGHTS: [{"landing_lights": 1}]}
    scene = {1: unit(heading=np.pi, affiliation=2, health=0.9) | own, 2: unit(9000)}
    traffic = [state(10 + key, 9000 * (key - 1), attitude=(10, 20, 30), appearance=NAVIGATION_LIGHTS) for key in scene]
    traffic += [pdus.iff(entity, (0x2000 | 0o21, 0, 0x28D1, 0, 0, 0)) for entity in (11, 12)]
    bound = ["entities.heading", "iff", "iff.mode_3a_code", "lights", "lights.landing_lights"]
    scales = {"entities.heading": Scale("rad"), "entities.pitch": Scale("rad", negate=True)}
    recorded = record(tmp_path, [(0, pdu) for pdu in traffic], scene, bound=bound, scales=scales)
    first, second = recorded.last("1"), recorded.last("2")
    assert (first["world_position"].heading, first["world_position"].pitch) == pytest.approx((180, 20), abs=1e-3)
    assert (first["combat_state"].affiliation, first["health"].health) == pytest.approx((2, 0.9))
    assert (first["iff"].mode_3a_code, first["iff"].mode_1_code, first["iff"].mode_3a_enabled) == ("7700", "12", True)
    assert first["aircraft_lighting"].landing_lights and first["aircraft_lighting"].navigation_lights
    # Where a bound member gives nothing, DIS does not speak for it.
    assert not second["world_position"].HasField("heading") and not second["iff"].HasField("mode_3a_code")
    assert second["iff"].mode_1_code == "12" and not second["aircraft_lighting"].HasField("landing_lights")


def test_an_entity_with_no_match_gets_nothing(tmp_path):
    traffic = [(0, state(11, attitude=(10, 20, 30), appearance=NAVIGATION_LIGHTS)), (0, pdus.iff(11))]
    alone = record(tmp_path, traffic, {2: unit(9000, domain=schema.UNIT_DOMAIN_AIR), 1: unit()}).last("2")
    assert alone.keys() == {"world_position", "unit_type", "target_data"}
    assert not alone["world_position"].HasField("heading")
    assert [field.name for field, _ in alone["unit_type"].ListFields()] == ["kind", "domain"]


@pytest.mark.parametrize(
    ("domain", "unverified", "is_aircraft"),
    [(0, ["entities.domain"], True), (1, ["entities.domain"], True), (1, [], False)],
)
def test_flight_data_hangs_on_no_guessed_name_of_a_domain(tmp_path, domain, unverified, is_aircraft):
    def scene(seconds):
        return {1: unit(domain=domain) | {formats.FLIGHT: [{"on_ground": seconds < 1, "mach": 0.5}]}}

    recorded = record(tmp_path, [(0, state(11))], scene, unverified=unverified, bound=["flight.mach"])
    assert ({"generic_aircraft", "fwa_data"} <= recorded.last("1").keys()) == is_aircraft
    assert recorded.stored.verbs["STATE_CHANGED"] == is_aircraft


@pytest.mark.parametrize(("category", "airframe"), [(1, "FIXED_WING"), (21, "ROTARY_WING"), (50, "UNSPECIFIED")])
def test_the_dis_type_is_recorded_and_tells_the_airframe(tmp_path, category, airframe):
    recorded = record(tmp_path, [(0, state(11, kind=(1, 2, 225, category, 3, 0, 0)))], {1: unit(type_name=b"X")}, 0.2)
    found = recorded.last("1")["unit_type"]
    assert (found.type_name, found.dis_type.country, found.dis_type.category) == ("X", 225, category)
    assert schema.AirframeType.Name(found.airframe).endswith(airframe)


BATTLE = [
    *HEARD,
    (0.2, pdus.radar(11, pdus.TRACKING, [12])),
    (0.2, pdus.radar(12, pdus.JAMMING, [11])),
    (0.3, pdus.fire(11, 12)),
    (0.4, pdus.detonation(11, 12)),
    (0.5, pdus.collision(11, 12)),
    (0.5, pdus.designator(11, 12)),
    (0.5, pdus.transmitter(11)),
    (0.5, pdus.link16(11)),
    (1, pdus.radar(11, pdus.TRACKING, off=True)),
]
RADAR = {"RADAR_EMISSION_STARTED": 2, "RADAR_EMISSION_STOPPED": 1}
PDUS = {"COLLISION": 1, "LASED": 1}


def test_each_verb_has_one_owner(tmp_path):
    assert record(tmp_path, BATTLE, PAIR).stored.verbs == {**RADAR, **PDUS, "JAMMED": 1}
    tables = entries("emitters", "victims", "collision", "designator", "transmitter", "networks")
    recorded = record(tmp_path, BATTLE, PAIR, bound=tables)
    assert not recorded.stored.verbs and not {"emission", "radio", "data_link"} & recorded.last("2").keys()
    assert not {"radio", "data_link"} & recorded.last("1").keys()


def test_every_party_goes_by_maces_id(tmp_path):
    recorded = record(tmp_path, BATTLE, PAIR, unbound=["entities.target", "fired", "detonation", "hit"])
    once = ("JAMMED", "FIRED", "DETONATION", "HIT", "TARGETLOCKED", "TARGETRELEASED")
    assert recorded.stored.verbs == {**RADAR, **PDUS, **dict.fromkeys(once, 1)}
    ids = {entity_id(1), entity_id(2)}
    for verb, subject, payload in recorded.stored.pairs():
        fields = {field.name: value for field, value in payload.ListFields()}
        parties = {fields.get(f"{role}_entity_id") for role in ("target", "other", "firing", "jammer")} - {None}
        assert {subject, *parties} <= ids and (parties or verb in RADAR), verb
        assert {value for name, value in fields.items() if name.endswith("entity_key")} <= {"1", "2"}
    assert recorded.stored.entity_ids == ids
    assert [event.active for _, _, event in recorded.stored.pairs(*RADAR)] == [True, True, False]
    emission = recorded.last("2")["emission"]
    assert (emission.emitters[0].dis_emitter_name, emission.targets[0].target_entity_id) == (4321, entity_id(1))
    assert [data.locked for _, data in recorded.history("2", "target_data")] == [False, True, False]


def test_what_has_ended_is_not_active_in_dis_alone_either(tmp_path):
    ended = (1, pdus.radar(12, pdus.JAMMING, off=True))
    (tmp_path / "alone.pcap").write_bytes(pcap_bytes([*BATTLE, ended]))
    settings = heat_engine.Settings(ExtendedEvents=True)
    source = heat_engine.source(tmp_path / "alone.pcap", settings)
    heat_engine.Recorder(source, [heat_engine.output(tmp_path / "alone.mcap")], settings).run()
    ends = read_stored(tmp_path / "alone.mcap").pairs("RADAR_EMISSION_STOPPED", "JAMMING_ENDED")
    assert [event.active for _, _, event in ends] == [False] * 3


def test_turning_emissions_off_keeps_their_events(tmp_path):
    recorded = record(tmp_path, BATTLE, PAIR, CaptureEmissions=False)
    assert "emission" not in recorded.last("2") and recorded.stored.verbs.items() >= RADAR.items()


def test_a_beam_starts_with_its_match_and_stops_when_its_entity_leaves_mace(tmp_path):
    def scene(seconds):
        return {1: unit()} if 0.5 <= seconds < 1 else {}

    recorded = record(tmp_path, [(0, state(11)), (0, pdus.radar(11))], scene)
    assert recorded.timeline() == [(0.5, "RADAR_EMISSION_STARTED"), (1, "RADAR_EMISSION_STOPPED")]
    assert {subject for _, subject, _ in recorded.stored.pairs()} == {entity_id(1)}


def test_an_event_waits_for_its_parties_and_a_stranger_keeps_its_dis_id(tmp_path):
    traffic = [(0.1, pdus.collision(11, 12)), (0.1, pdus.designator(11, 77)), (1, state(11)), (1, state(12, 9000))]
    recorded = record(tmp_path, [*traffic, (3.95, pdus.designator(12, 78))], PAIR, 4)
    assert recorded.timeline() == [(0.1, "COLLISION"), (0.1, "LASED"), (3.95, "LASED")]
    (_, one, collision), (_, designator, lased), _ = recorded.stored.pairs()
    assert (one, collision.other_entity_id, designator) == (entity_id(1), entity_id(2), entity_id(1))
    assert (lased.target_entity_id, lased.target_entity_key) == (entity_id("1:1:77"), "1:1:77")


def test_what_is_towed_names_its_parent_by_maces_id(tmp_path):
    traffic = [(0, state(11)), (0, state(12, 9000, records=[pdus.association(11, 1, 4)]))]
    assert record(tmp_path, traffic, PAIR).last("2")["linked_entity"].parent_entity_id == entity_id(1)
