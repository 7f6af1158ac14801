# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ArticulationComponent(_message.Message):
    __slots__ = ("parts",)
    PARTS_FIELD_NUMBER: _ClassVar[int]
    parts: _containers.RepeatedCompositeFieldContainer[ArticulatedPart]
    def __init__(self, parts: _Optional[_Iterable[_Union[ArticulatedPart, _Mapping]]] = ...) -> None: ...

class ArticulatedPart(_message.Message):
    __slots__ = ("dis_type_class", "parent_dis_type_class", "position", "position_rate", "extension", "extension_rate", "x", "x_rate", "y", "y_rate", "z", "z_rate", "azimuth", "azimuth_rate", "elevation", "elevation_rate", "rotation", "rotation_rate")
    DIS_TYPE_CLASS_FIELD_NUMBER: _ClassVar[int]
    PARENT_DIS_TYPE_CLASS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    POSITION_RATE_FIELD_NUMBER: _ClassVar[int]
    EXTENSION_FIELD_NUMBER: _ClassVar[int]
    EXTENSION_RATE_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    X_RATE_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    Y_RATE_FIELD_NUMBER: _ClassVar[int]
    Z_FIELD_NUMBER: _ClassVar[int]
    Z_RATE_FIELD_NUMBER: _ClassVar[int]
    AZIMUTH_FIELD_NUMBER: _ClassVar[int]
    AZIMUTH_RATE_FIELD_NUMBER: _ClassVar[int]
    ELEVATION_FIELD_NUMBER: _ClassVar[int]
    ELEVATION_RATE_FIELD_NUMBER: _ClassVar[int]
    ROTATION_FIELD_NUMBER: _ClassVar[int]
    ROTATION_RATE_FIELD_NUMBER: _ClassVar[int]
    dis_type_class: int
    parent_dis_type_class: int
    position: float
    position_rate: float
    extension: float
    extension_rate: float
    x: float
    x_rate: float
    y: float
    y_rate: float
    z: float
    z_rate: float
    azimuth: float
    azimuth_rate: float
    elevation: float
    elevation_rate: float
    rotation: float
    rotation_rate: float
    def __init__(self, dis_type_class: _Optional[int] = ..., parent_dis_type_class: _Optional[int] = ..., position: _Optional[float] = ..., position_rate: _Optional[float] = ..., extension: _Optional[float] = ..., extension_rate: _Optional[float] = ..., x: _Optional[float] = ..., x_rate: _Optional[float] = ..., y: _Optional[float] = ..., y_rate: _Optional[float] = ..., z: _Optional[float] = ..., z_rate: _Optional[float] = ..., azimuth: _Optional[float] = ..., azimuth_rate: _Optional[float] = ..., elevation: _Optional[float] = ..., elevation_rate: _Optional[float] = ..., rotation: _Optional[float] = ..., rotation_rate: _Optional[float] = ...) -> None: ...

class DisAppearanceComponent(_message.Message):
    __slots__ = ("appearance",)
    APPEARANCE_FIELD_NUMBER: _ClassVar[int]
    appearance: int
    def __init__(self, appearance: _Optional[int] = ...) -> None: ...
