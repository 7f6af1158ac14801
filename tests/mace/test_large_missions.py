"""What a picture promises when a mission is too large to copy whole within one frame."""

import math
from types import SimpleNamespace

import pytest
from pytest import approx

from heat_engine import entity_id, schema
from tests.mace.recording import recording
from tests.mace.stand_in import StandIn
from tests.support import components, replay

CROWD = 3500
FRAME_SECONDS, OLDEST_SECONDS = 0.02, 0.1
OVERTAKEN, OUTSIDE = "pictures whose equipment was read over a frame late", "pictures taken outside a MACE frame"


@pytest.fixture(scope="module")
def crowd(built, tmp_path_factory):
    """Its last pictures take longer than a frame for the positions alone, and as long again for the equipment."""
    folder = tmp_path_factory.mktemp("crowd")
    mace = StandIn(built, folder / "PlugIns")
    with recording(mace.address, folder / "crowd.mcap") as run, mace.running() as obey:
        refit_seconds = float(obey(f"crowd {CROWD}", "enter Running", "time 4", "refit"))
        obey("time 10", "dawdle 10", "time 6")
    (stored,) = run.sessions
    pictures = [frame for frame in stored.frames if frame.entities]
    return SimpleNamespace(stored=stored, pictures=pictures, refit_seconds=refit_seconds, summary=run.summary)


def units(frame):
    return [state.entity for state in frame.entities if state.entity.name != "Environment"]


def test_no_motion_is_from_another_frame(crowd):
    assert len(crowd.pictures) > 15
    for frame in crowd.pictures:
        seconds, found = frame.simulation_time_seconds, [components(entity) for entity in units(frame)]
        (longitude,) = {held["world_position"][0].longitude for held in found}
        (turn,) = {held["dynamics"][0].angular_velocity.z for held in found}
        (height,) = {one.altitude_above_ground for held in found for one in held.get("generic_aircraft", [])}
        assert [(longitude + 116) * 2000, math.radians(turn), height] == approx([seconds] * 3, abs=FRAME_SECONDS / 10)


def test_a_lock_is_dated_by_the_first_picture_after_it(crowd):
    first = next(frame for frame in crowd.pictures if frame.simulation_time_seconds > crowd.refit_seconds + 0.001)
    events = [event.tracking_event for frame in crowd.stored.frames for event in frame.events]
    (lock,) = (event for event in events if event.event_type == schema.TRACKING_EVENT_TYPE_TARGETLOCKED)
    assert lock.simulation_time_seconds == first.simulation_time_seconds


def test_what_rarely_changes_stays_with_its_entity_and_is_soon_up_to_date(crowd):
    keys = {entity_id(key): key for key in range(1, CROWD + 101)}
    # The stand-in may make up for one late frame, which puts its time that far ahead of the clock.
    due_seconds = crowd.refit_seconds + OLDEST_SECONDS + 2 * FRAME_SECONDS
    due = next(frame for frame in crowd.pictures if frame.simulation_time_seconds > due_seconds)
    for frame in crowd.pictures:
        for entity in units(frame):
            key = keys[entity.id]
            assert entity.name == f"Refitted {key}" or (
                entity.name == f"Unit {key:07}" and frame.sequence < due.sequence
            )
    world = replay(crowd.stored.keyframes[0], crowd.stored.frames[: due.sequence])
    staying = [key for key in range(1, CROWD + 1) if key % 50 and not 3000 < key <= 3100]
    assert len(world) == len(staying) + 100 + 1
    for key in staying:
        held = world[entity_id(key)][1]
        assert held["unit_type"][0].dis_id.entity == key + 10
        if key % 3:
            is_lit = held["ground_vehicle_lighting"][0].headlight_mode == schema.HEADLIGHT_MODE_HIGH_BEAM
        else:
            is_lit = held["aircraft_lighting"][0].navigation_lights
            assert (held["iff"][0].mode_3a_code, len(held["data_link"][0].networks)) == (f"{key:04}", 1)
        assert is_lit == (key % 2 == 0)


def test_equipment_that_is_read_late_is_counted(crowd):
    assert crowd.summary.sessions[0].counts[OVERTAKEN] >= 1
    assert not crowd.summary.losses


def test_pictures_that_no_frame_event_holds_still_are_counted(mace, tmp_path):
    mace.bind({"on_frame": {"member": ""}})
    with recording(mace.address, tmp_path / "free.mcap") as run, mace.running() as obey:
        obey("load range.mis", "enter Running", "sleep 1000")
    assert (
        run.summary.sessions[0].counts[OUTSIDE] >= sum(bool(frame.entities) for frame in run.sessions[0].frames) - 1 > 0
    )
