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

class TurbulenceSeverityState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TURBULENCE_SEVERITY_STATE_UNSPECIFIED: _ClassVar[TurbulenceSeverityState]
    TURBULENCE_SEVERITY_STATE_NONE: _ClassVar[TurbulenceSeverityState]
    TURBULENCE_SEVERITY_STATE_LIGHT: _ClassVar[TurbulenceSeverityState]
    TURBULENCE_SEVERITY_STATE_MODERATE: _ClassVar[TurbulenceSeverityState]
    TURBULENCE_SEVERITY_STATE_SEVERE: _ClassVar[TurbulenceSeverityState]
    TURBULENCE_SEVERITY_STATE_EXTREME: _ClassVar[TurbulenceSeverityState]

class PrecipitationType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PRECIPITATION_TYPE_UNSPECIFIED: _ClassVar[PrecipitationType]
    PRECIPITATION_TYPE_NONE: _ClassVar[PrecipitationType]
    PRECIPITATION_TYPE_RAIN: _ClassVar[PrecipitationType]
    PRECIPITATION_TYPE_SNOW: _ClassVar[PrecipitationType]
    PRECIPITATION_TYPE_SLEET: _ClassVar[PrecipitationType]
    PRECIPITATION_TYPE_HAIL: _ClassVar[PrecipitationType]
    PRECIPITATION_TYPE_FREEZING_RAIN: _ClassVar[PrecipitationType]
TURBULENCE_SEVERITY_STATE_UNSPECIFIED: TurbulenceSeverityState
TURBULENCE_SEVERITY_STATE_NONE: TurbulenceSeverityState
TURBULENCE_SEVERITY_STATE_LIGHT: TurbulenceSeverityState
TURBULENCE_SEVERITY_STATE_MODERATE: TurbulenceSeverityState
TURBULENCE_SEVERITY_STATE_SEVERE: TurbulenceSeverityState
TURBULENCE_SEVERITY_STATE_EXTREME: TurbulenceSeverityState
PRECIPITATION_TYPE_UNSPECIFIED: PrecipitationType
PRECIPITATION_TYPE_NONE: PrecipitationType
PRECIPITATION_TYPE_RAIN: PrecipitationType
PRECIPITATION_TYPE_SNOW: PrecipitationType
PRECIPITATION_TYPE_SLEET: PrecipitationType
PRECIPITATION_TYPE_HAIL: PrecipitationType
PRECIPITATION_TYPE_FREEZING_RAIN: PrecipitationType

class AirDataComponent(_message.Message):
    __slots__ = ("ambient_temperature", "ambient_pressure", "sea_level_pressure", "wind_speed", "wind_direction", "visibility", "in_cloud", "air_density", "total_air_temperature", "dynamic_pressure", "wind_velocity", "turbulence", "relative_humidity", "dew_point", "precipitation_type", "precipitation_rate", "gust_speed", "icing")
    AMBIENT_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    AMBIENT_PRESSURE_FIELD_NUMBER: _ClassVar[int]
    SEA_LEVEL_PRESSURE_FIELD_NUMBER: _ClassVar[int]
    WIND_SPEED_FIELD_NUMBER: _ClassVar[int]
    WIND_DIRECTION_FIELD_NUMBER: _ClassVar[int]
    VISIBILITY_FIELD_NUMBER: _ClassVar[int]
    IN_CLOUD_FIELD_NUMBER: _ClassVar[int]
    AIR_DENSITY_FIELD_NUMBER: _ClassVar[int]
    TOTAL_AIR_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    DYNAMIC_PRESSURE_FIELD_NUMBER: _ClassVar[int]
    WIND_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    TURBULENCE_FIELD_NUMBER: _ClassVar[int]
    RELATIVE_HUMIDITY_FIELD_NUMBER: _ClassVar[int]
    DEW_POINT_FIELD_NUMBER: _ClassVar[int]
    PRECIPITATION_TYPE_FIELD_NUMBER: _ClassVar[int]
    PRECIPITATION_RATE_FIELD_NUMBER: _ClassVar[int]
    GUST_SPEED_FIELD_NUMBER: _ClassVar[int]
    ICING_FIELD_NUMBER: _ClassVar[int]
    ambient_temperature: float
    ambient_pressure: float
    sea_level_pressure: float
    wind_speed: float
    wind_direction: float
    visibility: float
    in_cloud: bool
    air_density: float
    total_air_temperature: float
    dynamic_pressure: float
    wind_velocity: _common_pb2.Float3
    turbulence: TurbulenceSeverityState
    relative_humidity: float
    dew_point: float
    precipitation_type: PrecipitationType
    precipitation_rate: float
    gust_speed: float
    icing: bool
    def __init__(self, ambient_temperature: _Optional[float] = ..., ambient_pressure: _Optional[float] = ..., sea_level_pressure: _Optional[float] = ..., wind_speed: _Optional[float] = ..., wind_direction: _Optional[float] = ..., visibility: _Optional[float] = ..., in_cloud: _Optional[bool] = ..., air_density: _Optional[float] = ..., total_air_temperature: _Optional[float] = ..., dynamic_pressure: _Optional[float] = ..., wind_velocity: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., turbulence: _Optional[_Union[TurbulenceSeverityState, str]] = ..., relative_humidity: _Optional[float] = ..., dew_point: _Optional[float] = ..., precipitation_type: _Optional[_Union[PrecipitationType, str]] = ..., precipitation_rate: _Optional[float] = ..., gust_speed: _Optional[float] = ..., icing: _Optional[bool] = ...) -> None: ...

class CloudDataComponent(_message.Message):
    __slots__ = ("visibility", "cloud_coverage", "cloud_base", "cloud_top", "cloud_density", "in_cloud", "fog_present", "fog_density", "fog_top", "precipitation_type", "precipitation_rate")
    VISIBILITY_FIELD_NUMBER: _ClassVar[int]
    CLOUD_COVERAGE_FIELD_NUMBER: _ClassVar[int]
    CLOUD_BASE_FIELD_NUMBER: _ClassVar[int]
    CLOUD_TOP_FIELD_NUMBER: _ClassVar[int]
    CLOUD_DENSITY_FIELD_NUMBER: _ClassVar[int]
    IN_CLOUD_FIELD_NUMBER: _ClassVar[int]
    FOG_PRESENT_FIELD_NUMBER: _ClassVar[int]
    FOG_DENSITY_FIELD_NUMBER: _ClassVar[int]
    FOG_TOP_FIELD_NUMBER: _ClassVar[int]
    PRECIPITATION_TYPE_FIELD_NUMBER: _ClassVar[int]
    PRECIPITATION_RATE_FIELD_NUMBER: _ClassVar[int]
    visibility: float
    cloud_coverage: float
    cloud_base: float
    cloud_top: float
    cloud_density: float
    in_cloud: bool
    fog_present: bool
    fog_density: float
    fog_top: float
    precipitation_type: PrecipitationType
    precipitation_rate: float
    def __init__(self, visibility: _Optional[float] = ..., cloud_coverage: _Optional[float] = ..., cloud_base: _Optional[float] = ..., cloud_top: _Optional[float] = ..., cloud_density: _Optional[float] = ..., in_cloud: _Optional[bool] = ..., fog_present: _Optional[bool] = ..., fog_density: _Optional[float] = ..., fog_top: _Optional[float] = ..., precipitation_type: _Optional[_Union[PrecipitationType, str]] = ..., precipitation_rate: _Optional[float] = ...) -> None: ...
