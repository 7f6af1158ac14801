# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import common_pb2 as _common_pb2
from . import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SonarArrayType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SONAR_ARRAY_TYPE_UNSPECIFIED: _ClassVar[SonarArrayType]
    SONAR_ARRAY_TYPE_HULL: _ClassVar[SonarArrayType]
    SONAR_ARRAY_TYPE_FLANK: _ClassVar[SonarArrayType]
    SONAR_ARRAY_TYPE_TOWED: _ClassVar[SonarArrayType]
    SONAR_ARRAY_TYPE_DIPPING: _ClassVar[SonarArrayType]
    SONAR_ARRAY_TYPE_SONOBUOY: _ClassVar[SonarArrayType]
    SONAR_ARRAY_TYPE_SEABED: _ClassVar[SonarArrayType]

class SonobuoyStatus(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SONOBUOY_STATUS_UNSPECIFIED: _ClassVar[SonobuoyStatus]
    SONOBUOY_STATUS_LAUNCHED: _ClassVar[SonobuoyStatus]
    SONOBUOY_STATUS_DEPLOYING: _ClassVar[SonobuoyStatus]
    SONOBUOY_STATUS_ACTIVE: _ClassVar[SonobuoyStatus]
    SONOBUOY_STATUS_EXPIRED: _ClassVar[SonobuoyStatus]
    SONOBUOY_STATUS_SCUTTLED: _ClassVar[SonobuoyStatus]
    SONOBUOY_STATUS_FAILED: _ClassVar[SonobuoyStatus]

class SonobuoyType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SONOBUOY_TYPE_UNSPECIFIED: _ClassVar[SonobuoyType]
    SONOBUOY_TYPE_PASSIVE_OMNIDIRECTIONAL: _ClassVar[SonobuoyType]
    SONOBUOY_TYPE_PASSIVE_DIRECTIONAL: _ClassVar[SonobuoyType]
    SONOBUOY_TYPE_ACTIVE: _ClassVar[SonobuoyType]
    SONOBUOY_TYPE_MULTISTATIC_SOURCE: _ClassVar[SonobuoyType]
    SONOBUOY_TYPE_BATHYTHERMOGRAPH: _ClassVar[SonobuoyType]
    SONOBUOY_TYPE_OTHER: _ClassVar[SonobuoyType]
SONAR_ARRAY_TYPE_UNSPECIFIED: SonarArrayType
SONAR_ARRAY_TYPE_HULL: SonarArrayType
SONAR_ARRAY_TYPE_FLANK: SonarArrayType
SONAR_ARRAY_TYPE_TOWED: SonarArrayType
SONAR_ARRAY_TYPE_DIPPING: SonarArrayType
SONAR_ARRAY_TYPE_SONOBUOY: SonarArrayType
SONAR_ARRAY_TYPE_SEABED: SonarArrayType
SONOBUOY_STATUS_UNSPECIFIED: SonobuoyStatus
SONOBUOY_STATUS_LAUNCHED: SonobuoyStatus
SONOBUOY_STATUS_DEPLOYING: SonobuoyStatus
SONOBUOY_STATUS_ACTIVE: SonobuoyStatus
SONOBUOY_STATUS_EXPIRED: SonobuoyStatus
SONOBUOY_STATUS_SCUTTLED: SonobuoyStatus
SONOBUOY_STATUS_FAILED: SonobuoyStatus
SONOBUOY_TYPE_UNSPECIFIED: SonobuoyType
SONOBUOY_TYPE_PASSIVE_OMNIDIRECTIONAL: SonobuoyType
SONOBUOY_TYPE_PASSIVE_DIRECTIONAL: SonobuoyType
SONOBUOY_TYPE_ACTIVE: SonobuoyType
SONOBUOY_TYPE_MULTISTATIC_SOURCE: SonobuoyType
SONOBUOY_TYPE_BATHYTHERMOGRAPH: SonobuoyType
SONOBUOY_TYPE_OTHER: SonobuoyType

class PassiveSonarDetectionComponent(_message.Message):
    __slots__ = ("threshold", "sonar_beams", "sonars")
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    SONAR_BEAMS_FIELD_NUMBER: _ClassVar[int]
    SONARS_FIELD_NUMBER: _ClassVar[int]
    threshold: float
    sonar_beams: _containers.RepeatedCompositeFieldContainer[PassiveSonarBeamData]
    sonars: _containers.RepeatedCompositeFieldContainer[PassiveSonar]
    def __init__(self, threshold: _Optional[float] = ..., sonar_beams: _Optional[_Iterable[_Union[PassiveSonarBeamData, _Mapping]]] = ..., sonars: _Optional[_Iterable[_Union[PassiveSonar, _Mapping]]] = ...) -> None: ...

class PassiveSonar(_message.Message):
    __slots__ = ("sonar_id", "name", "array_type", "threshold", "sonar_beams", "operating", "depth", "heading", "min_frequency", "max_frequency", "ambient_noise_level", "self_noise_level")
    SONAR_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ARRAY_TYPE_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    SONAR_BEAMS_FIELD_NUMBER: _ClassVar[int]
    OPERATING_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    HEADING_FIELD_NUMBER: _ClassVar[int]
    MIN_FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    MAX_FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    AMBIENT_NOISE_LEVEL_FIELD_NUMBER: _ClassVar[int]
    SELF_NOISE_LEVEL_FIELD_NUMBER: _ClassVar[int]
    sonar_id: int
    name: str
    array_type: SonarArrayType
    threshold: float
    sonar_beams: _containers.RepeatedCompositeFieldContainer[PassiveSonarBeamData]
    operating: bool
    depth: float
    heading: float
    min_frequency: float
    max_frequency: float
    ambient_noise_level: float
    self_noise_level: float
    def __init__(self, sonar_id: _Optional[int] = ..., name: _Optional[str] = ..., array_type: _Optional[_Union[SonarArrayType, str]] = ..., threshold: _Optional[float] = ..., sonar_beams: _Optional[_Iterable[_Union[PassiveSonarBeamData, _Mapping]]] = ..., operating: _Optional[bool] = ..., depth: _Optional[float] = ..., heading: _Optional[float] = ..., min_frequency: _Optional[float] = ..., max_frequency: _Optional[float] = ..., ambient_noise_level: _Optional[float] = ..., self_noise_level: _Optional[float] = ...) -> None: ...

class PassiveSonarBeamData(_message.Message):
    __slots__ = ("beam_id", "bearing", "signal_level", "noise_level", "detected", "beamwidth", "elevation", "dominant_frequency", "source_entity_id", "bearing_ambiguous")
    BEAM_ID_FIELD_NUMBER: _ClassVar[int]
    BEARING_FIELD_NUMBER: _ClassVar[int]
    SIGNAL_LEVEL_FIELD_NUMBER: _ClassVar[int]
    NOISE_LEVEL_FIELD_NUMBER: _ClassVar[int]
    DETECTED_FIELD_NUMBER: _ClassVar[int]
    BEAMWIDTH_FIELD_NUMBER: _ClassVar[int]
    ELEVATION_FIELD_NUMBER: _ClassVar[int]
    DOMINANT_FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    SOURCE_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    BEARING_AMBIGUOUS_FIELD_NUMBER: _ClassVar[int]
    beam_id: int
    bearing: float
    signal_level: float
    noise_level: float
    detected: bool
    beamwidth: float
    elevation: float
    dominant_frequency: float
    source_entity_id: int
    bearing_ambiguous: bool
    def __init__(self, beam_id: _Optional[int] = ..., bearing: _Optional[float] = ..., signal_level: _Optional[float] = ..., noise_level: _Optional[float] = ..., detected: _Optional[bool] = ..., beamwidth: _Optional[float] = ..., elevation: _Optional[float] = ..., dominant_frequency: _Optional[float] = ..., source_entity_id: _Optional[int] = ..., bearing_ambiguous: _Optional[bool] = ...) -> None: ...

class SonobuoyDataComponent(_message.Message):
    __slots__ = ("status", "depth", "selected_depth", "total_lifetime", "remaining_lifetime", "elapsed_lifetime", "buoy_type", "rf_channel", "deployed_by_entity_id", "deployment_time", "pinging")
    STATUS_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    SELECTED_DEPTH_FIELD_NUMBER: _ClassVar[int]
    TOTAL_LIFETIME_FIELD_NUMBER: _ClassVar[int]
    REMAINING_LIFETIME_FIELD_NUMBER: _ClassVar[int]
    ELAPSED_LIFETIME_FIELD_NUMBER: _ClassVar[int]
    BUOY_TYPE_FIELD_NUMBER: _ClassVar[int]
    RF_CHANNEL_FIELD_NUMBER: _ClassVar[int]
    DEPLOYED_BY_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    DEPLOYMENT_TIME_FIELD_NUMBER: _ClassVar[int]
    PINGING_FIELD_NUMBER: _ClassVar[int]
    status: SonobuoyStatus
    depth: float
    selected_depth: float
    total_lifetime: float
    remaining_lifetime: float
    elapsed_lifetime: float
    buoy_type: SonobuoyType
    rf_channel: int
    deployed_by_entity_id: int
    deployment_time: _common_pb2.Timestamp
    pinging: bool
    def __init__(self, status: _Optional[_Union[SonobuoyStatus, str]] = ..., depth: _Optional[float] = ..., selected_depth: _Optional[float] = ..., total_lifetime: _Optional[float] = ..., remaining_lifetime: _Optional[float] = ..., elapsed_lifetime: _Optional[float] = ..., buoy_type: _Optional[_Union[SonobuoyType, str]] = ..., rf_channel: _Optional[int] = ..., deployed_by_entity_id: _Optional[int] = ..., deployment_time: _Optional[_Union[_common_pb2.Timestamp, _Mapping]] = ..., pinging: _Optional[bool] = ...) -> None: ...
