# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import common_pb2 as _common_pb2
from . import options_pb2 as _options_pb2
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class HeadlightMode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    HEADLIGHT_MODE_UNSPECIFIED: _ClassVar[HeadlightMode]
    HEADLIGHT_MODE_OFF: _ClassVar[HeadlightMode]
    HEADLIGHT_MODE_LOW_BEAM: _ClassVar[HeadlightMode]
    HEADLIGHT_MODE_HIGH_BEAM: _ClassVar[HeadlightMode]
    HEADLIGHT_MODE_PARKING: _ClassVar[HeadlightMode]
    HEADLIGHT_MODE_BLACKOUT: _ClassVar[HeadlightMode]

class GearSelector(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    GEAR_SELECTOR_UNSPECIFIED: _ClassVar[GearSelector]
    GEAR_SELECTOR_PARK: _ClassVar[GearSelector]
    GEAR_SELECTOR_REVERSE: _ClassVar[GearSelector]
    GEAR_SELECTOR_NEUTRAL: _ClassVar[GearSelector]
    GEAR_SELECTOR_DRIVE: _ClassVar[GearSelector]
    GEAR_SELECTOR_LOW: _ClassVar[GearSelector]
    GEAR_SELECTOR_MANUAL: _ClassVar[GearSelector]
    GEAR_SELECTOR_PIVOT: _ClassVar[GearSelector]
HEADLIGHT_MODE_UNSPECIFIED: HeadlightMode
HEADLIGHT_MODE_OFF: HeadlightMode
HEADLIGHT_MODE_LOW_BEAM: HeadlightMode
HEADLIGHT_MODE_HIGH_BEAM: HeadlightMode
HEADLIGHT_MODE_PARKING: HeadlightMode
HEADLIGHT_MODE_BLACKOUT: HeadlightMode
GEAR_SELECTOR_UNSPECIFIED: GearSelector
GEAR_SELECTOR_PARK: GearSelector
GEAR_SELECTOR_REVERSE: GearSelector
GEAR_SELECTOR_NEUTRAL: GearSelector
GEAR_SELECTOR_DRIVE: GearSelector
GEAR_SELECTOR_LOW: GearSelector
GEAR_SELECTOR_MANUAL: GearSelector
GEAR_SELECTOR_PIVOT: GearSelector

class WheelComponent(_message.Message):
    __slots__ = ("index", "rotation_speed", "steering_angle", "in_contact", "load", "slip_ratio", "slip_angle", "drive_torque", "brake_torque", "suspension_travel", "longitudinal_force", "lateral_force", "friction_coefficient", "tire_pressure", "tire_temperature", "tire_wear", "punctured", "brake_temperature", "camber_angle", "radius", "position", "surface")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    ROTATION_SPEED_FIELD_NUMBER: _ClassVar[int]
    STEERING_ANGLE_FIELD_NUMBER: _ClassVar[int]
    IN_CONTACT_FIELD_NUMBER: _ClassVar[int]
    LOAD_FIELD_NUMBER: _ClassVar[int]
    SLIP_RATIO_FIELD_NUMBER: _ClassVar[int]
    SLIP_ANGLE_FIELD_NUMBER: _ClassVar[int]
    DRIVE_TORQUE_FIELD_NUMBER: _ClassVar[int]
    BRAKE_TORQUE_FIELD_NUMBER: _ClassVar[int]
    SUSPENSION_TRAVEL_FIELD_NUMBER: _ClassVar[int]
    LONGITUDINAL_FORCE_FIELD_NUMBER: _ClassVar[int]
    LATERAL_FORCE_FIELD_NUMBER: _ClassVar[int]
    FRICTION_COEFFICIENT_FIELD_NUMBER: _ClassVar[int]
    TIRE_PRESSURE_FIELD_NUMBER: _ClassVar[int]
    TIRE_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    TIRE_WEAR_FIELD_NUMBER: _ClassVar[int]
    PUNCTURED_FIELD_NUMBER: _ClassVar[int]
    BRAKE_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    CAMBER_ANGLE_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    SURFACE_FIELD_NUMBER: _ClassVar[int]
    index: int
    rotation_speed: float
    steering_angle: float
    in_contact: bool
    load: float
    slip_ratio: float
    slip_angle: float
    drive_torque: float
    brake_torque: float
    suspension_travel: float
    longitudinal_force: float
    lateral_force: float
    friction_coefficient: float
    tire_pressure: float
    tire_temperature: float
    tire_wear: float
    punctured: bool
    brake_temperature: float
    camber_angle: float
    radius: float
    position: _common_pb2.Float3
    surface: str
    def __init__(self, index: _Optional[int] = ..., rotation_speed: _Optional[float] = ..., steering_angle: _Optional[float] = ..., in_contact: _Optional[bool] = ..., load: _Optional[float] = ..., slip_ratio: _Optional[float] = ..., slip_angle: _Optional[float] = ..., drive_torque: _Optional[float] = ..., brake_torque: _Optional[float] = ..., suspension_travel: _Optional[float] = ..., longitudinal_force: _Optional[float] = ..., lateral_force: _Optional[float] = ..., friction_coefficient: _Optional[float] = ..., tire_pressure: _Optional[float] = ..., tire_temperature: _Optional[float] = ..., tire_wear: _Optional[float] = ..., punctured: _Optional[bool] = ..., brake_temperature: _Optional[float] = ..., camber_angle: _Optional[float] = ..., radius: _Optional[float] = ..., position: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., surface: _Optional[str] = ...) -> None: ...

class GroundVehicleControlComponent(_message.Message):
    __slots__ = ("throttle", "brake", "clutch", "steering", "handbrake", "gear_selector", "requested_gear", "steering_wheel_angle", "ignition_on", "horn", "cruise_control_on", "cruise_control_speed")
    THROTTLE_FIELD_NUMBER: _ClassVar[int]
    BRAKE_FIELD_NUMBER: _ClassVar[int]
    CLUTCH_FIELD_NUMBER: _ClassVar[int]
    STEERING_FIELD_NUMBER: _ClassVar[int]
    HANDBRAKE_FIELD_NUMBER: _ClassVar[int]
    GEAR_SELECTOR_FIELD_NUMBER: _ClassVar[int]
    REQUESTED_GEAR_FIELD_NUMBER: _ClassVar[int]
    STEERING_WHEEL_ANGLE_FIELD_NUMBER: _ClassVar[int]
    IGNITION_ON_FIELD_NUMBER: _ClassVar[int]
    HORN_FIELD_NUMBER: _ClassVar[int]
    CRUISE_CONTROL_ON_FIELD_NUMBER: _ClassVar[int]
    CRUISE_CONTROL_SPEED_FIELD_NUMBER: _ClassVar[int]
    throttle: float
    brake: float
    clutch: float
    steering: float
    handbrake: float
    gear_selector: GearSelector
    requested_gear: int
    steering_wheel_angle: float
    ignition_on: bool
    horn: bool
    cruise_control_on: bool
    cruise_control_speed: float
    def __init__(self, throttle: _Optional[float] = ..., brake: _Optional[float] = ..., clutch: _Optional[float] = ..., steering: _Optional[float] = ..., handbrake: _Optional[float] = ..., gear_selector: _Optional[_Union[GearSelector, str]] = ..., requested_gear: _Optional[int] = ..., steering_wheel_angle: _Optional[float] = ..., ignition_on: _Optional[bool] = ..., horn: _Optional[bool] = ..., cruise_control_on: _Optional[bool] = ..., cruise_control_speed: _Optional[float] = ...) -> None: ...

class GroundVehiclePowertrainComponent(_message.Message):
    __slots__ = ("engine_running", "engine_speed", "engine_torque", "engine_power", "engine_load", "gear", "gear_ratio", "clutch_engagement", "indicated_speed", "fuel_flow", "fuel_level", "coolant_temperature", "oil_temperature", "oil_pressure", "battery_voltage", "transmission_temperature", "boost_pressure", "oil_level", "coolant_level", "all_wheel_drive", "low_range", "differential_locked", "odometer")
    ENGINE_RUNNING_FIELD_NUMBER: _ClassVar[int]
    ENGINE_SPEED_FIELD_NUMBER: _ClassVar[int]
    ENGINE_TORQUE_FIELD_NUMBER: _ClassVar[int]
    ENGINE_POWER_FIELD_NUMBER: _ClassVar[int]
    ENGINE_LOAD_FIELD_NUMBER: _ClassVar[int]
    GEAR_FIELD_NUMBER: _ClassVar[int]
    GEAR_RATIO_FIELD_NUMBER: _ClassVar[int]
    CLUTCH_ENGAGEMENT_FIELD_NUMBER: _ClassVar[int]
    INDICATED_SPEED_FIELD_NUMBER: _ClassVar[int]
    FUEL_FLOW_FIELD_NUMBER: _ClassVar[int]
    FUEL_LEVEL_FIELD_NUMBER: _ClassVar[int]
    COOLANT_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    OIL_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    OIL_PRESSURE_FIELD_NUMBER: _ClassVar[int]
    BATTERY_VOLTAGE_FIELD_NUMBER: _ClassVar[int]
    TRANSMISSION_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    BOOST_PRESSURE_FIELD_NUMBER: _ClassVar[int]
    OIL_LEVEL_FIELD_NUMBER: _ClassVar[int]
    COOLANT_LEVEL_FIELD_NUMBER: _ClassVar[int]
    ALL_WHEEL_DRIVE_FIELD_NUMBER: _ClassVar[int]
    LOW_RANGE_FIELD_NUMBER: _ClassVar[int]
    DIFFERENTIAL_LOCKED_FIELD_NUMBER: _ClassVar[int]
    ODOMETER_FIELD_NUMBER: _ClassVar[int]
    engine_running: bool
    engine_speed: float
    engine_torque: float
    engine_power: float
    engine_load: float
    gear: int
    gear_ratio: float
    clutch_engagement: float
    indicated_speed: float
    fuel_flow: float
    fuel_level: float
    coolant_temperature: float
    oil_temperature: float
    oil_pressure: float
    battery_voltage: float
    transmission_temperature: float
    boost_pressure: float
    oil_level: float
    coolant_level: float
    all_wheel_drive: bool
    low_range: bool
    differential_locked: bool
    odometer: float
    def __init__(self, engine_running: _Optional[bool] = ..., engine_speed: _Optional[float] = ..., engine_torque: _Optional[float] = ..., engine_power: _Optional[float] = ..., engine_load: _Optional[float] = ..., gear: _Optional[int] = ..., gear_ratio: _Optional[float] = ..., clutch_engagement: _Optional[float] = ..., indicated_speed: _Optional[float] = ..., fuel_flow: _Optional[float] = ..., fuel_level: _Optional[float] = ..., coolant_temperature: _Optional[float] = ..., oil_temperature: _Optional[float] = ..., oil_pressure: _Optional[float] = ..., battery_voltage: _Optional[float] = ..., transmission_temperature: _Optional[float] = ..., boost_pressure: _Optional[float] = ..., oil_level: _Optional[float] = ..., coolant_level: _Optional[float] = ..., all_wheel_drive: _Optional[bool] = ..., low_range: _Optional[bool] = ..., differential_locked: _Optional[bool] = ..., odometer: _Optional[float] = ...) -> None: ...

class GroundVehicleLightingComponent(_message.Message):
    __slots__ = ("headlight_mode", "tail_lights", "brake_lights", "blackout_lights", "blackout_brake_lights", "spot_lights", "interior_lights", "running_lights", "left_turn_signal", "right_turn_signal", "hazard_lights", "reverse_lights", "fog_lights", "beacon_lights", "infrared_lights")
    HEADLIGHT_MODE_FIELD_NUMBER: _ClassVar[int]
    TAIL_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    BRAKE_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    BLACKOUT_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    BLACKOUT_BRAKE_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    SPOT_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    INTERIOR_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    RUNNING_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    LEFT_TURN_SIGNAL_FIELD_NUMBER: _ClassVar[int]
    RIGHT_TURN_SIGNAL_FIELD_NUMBER: _ClassVar[int]
    HAZARD_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    REVERSE_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    FOG_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    BEACON_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    INFRARED_LIGHTS_FIELD_NUMBER: _ClassVar[int]
    headlight_mode: HeadlightMode
    tail_lights: bool
    brake_lights: bool
    blackout_lights: bool
    blackout_brake_lights: bool
    spot_lights: bool
    interior_lights: bool
    running_lights: bool
    left_turn_signal: bool
    right_turn_signal: bool
    hazard_lights: bool
    reverse_lights: bool
    fog_lights: bool
    beacon_lights: bool
    infrared_lights: bool
    def __init__(self, headlight_mode: _Optional[_Union[HeadlightMode, str]] = ..., tail_lights: _Optional[bool] = ..., brake_lights: _Optional[bool] = ..., blackout_lights: _Optional[bool] = ..., blackout_brake_lights: _Optional[bool] = ..., spot_lights: _Optional[bool] = ..., interior_lights: _Optional[bool] = ..., running_lights: _Optional[bool] = ..., left_turn_signal: _Optional[bool] = ..., right_turn_signal: _Optional[bool] = ..., hazard_lights: _Optional[bool] = ..., reverse_lights: _Optional[bool] = ..., fog_lights: _Optional[bool] = ..., beacon_lights: _Optional[bool] = ..., infrared_lights: _Optional[bool] = ...) -> None: ...

class GroundVehicleSuspensionComponent(_message.Message):
    __slots__ = ("ride_height", "body_pitch", "body_roll", "front_left_travel", "front_right_travel", "rear_left_travel", "rear_right_travel", "max_travel", "front_axle_load", "rear_axle_load", "bottomed_out", "locked_out", "mode")
    RIDE_HEIGHT_FIELD_NUMBER: _ClassVar[int]
    BODY_PITCH_FIELD_NUMBER: _ClassVar[int]
    BODY_ROLL_FIELD_NUMBER: _ClassVar[int]
    FRONT_LEFT_TRAVEL_FIELD_NUMBER: _ClassVar[int]
    FRONT_RIGHT_TRAVEL_FIELD_NUMBER: _ClassVar[int]
    REAR_LEFT_TRAVEL_FIELD_NUMBER: _ClassVar[int]
    REAR_RIGHT_TRAVEL_FIELD_NUMBER: _ClassVar[int]
    MAX_TRAVEL_FIELD_NUMBER: _ClassVar[int]
    FRONT_AXLE_LOAD_FIELD_NUMBER: _ClassVar[int]
    REAR_AXLE_LOAD_FIELD_NUMBER: _ClassVar[int]
    BOTTOMED_OUT_FIELD_NUMBER: _ClassVar[int]
    LOCKED_OUT_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    ride_height: float
    body_pitch: float
    body_roll: float
    front_left_travel: float
    front_right_travel: float
    rear_left_travel: float
    rear_right_travel: float
    max_travel: float
    front_axle_load: float
    rear_axle_load: float
    bottomed_out: bool
    locked_out: bool
    mode: str
    def __init__(self, ride_height: _Optional[float] = ..., body_pitch: _Optional[float] = ..., body_roll: _Optional[float] = ..., front_left_travel: _Optional[float] = ..., front_right_travel: _Optional[float] = ..., rear_left_travel: _Optional[float] = ..., rear_right_travel: _Optional[float] = ..., max_travel: _Optional[float] = ..., front_axle_load: _Optional[float] = ..., rear_axle_load: _Optional[float] = ..., bottomed_out: _Optional[bool] = ..., locked_out: _Optional[bool] = ..., mode: _Optional[str] = ...) -> None: ...
