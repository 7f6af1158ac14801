# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AircraftAutopilotLateralMode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    AIRCRAFT_AUTOPILOT_LATERAL_MODE_UNSPECIFIED: _ClassVar[AircraftAutopilotLateralMode]
    AIRCRAFT_AUTOPILOT_LATERAL_MODE_OFF: _ClassVar[AircraftAutopilotLateralMode]
    AIRCRAFT_AUTOPILOT_LATERAL_MODE_ROLL_HOLD: _ClassVar[AircraftAutopilotLateralMode]
    AIRCRAFT_AUTOPILOT_LATERAL_MODE_HEADING: _ClassVar[AircraftAutopilotLateralMode]
    AIRCRAFT_AUTOPILOT_LATERAL_MODE_TRACK: _ClassVar[AircraftAutopilotLateralMode]
    AIRCRAFT_AUTOPILOT_LATERAL_MODE_NAV: _ClassVar[AircraftAutopilotLateralMode]
    AIRCRAFT_AUTOPILOT_LATERAL_MODE_LOCALIZER: _ClassVar[AircraftAutopilotLateralMode]
    AIRCRAFT_AUTOPILOT_LATERAL_MODE_APPROACH: _ClassVar[AircraftAutopilotLateralMode]
    AIRCRAFT_AUTOPILOT_LATERAL_MODE_BACKCOURSE: _ClassVar[AircraftAutopilotLateralMode]
    AIRCRAFT_AUTOPILOT_LATERAL_MODE_GO_AROUND: _ClassVar[AircraftAutopilotLateralMode]
    AIRCRAFT_AUTOPILOT_LATERAL_MODE_OTHER: _ClassVar[AircraftAutopilotLateralMode]

class AircraftAutopilotVerticalMode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    AIRCRAFT_AUTOPILOT_VERTICAL_MODE_UNSPECIFIED: _ClassVar[AircraftAutopilotVerticalMode]
    AIRCRAFT_AUTOPILOT_VERTICAL_MODE_OFF: _ClassVar[AircraftAutopilotVerticalMode]
    AIRCRAFT_AUTOPILOT_VERTICAL_MODE_PITCH_HOLD: _ClassVar[AircraftAutopilotVerticalMode]
    AIRCRAFT_AUTOPILOT_VERTICAL_MODE_ALTITUDE_HOLD: _ClassVar[AircraftAutopilotVerticalMode]
    AIRCRAFT_AUTOPILOT_VERTICAL_MODE_ALTITUDE_CAPTURE: _ClassVar[AircraftAutopilotVerticalMode]
    AIRCRAFT_AUTOPILOT_VERTICAL_MODE_VS: _ClassVar[AircraftAutopilotVerticalMode]
    AIRCRAFT_AUTOPILOT_VERTICAL_MODE_FLIGHT_LEVEL_CHANGE: _ClassVar[AircraftAutopilotVerticalMode]
    AIRCRAFT_AUTOPILOT_VERTICAL_MODE_VNAV: _ClassVar[AircraftAutopilotVerticalMode]
    AIRCRAFT_AUTOPILOT_VERTICAL_MODE_GLIDESLOPE: _ClassVar[AircraftAutopilotVerticalMode]
    AIRCRAFT_AUTOPILOT_VERTICAL_MODE_FLIGHT_PATH_ANGLE: _ClassVar[AircraftAutopilotVerticalMode]
    AIRCRAFT_AUTOPILOT_VERTICAL_MODE_FLARE: _ClassVar[AircraftAutopilotVerticalMode]
    AIRCRAFT_AUTOPILOT_VERTICAL_MODE_GO_AROUND: _ClassVar[AircraftAutopilotVerticalMode]
    AIRCRAFT_AUTOPILOT_VERTICAL_MODE_TERRAIN_FOLLOWING: _ClassVar[AircraftAutopilotVerticalMode]
    AIRCRAFT_AUTOPILOT_VERTICAL_MODE_OTHER: _ClassVar[AircraftAutopilotVerticalMode]

class AircraftDisplayRole(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    AIRCRAFT_DISPLAY_ROLE_UNSPECIFIED: _ClassVar[AircraftDisplayRole]
    AIRCRAFT_DISPLAY_ROLE_PFD: _ClassVar[AircraftDisplayRole]
    AIRCRAFT_DISPLAY_ROLE_MFD: _ClassVar[AircraftDisplayRole]
    AIRCRAFT_DISPLAY_ROLE_HUD: _ClassVar[AircraftDisplayRole]
    AIRCRAFT_DISPLAY_ROLE_HUD_REPEATER: _ClassVar[AircraftDisplayRole]
    AIRCRAFT_DISPLAY_ROLE_NAVIGATION: _ClassVar[AircraftDisplayRole]
    AIRCRAFT_DISPLAY_ROLE_ENGINE: _ClassVar[AircraftDisplayRole]
    AIRCRAFT_DISPLAY_ROLE_HELMET: _ClassVar[AircraftDisplayRole]
    AIRCRAFT_DISPLAY_ROLE_CONTROL_UNIT: _ClassVar[AircraftDisplayRole]
    AIRCRAFT_DISPLAY_ROLE_STANDBY: _ClassVar[AircraftDisplayRole]
    AIRCRAFT_DISPLAY_ROLE_OTHER: _ClassVar[AircraftDisplayRole]
AIRCRAFT_AUTOPILOT_LATERAL_MODE_UNSPECIFIED: AircraftAutopilotLateralMode
AIRCRAFT_AUTOPILOT_LATERAL_MODE_OFF: AircraftAutopilotLateralMode
AIRCRAFT_AUTOPILOT_LATERAL_MODE_ROLL_HOLD: AircraftAutopilotLateralMode
AIRCRAFT_AUTOPILOT_LATERAL_MODE_HEADING: AircraftAutopilotLateralMode
AIRCRAFT_AUTOPILOT_LATERAL_MODE_TRACK: AircraftAutopilotLateralMode
AIRCRAFT_AUTOPILOT_LATERAL_MODE_NAV: AircraftAutopilotLateralMode
AIRCRAFT_AUTOPILOT_LATERAL_MODE_LOCALIZER: AircraftAutopilotLateralMode
AIRCRAFT_AUTOPILOT_LATERAL_MODE_APPROACH: AircraftAutopilotLateralMode
AIRCRAFT_AUTOPILOT_LATERAL_MODE_BACKCOURSE: AircraftAutopilotLateralMode
AIRCRAFT_AUTOPILOT_LATERAL_MODE_GO_AROUND: AircraftAutopilotLateralMode
AIRCRAFT_AUTOPILOT_LATERAL_MODE_OTHER: AircraftAutopilotLateralMode
AIRCRAFT_AUTOPILOT_VERTICAL_MODE_UNSPECIFIED: AircraftAutopilotVerticalMode
AIRCRAFT_AUTOPILOT_VERTICAL_MODE_OFF: AircraftAutopilotVerticalMode
AIRCRAFT_AUTOPILOT_VERTICAL_MODE_PITCH_HOLD: AircraftAutopilotVerticalMode
AIRCRAFT_AUTOPILOT_VERTICAL_MODE_ALTITUDE_HOLD: AircraftAutopilotVerticalMode
AIRCRAFT_AUTOPILOT_VERTICAL_MODE_ALTITUDE_CAPTURE: AircraftAutopilotVerticalMode
AIRCRAFT_AUTOPILOT_VERTICAL_MODE_VS: AircraftAutopilotVerticalMode
AIRCRAFT_AUTOPILOT_VERTICAL_MODE_FLIGHT_LEVEL_CHANGE: AircraftAutopilotVerticalMode
AIRCRAFT_AUTOPILOT_VERTICAL_MODE_VNAV: AircraftAutopilotVerticalMode
AIRCRAFT_AUTOPILOT_VERTICAL_MODE_GLIDESLOPE: AircraftAutopilotVerticalMode
AIRCRAFT_AUTOPILOT_VERTICAL_MODE_FLIGHT_PATH_ANGLE: AircraftAutopilotVerticalMode
AIRCRAFT_AUTOPILOT_VERTICAL_MODE_FLARE: AircraftAutopilotVerticalMode
AIRCRAFT_AUTOPILOT_VERTICAL_MODE_GO_AROUND: AircraftAutopilotVerticalMode
AIRCRAFT_AUTOPILOT_VERTICAL_MODE_TERRAIN_FOLLOWING: AircraftAutopilotVerticalMode
AIRCRAFT_AUTOPILOT_VERTICAL_MODE_OTHER: AircraftAutopilotVerticalMode
AIRCRAFT_DISPLAY_ROLE_UNSPECIFIED: AircraftDisplayRole
AIRCRAFT_DISPLAY_ROLE_PFD: AircraftDisplayRole
AIRCRAFT_DISPLAY_ROLE_MFD: AircraftDisplayRole
AIRCRAFT_DISPLAY_ROLE_HUD: AircraftDisplayRole
AIRCRAFT_DISPLAY_ROLE_HUD_REPEATER: AircraftDisplayRole
AIRCRAFT_DISPLAY_ROLE_NAVIGATION: AircraftDisplayRole
AIRCRAFT_DISPLAY_ROLE_ENGINE: AircraftDisplayRole
AIRCRAFT_DISPLAY_ROLE_HELMET: AircraftDisplayRole
AIRCRAFT_DISPLAY_ROLE_CONTROL_UNIT: AircraftDisplayRole
AIRCRAFT_DISPLAY_ROLE_STANDBY: AircraftDisplayRole
AIRCRAFT_DISPLAY_ROLE_OTHER: AircraftDisplayRole

class AircraftAvionicsComponent(_message.Message):
    __slots__ = ("autopilot_master", "flight_director_active", "autothrottle_armed", "autothrottle_active", "selected_heading", "selected_altitude", "selected_airspeed", "selected_mach", "selected_vertical_speed", "active_lateral_mode", "active_vertical_mode", "heading_hold", "altitude_hold", "airspeed_hold", "mach_hold", "vertical_speed_hold", "nav_hold", "approach_hold", "glideslope_hold", "backcourse_hold", "attitude_hold", "armed_lateral_mode", "armed_vertical_mode", "active_lateral_mode_label", "active_vertical_mode_label", "armed_lateral_mode_label", "armed_vertical_mode_label", "yaw_damper")
    AUTOPILOT_MASTER_FIELD_NUMBER: _ClassVar[int]
    FLIGHT_DIRECTOR_ACTIVE_FIELD_NUMBER: _ClassVar[int]
    AUTOTHROTTLE_ARMED_FIELD_NUMBER: _ClassVar[int]
    AUTOTHROTTLE_ACTIVE_FIELD_NUMBER: _ClassVar[int]
    SELECTED_HEADING_FIELD_NUMBER: _ClassVar[int]
    SELECTED_ALTITUDE_FIELD_NUMBER: _ClassVar[int]
    SELECTED_AIRSPEED_FIELD_NUMBER: _ClassVar[int]
    SELECTED_MACH_FIELD_NUMBER: _ClassVar[int]
    SELECTED_VERTICAL_SPEED_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_LATERAL_MODE_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_VERTICAL_MODE_FIELD_NUMBER: _ClassVar[int]
    HEADING_HOLD_FIELD_NUMBER: _ClassVar[int]
    ALTITUDE_HOLD_FIELD_NUMBER: _ClassVar[int]
    AIRSPEED_HOLD_FIELD_NUMBER: _ClassVar[int]
    MACH_HOLD_FIELD_NUMBER: _ClassVar[int]
    VERTICAL_SPEED_HOLD_FIELD_NUMBER: _ClassVar[int]
    NAV_HOLD_FIELD_NUMBER: _ClassVar[int]
    APPROACH_HOLD_FIELD_NUMBER: _ClassVar[int]
    GLIDESLOPE_HOLD_FIELD_NUMBER: _ClassVar[int]
    BACKCOURSE_HOLD_FIELD_NUMBER: _ClassVar[int]
    ATTITUDE_HOLD_FIELD_NUMBER: _ClassVar[int]
    ARMED_LATERAL_MODE_FIELD_NUMBER: _ClassVar[int]
    ARMED_VERTICAL_MODE_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_LATERAL_MODE_LABEL_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_VERTICAL_MODE_LABEL_FIELD_NUMBER: _ClassVar[int]
    ARMED_LATERAL_MODE_LABEL_FIELD_NUMBER: _ClassVar[int]
    ARMED_VERTICAL_MODE_LABEL_FIELD_NUMBER: _ClassVar[int]
    YAW_DAMPER_FIELD_NUMBER: _ClassVar[int]
    autopilot_master: bool
    flight_director_active: bool
    autothrottle_armed: bool
    autothrottle_active: bool
    selected_heading: float
    selected_altitude: float
    selected_airspeed: float
    selected_mach: float
    selected_vertical_speed: float
    active_lateral_mode: AircraftAutopilotLateralMode
    active_vertical_mode: AircraftAutopilotVerticalMode
    heading_hold: bool
    altitude_hold: bool
    airspeed_hold: bool
    mach_hold: bool
    vertical_speed_hold: bool
    nav_hold: bool
    approach_hold: bool
    glideslope_hold: bool
    backcourse_hold: bool
    attitude_hold: bool
    armed_lateral_mode: AircraftAutopilotLateralMode
    armed_vertical_mode: AircraftAutopilotVerticalMode
    active_lateral_mode_label: str
    active_vertical_mode_label: str
    armed_lateral_mode_label: str
    armed_vertical_mode_label: str
    yaw_damper: bool
    def __init__(self, autopilot_master: _Optional[bool] = ..., flight_director_active: _Optional[bool] = ..., autothrottle_armed: _Optional[bool] = ..., autothrottle_active: _Optional[bool] = ..., selected_heading: _Optional[float] = ..., selected_altitude: _Optional[float] = ..., selected_airspeed: _Optional[float] = ..., selected_mach: _Optional[float] = ..., selected_vertical_speed: _Optional[float] = ..., active_lateral_mode: _Optional[_Union[AircraftAutopilotLateralMode, str]] = ..., active_vertical_mode: _Optional[_Union[AircraftAutopilotVerticalMode, str]] = ..., heading_hold: _Optional[bool] = ..., altitude_hold: _Optional[bool] = ..., airspeed_hold: _Optional[bool] = ..., mach_hold: _Optional[bool] = ..., vertical_speed_hold: _Optional[bool] = ..., nav_hold: _Optional[bool] = ..., approach_hold: _Optional[bool] = ..., glideslope_hold: _Optional[bool] = ..., backcourse_hold: _Optional[bool] = ..., attitude_hold: _Optional[bool] = ..., armed_lateral_mode: _Optional[_Union[AircraftAutopilotLateralMode, str]] = ..., armed_vertical_mode: _Optional[_Union[AircraftAutopilotVerticalMode, str]] = ..., active_lateral_mode_label: _Optional[str] = ..., active_vertical_mode_label: _Optional[str] = ..., armed_lateral_mode_label: _Optional[str] = ..., armed_vertical_mode_label: _Optional[str] = ..., yaw_damper: _Optional[bool] = ...) -> None: ...

class AircraftDisplayStateComponent(_message.Message):
    __slots__ = ("displays",)
    DISPLAYS_FIELD_NUMBER: _ClassVar[int]
    displays: _containers.RepeatedCompositeFieldContainer[AircraftDisplayStateEntry]
    def __init__(self, displays: _Optional[_Iterable[_Union[AircraftDisplayStateEntry, _Mapping]]] = ...) -> None: ...

class AircraftDisplayStateEntry(_message.Message):
    __slots__ = ("display_id", "role", "active_page", "powered", "brightness", "range_scale", "sensor_of_interest")
    DISPLAY_ID_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_PAGE_FIELD_NUMBER: _ClassVar[int]
    POWERED_FIELD_NUMBER: _ClassVar[int]
    BRIGHTNESS_FIELD_NUMBER: _ClassVar[int]
    RANGE_SCALE_FIELD_NUMBER: _ClassVar[int]
    SENSOR_OF_INTEREST_FIELD_NUMBER: _ClassVar[int]
    display_id: str
    role: AircraftDisplayRole
    active_page: str
    powered: bool
    brightness: float
    range_scale: float
    sensor_of_interest: bool
    def __init__(self, display_id: _Optional[str] = ..., role: _Optional[_Union[AircraftDisplayRole, str]] = ..., active_page: _Optional[str] = ..., powered: _Optional[bool] = ..., brightness: _Optional[float] = ..., range_scale: _Optional[float] = ..., sensor_of_interest: _Optional[bool] = ...) -> None: ...
