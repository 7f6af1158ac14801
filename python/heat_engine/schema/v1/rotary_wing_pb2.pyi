# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import options_pb2 as _options_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class RotaryInputComponent(_message.Message):
    __slots__ = ("collective_position", "cyclic_lateral_position", "cyclic_longitudinal_position", "pedal_position", "throttle_position", "force_trim_released", "rotor_brake_position")
    COLLECTIVE_POSITION_FIELD_NUMBER: _ClassVar[int]
    CYCLIC_LATERAL_POSITION_FIELD_NUMBER: _ClassVar[int]
    CYCLIC_LONGITUDINAL_POSITION_FIELD_NUMBER: _ClassVar[int]
    PEDAL_POSITION_FIELD_NUMBER: _ClassVar[int]
    THROTTLE_POSITION_FIELD_NUMBER: _ClassVar[int]
    FORCE_TRIM_RELEASED_FIELD_NUMBER: _ClassVar[int]
    ROTOR_BRAKE_POSITION_FIELD_NUMBER: _ClassVar[int]
    collective_position: float
    cyclic_lateral_position: float
    cyclic_longitudinal_position: float
    pedal_position: float
    throttle_position: float
    force_trim_released: bool
    rotor_brake_position: float
    def __init__(self, collective_position: _Optional[float] = ..., cyclic_lateral_position: _Optional[float] = ..., cyclic_longitudinal_position: _Optional[float] = ..., pedal_position: _Optional[float] = ..., throttle_position: _Optional[float] = ..., force_trim_released: _Optional[bool] = ..., rotor_brake_position: _Optional[float] = ...) -> None: ...

class RotaryWingDataComponent(_message.Message):
    __slots__ = ("main_rotor_torque", "main_rotor_torque_ratio", "main_rotor_speed_ratio", "lateral_trim", "longitudinal_trim", "collective_position", "tail_rotor_torque", "tail_rotor_torque_ratio", "tail_rotor_speed_ratio", "main_rotor_speed", "tail_rotor_speed", "pedal_trim", "governor_active", "clutch_engaged", "rotor_brake_active", "low_rotor_speed_warning")
    MAIN_ROTOR_TORQUE_FIELD_NUMBER: _ClassVar[int]
    MAIN_ROTOR_TORQUE_RATIO_FIELD_NUMBER: _ClassVar[int]
    MAIN_ROTOR_SPEED_RATIO_FIELD_NUMBER: _ClassVar[int]
    LATERAL_TRIM_FIELD_NUMBER: _ClassVar[int]
    LONGITUDINAL_TRIM_FIELD_NUMBER: _ClassVar[int]
    COLLECTIVE_POSITION_FIELD_NUMBER: _ClassVar[int]
    TAIL_ROTOR_TORQUE_FIELD_NUMBER: _ClassVar[int]
    TAIL_ROTOR_TORQUE_RATIO_FIELD_NUMBER: _ClassVar[int]
    TAIL_ROTOR_SPEED_RATIO_FIELD_NUMBER: _ClassVar[int]
    MAIN_ROTOR_SPEED_FIELD_NUMBER: _ClassVar[int]
    TAIL_ROTOR_SPEED_FIELD_NUMBER: _ClassVar[int]
    PEDAL_TRIM_FIELD_NUMBER: _ClassVar[int]
    GOVERNOR_ACTIVE_FIELD_NUMBER: _ClassVar[int]
    CLUTCH_ENGAGED_FIELD_NUMBER: _ClassVar[int]
    ROTOR_BRAKE_ACTIVE_FIELD_NUMBER: _ClassVar[int]
    LOW_ROTOR_SPEED_WARNING_FIELD_NUMBER: _ClassVar[int]
    main_rotor_torque: float
    main_rotor_torque_ratio: float
    main_rotor_speed_ratio: float
    lateral_trim: float
    longitudinal_trim: float
    collective_position: float
    tail_rotor_torque: float
    tail_rotor_torque_ratio: float
    tail_rotor_speed_ratio: float
    main_rotor_speed: float
    tail_rotor_speed: float
    pedal_trim: float
    governor_active: bool
    clutch_engaged: bool
    rotor_brake_active: bool
    low_rotor_speed_warning: bool
    def __init__(self, main_rotor_torque: _Optional[float] = ..., main_rotor_torque_ratio: _Optional[float] = ..., main_rotor_speed_ratio: _Optional[float] = ..., lateral_trim: _Optional[float] = ..., longitudinal_trim: _Optional[float] = ..., collective_position: _Optional[float] = ..., tail_rotor_torque: _Optional[float] = ..., tail_rotor_torque_ratio: _Optional[float] = ..., tail_rotor_speed_ratio: _Optional[float] = ..., main_rotor_speed: _Optional[float] = ..., tail_rotor_speed: _Optional[float] = ..., pedal_trim: _Optional[float] = ..., governor_active: _Optional[bool] = ..., clutch_engaged: _Optional[bool] = ..., rotor_brake_active: _Optional[bool] = ..., low_rotor_speed_warning: _Optional[bool] = ...) -> None: ...
