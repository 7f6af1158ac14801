# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import options_pb2 as _options_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class FWADataComponent(_message.Message):
    __slots__ = ("indicated_airspeed", "true_airspeed", "mach", "vertical_speed", "stall_warning", "overspeed_warning", "angle_of_attack", "sideslip_angle", "calibrated_airspeed", "flight_path_angle", "stall_speed")
    INDICATED_AIRSPEED_FIELD_NUMBER: _ClassVar[int]
    TRUE_AIRSPEED_FIELD_NUMBER: _ClassVar[int]
    MACH_FIELD_NUMBER: _ClassVar[int]
    VERTICAL_SPEED_FIELD_NUMBER: _ClassVar[int]
    STALL_WARNING_FIELD_NUMBER: _ClassVar[int]
    OVERSPEED_WARNING_FIELD_NUMBER: _ClassVar[int]
    ANGLE_OF_ATTACK_FIELD_NUMBER: _ClassVar[int]
    SIDESLIP_ANGLE_FIELD_NUMBER: _ClassVar[int]
    CALIBRATED_AIRSPEED_FIELD_NUMBER: _ClassVar[int]
    FLIGHT_PATH_ANGLE_FIELD_NUMBER: _ClassVar[int]
    STALL_SPEED_FIELD_NUMBER: _ClassVar[int]
    indicated_airspeed: float
    true_airspeed: float
    mach: float
    vertical_speed: float
    stall_warning: bool
    overspeed_warning: bool
    angle_of_attack: float
    sideslip_angle: float
    calibrated_airspeed: float
    flight_path_angle: float
    stall_speed: float
    def __init__(self, indicated_airspeed: _Optional[float] = ..., true_airspeed: _Optional[float] = ..., mach: _Optional[float] = ..., vertical_speed: _Optional[float] = ..., stall_warning: _Optional[bool] = ..., overspeed_warning: _Optional[bool] = ..., angle_of_attack: _Optional[float] = ..., sideslip_angle: _Optional[float] = ..., calibrated_airspeed: _Optional[float] = ..., flight_path_angle: _Optional[float] = ..., stall_speed: _Optional[float] = ...) -> None: ...

class FWAControlSurfacesComponent(_message.Message):
    __slots__ = ("aileron_position", "elevator_position", "rudder_position", "left_aileron_deflection", "right_aileron_deflection", "elevator_deflection", "rudder_deflection", "left_aileron_deflection_percentage", "elevator_deflection_percentage", "rudder_deflection_percentage", "elevator_trim_value", "left_flap_position", "right_flap_position", "left_spoiler_position", "right_spoiler_position", "elevator_trim_percentage", "aileron_trim_percentage", "rudder_trim_percentage", "right_aileron_deflection_percentage", "aileron_trim_value", "rudder_trim_value", "flap_deflection", "slat_position", "speed_brake_position")
    AILERON_POSITION_FIELD_NUMBER: _ClassVar[int]
    ELEVATOR_POSITION_FIELD_NUMBER: _ClassVar[int]
    RUDDER_POSITION_FIELD_NUMBER: _ClassVar[int]
    LEFT_AILERON_DEFLECTION_FIELD_NUMBER: _ClassVar[int]
    RIGHT_AILERON_DEFLECTION_FIELD_NUMBER: _ClassVar[int]
    ELEVATOR_DEFLECTION_FIELD_NUMBER: _ClassVar[int]
    RUDDER_DEFLECTION_FIELD_NUMBER: _ClassVar[int]
    LEFT_AILERON_DEFLECTION_PERCENTAGE_FIELD_NUMBER: _ClassVar[int]
    ELEVATOR_DEFLECTION_PERCENTAGE_FIELD_NUMBER: _ClassVar[int]
    RUDDER_DEFLECTION_PERCENTAGE_FIELD_NUMBER: _ClassVar[int]
    ELEVATOR_TRIM_VALUE_FIELD_NUMBER: _ClassVar[int]
    LEFT_FLAP_POSITION_FIELD_NUMBER: _ClassVar[int]
    RIGHT_FLAP_POSITION_FIELD_NUMBER: _ClassVar[int]
    LEFT_SPOILER_POSITION_FIELD_NUMBER: _ClassVar[int]
    RIGHT_SPOILER_POSITION_FIELD_NUMBER: _ClassVar[int]
    ELEVATOR_TRIM_PERCENTAGE_FIELD_NUMBER: _ClassVar[int]
    AILERON_TRIM_PERCENTAGE_FIELD_NUMBER: _ClassVar[int]
    RUDDER_TRIM_PERCENTAGE_FIELD_NUMBER: _ClassVar[int]
    RIGHT_AILERON_DEFLECTION_PERCENTAGE_FIELD_NUMBER: _ClassVar[int]
    AILERON_TRIM_VALUE_FIELD_NUMBER: _ClassVar[int]
    RUDDER_TRIM_VALUE_FIELD_NUMBER: _ClassVar[int]
    FLAP_DEFLECTION_FIELD_NUMBER: _ClassVar[int]
    SLAT_POSITION_FIELD_NUMBER: _ClassVar[int]
    SPEED_BRAKE_POSITION_FIELD_NUMBER: _ClassVar[int]
    aileron_position: float
    elevator_position: float
    rudder_position: float
    left_aileron_deflection: float
    right_aileron_deflection: float
    elevator_deflection: float
    rudder_deflection: float
    left_aileron_deflection_percentage: float
    elevator_deflection_percentage: float
    rudder_deflection_percentage: float
    elevator_trim_value: float
    left_flap_position: float
    right_flap_position: float
    left_spoiler_position: float
    right_spoiler_position: float
    elevator_trim_percentage: float
    aileron_trim_percentage: float
    rudder_trim_percentage: float
    right_aileron_deflection_percentage: float
    aileron_trim_value: float
    rudder_trim_value: float
    flap_deflection: float
    slat_position: float
    speed_brake_position: float
    def __init__(self, aileron_position: _Optional[float] = ..., elevator_position: _Optional[float] = ..., rudder_position: _Optional[float] = ..., left_aileron_deflection: _Optional[float] = ..., right_aileron_deflection: _Optional[float] = ..., elevator_deflection: _Optional[float] = ..., rudder_deflection: _Optional[float] = ..., left_aileron_deflection_percentage: _Optional[float] = ..., elevator_deflection_percentage: _Optional[float] = ..., rudder_deflection_percentage: _Optional[float] = ..., elevator_trim_value: _Optional[float] = ..., left_flap_position: _Optional[float] = ..., right_flap_position: _Optional[float] = ..., left_spoiler_position: _Optional[float] = ..., right_spoiler_position: _Optional[float] = ..., elevator_trim_percentage: _Optional[float] = ..., aileron_trim_percentage: _Optional[float] = ..., rudder_trim_percentage: _Optional[float] = ..., right_aileron_deflection_percentage: _Optional[float] = ..., aileron_trim_value: _Optional[float] = ..., rudder_trim_value: _Optional[float] = ..., flap_deflection: _Optional[float] = ..., slat_position: _Optional[float] = ..., speed_brake_position: _Optional[float] = ...) -> None: ...

class FWAInputComponent(_message.Message):
    __slots__ = ("aileron_input", "elevator_input", "rudder_input", "yoke_x_position", "yoke_y_position", "rudder_pedal_position", "flaps_handle_position", "flaps_handle_index", "spoilers_handle_position", "throttle_input", "left_brake_input", "right_brake_input", "spoilers_armed")
    AILERON_INPUT_FIELD_NUMBER: _ClassVar[int]
    ELEVATOR_INPUT_FIELD_NUMBER: _ClassVar[int]
    RUDDER_INPUT_FIELD_NUMBER: _ClassVar[int]
    YOKE_X_POSITION_FIELD_NUMBER: _ClassVar[int]
    YOKE_Y_POSITION_FIELD_NUMBER: _ClassVar[int]
    RUDDER_PEDAL_POSITION_FIELD_NUMBER: _ClassVar[int]
    FLAPS_HANDLE_POSITION_FIELD_NUMBER: _ClassVar[int]
    FLAPS_HANDLE_INDEX_FIELD_NUMBER: _ClassVar[int]
    SPOILERS_HANDLE_POSITION_FIELD_NUMBER: _ClassVar[int]
    THROTTLE_INPUT_FIELD_NUMBER: _ClassVar[int]
    LEFT_BRAKE_INPUT_FIELD_NUMBER: _ClassVar[int]
    RIGHT_BRAKE_INPUT_FIELD_NUMBER: _ClassVar[int]
    SPOILERS_ARMED_FIELD_NUMBER: _ClassVar[int]
    aileron_input: float
    elevator_input: float
    rudder_input: float
    yoke_x_position: float
    yoke_y_position: float
    rudder_pedal_position: float
    flaps_handle_position: float
    flaps_handle_index: int
    spoilers_handle_position: float
    throttle_input: float
    left_brake_input: float
    right_brake_input: float
    spoilers_armed: bool
    def __init__(self, aileron_input: _Optional[float] = ..., elevator_input: _Optional[float] = ..., rudder_input: _Optional[float] = ..., yoke_x_position: _Optional[float] = ..., yoke_y_position: _Optional[float] = ..., rudder_pedal_position: _Optional[float] = ..., flaps_handle_position: _Optional[float] = ..., flaps_handle_index: _Optional[int] = ..., spoilers_handle_position: _Optional[float] = ..., throttle_input: _Optional[float] = ..., left_brake_input: _Optional[float] = ..., right_brake_input: _Optional[float] = ..., spoilers_armed: _Optional[bool] = ...) -> None: ...
