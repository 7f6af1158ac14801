"""An entity's moving parts, its stores, and its ties to other entities."""

import math

import pytest

from heat_engine import schema
from tests.dis.captures import id_of
from tests.dis.pdus import (
    AZIMUTH,
    AZIMUTH_RATE,
    DEACTIVATED,
    ELEVATION,
    GUN,
    MISSILE,
    TURRET,
    articulation,
    association,
    attachment,
    state,
    update,
)
from tests.support import shared

AIMED = [
    articulation(TURRET, AZIMUTH, 0.5),
    articulation(TURRET, AZIMUTH_RATE, 0),
    articulation(GUN, ELEVATION, 0.1, 1),
]


def stated(message):
    return {field.name: value for field, value in message.ListFields()}


def test_each_part_has_the_measures_that_were_sent_and_names_its_parent(record):
    turret, gun = record((0, state(1, records=AIMED))).last(1)["articulation"].parts
    assert stated(turret) == pytest.approx({"dis_type_class": TURRET, "azimuth": math.degrees(0.5), "azimuth_rate": 0})
    assert stated(gun) == pytest.approx(
        {"dis_type_class": GUN, "parent_dis_type_class": TURRET, "elevation": math.degrees(0.1)}
    )


def test_the_sixteen_measures_are_in_the_order_of_their_codes(record):
    recorded = record((0, state(1, records=[articulation(32 * metric, metric, 1) for metric in range(1, 17)])))
    names = ["position", "extension", "x", "y", "z", "azimuth", "elevation", "rotation"]
    expected = [name + rate for name in names for rate in ("", "_rate")]
    assert [list(stated(part))[1] for part in recorded.last(1)["articulation"].parts] == expected


def test_parts_go_out_when_they_change_and_an_update_changes_only_those_it_holds(record):
    turned = update(1, records=[articulation(TURRET, AZIMUTH, 1)])
    reports = [state(1, records=AIMED), state(1, records=AIMED), update(1), turned, state(1)]
    history = record(*enumerate(reports)).history(1, "articulation")
    assert [(at, [round(part.azimuth + part.elevation) for part in now.parts]) for at, now in history] == [
        (0, [29, 6]),
        (3, [57, 6]),
        (4, []),
    ]


def test_parts_stay_with_their_entity_when_another_leaves(record):
    recorded = record((0, state(1) + state(2, records=AIMED)), (1, state(1, appearance=DEACTIVATED)), (2, update(2)))
    assert len(recorded.last(2)["articulation"].parts) == 2


def test_attached_parts_are_weapon_stations(record):
    stores = [attachment(640, MISSILE), attachment(768, MISSILE, detached=True)]
    stations = record((0, state(1, records=stores))).last(1)["weapon_loadout"].stations
    assert [(it.index, it.quantity, it.munition_type.kind) for it in stations] == [(640, 1, 2), (768, 0, 2)]


def test_every_association_is_listed_and_what_is_towed_has_a_parent(record):
    towed_on_land, refuelling = 2, 61
    trailer = state(2, records=[association(3, 2, refuelling), association(1, 1, towed_on_land)])
    recorded = record((0, state(1, records=[association(2, 4, towed_on_land)]) + trailer))
    truck, trailer = (recorded.last(n)["linked_entity"] for n in (1, 2))
    assert (trailer.parent_entity_id, trailer.link_type) == (id_of(1), schema.LINK_TYPE_TOWED)
    assert [(tie.other_entity_id, tie.association_type) for tie in trailer.associations] == [
        (id_of(3), 61),
        (id_of(1), 2),
    ]
    assert list(stated(truck)) == ["associations"]


def test_other_records_and_those_that_are_cut_off_are_counted(record):
    separation = b"\2" + bytes(15)
    recorded = record((0, state(1, records=[separation, *AIMED], length=144 + 40)[:-24]))
    assert recorded.counts["variable parameter records of other kinds"] == 3
    assert len(recorded.last(1)["articulation"].parts) == 1


@pytest.mark.parametrize(
    "name", ["dis/EntityStatePdu-vrf-articulated-parameters", "dis7/EntityStatePdu-articulated_parts"]
)
def test_real_parts_are_all_kept(record, name):
    sent = shared(f"data/dis/single-pdu/{name}.raw").read_bytes()
    [entity] = record((0, sent)).frames[0].entities
    [parts] = [it.articulation.parts for it in entity.entity.components if it.HasField("articulation")]
    assert sum(len(stated(part).keys() - {"dis_type_class", "parent_dis_type_class"}) for part in parts) == sent[19] > 0
