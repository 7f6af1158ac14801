# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import geodesy_pb2 as _geodesy_pb2
from . import options_pb2 as _options_pb2
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class UasFlightMode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    UAS_FLIGHT_MODE_UNSPECIFIED: _ClassVar[UasFlightMode]
    UAS_FLIGHT_MODE_MANUAL: _ClassVar[UasFlightMode]
    UAS_FLIGHT_MODE_STABILIZED: _ClassVar[UasFlightMode]
    UAS_FLIGHT_MODE_ALTITUDE_HOLD: _ClassVar[UasFlightMode]
    UAS_FLIGHT_MODE_POSITION_HOLD: _ClassVar[UasFlightMode]
    UAS_FLIGHT_MODE_MISSION: _ClassVar[UasFlightMode]
    UAS_FLIGHT_MODE_GUIDED: _ClassVar[UasFlightMode]
    UAS_FLIGHT_MODE_FOLLOW: _ClassVar[UasFlightMode]
    UAS_FLIGHT_MODE_RETURN_TO_HOME: _ClassVar[UasFlightMode]
    UAS_FLIGHT_MODE_TAKEOFF: _ClassVar[UasFlightMode]
    UAS_FLIGHT_MODE_LANDING: _ClassVar[UasFlightMode]
    UAS_FLIGHT_MODE_OTHER: _ClassVar[UasFlightMode]
UAS_FLIGHT_MODE_UNSPECIFIED: UasFlightMode
UAS_FLIGHT_MODE_MANUAL: UasFlightMode
UAS_FLIGHT_MODE_STABILIZED: UasFlightMode
UAS_FLIGHT_MODE_ALTITUDE_HOLD: UasFlightMode
UAS_FLIGHT_MODE_POSITION_HOLD: UasFlightMode
UAS_FLIGHT_MODE_MISSION: UasFlightMode
UAS_FLIGHT_MODE_GUIDED: UasFlightMode
UAS_FLIGHT_MODE_FOLLOW: UasFlightMode
UAS_FLIGHT_MODE_RETURN_TO_HOME: UasFlightMode
UAS_FLIGHT_MODE_TAKEOFF: UasFlightMode
UAS_FLIGHT_MODE_LANDING: UasFlightMode
UAS_FLIGHT_MODE_OTHER: UasFlightMode

class UASControlsComponent(_message.Message):
    __slots__ = ("throttle_input", "roll_input", "pitch_input", "yaw_input", "flight_mode", "flight_mode_label", "armed", "failsafe_active", "waypoint_index", "gimbal_pan", "gimbal_tilt", "camera_zoom", "home_position", "obstacle_avoidance_on", "geofence_breached")
    THROTTLE_INPUT_FIELD_NUMBER: _ClassVar[int]
    ROLL_INPUT_FIELD_NUMBER: _ClassVar[int]
    PITCH_INPUT_FIELD_NUMBER: _ClassVar[int]
    YAW_INPUT_FIELD_NUMBER: _ClassVar[int]
    FLIGHT_MODE_FIELD_NUMBER: _ClassVar[int]
    FLIGHT_MODE_LABEL_FIELD_NUMBER: _ClassVar[int]
    ARMED_FIELD_NUMBER: _ClassVar[int]
    FAILSAFE_ACTIVE_FIELD_NUMBER: _ClassVar[int]
    WAYPOINT_INDEX_FIELD_NUMBER: _ClassVar[int]
    GIMBAL_PAN_FIELD_NUMBER: _ClassVar[int]
    GIMBAL_TILT_FIELD_NUMBER: _ClassVar[int]
    CAMERA_ZOOM_FIELD_NUMBER: _ClassVar[int]
    HOME_POSITION_FIELD_NUMBER: _ClassVar[int]
    OBSTACLE_AVOIDANCE_ON_FIELD_NUMBER: _ClassVar[int]
    GEOFENCE_BREACHED_FIELD_NUMBER: _ClassVar[int]
    throttle_input: float
    roll_input: float
    pitch_input: float
    yaw_input: float
    flight_mode: UasFlightMode
    flight_mode_label: str
    armed: bool
    failsafe_active: bool
    waypoint_index: int
    gimbal_pan: float
    gimbal_tilt: float
    camera_zoom: float
    home_position: _geodesy_pb2.LLAPosition
    obstacle_avoidance_on: bool
    geofence_breached: bool
    def __init__(self, throttle_input: _Optional[float] = ..., roll_input: _Optional[float] = ..., pitch_input: _Optional[float] = ..., yaw_input: _Optional[float] = ..., flight_mode: _Optional[_Union[UasFlightMode, str]] = ..., flight_mode_label: _Optional[str] = ..., armed: _Optional[bool] = ..., failsafe_active: _Optional[bool] = ..., waypoint_index: _Optional[int] = ..., gimbal_pan: _Optional[float] = ..., gimbal_tilt: _Optional[float] = ..., camera_zoom: _Optional[float] = ..., home_position: _Optional[_Union[_geodesy_pb2.LLAPosition, _Mapping]] = ..., obstacle_avoidance_on: _Optional[bool] = ..., geofence_breached: _Optional[bool] = ...) -> None: ...

class UASMotorComponent(_message.Message):
    __slots__ = ("index", "running", "throttle", "rotation_speed", "thrust", "voltage", "current", "temperature", "controller_temperature", "faulted")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    RUNNING_FIELD_NUMBER: _ClassVar[int]
    THROTTLE_FIELD_NUMBER: _ClassVar[int]
    ROTATION_SPEED_FIELD_NUMBER: _ClassVar[int]
    THRUST_FIELD_NUMBER: _ClassVar[int]
    VOLTAGE_FIELD_NUMBER: _ClassVar[int]
    CURRENT_FIELD_NUMBER: _ClassVar[int]
    TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    CONTROLLER_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    FAULTED_FIELD_NUMBER: _ClassVar[int]
    index: int
    running: bool
    throttle: float
    rotation_speed: float
    thrust: float
    voltage: float
    current: float
    temperature: float
    controller_temperature: float
    faulted: bool
    def __init__(self, index: _Optional[int] = ..., running: _Optional[bool] = ..., throttle: _Optional[float] = ..., rotation_speed: _Optional[float] = ..., thrust: _Optional[float] = ..., voltage: _Optional[float] = ..., current: _Optional[float] = ..., temperature: _Optional[float] = ..., controller_temperature: _Optional[float] = ..., faulted: _Optional[bool] = ...) -> None: ...

class UASDataLinkComponent(_message.Message):
    __slots__ = ("control", "video", "telemetry", "ground_station_entity_id", "ground_station_range")
    CONTROL_FIELD_NUMBER: _ClassVar[int]
    VIDEO_FIELD_NUMBER: _ClassVar[int]
    TELEMETRY_FIELD_NUMBER: _ClassVar[int]
    GROUND_STATION_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    GROUND_STATION_RANGE_FIELD_NUMBER: _ClassVar[int]
    control: UasLink
    video: UasLink
    telemetry: UasLink
    ground_station_entity_id: int
    ground_station_range: float
    def __init__(self, control: _Optional[_Union[UasLink, _Mapping]] = ..., video: _Optional[_Union[UasLink, _Mapping]] = ..., telemetry: _Optional[_Union[UasLink, _Mapping]] = ..., ground_station_entity_id: _Optional[int] = ..., ground_station_range: _Optional[float] = ...) -> None: ...

class UasLink(_message.Message):
    __slots__ = ("connected", "signal_strength", "quality", "warning", "latency", "packet_loss", "data_rate", "frequency", "time_since_contact")
    CONNECTED_FIELD_NUMBER: _ClassVar[int]
    SIGNAL_STRENGTH_FIELD_NUMBER: _ClassVar[int]
    QUALITY_FIELD_NUMBER: _ClassVar[int]
    WARNING_FIELD_NUMBER: _ClassVar[int]
    LATENCY_FIELD_NUMBER: _ClassVar[int]
    PACKET_LOSS_FIELD_NUMBER: _ClassVar[int]
    DATA_RATE_FIELD_NUMBER: _ClassVar[int]
    FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    TIME_SINCE_CONTACT_FIELD_NUMBER: _ClassVar[int]
    connected: bool
    signal_strength: float
    quality: float
    warning: bool
    latency: float
    packet_loss: float
    data_rate: float
    frequency: float
    time_since_contact: float
    def __init__(self, connected: _Optional[bool] = ..., signal_strength: _Optional[float] = ..., quality: _Optional[float] = ..., warning: _Optional[bool] = ..., latency: _Optional[float] = ..., packet_loss: _Optional[float] = ..., data_rate: _Optional[float] = ..., frequency: _Optional[float] = ..., time_since_contact: _Optional[float] = ...) -> None: ...
