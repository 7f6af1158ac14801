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

class IffSystemMode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    IFF_SYSTEM_MODE_UNSPECIFIED: _ClassVar[IffSystemMode]
    IFF_SYSTEM_MODE_OFF: _ClassVar[IffSystemMode]
    IFF_SYSTEM_MODE_STANDBY: _ClassVar[IffSystemMode]
    IFF_SYSTEM_MODE_NORMAL: _ClassVar[IffSystemMode]
    IFF_SYSTEM_MODE_EMERGENCY: _ClassVar[IffSystemMode]
    IFF_SYSTEM_MODE_LOW_SENSITIVITY: _ClassVar[IffSystemMode]
    IFF_SYSTEM_MODE_OTHER: _ClassVar[IffSystemMode]
IFF_SYSTEM_MODE_UNSPECIFIED: IffSystemMode
IFF_SYSTEM_MODE_OFF: IffSystemMode
IFF_SYSTEM_MODE_STANDBY: IffSystemMode
IFF_SYSTEM_MODE_NORMAL: IffSystemMode
IFF_SYSTEM_MODE_EMERGENCY: IffSystemMode
IFF_SYSTEM_MODE_LOW_SENSITIVITY: IffSystemMode
IFF_SYSTEM_MODE_OTHER: IffSystemMode

class IffComponent(_message.Message):
    __slots__ = ("system_mode", "mode_1_enabled", "mode_1_code", "mode_2_enabled", "mode_2_code", "mode_3a_enabled", "mode_3a_code", "mode_4_enabled", "mode_5_enabled", "mode_c_enabled", "mode_c_altitude", "mode_s_enabled", "system_on", "interrogator", "dis_system_type", "dis_system_name", "mode_s_address", "mode_s_flight_id", "ident_active", "damaged", "malfunction")
    SYSTEM_MODE_FIELD_NUMBER: _ClassVar[int]
    MODE_1_ENABLED_FIELD_NUMBER: _ClassVar[int]
    MODE_1_CODE_FIELD_NUMBER: _ClassVar[int]
    MODE_2_ENABLED_FIELD_NUMBER: _ClassVar[int]
    MODE_2_CODE_FIELD_NUMBER: _ClassVar[int]
    MODE_3A_ENABLED_FIELD_NUMBER: _ClassVar[int]
    MODE_3A_CODE_FIELD_NUMBER: _ClassVar[int]
    MODE_4_ENABLED_FIELD_NUMBER: _ClassVar[int]
    MODE_5_ENABLED_FIELD_NUMBER: _ClassVar[int]
    MODE_C_ENABLED_FIELD_NUMBER: _ClassVar[int]
    MODE_C_ALTITUDE_FIELD_NUMBER: _ClassVar[int]
    MODE_S_ENABLED_FIELD_NUMBER: _ClassVar[int]
    SYSTEM_ON_FIELD_NUMBER: _ClassVar[int]
    INTERROGATOR_FIELD_NUMBER: _ClassVar[int]
    DIS_SYSTEM_TYPE_FIELD_NUMBER: _ClassVar[int]
    DIS_SYSTEM_NAME_FIELD_NUMBER: _ClassVar[int]
    MODE_S_ADDRESS_FIELD_NUMBER: _ClassVar[int]
    MODE_S_FLIGHT_ID_FIELD_NUMBER: _ClassVar[int]
    IDENT_ACTIVE_FIELD_NUMBER: _ClassVar[int]
    DAMAGED_FIELD_NUMBER: _ClassVar[int]
    MALFUNCTION_FIELD_NUMBER: _ClassVar[int]
    system_mode: IffSystemMode
    mode_1_enabled: bool
    mode_1_code: str
    mode_2_enabled: bool
    mode_2_code: str
    mode_3a_enabled: bool
    mode_3a_code: str
    mode_4_enabled: bool
    mode_5_enabled: bool
    mode_c_enabled: bool
    mode_c_altitude: float
    mode_s_enabled: bool
    system_on: bool
    interrogator: bool
    dis_system_type: int
    dis_system_name: int
    mode_s_address: int
    mode_s_flight_id: str
    ident_active: bool
    damaged: bool
    malfunction: bool
    def __init__(self, system_mode: _Optional[_Union[IffSystemMode, str]] = ..., mode_1_enabled: _Optional[bool] = ..., mode_1_code: _Optional[str] = ..., mode_2_enabled: _Optional[bool] = ..., mode_2_code: _Optional[str] = ..., mode_3a_enabled: _Optional[bool] = ..., mode_3a_code: _Optional[str] = ..., mode_4_enabled: _Optional[bool] = ..., mode_5_enabled: _Optional[bool] = ..., mode_c_enabled: _Optional[bool] = ..., mode_c_altitude: _Optional[float] = ..., mode_s_enabled: _Optional[bool] = ..., system_on: _Optional[bool] = ..., interrogator: _Optional[bool] = ..., dis_system_type: _Optional[int] = ..., dis_system_name: _Optional[int] = ..., mode_s_address: _Optional[int] = ..., mode_s_flight_id: _Optional[str] = ..., ident_active: _Optional[bool] = ..., damaged: _Optional[bool] = ..., malfunction: _Optional[bool] = ...) -> None: ...
