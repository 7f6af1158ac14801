"""The entity and its components. Expected values are worked out here from the definitions of the units."""

import pytest
from google.protobuf.json_format import MessageToDict

from heat_engine import schema
from tests.simconnect.flying import fly, latitudes, notes, own, states
from tests.simconnect.stand_in import MSFS_2020, MSFS_2024, PREPAR3D, PREPAR3D_WITH_EVERY_NAME, StandIn

FOOT, KNOT, POUND, POUND_FORCE, GALLON = 0.3048, 1852 / 3600, 0.45359237, 4.4482216152605, 0.003785411784

BOTH = pytest.mark.parametrize("flavour", [MSFS_2020, PREPAR3D_WITH_EVERY_NAME], ids=["msfs", "prepar3d"])

# By component: the variable, what the simulator has in it, the field, and what belongs there.
NUMBERS = {
    "world_position": [
        ("PLANE LATITUDE", 47.45, "latitude", 47.45),
        ("PLANE LONGITUDE", -122.3, "longitude", -122.3),
        ("PLANE ALTITUDE", 10_000, "altitude", 3048),
        ("PLANE HEADING DEGREES TRUE", 271, "heading", 271),
        ("PLANE PITCH DEGREES", -7, "pitch", 7),
        ("PLANE BANK DEGREES", 20, "roll", -20),
    ],
    "dynamics": [
        ("VELOCITY WORLD X", 100, "velocity.y", 30.48),
        ("VELOCITY WORLD Y", 10, "velocity.z", -3.048),
        ("VELOCITY WORLD Z", 200, "velocity.x", 60.96),
        ("ACCELERATION WORLD X", 1, "acceleration.y", FOOT),
        ("ACCELERATION WORLD Y", 2, "acceleration.z", -2 * FOOT),
        ("ACCELERATION WORLD Z", 3, "acceleration.x", 3 * FOOT),
        ("GROUND VELOCITY", 132, "ground_speed", 132 * KNOT),
    ],
    "air_data": [
        ("AMBIENT TEMPERATURE", -4.8, "ambient_temperature", -4.8),
        ("AMBIENT PRESSURE", 20, "ambient_pressure", 67727.78),
        ("SEA LEVEL PRESSURE", 1013.25, "sea_level_pressure", 101_325),
        ("AMBIENT WIND VELOCITY", 15, "wind_speed", 15 * KNOT),
        ("AMBIENT WIND DIRECTION", 240, "wind_direction", 240),
        ("AMBIENT VISIBILITY", 8000, "visibility", 8000),
    ],
    "generic_aircraft": [
        ("INDICATED ALTITUDE", 9900, "indicated_altitude", 9900 * FOOT),
        ("RADIO HEIGHT", 2400, "radio_height", 2400 * FOOT),
        ("PLANE ALT ABOVE GROUND", 2410, "altitude_above_ground", 2410 * FOOT),
        ("G FORCE", 1.06, "g_force", 1.06),
    ],
    "aircraft_engine": [
        ("GENERAL ENG THROTTLE LEVER POSITION:1", -20, "throttle_position", -0.2),
        ("TURB ENG JET THRUST:1", 5000, "jet_thrust", 5000 * POUND_FORCE),
        ("PROP THRUST:1", 300, "propeller_thrust", 300 * POUND_FORCE),
        ("TURB ENG REVERSE NOZZLE PERCENT:1", 75, "reverse_nozzle_position", 0.75),
        ("ENGINE TYPE", 5, "engine_type", schema.AIRCRAFT_ENGINE_TYPE_TURBOPROP),
    ],
    "aircraft_landing_gear": [
        ("GEAR CENTER POSITION", 0.1, "center_gear_position", 0.1),
        ("GEAR LEFT POSITION", 0.2, "left_gear_position", 0.2),
        ("GEAR RIGHT POSITION", 0.3, "right_gear_position", 0.3),
    ],
    "fwa_control_surfaces": [
        ("AILERON POSITION", -0.11, "aileron_position", -0.11),
        ("ELEVATOR POSITION", 0.12, "elevator_position", 0.12),
        ("RUDDER POSITION", 0.13, "rudder_position", 0.13),
        ("AILERON LEFT DEFLECTION", 4, "left_aileron_deflection", 4),
        ("AILERON RIGHT DEFLECTION", -5, "right_aileron_deflection", -5),
        ("ELEVATOR DEFLECTION", 6, "elevator_deflection", 6),
        ("RUDDER DEFLECTION", 7, "rudder_deflection", 7),
        ("AILERON LEFT DEFLECTION PCT", 0.21, "left_aileron_deflection_percentage", 21),
        ("ELEVATOR DEFLECTION PCT", 0.22, "elevator_deflection_percentage", 22),
        ("RUDDER DEFLECTION PCT", 0.23, "rudder_deflection_percentage", 23),
        ("ELEVATOR TRIM POSITION", 2.5, "elevator_trim_value", 2.5),
        ("ELEVATOR TRIM PCT", 0.24, "elevator_trim_percentage", 24),
        ("AILERON TRIM PCT", 0.25, "aileron_trim_percentage", 25),
        ("RUDDER TRIM PCT", 0.26, "rudder_trim_percentage", 26),
        ("TRAILING EDGE FLAPS LEFT PERCENT", -0.34, "left_flap_position", -0.34),
        ("TRAILING EDGE FLAPS RIGHT PERCENT", 0.35, "right_flap_position", 0.35),
        ("SPOILERS LEFT POSITION", 0.36, "left_spoiler_position", 0.36),
        ("SPOILERS RIGHT POSITION", 0.37, "right_spoiler_position", 0.37),
    ],
    "fwa_input": [
        ("AILERON POSITION", -0.11, "aileron_input", -0.11),
        ("ELEVATOR POSITION", 0.12, "elevator_input", 0.12),
        ("RUDDER POSITION", 0.13, "rudder_input", 0.13),
        ("YOKE X POSITION", 0.41, "yoke_x_position", 0.41),
        ("YOKE Y POSITION", 0.42, "yoke_y_position", 0.42),
        ("RUDDER PEDAL POSITION", 0.43, "rudder_pedal_position", 0.43),
        ("FLAPS HANDLE PERCENT", 0.44, "flaps_handle_position", 0.44),
        ("FLAPS HANDLE INDEX", 2, "flaps_handle_index", 2),
        ("SPOILERS HANDLE POSITION", 0.45, "spoilers_handle_position", 0.45),
    ],
    "fwa_data": [
        ("AIRSPEED INDICATED", 120, "indicated_airspeed", 120 * KNOT),
        ("AIRSPEED TRUE", 140, "true_airspeed", 140 * KNOT),
        ("AIRSPEED MACH", 0.219, "mach", 0.219),
        ("VERTICAL SPEED", 9, "vertical_speed", 9 * FOOT),
    ],
    "aircraft_avionics": [
        ("AUTOPILOT HEADING LOCK DIR", 255, "selected_heading", 255),
        ("AUTOPILOT ALTITUDE LOCK VAR", 12_000, "selected_altitude", 12_000 * FOOT),
        ("AUTOPILOT AIRSPEED HOLD VAR", 125, "selected_airspeed", 125 * KNOT),
        ("AUTOPILOT MACH HOLD VAR", 0.78, "selected_mach", 0.78),
        ("AUTOPILOT VERTICAL HOLD VAR", 600, "selected_vertical_speed", 3.048),
    ],
    "resource_stores": [
        ("FUEL TOTAL QUANTITY", 41, "total_fuel_volume", 41 * GALLON),
        ("FUEL TOTAL CAPACITY", 56, "total_fuel_volume_capacity", 56 * GALLON),
        ("FUEL TOTAL QUANTITY WEIGHT", 246, "total_fuel_mass", 246 * POUND),
        ("FUEL WEIGHT PER GALLON", 6, "fuel_density", 6 * POUND / GALLON),
    ],
}

FLAGS = {
    "AMBIENT IN CLOUD": "air_data.in_cloud",
    "SIM ON GROUND": "generic_aircraft.on_ground",
    "GENERAL ENG COMBUSTION:1": "aircraft_engine.combustion",
    "GENERAL ENG REVERSE THRUST ENGAGED:1": "aircraft_engine.reverse_thrust_engaged",
    "GEAR HANDLE POSITION": "aircraft_landing_gear.gear_handle_down",
    "BRAKE PARKING POSITION": "aircraft_landing_gear.parking_brake_set",
    "BRAKE PARKING INDICATOR": "aircraft_landing_gear.parking_brake_indicator",
    "STALL WARNING": "fwa_data.stall_warning",
    "OVERSPEED WARNING": "fwa_data.overspeed_warning",
    "AUTOPILOT MASTER": "aircraft_avionics.autopilot_master",
    "AUTOPILOT FLIGHT DIRECTOR ACTIVE": "aircraft_avionics.flight_director_active",
    "AUTOPILOT THROTTLE ARM": "aircraft_avionics.autothrottle_armed",
    "AUTOTHROTTLE ACTIVE": "aircraft_avionics.autothrottle_active",
    "AUTOPILOT HEADING LOCK": "aircraft_avionics.heading_hold",
    "AUTOPILOT ALTITUDE LOCK": "aircraft_avionics.altitude_hold",
    "AUTOPILOT AIRSPEED HOLD": "aircraft_avionics.airspeed_hold",
    "AUTOPILOT MACH HOLD": "aircraft_avionics.mach_hold",
    "AUTOPILOT VERTICAL HOLD": "aircraft_avionics.vertical_speed_hold",
    "AUTOPILOT NAV1 LOCK": "aircraft_avionics.nav_hold",
    "AUTOPILOT APPROACH HOLD": "aircraft_avionics.approach_hold",
    "AUTOPILOT GLIDESLOPE HOLD": "aircraft_avionics.glideslope_hold",
    "AUTOPILOT BACKCOURSE HOLD": "aircraft_avionics.backcourse_hold",
    "AUTOPILOT ATTITUDE HOLD": "aircraft_avionics.attitude_hold",
    "FUEL DUMP SWITCH": "fuel_system.dump_active",
}

CRUISE = {variable: value for rows in NUMBERS.values() for variable, value, _, _ in rows}
EXPECTED = {f"{name}.{field}": value for name, rows in NUMBERS.items() for _, _, field, value in rows}


def field(state, path):
    """The value at a dotted path from the first component of a type, or None if it is absent."""
    name, *parts = path.split(".")
    value = state.get(name, [None])[0]
    for part in parts:
        value = getattr(value, part) if value is not None and value.HasField(part) else None
    return value


def first(folder, flavour=MSFS_2020, values=None, **options):
    return states(fly(folder, StandIn(flavour, values), **options))[0]


def fnv_1a(text):
    digest = 14695981039346656037
    for byte in text.encode():
        digest = (digest ^ byte) * 1099511628211 % 2**64
    return digest


@BOTH
def test_every_number_reaches_its_field_in_si_units_and_the_schemas_signs(tmp_path, flavour, core):
    stored = fly(tmp_path, StandIn(flavour, CRUISE), core=core)
    state = states(stored)[0]
    assert {path: field(state, path) for path in EXPECTED} == pytest.approx(EXPECTED, rel=1e-6)
    assert field(state, "world_position.altitude_datum") == schema.ALTITUDE_DATUM_MEAN_SEA_LEVEL
    assert notes(stored, "not captured") == notes(stored, "warning") == []


@pytest.mark.parametrize("true", [1, -1])
def test_each_flag_sets_its_own_field_and_no_other(tmp_path, true):
    lowered = dict.fromkeys(FLAGS, 0)
    stored = fly(tmp_path, StandIn(MSFS_2020, lowered), *(lowered | {name: true} for name in FLAGS))
    for raised, state in zip([None, *FLAGS], states(stored), strict=False):
        assert {name: field(state, path) for name, path in FLAGS.items()} == {name: name == raised for name in FLAGS}
    assert len(states(stored)) > len(FLAGS)


@pytest.mark.parametrize("how", ["rejected", "omitted"])
@pytest.mark.parametrize("half", [0, 1])
def test_a_missing_variable_is_absent_and_reported_once_and_shifts_no_other(tmp_path, how, half):
    missing = {*list(CRUISE)[half::2], "ATC ID"}
    stored = fly(tmp_path, StandIn(MSFS_2020, CRUISE, **{how: missing}), {}, {})
    expected = {
        f"{name}.{path}": None if variable in missing else value
        for name, rows in NUMBERS.items()
        for variable, _, path, value in rows
    }
    for state in states(stored):
        assert {path: field(state, path) for path in expected} == pytest.approx(expected)
    [described], [warning] = notes(stored, "not captured"), notes(stored, "warning")
    assert set(described.split(", ")) == missing
    assert described in warning


@pytest.mark.parametrize(
    ("title", "key", "name"),
    [
        ("Cessna Skyhawk", "Cessna Skyhawk", "Cessna Skyhawk"),
        ("", "", "Unknown Aircraft"),
        ("Robin Cadet à 飛行機", "Robin Cadet à 飛行機", "Robin Cadet à 飛行機"),
        (b"Caf\xe9\0left over", "Caf\ufffd", "Caf\ufffd"),
        ("x" * 256, "x" * 256, "x" * 256),
    ],
    ids=["plain", "empty", "unicode", "latin-1", "longest"],
)
def test_the_entity_is_named_and_keyed_by_the_title(tmp_path, title, key, name):
    stored = fly(tmp_path, StandIn(values={"TITLE": title}), {"SIM ON GROUND": 0})
    id_ = fnv_1a(key) if key else 0
    assert {(state.entity.id, state.entity.name) for frame in stored.frames for state in frame.entities} == {
        (id_, name)
    }
    assert [entity for _, entity, _ in stored.pairs()] == [id_]


def test_another_aircraft_is_another_entity_and_no_transition(tmp_path):
    stored = fly(tmp_path, StandIn(), {"TITLE": "Bell 407", "CATEGORY": "Helicopter", "GENERAL ENG COMBUSTION:1": 1})
    assert [state.entity.id for state in stored.frames[1].entities] == [fnv_1a("Bell 407")]
    assert stored.frames[1].removed_entity_ids == [fnv_1a("Cessna Skyhawk")]
    assert stored.pairs() == []


FIXED_WING = {"fwa_control_surfaces", "fwa_input", "fwa_data"}
OF_ANY = {*NUMBERS, "fuel_system", "atc_data", "unit_type"} - FIXED_WING


@pytest.mark.parametrize(
    ("category", "airframe", "particular"),
    [
        *[(name, schema.AIRFRAME_TYPE_FIXED_WING, FIXED_WING) for name in ("Airplane", "Glider", "amphibian")],
        ("Helicopter", schema.AIRFRAME_TYPE_ROTARY_WING, {"rotary_wing_data"}),
        *[(name, None, set()) for name in ("Boat", "", b"\x01\xfe")],
    ],
)
def test_the_category_decides_which_components_there_are(tmp_path, category, airframe, particular):
    state = first(tmp_path, values={"CATEGORY": category})
    assert state.keys() == OF_ANY | particular
    assert field(state, "unit_type.airframe") == airframe


@BOTH
def test_a_helicopter_has_torque_and_trim(tmp_path, flavour):
    values = {"CATEGORY": "Helicopter", "ENG TORQUE:1": 400, "ENG TORQUE PERCENT:1": 64, "COLLECTIVE POSITION": 0.5}
    values |= {"ROTOR LATERAL TRIM PCT": -0.1, "ROTOR LONGITUDINAL TRIM PCT": 0.2}
    [rotor] = first(tmp_path, flavour, values | {"ROTOR RPM PCT": 0.99, "ROTOR RPM PCT:1": 0.99})["rotary_wing_data"]
    found = rotor.main_rotor_torque, rotor.main_rotor_torque_ratio, rotor.main_rotor_speed_ratio
    assert found == pytest.approx((400 * FOOT * POUND_FORCE, 0.64, 0.99))
    assert (rotor.lateral_trim, rotor.longitudinal_trim, rotor.collective_position) == pytest.approx((-0.1, 0.2, 0.5))


@pytest.mark.parametrize(("flavour", "count"), [(MSFS_2020, 0), (MSFS_2020, 2), (PREPAR3D, 4), (MSFS_2024, 16)])
def test_each_engine_has_a_component_and_the_afterburner_is_not_published(tmp_path, flavour, count):
    values = {f"TURB ENG JET THRUST:{n}": n for n in range(1, 17)} | {"TURB ENG AFTERBURNER:1": 1}
    engines = first(tmp_path, flavour, values | {"NUMBER OF ENGINES": count}).get("aircraft_engine", [])
    assert [(each.index, round(each.jet_thrust / POUND_FORCE)) for each in engines] == [
        (n + 1, n + 1) for n in range(count)
    ]
    assert not any(engine.HasField("afterburner_on") for engine in engines)


def tanks(state):
    return [
        (tank.store_id, tank.name, tank.location, round(tank.volume / GALLON), round(tank.volume_capacity / GALLON))
        for tank in state["resource_stores"][0].stores
    ]


@BOTH
def test_the_tanks_that_the_aircraft_has_are_listed_even_when_empty(tmp_path, flavour):
    values = {"FUEL TANK LEFT MAIN QUANTITY": 20, "FUEL TANK LEFT MAIN CAPACITY": 28, "FUEL TANK RIGHT TIP CAPACITY": 9}
    values |= {"FUEL TANK EXTERNAL2 QUANTITY": 50, "FUEL TANK EXTERNAL2 CAPACITY": 60}
    state = first(tmp_path, flavour, values)
    assert tanks(state) == [
        (1, "left main", schema.STORE_LOCATION_LEFT_MAIN, 20, 28),
        (9, "right tip", schema.STORE_LOCATION_RIGHT_TIP, 0, 9),
        (11, "external2", schema.STORE_LOCATION_EXTERNAL, 50, 60),
    ]
    assert {tank.resource_type for tank in state["resource_stores"][0].stores} == {schema.RESOURCE_TYPE_FUEL}


def test_the_newer_fuel_system_has_numbered_tanks(tmp_path):
    values = {"NEW FUEL SYSTEM": 1, "FUELSYSTEM TANK QUANTITY:3": 5, "FUELSYSTEM TANK CAPACITY:3": 7}
    assert tanks(first(tmp_path, values=values | {"FUEL TANK CENTER CAPACITY": 1})) == [(3, "tank 3", 0, 5, 7)]


@BOTH
def test_the_fuel_system_has_crossfeed_and_defaults_for_what_simconnect_lacks(tmp_path, flavour):
    [system] = first(tmp_path, flavour, {"FUEL CROSS FEED": 2, "FUEL CROSS FEED:1": 2})["fuel_system"]
    assert MessageToDict(system, preserving_proto_field_name=True) == {
        "dump_active": False,
        "crossfeed_state": "CROSSFEED_STATE_LEFT_TO_RIGHT",
        "transfer_rate": 0,
        "refuel_state": "REFUEL_STATE_UNSPECIFIED",
        "selected_source_store_id": 0,
    }


def test_atc_identity(tmp_path):
    values = {"ATC ID": "N172SP", "ATC AIRLINE": "Speedbird", "ATC FLIGHT NUMBER": "09", "TRANSPONDER CODE:1": 0x7700}
    values |= {"ATC TYPE": "Cessna", "ATC MODEL": "TT:ATCCOM.AC_MODEL C172.0.text"}
    assert [own(atc) for atc in first(tmp_path, values=values)["atc_data"]] == [
        schema.ATCDataComponent(
            atc_id="N172SP",
            callsign="Speedbird 09",
            squawk="7700",
            airline="Speedbird",
            flight_number="09",
            aircraft_type="Cessna",
            aircraft_model="C172",
        )
    ]


def test_prepar3d_has_two_displays(tmp_path):
    steps = [
        {"CIRCUIT AVIONICS ON": 1},
        {"PARTIAL PANEL ATTITUDE": 1},
        {"PARTIAL PANEL ATTITUDE": 0, "PARTIAL PANEL NAV": 2},
        {"PARTIAL PANEL AVIONICS": 1},
    ]
    displays = [
        state["aircraft_display_state"][0].displays for state in states(fly(tmp_path, StandIn(PREPAR3D), *steps))
    ]
    assert [display.display_id for display in displays[0]] == ["primary_flight_display", "multifunction_display"]
    assert [(primary.active_page, other.active_page) for primary, other in displays[:5]] == [
        ("off", "off"),
        ("active", "active"),
        ("attitude_partial", "active"),
        ("active", "nav_partial"),
        ("avionics_partial", "avionics_partial"),
    ]


def test_the_user_is_on_the_aircraft(tmp_path):
    user = "0f8fad5b-d9cb-469f-a165-70867728950e"
    assert field(first(tmp_path, user=user.upper()), "heat_user.user_name") == user


def test_the_own_publish_interval_thins_the_state_and_not_the_events(tmp_path):
    steps = [{"PLANE LATITUDE": 42.36 + n / 1000, "STALL WARNING": n % 2} for n in range(1, 7)]
    stored = fly(tmp_path, StandIn(), *steps, own_publish_interval_ms=300)
    assert latitudes(stored) == pytest.approx([42.36, 42.363, 42.366])
    assert stored.verbs == {"STATE_CHANGED": 6}
