# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import common_pb2 as _common_pb2
from . import geodesy_pb2 as _geodesy_pb2
from . import identity_pb2 as _identity_pb2
from . import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ContactState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CONTACT_STATE_UNSPECIFIED: _ClassVar[ContactState]
    CONTACT_STATE_DETECTED: _ClassVar[ContactState]
    CONTACT_STATE_ACQUIRING: _ClassVar[ContactState]
    CONTACT_STATE_TRACKING: _ClassVar[ContactState]
    CONTACT_STATE_LOCKED: _ClassVar[ContactState]
    CONTACT_STATE_COASTING: _ClassVar[ContactState]

class SensorType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SENSOR_TYPE_UNSPECIFIED: _ClassVar[SensorType]
    SENSOR_TYPE_RADAR: _ClassVar[SensorType]
    SENSOR_TYPE_ESM: _ClassVar[SensorType]
    SENSOR_TYPE_INFRARED: _ClassVar[SensorType]
    SENSOR_TYPE_ELECTRO_OPTICAL: _ClassVar[SensorType]
    SENSOR_TYPE_VISUAL: _ClassVar[SensorType]
    SENSOR_TYPE_LASER: _ClassVar[SensorType]
    SENSOR_TYPE_ACTIVE_SONAR: _ClassVar[SensorType]
    SENSOR_TYPE_PASSIVE_SONAR: _ClassVar[SensorType]
    SENSOR_TYPE_MAGNETIC: _ClassVar[SensorType]
    SENSOR_TYPE_IFF: _ClassVar[SensorType]
    SENSOR_TYPE_DATA_LINK: _ClassVar[SensorType]
    SENSOR_TYPE_OTHER: _ClassVar[SensorType]

class RecognitionLevel(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RECOGNITION_LEVEL_UNSPECIFIED: _ClassVar[RecognitionLevel]
    RECOGNITION_LEVEL_DETECTION: _ClassVar[RecognitionLevel]
    RECOGNITION_LEVEL_CLASSIFICATION: _ClassVar[RecognitionLevel]
    RECOGNITION_LEVEL_RECOGNITION: _ClassVar[RecognitionLevel]
    RECOGNITION_LEVEL_IDENTIFICATION: _ClassVar[RecognitionLevel]

class AswClassification(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ASW_CLASSIFICATION_UNSPECIFIED: _ClassVar[AswClassification]
    ASW_CLASSIFICATION_UNKNOWN: _ClassVar[AswClassification]
    ASW_CLASSIFICATION_NONSUB: _ClassVar[AswClassification]
    ASW_CLASSIFICATION_POSSUB_1: _ClassVar[AswClassification]
    ASW_CLASSIFICATION_POSSUB_2: _ClassVar[AswClassification]
    ASW_CLASSIFICATION_POSSUB_3: _ClassVar[AswClassification]
    ASW_CLASSIFICATION_POSSUB_4: _ClassVar[AswClassification]
    ASW_CLASSIFICATION_PROBSUB: _ClassVar[AswClassification]
    ASW_CLASSIFICATION_CERTSUB: _ClassVar[AswClassification]
    ASW_CLASSIFICATION_DATUM: _ClassVar[AswClassification]
    ASW_CLASSIFICATION_LOST_CONTACT: _ClassVar[AswClassification]
CONTACT_STATE_UNSPECIFIED: ContactState
CONTACT_STATE_DETECTED: ContactState
CONTACT_STATE_ACQUIRING: ContactState
CONTACT_STATE_TRACKING: ContactState
CONTACT_STATE_LOCKED: ContactState
CONTACT_STATE_COASTING: ContactState
SENSOR_TYPE_UNSPECIFIED: SensorType
SENSOR_TYPE_RADAR: SensorType
SENSOR_TYPE_ESM: SensorType
SENSOR_TYPE_INFRARED: SensorType
SENSOR_TYPE_ELECTRO_OPTICAL: SensorType
SENSOR_TYPE_VISUAL: SensorType
SENSOR_TYPE_LASER: SensorType
SENSOR_TYPE_ACTIVE_SONAR: SensorType
SENSOR_TYPE_PASSIVE_SONAR: SensorType
SENSOR_TYPE_MAGNETIC: SensorType
SENSOR_TYPE_IFF: SensorType
SENSOR_TYPE_DATA_LINK: SensorType
SENSOR_TYPE_OTHER: SensorType
RECOGNITION_LEVEL_UNSPECIFIED: RecognitionLevel
RECOGNITION_LEVEL_DETECTION: RecognitionLevel
RECOGNITION_LEVEL_CLASSIFICATION: RecognitionLevel
RECOGNITION_LEVEL_RECOGNITION: RecognitionLevel
RECOGNITION_LEVEL_IDENTIFICATION: RecognitionLevel
ASW_CLASSIFICATION_UNSPECIFIED: AswClassification
ASW_CLASSIFICATION_UNKNOWN: AswClassification
ASW_CLASSIFICATION_NONSUB: AswClassification
ASW_CLASSIFICATION_POSSUB_1: AswClassification
ASW_CLASSIFICATION_POSSUB_2: AswClassification
ASW_CLASSIFICATION_POSSUB_3: AswClassification
ASW_CLASSIFICATION_POSSUB_4: AswClassification
ASW_CLASSIFICATION_PROBSUB: AswClassification
ASW_CLASSIFICATION_CERTSUB: AswClassification
ASW_CLASSIFICATION_DATUM: AswClassification
ASW_CLASSIFICATION_LOST_CONTACT: AswClassification

class SensorContactsComponent(_message.Message):
    __slots__ = ("contacts",)
    CONTACTS_FIELD_NUMBER: _ClassVar[int]
    contacts: _containers.RepeatedCompositeFieldContainer[SensorContact]
    def __init__(self, contacts: _Optional[_Iterable[_Union[SensorContact, _Mapping]]] = ...) -> None: ...

class SensorContact(_message.Message):
    __slots__ = ("target_entity_id", "sensor_id", "state", "range", "bearing", "elevation", "range_rate", "position", "velocity", "perceived_affiliation", "signal_to_noise_ratio", "track_id", "sensor_type", "sensor_name", "terrain_masked", "recognition_level", "perceived_domain", "perceived_type", "asw_classification", "track_quality", "signal_strength", "jamming_to_signal_ratio", "path_loss", "track_age", "time_since_update")
    TARGET_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    SENSOR_ID_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    BEARING_FIELD_NUMBER: _ClassVar[int]
    ELEVATION_FIELD_NUMBER: _ClassVar[int]
    RANGE_RATE_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    PERCEIVED_AFFILIATION_FIELD_NUMBER: _ClassVar[int]
    SIGNAL_TO_NOISE_RATIO_FIELD_NUMBER: _ClassVar[int]
    TRACK_ID_FIELD_NUMBER: _ClassVar[int]
    SENSOR_TYPE_FIELD_NUMBER: _ClassVar[int]
    SENSOR_NAME_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_MASKED_FIELD_NUMBER: _ClassVar[int]
    RECOGNITION_LEVEL_FIELD_NUMBER: _ClassVar[int]
    PERCEIVED_DOMAIN_FIELD_NUMBER: _ClassVar[int]
    PERCEIVED_TYPE_FIELD_NUMBER: _ClassVar[int]
    ASW_CLASSIFICATION_FIELD_NUMBER: _ClassVar[int]
    TRACK_QUALITY_FIELD_NUMBER: _ClassVar[int]
    SIGNAL_STRENGTH_FIELD_NUMBER: _ClassVar[int]
    JAMMING_TO_SIGNAL_RATIO_FIELD_NUMBER: _ClassVar[int]
    PATH_LOSS_FIELD_NUMBER: _ClassVar[int]
    TRACK_AGE_FIELD_NUMBER: _ClassVar[int]
    TIME_SINCE_UPDATE_FIELD_NUMBER: _ClassVar[int]
    target_entity_id: int
    sensor_id: int
    state: ContactState
    range: float
    bearing: float
    elevation: float
    range_rate: float
    position: _geodesy_pb2.LLAPosition
    velocity: _common_pb2.Float3
    perceived_affiliation: _identity_pb2.ForceAffiliation
    signal_to_noise_ratio: float
    track_id: int
    sensor_type: SensorType
    sensor_name: str
    terrain_masked: bool
    recognition_level: RecognitionLevel
    perceived_domain: _identity_pb2.UnitDomain
    perceived_type: str
    asw_classification: AswClassification
    track_quality: float
    signal_strength: float
    jamming_to_signal_ratio: float
    path_loss: float
    track_age: float
    time_since_update: float
    def __init__(self, target_entity_id: _Optional[int] = ..., sensor_id: _Optional[int] = ..., state: _Optional[_Union[ContactState, str]] = ..., range: _Optional[float] = ..., bearing: _Optional[float] = ..., elevation: _Optional[float] = ..., range_rate: _Optional[float] = ..., position: _Optional[_Union[_geodesy_pb2.LLAPosition, _Mapping]] = ..., velocity: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., perceived_affiliation: _Optional[_Union[_identity_pb2.ForceAffiliation, str]] = ..., signal_to_noise_ratio: _Optional[float] = ..., track_id: _Optional[int] = ..., sensor_type: _Optional[_Union[SensorType, str]] = ..., sensor_name: _Optional[str] = ..., terrain_masked: _Optional[bool] = ..., recognition_level: _Optional[_Union[RecognitionLevel, str]] = ..., perceived_domain: _Optional[_Union[_identity_pb2.UnitDomain, str]] = ..., perceived_type: _Optional[str] = ..., asw_classification: _Optional[_Union[AswClassification, str]] = ..., track_quality: _Optional[float] = ..., signal_strength: _Optional[float] = ..., jamming_to_signal_ratio: _Optional[float] = ..., path_loss: _Optional[float] = ..., track_age: _Optional[float] = ..., time_since_update: _Optional[float] = ...) -> None: ...

class RadarComponent(_message.Message):
    __slots__ = ("active", "mode", "range_scale", "antenna_azimuth", "antenna_elevation", "target_locked", "target_range", "target_bearing", "target_elevation", "target_altitude", "target_closing_speed")
    ACTIVE_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    RANGE_SCALE_FIELD_NUMBER: _ClassVar[int]
    ANTENNA_AZIMUTH_FIELD_NUMBER: _ClassVar[int]
    ANTENNA_ELEVATION_FIELD_NUMBER: _ClassVar[int]
    TARGET_LOCKED_FIELD_NUMBER: _ClassVar[int]
    TARGET_RANGE_FIELD_NUMBER: _ClassVar[int]
    TARGET_BEARING_FIELD_NUMBER: _ClassVar[int]
    TARGET_ELEVATION_FIELD_NUMBER: _ClassVar[int]
    TARGET_ALTITUDE_FIELD_NUMBER: _ClassVar[int]
    TARGET_CLOSING_SPEED_FIELD_NUMBER: _ClassVar[int]
    active: bool
    mode: str
    range_scale: float
    antenna_azimuth: float
    antenna_elevation: float
    target_locked: bool
    target_range: float
    target_bearing: float
    target_elevation: float
    target_altitude: float
    target_closing_speed: float
    def __init__(self, active: _Optional[bool] = ..., mode: _Optional[str] = ..., range_scale: _Optional[float] = ..., antenna_azimuth: _Optional[float] = ..., antenna_elevation: _Optional[float] = ..., target_locked: _Optional[bool] = ..., target_range: _Optional[float] = ..., target_bearing: _Optional[float] = ..., target_elevation: _Optional[float] = ..., target_altitude: _Optional[float] = ..., target_closing_speed: _Optional[float] = ...) -> None: ...
