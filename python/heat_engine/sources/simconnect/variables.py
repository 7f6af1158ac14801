"""Every variable that capture asks for: its name, the unit asked for, and the field that it fills."""

from heat_engine import schema
from heat_engine.engine import Column
from heat_engine.settings.simconnect import Prepar3DVariable as Weapon
from heat_engine.sources.simconnect import declaring as unit
from heat_engine.sources.simconnect.declaring import Group, Variable
from heat_engine.sources.simconnect.simulators import Simulator

_MSFS, _PREPAR3D = Simulator.MSFS, Simulator.PREPAR3D

_ENGINES = range(1, 17)
_ENGINE_LIMITS = {~Simulator.MSFS_2024: 4}
_STATIONS = range(16)
_NUMBERED_TANKS = range(1, 17)

NAMED_TANKS = {
    "LEFT MAIN": schema.STORE_LOCATION_LEFT_MAIN,
    "RIGHT MAIN": schema.STORE_LOCATION_RIGHT_MAIN,
    "CENTER": schema.STORE_LOCATION_CENTER,
    "CENTER2": schema.STORE_LOCATION_CENTER,
    "CENTER3": schema.STORE_LOCATION_CENTER,
    "LEFT AUX": schema.STORE_LOCATION_LEFT_AUX,
    "RIGHT AUX": schema.STORE_LOCATION_RIGHT_AUX,
    "LEFT TIP": schema.STORE_LOCATION_LEFT_TIP,
    "RIGHT TIP": schema.STORE_LOCATION_RIGHT_TIP,
    "EXTERNAL1": schema.STORE_LOCATION_EXTERNAL,
    "EXTERNAL2": schema.STORE_LOCATION_EXTERNAL,
}
_TANK_COLUMNS = (Column("stores.store_id", "u4"), Column("stores.name", "S16"), Column("stores.location", "f8"))

# The circuits that each display depends on, the most telling first.
PRIMARY_DISPLAY_CIRCUITS = (
    "electrical",
    "avionics",
    "attitude",
    "airspeed",
    "altimeter",
    "heading",
    "vertical_velocity",
)
MULTIFUNCTION_DISPLAY_CIRCUITS = ("electrical", "avionics", "nav", "engine", "fuel_indicator", "comm", "transponder")

GROUPS = {
    "context": Group(
        None,
        [
            Variable("TITLE", unit.TEXT, "title"),
            Variable("CATEGORY", unit.TEXT, "category"),
            Variable("NUMBER OF ENGINES", unit.NUMBER, "engine_count"),
            Variable("ENGINE TYPE", unit.ENUM, "engine_type"),
            Variable("NEW FUEL SYSTEM", unit.BOOL, "has_numbered_tanks", only=_MSFS),
            Variable("SIMULATION RATE", unit.NUMBER, "simulation_rate"),
            Variable("IS SLEW ACTIVE", unit.BOOL, "is_slewing"),
            Variable("CAMERA STATE", unit.ENUM, "camera", only=_MSFS),
        ],
    ),
    "position": Group(
        schema.WorldPositionComponent,
        [
            Variable("PLANE LATITUDE", unit.DEGREES, "latitude"),
            Variable("PLANE LONGITUDE", unit.DEGREES, "longitude"),
            Variable("PLANE ALTITUDE", unit.FEET, "altitude"),
            Variable("PLANE HEADING DEGREES TRUE", unit.DEGREES, "heading"),
            # The simulator counts nose down and left wing down as positive.
            Variable("PLANE PITCH DEGREES", unit.DEGREES, "pitch", negate=True),
            Variable("PLANE BANK DEGREES", unit.DEGREES, "roll", negate=True),
        ],
        derived=[Column("report_time.unix_milliseconds", "f8")],
        constants={"altitude_datum": schema.ALTITUDE_DATUM_MEAN_SEA_LEVEL},
    ),
    "dynamics": Group(
        schema.DynamicsComponent,
        [
            # The simulator's axes are east, up, north.
            Variable("VELOCITY WORLD Z", unit.FEET_PER_SECOND, "velocity.x"),
            Variable("VELOCITY WORLD X", unit.FEET_PER_SECOND, "velocity.y"),
            Variable("VELOCITY WORLD Y", unit.FEET_PER_SECOND, "velocity.z", negate=True),
            Variable("ACCELERATION WORLD Z", unit.FEET_PER_SECOND_SQUARED, "acceleration.x"),
            Variable("ACCELERATION WORLD X", unit.FEET_PER_SECOND_SQUARED, "acceleration.y"),
            Variable("ACCELERATION WORLD Y", unit.FEET_PER_SECOND_SQUARED, "acceleration.z", negate=True),
            Variable("GROUND VELOCITY", unit.KNOTS, "ground_speed"),
        ],
    ),
    "air": Group(
        schema.AirDataComponent,
        [
            Variable("AMBIENT TEMPERATURE", unit.CELSIUS, "ambient_temperature"),
            Variable("AMBIENT PRESSURE", unit.INCHES_OF_MERCURY, "ambient_pressure"),
            Variable("SEA LEVEL PRESSURE", unit.MILLIBARS, "sea_level_pressure"),
            Variable("AMBIENT WIND VELOCITY", unit.KNOTS, "wind_speed"),
            Variable("AMBIENT WIND DIRECTION", unit.DEGREES, "wind_direction"),
            Variable("AMBIENT VISIBILITY", unit.METERS, "visibility"),
            Variable("AMBIENT IN CLOUD", unit.BOOL, "in_cloud"),
        ],
    ),
    "aircraft": Group(
        schema.GenericAircraftComponent,
        [
            Variable("INDICATED ALTITUDE", unit.FEET, "indicated_altitude"),
            Variable("RADIO HEIGHT", unit.FEET, "radio_height"),
            Variable("PLANE ALT ABOVE GROUND", unit.FEET, "altitude_above_ground"),
            Variable("G FORCE", unit.GFORCE, "g_force"),
            Variable("SIM ON GROUND", unit.BOOL, "on_ground"),
        ],
    ),
    "engines": Group(
        schema.AircraftEngineComponent,
        [
            Variable("GENERAL ENG COMBUSTION:{}", unit.BOOL, "combustion"),
            Variable("GENERAL ENG THROTTLE LEVER POSITION:{}", unit.PERCENT, "throttle_position"),
            Variable("TURB ENG JET THRUST:{}", unit.POUNDS_FORCE, "jet_thrust"),
            Variable("PROP THRUST:{}", unit.POUNDS_FORCE, "propeller_thrust"),
            Variable("TURB ENG REVERSE NOZZLE PERCENT:{}", unit.PERCENT, "reverse_nozzle_position"),
            Variable("GENERAL ENG REVERSE THRUST ENGAGED:{}", unit.BOOL, "reverse_thrust_engaged", only=_MSFS),
        ],
        labels=_ENGINES,
        row_limits=_ENGINE_LIMITS,
        derived=[Column("index", "u4"), Column("engine_type", "f8")],
    ),
    "propulsion_control": Group(
        None,
        [
            Variable("GENERAL ENG THROTTLE LEVER POSITION:{}", unit.PERCENT, "throttle_lever"),
            Variable("TURB ENG REVERSE NOZZLE PERCENT:{}", unit.PERCENT, "reverse_thrust"),
            Variable("TURB ENG AFTERBURNER:{}", unit.BOOL, "afterburner"),
        ],
        labels=_ENGINES,
        row_limits=_ENGINE_LIMITS,
    ),
    "gear": Group(
        schema.AircraftLandingGearComponent,
        [
            Variable("GEAR CENTER POSITION", unit.FRACTION, "center_gear_position"),
            Variable("GEAR LEFT POSITION", unit.FRACTION, "left_gear_position"),
            Variable("GEAR RIGHT POSITION", unit.FRACTION, "right_gear_position"),
            Variable("GEAR HANDLE POSITION", unit.BOOL, "gear_handle_down"),
            Variable("BRAKE PARKING POSITION", unit.BOOL, "parking_brake_set"),
            Variable("BRAKE PARKING INDICATOR", unit.BOOL, "parking_brake_indicator"),
        ],
    ),
    "surfaces": Group(
        schema.FWAControlSurfacesComponent,
        [
            Variable("AILERON POSITION", unit.POSITION, "aileron_position"),
            Variable("ELEVATOR POSITION", unit.POSITION, "elevator_position"),
            Variable("RUDDER POSITION", unit.POSITION, "rudder_position"),
            Variable("AILERON LEFT DEFLECTION", unit.RADIANS, "left_aileron_deflection"),
            Variable("AILERON RIGHT DEFLECTION", unit.RADIANS, "right_aileron_deflection"),
            Variable("ELEVATOR DEFLECTION", unit.RADIANS, "elevator_deflection"),
            Variable("RUDDER DEFLECTION", unit.RADIANS, "rudder_deflection"),
            Variable("AILERON LEFT DEFLECTION PCT", unit.FRACTION, "left_aileron_deflection_percentage"),
            Variable("ELEVATOR DEFLECTION PCT", unit.FRACTION, "elevator_deflection_percentage"),
            Variable("RUDDER DEFLECTION PCT", unit.FRACTION, "rudder_deflection_percentage"),
            Variable("ELEVATOR TRIM POSITION", unit.RADIANS, "elevator_trim_value"),
            Variable("ELEVATOR TRIM PCT", unit.FRACTION, "elevator_trim_percentage"),
            Variable("AILERON TRIM PCT", unit.FRACTION, "aileron_trim_percentage"),
            Variable("RUDDER TRIM PCT", unit.FRACTION, "rudder_trim_percentage"),
            Variable("TRAILING EDGE FLAPS LEFT PERCENT", unit.FRACTION, "left_flap_position"),
            Variable("TRAILING EDGE FLAPS RIGHT PERCENT", unit.FRACTION, "right_flap_position"),
            Variable("SPOILERS LEFT POSITION", unit.FRACTION, "left_spoiler_position"),
            Variable("SPOILERS RIGHT POSITION", unit.FRACTION, "right_spoiler_position"),
        ],
    ),
    "inputs": Group(
        schema.FWAInputComponent,
        [
            Variable("AILERON POSITION", unit.POSITION, "aileron_input"),
            Variable("ELEVATOR POSITION", unit.POSITION, "elevator_input"),
            Variable("RUDDER POSITION", unit.POSITION, "rudder_input"),
            Variable("YOKE X POSITION", unit.POSITION, "yoke_x_position"),
            Variable("YOKE Y POSITION", unit.POSITION, "yoke_y_position"),
            Variable("RUDDER PEDAL POSITION", unit.POSITION, "rudder_pedal_position"),
            Variable("FLAPS HANDLE PERCENT", unit.FRACTION, "flaps_handle_position"),
            Variable("FLAPS HANDLE INDEX", unit.NUMBER, "flaps_handle_index"),
            Variable("SPOILERS HANDLE POSITION", unit.FRACTION, "spoilers_handle_position"),
        ],
    ),
    "fixed_wing": Group(
        schema.FWADataComponent,
        [
            Variable("AIRSPEED INDICATED", unit.KNOTS, "indicated_airspeed"),
            Variable("AIRSPEED TRUE", unit.KNOTS, "true_airspeed"),
            Variable("AIRSPEED MACH", unit.MACH, "mach"),
            Variable("VERTICAL SPEED", unit.FEET_PER_SECOND, "vertical_speed"),
            Variable("STALL WARNING", unit.BOOL, "stall_warning"),
            Variable("OVERSPEED WARNING", unit.BOOL, "overspeed_warning"),
        ],
    ),
    "rotary_wing": Group(
        schema.RotaryWingDataComponent,
        [
            Variable("ENG TORQUE:1", unit.FOOT_POUNDS, "main_rotor_torque"),
            Variable("ENG TORQUE PERCENT:1", unit.PERCENT, "main_rotor_torque_ratio"),
            Variable("ROTOR RPM PCT:1", unit.FRACTION, "main_rotor_speed_ratio", only=_MSFS),
            Variable("ROTOR RPM PCT", unit.FRACTION, "main_rotor_speed_ratio", only=~_MSFS),
            Variable("ROTOR RPM PCT:2", unit.FRACTION, "tail_rotor_speed_ratio", only=_MSFS),
            Variable("ROTOR LATERAL TRIM PCT", unit.FRACTION, "lateral_trim"),
            Variable("ROTOR LONGITUDINAL TRIM PCT", unit.FRACTION, "longitudinal_trim"),
            Variable("COLLECTIVE POSITION", unit.FRACTION, "collective_position"),
        ],
    ),
    "avionics": Group(
        schema.AircraftAvionicsComponent,
        [
            Variable("AUTOPILOT MASTER", unit.BOOL, "autopilot_master"),
            Variable("AUTOPILOT FLIGHT DIRECTOR ACTIVE", unit.BOOL, "flight_director_active"),
            Variable("AUTOPILOT THROTTLE ARM", unit.BOOL, "autothrottle_armed"),
            Variable("AUTOTHROTTLE ACTIVE", unit.BOOL, "autothrottle_active"),
            Variable("AUTOPILOT HEADING LOCK DIR", unit.DEGREES, "selected_heading"),
            Variable("AUTOPILOT ALTITUDE LOCK VAR", unit.FEET, "selected_altitude"),
            Variable("AUTOPILOT AIRSPEED HOLD VAR", unit.KNOTS, "selected_airspeed"),
            Variable("AUTOPILOT MACH HOLD VAR", unit.NUMBER, "selected_mach"),
            Variable("AUTOPILOT VERTICAL HOLD VAR", unit.FEET_PER_MINUTE, "selected_vertical_speed"),
            Variable("AUTOPILOT HEADING LOCK", unit.BOOL, "heading_hold"),
            Variable("AUTOPILOT ALTITUDE LOCK", unit.BOOL, "altitude_hold"),
            Variable("AUTOPILOT AIRSPEED HOLD", unit.BOOL, "airspeed_hold"),
            Variable("AUTOPILOT MACH HOLD", unit.BOOL, "mach_hold"),
            Variable("AUTOPILOT VERTICAL HOLD", unit.BOOL, "vertical_speed_hold"),
            Variable("AUTOPILOT NAV1 LOCK", unit.BOOL, "nav_hold"),
            Variable("AUTOPILOT APPROACH HOLD", unit.BOOL, "approach_hold"),
            Variable("AUTOPILOT GLIDESLOPE HOLD", unit.BOOL, "glideslope_hold"),
            Variable("AUTOPILOT BACKCOURSE HOLD", unit.BOOL, "backcourse_hold"),
            Variable("AUTOPILOT ATTITUDE HOLD", unit.BOOL, "attitude_hold"),
        ],
    ),
    "fuel": Group(
        schema.ResourceStoresComponent,
        [
            Variable("FUEL TOTAL QUANTITY", unit.GALLONS, "total_fuel_volume"),
            Variable("FUEL TOTAL CAPACITY", unit.GALLONS, "total_fuel_volume_capacity"),
            Variable("FUEL TOTAL QUANTITY WEIGHT", unit.POUNDS, "total_fuel_mass"),
            Variable("FUEL WEIGHT PER GALLON", unit.POUNDS_PER_GALLON, "fuel_density"),
        ],
    ),
    "tanks": Group(
        schema.ResourceStoresComponent,
        [
            Variable("FUEL TANK {} QUANTITY", unit.GALLONS, "stores.volume"),
            Variable("FUEL TANK {} CAPACITY", unit.GALLONS, "stores.volume_capacity"),
        ],
        labels=list(NAMED_TANKS),
        derived=_TANK_COLUMNS,
        constants={
            "stores.resource_type": schema.RESOURCE_TYPE_FUEL,
            "stores.resource_unit": schema.RESOURCE_UNIT_CUBIC_METERS,
        },
    ),
    # An aircraft with MSFS's newer fuel system has these in place of the rows above.
    "numbered_tanks": Group(
        None,
        [
            Variable("FUELSYSTEM TANK QUANTITY:{}", unit.GALLONS, "stores.volume"),
            Variable("FUELSYSTEM TANK CAPACITY:{}", unit.GALLONS, "stores.volume_capacity"),
        ],
        labels=_NUMBERED_TANKS,
        only=_MSFS,
        derived=_TANK_COLUMNS,
    ),
    "fuel_system": Group(
        schema.FuelSystemComponent,
        [
            Variable("FUEL DUMP SWITCH", unit.BOOL, "dump_active"),
            Variable("FUEL CROSS FEED:1", unit.ENUM, "crossfeed", only=_MSFS, raw=True),
            Variable("FUEL CROSS FEED", unit.ENUM, "crossfeed", only=~_MSFS, raw=True),
        ],
        derived=[Column("crossfeed_state", "f8")],
        constants={"transfer_rate": 0, "refuel_state": schema.REFUEL_STATE_UNSPECIFIED, "selected_source_store_id": 0},
    ),
    "atc": Group(
        schema.ATCDataComponent,
        [
            Variable("ATC ID", unit.TEXT, "atc_id"),
            Variable("ATC AIRLINE", unit.TEXT, "airline"),
            Variable("ATC FLIGHT NUMBER", unit.TEXT, "flight_number"),
            Variable("ATC TYPE", unit.TEXT, "type_or_key", raw=True),
            Variable("ATC MODEL", unit.TEXT, "model_or_key", raw=True),
            Variable("TRANSPONDER CODE:1", unit.BCO16, "transponder", raw=True),
        ],
        derived=[
            Column("callsign", "S516"),
            Column("squawk", "S4"),
            Column("aircraft_type", "S256"),
            Column("aircraft_model", "S256"),
        ],
    ),
    "displays": Group(
        None,
        [
            Variable("CIRCUIT AVIONICS ON", unit.BOOL, "powered"),
            *(
                Variable(f"PARTIAL PANEL {circuit.upper().replace('_', ' ')}", unit.ENUM, circuit)
                for circuit in dict.fromkeys(PRIMARY_DISPLAY_CIRCUITS + MULTIFUNCTION_DISPLAY_CIRCUITS)
            ),
        ],
        only=_PREPAR3D,
    ),
    # The settings can rename those below. docs/simconnect.md says how sure each name is.
    "weapons": Group(
        None,
        [
            Variable("WEAPON SYSTEM ARMED", unit.BOOL, Weapon.MASTER_ARM),
            Variable("FCS TARGETED OBJECT ID", unit.UNITLESS, Weapon.TARGET_ID),
            Variable("WEAPON TYPE", unit.TEXT, Weapon.WEAPON_TYPE),  # Unverified.
            Variable("GUN SYSTEM TRIGGER ENGAGED", unit.BOOL, Weapon.GUN_TRIGGER),  # A guess.
        ],
        only=_PREPAR3D,
    ),
    "stations": Group(
        None,
        [
            Variable("WEAPON SYSTEM STATION OBJECT COUNT:{}", unit.NUMBER, Weapon.STORE_COUNT),
            Variable("WEAPON SYSTEM STATION OBJECT TYPE:{}", unit.TEXT, Weapon.STORE_TYPE),
            Variable("WEAPON SYSTEM STATION SELECTED:{}", unit.BOOL, Weapon.STATION_SELECTED),
            Variable("COUNTERMEASURE SYSTEM STATION OBJECT COUNT:{}", unit.NUMBER, Weapon.COUNTERMEASURE_COUNT),
            Variable("WEAPON SYSTEM STATION OBJECT ID:{}", unit.NUMBER, Weapon.STATION_OBJECT_ID),  # A guess.
            Variable("GUN SYSTEM STATION OBJECT COUNT:{}", unit.NUMBER, Weapon.GUN_ROUNDS),  # A guess.
        ],
        labels=_STATIONS,
        only=_PREPAR3D,
    ),
}
