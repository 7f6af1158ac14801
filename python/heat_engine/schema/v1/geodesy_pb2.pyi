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

class AltitudeDatum(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ALTITUDE_DATUM_UNSPECIFIED: _ClassVar[AltitudeDatum]
    ALTITUDE_DATUM_MEAN_SEA_LEVEL: _ClassVar[AltitudeDatum]
    ALTITUDE_DATUM_ELLIPSOID: _ClassVar[AltitudeDatum]
ALTITUDE_DATUM_UNSPECIFIED: AltitudeDatum
ALTITUDE_DATUM_MEAN_SEA_LEVEL: AltitudeDatum
ALTITUDE_DATUM_ELLIPSOID: AltitudeDatum

class LLAPosition(_message.Message):
    __slots__ = ("latitude", "longitude", "altitude", "altitude_datum")
    LATITUDE_FIELD_NUMBER: _ClassVar[int]
    LONGITUDE_FIELD_NUMBER: _ClassVar[int]
    ALTITUDE_FIELD_NUMBER: _ClassVar[int]
    ALTITUDE_DATUM_FIELD_NUMBER: _ClassVar[int]
    latitude: float
    longitude: float
    altitude: float
    altitude_datum: AltitudeDatum
    def __init__(self, latitude: _Optional[float] = ..., longitude: _Optional[float] = ..., altitude: _Optional[float] = ..., altitude_datum: _Optional[_Union[AltitudeDatum, str]] = ...) -> None: ...

class ECEFPosition(_message.Message):
    __slots__ = ("x", "y", "z")
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    Z_FIELD_NUMBER: _ClassVar[int]
    x: float
    y: float
    z: float
    def __init__(self, x: _Optional[float] = ..., y: _Optional[float] = ..., z: _Optional[float] = ...) -> None: ...

class UTMPosition(_message.Message):
    __slots__ = ("easting", "northing", "zone", "northern_hemisphere", "latitude_band")
    EASTING_FIELD_NUMBER: _ClassVar[int]
    NORTHING_FIELD_NUMBER: _ClassVar[int]
    ZONE_FIELD_NUMBER: _ClassVar[int]
    NORTHERN_HEMISPHERE_FIELD_NUMBER: _ClassVar[int]
    LATITUDE_BAND_FIELD_NUMBER: _ClassVar[int]
    easting: float
    northing: float
    zone: int
    northern_hemisphere: bool
    latitude_band: str
    def __init__(self, easting: _Optional[float] = ..., northing: _Optional[float] = ..., zone: _Optional[int] = ..., northern_hemisphere: _Optional[bool] = ..., latitude_band: _Optional[str] = ...) -> None: ...

class SimulationPosition(_message.Message):
    __slots__ = ("x", "y", "z")
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    Z_FIELD_NUMBER: _ClassVar[int]
    x: float
    y: float
    z: float
    def __init__(self, x: _Optional[float] = ..., y: _Optional[float] = ..., z: _Optional[float] = ...) -> None: ...
