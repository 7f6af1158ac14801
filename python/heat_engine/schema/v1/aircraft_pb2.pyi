# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import options_pb2 as _options_pb2
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AircraftEngineType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    AIRCRAFT_ENGINE_TYPE_UNSPECIFIED: _ClassVar[AircraftEngineType]
    AIRCRAFT_ENGINE_TYPE_PISTON: _ClassVar[AircraftEngineType]
    AIRCRAFT_ENGINE_TYPE_JET: _ClassVar[AircraftEngineType]
    AIRCRAFT_ENGINE_TYPE_TURBOPROP: _ClassVar[AircraftEngineType]
    AIRCRAFT_ENGINE_TYPE_TURBOSHAFT: _ClassVar[AircraftEngineType]
    AIRCRAFT_ENGINE_TYPE_ELECTRIC: _ClassVar[AircraftEngineType]
    AIRCRAFT_ENGINE_TYPE_ROCKET: _ClassVar[AircraftEngineType]
    AIRCRAFT_ENGINE_TYPE_NONE: _ClassVar[AircraftEngineType]
    AIRCRAFT_ENGINE_TYPE_OTHER: _ClassVar[AircraftEngineType]
AIRCRAFT_ENGINE_TYPE_UNSPECIFIED: AircraftEngineType
AIRCRAFT_ENGINE_TYPE_PISTON: AircraftEngineType
AIRCRAFT_ENGINE_TYPE_JET: AircraftEngineType
AIRCRAFT_ENGINE_TYPE_TURBOPROP: AircraftEngineType
AIRCRAFT_ENGINE_TYPE_TURBOSHAFT: AircraftEngineType
AIRCRAFT_ENGINE_TYPE_ELECTRIC: AircraftEngineType
AIRCRAFT_ENGINE_TYPE_ROCKET: AircraftEngineType
AIRCRAFT_ENGINE_TYPE_NONE: AircraftEngineType
AIRCRAFT_ENGINE_TYPE_OTHER: AircraftEngineType

class GenericAircraftComponent(_message.Message):
    __slots__ = ("indicated_altitude", "radio_height", "g_force", "altitude_above_ground", "on_ground", "pressure_altitude", "density_altitude", "altimeter_setting", "lateral_g_force", "longitudinal_g_force", "magnetic_heading")
    INDICATED_ALTITUDE_FIELD_NUMBER: _ClassVar[int]
    RADIO_HEIGHT_FIELD_NUMBER: _ClassVar[int]
    G_FORCE_FIELD_NUMBER: _ClassVar[int]
    ALTITUDE_ABOVE_GROUND_FIELD_NUMBER: _ClassVar[int]
    ON_GROUND_FIELD_NUMBER: _ClassVar[int]
    PRESSURE_ALTITUDE_FIELD_NUMBER: _ClassVar[int]
    DENSITY_ALTITUDE_FIELD_NUMBER: _ClassVar[int]
    ALTIMETER_SETTING_FIELD_NUMBER: _ClassVar[int]
    LATERAL_G_FORCE_FIELD_NUMBER: _ClassVar[int]
    LONGITUDINAL_G_FORCE_FIELD_NUMBER: _ClassVar[int]
    MAGNETIC_HEADING_FIELD_NUMBER: _ClassVar[int]
    indicated_altitude: float
    radio_height: float
    g_force: float
    altitude_above_ground: float
    on_ground: bool
    pressure_altitude: float
    density_altitude: float
    altimeter_setting: float
    lateral_g_force: float
    longitudinal_g_force: float
    magnetic_heading: float
    def __init__(self, indicated_altitude: _Optional[float] = ..., radio_height: _Optional[float] = ..., g_force: _Optional[float] = ..., altitude_above_ground: _Optional[float] = ..., on_ground: _Optional[bool] = ..., pressure_altitude: _Optional[float] = ..., density_altitude: _Optional[float] = ..., altimeter_setting: _Optional[float] = ..., lateral_g_force: _Optional[float] = ..., longitudinal_g_force: _Optional[float] = ..., magnetic_heading: _Optional[float] = ...) -> None: ...

class AircraftEngineComponent(_message.Message):
    __slots__ = ("index", "combustion", "throttle_position", "jet_thrust", "propeller_thrust", "reverse_thrust_engaged", "reverse_nozzle_position", "engine_type", "ignition_on", "afterburner_on", "reverse_thrust", "rotation_speed", "n1", "n2", "fuel_flow", "torque", "torque_ratio", "exhaust_gas_temperature", "oil_pressure", "oil_temperature", "manifold_pressure", "starter_engaged", "on_fire")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    COMBUSTION_FIELD_NUMBER: _ClassVar[int]
    THROTTLE_POSITION_FIELD_NUMBER: _ClassVar[int]
    JET_THRUST_FIELD_NUMBER: _ClassVar[int]
    PROPELLER_THRUST_FIELD_NUMBER: _ClassVar[int]
    REVERSE_THRUST_ENGAGED_FIELD_NUMBER: _ClassVar[int]
    REVERSE_NOZZLE_POSITION_FIELD_NUMBER: _ClassVar[int]
    ENGINE_TYPE_FIELD_NUMBER: _ClassVar[int]
    IGNITION_ON_FIELD_NUMBER: _ClassVar[int]
    AFTERBURNER_ON_FIELD_NUMBER: _ClassVar[int]
    REVERSE_THRUST_FIELD_NUMBER: _ClassVar[int]
    ROTATION_SPEED_FIELD_NUMBER: _ClassVar[int]
    N1_FIELD_NUMBER: _ClassVar[int]
    N2_FIELD_NUMBER: _ClassVar[int]
    FUEL_FLOW_FIELD_NUMBER: _ClassVar[int]
    TORQUE_FIELD_NUMBER: _ClassVar[int]
    TORQUE_RATIO_FIELD_NUMBER: _ClassVar[int]
    EXHAUST_GAS_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    OIL_PRESSURE_FIELD_NUMBER: _ClassVar[int]
    OIL_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    MANIFOLD_PRESSURE_FIELD_NUMBER: _ClassVar[int]
    STARTER_ENGAGED_FIELD_NUMBER: _ClassVar[int]
    ON_FIRE_FIELD_NUMBER: _ClassVar[int]
    index: int
    combustion: bool
    throttle_position: float
    jet_thrust: float
    propeller_thrust: float
    reverse_thrust_engaged: bool
    reverse_nozzle_position: float
    engine_type: AircraftEngineType
    ignition_on: bool
    afterburner_on: bool
    reverse_thrust: float
    rotation_speed: float
    n1: float
    n2: float
    fuel_flow: float
    torque: float
    torque_ratio: float
    exhaust_gas_temperature: float
    oil_pressure: float
    oil_temperature: float
    manifold_pressure: float
    starter_engaged: bool
    on_fire: bool
    def __init__(self, index: _Optional[int] = ..., combustion: _Optional[bool] = ..., throttle_position: _Optional[float] = ..., jet_thrust: _Optional[float] = ..., propeller_thrust: _Optional[float] = ..., reverse_thrust_engaged: _Optional[bool] = ..., reverse_nozzle_position: _Optional[float] = ..., engine_type: _Optional[_Union[AircraftEngineType, str]] = ..., ignition_on: _Optional[bool] = ..., afterburner_on: _Optional[bool] = ..., reverse_thrust: _Optional[float] = ..., rotation_speed: _Optional[float] = ..., n1: _Optional[float] = ..., n2: _Optional[float] = ..., fuel_flow: _Optional[float] = ..., torque: _Optional[float] = ..., torque_ratio: _Optional[float] = ..., exhaust_gas_temperature: _Optional[float] = ..., oil_pressure: _Optional[float] = ..., oil_temperature: _Optional[float] = ..., manifold_pressure: _Optional[float] = ..., starter_engaged: _Optional[bool] = ..., on_fire: _Optional[bool] = ...) -> None: ...

class AircraftLandingGearComponent(_message.Message):
    __slots__ = ("center_gear_position", "left_gear_position", "right_gear_position", "gear_handle_down", "parking_brake_set", "parking_brake_indicator", "gear_extended", "gear_locked", "weight_on_wheels", "left_brake", "right_brake", "steering_angle", "wheel_speed", "anti_skid_active", "tail_hook_down")
    CENTER_GEAR_POSITION_FIELD_NUMBER: _ClassVar[int]
    LEFT_GEAR_POSITION_FIELD_NUMBER: _ClassVar[int]
    RIGHT_GEAR_POSITION_FIELD_NUMBER: _ClassVar[int]
    GEAR_HANDLE_DOWN_FIELD_NUMBER: _ClassVar[int]
    PARKING_BRAKE_SET_FIELD_NUMBER: _ClassVar[int]
    PARKING_BRAKE_INDICATOR_FIELD_NUMBER: _ClassVar[int]
    GEAR_EXTENDED_FIELD_NUMBER: _ClassVar[int]
    GEAR_LOCKED_FIELD_NUMBER: _ClassVar[int]
    WEIGHT_ON_WHEELS_FIELD_NUMBER: _ClassVar[int]
    LEFT_BRAKE_FIELD_NUMBER: _ClassVar[int]
    RIGHT_BRAKE_FIELD_NUMBER: _ClassVar[int]
    STEERING_ANGLE_FIELD_NUMBER: _ClassVar[int]
    WHEEL_SPEED_FIELD_NUMBER: _ClassVar[int]
    ANTI_SKID_ACTIVE_FIELD_NUMBER: _ClassVar[int]
    TAIL_HOOK_DOWN_FIELD_NUMBER: _ClassVar[int]
    center_gear_position: float
    left_gear_position: float
    right_gear_position: float
    gear_handle_down: bool
    parking_brake_set: bool
    parking_brake_indicator: bool
    gear_extended: bool
    gear_locked: bool
    weight_on_wheels: bool
    left_brake: float
    right_brake: float
    steering_angle: float
    wheel_speed: float
    anti_skid_active: bool
    tail_hook_down: bool
    def __init__(self, center_gear_position: _Optional[float] = ..., left_gear_position: _Optional[float] = ..., right_gear_position: _Optional[float] = ..., gear_handle_down: _Optional[bool] = ..., parking_brake_set: _Optional[bool] = ..., parking_brake_indicator: _Optional[bool] = ..., gear_extended: _Optional[bool] = ..., gear_locked: _Optional[bool] = ..., weight_on_wheels: _Optional[bool] = ..., left_brake: _Optional[float] = ..., right_brake: _Optional[float] = ..., steering_angle: _Optional[float] = ..., wheel_speed: _Optional[float] = ..., anti_skid_active: _Optional[bool] = ..., tail_hook_down: _Optional[bool] = ...) -> None: ...

class AircraftLightingComponent(_message.Message):
    __slots__ = ("navigation_lights", "landing_lights", "anti_collision_lights", "formation_lights", "spot_lights", "interior_lights", "night_vision_mode", "navigation_lights_bright", "beacon_lights", "strobe_lights", "taxi_lights", "panel_lights", "wing_lights", "logo_lights", "recognition_lights")
    NAVIGATION_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    LANDING_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    ANTI_COLLISION_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    FORMATION_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    SPOT_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    INTERIOR_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    NIGHT_VISION_MODE_FIELD_NUMBER: _ClassVar[int]
    NAVIGATION_LIGHTS_BRIGHT_FIELD_NUMBER: _ClassVar[int]
    BEACON_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    STROBE_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    TAXI_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    PANEL_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    WING_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    LOGO_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    RECOGNITION_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    navigation_lights: bool
    landing_lights: bool
    anti_collision_lights: bool
    formation_lights: bool
    spot_lights: bool
    interior_lights: bool
    night_vision_mode: bool
    navigation_lights_bright: bool
    beacon_lights: bool
    strobe_lights: bool
    taxi_lights: bool
    panel_lights: bool
    wing_lights: bool
    logo_lights: bool
    recognition_lights: bool
    def __init__(self, navigation_lights: _Optional[bool] = ..., landing_lights: _Optional[bool] = ..., anti_collision_lights: _Optional[bool] = ..., formation_lights: _Optional[bool] = ..., spot_lights: _Optional[bool] = ..., interior_lights: _Optional[bool] = ..., night_vision_mode: _Optional[bool] = ..., navigation_lights_bright: _Optional[bool] = ..., beacon_lights: _Optional[bool] = ..., strobe_lights: _Optional[bool] = ..., taxi_lights: _Optional[bool] = ..., panel_lights: _Optional[bool] = ..., wing_lights: _Optional[bool] = ..., logo_lights: _Optional[bool] = ..., recognition_lights: _Optional[bool] = ...) -> None: ...

class ATCDataComponent(_message.Message):
    __slots__ = ("atc_id", "callsign", "squawk", "airline", "flight_number", "aircraft_type", "aircraft_model", "heavy")
    ATC_ID_FIELD_NUMBER: _ClassVar[int]
    CALLSIGN_FIELD_NUMBER: _ClassVar[int]
    SQUAWK_FIELD_NUMBER: _ClassVar[int]
    AIRLINE_FIELD_NUMBER: _ClassVar[int]
    FLIGHT_NUMBER_FIELD_NUMBER: _ClassVar[int]
    AIRCRAFT_TYPE_FIELD_NUMBER: _ClassVar[int]
    AIRCRAFT_MODEL_FIELD_NUMBER: _ClassVar[int]
    HEAVY_FIELD_NUMBER: _ClassVar[int]
    atc_id: str
    callsign: str
    squawk: str
    airline: str
    flight_number: str
    aircraft_type: str
    aircraft_model: str
    heavy: bool
    def __init__(self, atc_id: _Optional[str] = ..., callsign: _Optional[str] = ..., squawk: _Optional[str] = ..., airline: _Optional[str] = ..., flight_number: _Optional[str] = ..., aircraft_type: _Optional[str] = ..., aircraft_model: _Optional[str] = ..., heavy: _Optional[bool] = ...) -> None: ...
