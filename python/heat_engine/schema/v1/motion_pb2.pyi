# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import common_pb2 as _common_pb2
from . import geodesy_pb2 as _geodesy_pb2
from . import options_pb2 as _options_pb2
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DeadReckoningAlgorithm(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DEAD_RECKONING_ALGORITHM_UNSPECIFIED: _ClassVar[DeadReckoningAlgorithm]
    DEAD_RECKONING_ALGORITHM_STATIC: _ClassVar[DeadReckoningAlgorithm]
    DEAD_RECKONING_ALGORITHM_FPW: _ClassVar[DeadReckoningAlgorithm]
    DEAD_RECKONING_ALGORITHM_RPW: _ClassVar[DeadReckoningAlgorithm]
    DEAD_RECKONING_ALGORITHM_RVW: _ClassVar[DeadReckoningAlgorithm]
    DEAD_RECKONING_ALGORITHM_FVW: _ClassVar[DeadReckoningAlgorithm]
    DEAD_RECKONING_ALGORITHM_FPB: _ClassVar[DeadReckoningAlgorithm]
    DEAD_RECKONING_ALGORITHM_RPB: _ClassVar[DeadReckoningAlgorithm]
    DEAD_RECKONING_ALGORITHM_RVB: _ClassVar[DeadReckoningAlgorithm]
    DEAD_RECKONING_ALGORITHM_FVB: _ClassVar[DeadReckoningAlgorithm]
    DEAD_RECKONING_ALGORITHM_OTHER: _ClassVar[DeadReckoningAlgorithm]
DEAD_RECKONING_ALGORITHM_UNSPECIFIED: DeadReckoningAlgorithm
DEAD_RECKONING_ALGORITHM_STATIC: DeadReckoningAlgorithm
DEAD_RECKONING_ALGORITHM_FPW: DeadReckoningAlgorithm
DEAD_RECKONING_ALGORITHM_RPW: DeadReckoningAlgorithm
DEAD_RECKONING_ALGORITHM_RVW: DeadReckoningAlgorithm
DEAD_RECKONING_ALGORITHM_FVW: DeadReckoningAlgorithm
DEAD_RECKONING_ALGORITHM_FPB: DeadReckoningAlgorithm
DEAD_RECKONING_ALGORITHM_RPB: DeadReckoningAlgorithm
DEAD_RECKONING_ALGORITHM_RVB: DeadReckoningAlgorithm
DEAD_RECKONING_ALGORITHM_FVB: DeadReckoningAlgorithm
DEAD_RECKONING_ALGORITHM_OTHER: DeadReckoningAlgorithm

class WorldPositionComponent(_message.Message):
    __slots__ = ("latitude", "longitude", "altitude", "heading", "pitch", "roll", "altitude_datum", "report_time", "utm", "dead_reckoning_algorithm", "frozen")
    LATITUDE_FIELD_NUMBER: _ClassVar[int]
    LONGITUDE_FIELD_NUMBER: _ClassVar[int]
    ALTITUDE_FIELD_NUMBER: _ClassVar[int]
    HEADING_FIELD_NUMBER: _ClassVar[int]
    PITCH_FIELD_NUMBER: _ClassVar[int]
    ROLL_FIELD_NUMBER: _ClassVar[int]
    ALTITUDE_DATUM_FIELD_NUMBER: _ClassVar[int]
    REPORT_TIME_FIELD_NUMBER: _ClassVar[int]
    UTM_FIELD_NUMBER: _ClassVar[int]
    DEAD_RECKONING_ALGORITHM_FIELD_NUMBER: _ClassVar[int]
    FROZEN_FIELD_NUMBER: _ClassVar[int]
    latitude: float
    longitude: float
    altitude: float
    heading: float
    pitch: float
    roll: float
    altitude_datum: _geodesy_pb2.AltitudeDatum
    report_time: _common_pb2.Timestamp
    utm: _geodesy_pb2.UTMPosition
    dead_reckoning_algorithm: DeadReckoningAlgorithm
    frozen: bool
    def __init__(self, latitude: _Optional[float] = ..., longitude: _Optional[float] = ..., altitude: _Optional[float] = ..., heading: _Optional[float] = ..., pitch: _Optional[float] = ..., roll: _Optional[float] = ..., altitude_datum: _Optional[_Union[_geodesy_pb2.AltitudeDatum, str]] = ..., report_time: _Optional[_Union[_common_pb2.Timestamp, _Mapping]] = ..., utm: _Optional[_Union[_geodesy_pb2.UTMPosition, _Mapping]] = ..., dead_reckoning_algorithm: _Optional[_Union[DeadReckoningAlgorithm, str]] = ..., frozen: _Optional[bool] = ...) -> None: ...

class DynamicsComponent(_message.Message):
    __slots__ = ("velocity", "acceleration", "angular_velocity", "ground_speed", "true_airspeed", "indicated_airspeed", "vertical_speed", "speed", "course", "angular_acceleration", "mass")
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    ACCELERATION_FIELD_NUMBER: _ClassVar[int]
    ANGULAR_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    GROUND_SPEED_FIELD_NUMBER: _ClassVar[int]
    TRUE_AIRSPEED_FIELD_NUMBER: _ClassVar[int]
    INDICATED_AIRSPEED_FIELD_NUMBER: _ClassVar[int]
    VERTICAL_SPEED_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    COURSE_FIELD_NUMBER: _ClassVar[int]
    ANGULAR_ACCELERATION_FIELD_NUMBER: _ClassVar[int]
    MASS_FIELD_NUMBER: _ClassVar[int]
    velocity: _common_pb2.Float3
    acceleration: _common_pb2.Float3
    angular_velocity: _common_pb2.Float3
    ground_speed: float
    true_airspeed: float
    indicated_airspeed: float
    vertical_speed: float
    speed: float
    course: float
    angular_acceleration: _common_pb2.Float3
    mass: float
    def __init__(self, velocity: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., acceleration: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., angular_velocity: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., ground_speed: _Optional[float] = ..., true_airspeed: _Optional[float] = ..., indicated_airspeed: _Optional[float] = ..., vertical_speed: _Optional[float] = ..., speed: _Optional[float] = ..., course: _Optional[float] = ..., angular_acceleration: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., mass: _Optional[float] = ...) -> None: ...

class TransformComponent(_message.Message):
    __slots__ = ("position", "rotation", "scale")
    POSITION_FIELD_NUMBER: _ClassVar[int]
    ROTATION_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    position: _common_pb2.Float3
    rotation: _common_pb2.Quaternion
    scale: _common_pb2.Float3
    def __init__(self, position: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., rotation: _Optional[_Union[_common_pb2.Quaternion, _Mapping]] = ..., scale: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ...) -> None: ...
