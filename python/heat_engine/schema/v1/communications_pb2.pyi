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

class RadioBand(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RADIO_BAND_UNSPECIFIED: _ClassVar[RadioBand]
    RADIO_BAND_VLF: _ClassVar[RadioBand]
    RADIO_BAND_LF: _ClassVar[RadioBand]
    RADIO_BAND_MF: _ClassVar[RadioBand]
    RADIO_BAND_HF: _ClassVar[RadioBand]
    RADIO_BAND_VHF: _ClassVar[RadioBand]
    RADIO_BAND_UHF: _ClassVar[RadioBand]
    RADIO_BAND_SHF: _ClassVar[RadioBand]
    RADIO_BAND_EHF: _ClassVar[RadioBand]
RADIO_BAND_UNSPECIFIED: RadioBand
RADIO_BAND_VLF: RadioBand
RADIO_BAND_LF: RadioBand
RADIO_BAND_MF: RadioBand
RADIO_BAND_HF: RadioBand
RADIO_BAND_VHF: RadioBand
RADIO_BAND_UHF: RadioBand
RADIO_BAND_SHF: RadioBand
RADIO_BAND_EHF: RadioBand

class RadioComponent(_message.Message):
    __slots__ = ("radio_id", "name", "frequency", "band", "secure", "selected", "powered", "transmitting", "radios", "receive_frequency", "standby_frequency", "channel", "receiving", "volume", "intercom")
    RADIO_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    BAND_FIELD_NUMBER: _ClassVar[int]
    SECURE_FIELD_NUMBER: _ClassVar[int]
    SELECTED_FIELD_NUMBER: _ClassVar[int]
    POWERED_FIELD_NUMBER: _ClassVar[int]
    TRANSMITTING_FIELD_NUMBER: _ClassVar[int]
    RADIOS_FIELD_NUMBER: _ClassVar[int]
    RECEIVE_FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    STANDBY_FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    CHANNEL_FIELD_NUMBER: _ClassVar[int]
    RECEIVING_FIELD_NUMBER: _ClassVar[int]
    VOLUME_FIELD_NUMBER: _ClassVar[int]
    INTERCOM_FIELD_NUMBER: _ClassVar[int]
    radio_id: int
    name: str
    frequency: float
    band: RadioBand
    secure: bool
    selected: bool
    powered: bool
    transmitting: bool
    radios: _containers.RepeatedCompositeFieldContainer[Radio]
    receive_frequency: float
    standby_frequency: float
    channel: int
    receiving: bool
    volume: float
    intercom: bool
    def __init__(self, radio_id: _Optional[int] = ..., name: _Optional[str] = ..., frequency: _Optional[float] = ..., band: _Optional[_Union[RadioBand, str]] = ..., secure: _Optional[bool] = ..., selected: _Optional[bool] = ..., powered: _Optional[bool] = ..., transmitting: _Optional[bool] = ..., radios: _Optional[_Iterable[_Union[Radio, _Mapping]]] = ..., receive_frequency: _Optional[float] = ..., standby_frequency: _Optional[float] = ..., channel: _Optional[int] = ..., receiving: _Optional[bool] = ..., volume: _Optional[float] = ..., intercom: _Optional[bool] = ...) -> None: ...

class Radio(_message.Message):
    __slots__ = ("radio_id", "name", "frequency", "band", "secure", "selected", "powered", "transmitting", "bandwidth", "power", "frequency_hopping", "dis_major_modulation", "dis_modulation_detail", "dis_radio_system", "dis_crypto_system", "dis_crypto_key_id", "dis_input_source")
    RADIO_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    BAND_FIELD_NUMBER: _ClassVar[int]
    SECURE_FIELD_NUMBER: _ClassVar[int]
    SELECTED_FIELD_NUMBER: _ClassVar[int]
    POWERED_FIELD_NUMBER: _ClassVar[int]
    TRANSMITTING_FIELD_NUMBER: _ClassVar[int]
    BANDWIDTH_FIELD_NUMBER: _ClassVar[int]
    POWER_FIELD_NUMBER: _ClassVar[int]
    FREQUENCY_HOPPING_FIELD_NUMBER: _ClassVar[int]
    DIS_MAJOR_MODULATION_FIELD_NUMBER: _ClassVar[int]
    DIS_MODULATION_DETAIL_FIELD_NUMBER: _ClassVar[int]
    DIS_RADIO_SYSTEM_FIELD_NUMBER: _ClassVar[int]
    DIS_CRYPTO_SYSTEM_FIELD_NUMBER: _ClassVar[int]
    DIS_CRYPTO_KEY_ID_FIELD_NUMBER: _ClassVar[int]
    DIS_INPUT_SOURCE_FIELD_NUMBER: _ClassVar[int]
    radio_id: int
    name: str
    frequency: float
    band: RadioBand
    secure: bool
    selected: bool
    powered: bool
    transmitting: bool
    bandwidth: float
    power: float
    frequency_hopping: bool
    dis_major_modulation: int
    dis_modulation_detail: int
    dis_radio_system: int
    dis_crypto_system: int
    dis_crypto_key_id: int
    dis_input_source: int
    def __init__(self, radio_id: _Optional[int] = ..., name: _Optional[str] = ..., frequency: _Optional[float] = ..., band: _Optional[_Union[RadioBand, str]] = ..., secure: _Optional[bool] = ..., selected: _Optional[bool] = ..., powered: _Optional[bool] = ..., transmitting: _Optional[bool] = ..., bandwidth: _Optional[float] = ..., power: _Optional[float] = ..., frequency_hopping: _Optional[bool] = ..., dis_major_modulation: _Optional[int] = ..., dis_modulation_detail: _Optional[int] = ..., dis_radio_system: _Optional[int] = ..., dis_crypto_system: _Optional[int] = ..., dis_crypto_key_id: _Optional[int] = ..., dis_input_source: _Optional[int] = ...) -> None: ...

class DataLinkComponent(_message.Message):
    __slots__ = ("networks",)
    NETWORKS_FIELD_NUMBER: _ClassVar[int]
    networks: _containers.RepeatedCompositeFieldContainer[TdlNetwork]
    def __init__(self, networks: _Optional[_Iterable[_Union[TdlNetwork, _Mapping]]] = ...) -> None: ...

class TdlNetwork(_message.Message):
    __slots__ = ("name", "active", "net_number", "participation_group", "message_type", "transmission_security_label", "message_security_label", "radio_id", "track_number", "callsign", "dis_tdl_type", "time_slot_id", "transmit_time_code")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_FIELD_NUMBER: _ClassVar[int]
    NET_NUMBER_FIELD_NUMBER: _ClassVar[int]
    PARTICIPATION_GROUP_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_TYPE_FIELD_NUMBER: _ClassVar[int]
    TRANSMISSION_SECURITY_LABEL_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_SECURITY_LABEL_FIELD_NUMBER: _ClassVar[int]
    RADIO_ID_FIELD_NUMBER: _ClassVar[int]
    TRACK_NUMBER_FIELD_NUMBER: _ClassVar[int]
    CALLSIGN_FIELD_NUMBER: _ClassVar[int]
    DIS_TDL_TYPE_FIELD_NUMBER: _ClassVar[int]
    TIME_SLOT_ID_FIELD_NUMBER: _ClassVar[int]
    TRANSMIT_TIME_CODE_FIELD_NUMBER: _ClassVar[int]
    name: str
    active: bool
    net_number: int
    participation_group: int
    message_type: int
    transmission_security_label: int
    message_security_label: int
    radio_id: int
    track_number: str
    callsign: str
    dis_tdl_type: int
    time_slot_id: int
    transmit_time_code: int
    def __init__(self, name: _Optional[str] = ..., active: _Optional[bool] = ..., net_number: _Optional[int] = ..., participation_group: _Optional[int] = ..., message_type: _Optional[int] = ..., transmission_security_label: _Optional[int] = ..., message_security_label: _Optional[int] = ..., radio_id: _Optional[int] = ..., track_number: _Optional[str] = ..., callsign: _Optional[str] = ..., dis_tdl_type: _Optional[int] = ..., time_slot_id: _Optional[int] = ..., transmit_time_code: _Optional[int] = ...) -> None: ...
