# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import contacts_pb2 as _contacts_pb2
from . import emission_pb2 as _emission_pb2
from . import geodesy_pb2 as _geodesy_pb2
from . import identity_pb2 as _identity_pb2
from . import options_pb2 as _options_pb2
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class TargetTrackingState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TARGET_TRACKING_STATE_UNSPECIFIED: _ClassVar[TargetTrackingState]
    TARGET_TRACKING_STATE_DETECTED: _ClassVar[TargetTrackingState]
    TARGET_TRACKING_STATE_LOCKED: _ClassVar[TargetTrackingState]
    TARGET_TRACKING_STATE_RELEASED: _ClassVar[TargetTrackingState]
    TARGET_TRACKING_STATE_LOST: _ClassVar[TargetTrackingState]
TARGET_TRACKING_STATE_UNSPECIFIED: TargetTrackingState
TARGET_TRACKING_STATE_DETECTED: TargetTrackingState
TARGET_TRACKING_STATE_LOCKED: TargetTrackingState
TARGET_TRACKING_STATE_RELEASED: TargetTrackingState
TARGET_TRACKING_STATE_LOST: TargetTrackingState

class TargetTrackingEvent(_message.Message):
    __slots__ = ("target_entity_id", "state", "signal_strength", "reason", "range", "bearing", "target_position", "sensor_type", "sensor_name", "emitter_id", "beam_id", "target_entity_key")
    TARGET_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    SIGNAL_STRENGTH_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    BEARING_FIELD_NUMBER: _ClassVar[int]
    TARGET_POSITION_FIELD_NUMBER: _ClassVar[int]
    SENSOR_TYPE_FIELD_NUMBER: _ClassVar[int]
    SENSOR_NAME_FIELD_NUMBER: _ClassVar[int]
    EMITTER_ID_FIELD_NUMBER: _ClassVar[int]
    BEAM_ID_FIELD_NUMBER: _ClassVar[int]
    TARGET_ENTITY_KEY_FIELD_NUMBER: _ClassVar[int]
    target_entity_id: int
    state: TargetTrackingState
    signal_strength: float
    reason: str
    range: float
    bearing: float
    target_position: _geodesy_pb2.LLAPosition
    sensor_type: _contacts_pb2.SensorType
    sensor_name: str
    emitter_id: int
    beam_id: int
    target_entity_key: str
    def __init__(self, target_entity_id: _Optional[int] = ..., state: _Optional[_Union[TargetTrackingState, str]] = ..., signal_strength: _Optional[float] = ..., reason: _Optional[str] = ..., range: _Optional[float] = ..., bearing: _Optional[float] = ..., target_position: _Optional[_Union[_geodesy_pb2.LLAPosition, _Mapping]] = ..., sensor_type: _Optional[_Union[_contacts_pb2.SensorType, str]] = ..., sensor_name: _Optional[str] = ..., emitter_id: _Optional[int] = ..., beam_id: _Optional[int] = ..., target_entity_key: _Optional[str] = ...) -> None: ...

class EmissionEvent(_message.Message):
    __slots__ = ("emitter_id", "beam_id", "active", "function", "mode", "emitter_name", "frequency", "effective_radiated_power", "previous_function", "previous_mode", "target_entity_id", "dis_emitter_name", "dis_beam_function")
    EMITTER_ID_FIELD_NUMBER: _ClassVar[int]
    BEAM_ID_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_FIELD_NUMBER: _ClassVar[int]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    EMITTER_NAME_FIELD_NUMBER: _ClassVar[int]
    FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    EFFECTIVE_RADIATED_POWER_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_FUNCTION_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_MODE_FIELD_NUMBER: _ClassVar[int]
    TARGET_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    DIS_EMITTER_NAME_FIELD_NUMBER: _ClassVar[int]
    DIS_BEAM_FUNCTION_FIELD_NUMBER: _ClassVar[int]
    emitter_id: int
    beam_id: int
    active: bool
    function: _emission_pb2.EmitterFunction
    mode: str
    emitter_name: str
    frequency: float
    effective_radiated_power: float
    previous_function: _emission_pb2.EmitterFunction
    previous_mode: str
    target_entity_id: int
    dis_emitter_name: int
    dis_beam_function: int
    def __init__(self, emitter_id: _Optional[int] = ..., beam_id: _Optional[int] = ..., active: _Optional[bool] = ..., function: _Optional[_Union[_emission_pb2.EmitterFunction, str]] = ..., mode: _Optional[str] = ..., emitter_name: _Optional[str] = ..., frequency: _Optional[float] = ..., effective_radiated_power: _Optional[float] = ..., previous_function: _Optional[_Union[_emission_pb2.EmitterFunction, str]] = ..., previous_mode: _Optional[str] = ..., target_entity_id: _Optional[int] = ..., dis_emitter_name: _Optional[int] = ..., dis_beam_function: _Optional[int] = ...) -> None: ...

class EsmContactEvent(_message.Message):
    __slots__ = ("emitter_entity_id", "active", "emitter_id", "emitter_name", "function", "frequency", "bearing", "signal_strength", "elevation", "range", "pulse_repetition_frequency", "pulse_width", "receiver_id", "perceived_affiliation", "threat_priority")
    EMITTER_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_FIELD_NUMBER: _ClassVar[int]
    EMITTER_ID_FIELD_NUMBER: _ClassVar[int]
    EMITTER_NAME_FIELD_NUMBER: _ClassVar[int]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    BEARING_FIELD_NUMBER: _ClassVar[int]
    SIGNAL_STRENGTH_FIELD_NUMBER: _ClassVar[int]
    ELEVATION_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    PULSE_REPETITION_FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    PULSE_WIDTH_FIELD_NUMBER: _ClassVar[int]
    RECEIVER_ID_FIELD_NUMBER: _ClassVar[int]
    PERCEIVED_AFFILIATION_FIELD_NUMBER: _ClassVar[int]
    THREAT_PRIORITY_FIELD_NUMBER: _ClassVar[int]
    emitter_entity_id: int
    active: bool
    emitter_id: int
    emitter_name: str
    function: _emission_pb2.EmitterFunction
    frequency: float
    bearing: float
    signal_strength: float
    elevation: float
    range: float
    pulse_repetition_frequency: float
    pulse_width: float
    receiver_id: int
    perceived_affiliation: _identity_pb2.ForceAffiliation
    threat_priority: int
    def __init__(self, emitter_entity_id: _Optional[int] = ..., active: _Optional[bool] = ..., emitter_id: _Optional[int] = ..., emitter_name: _Optional[str] = ..., function: _Optional[_Union[_emission_pb2.EmitterFunction, str]] = ..., frequency: _Optional[float] = ..., bearing: _Optional[float] = ..., signal_strength: _Optional[float] = ..., elevation: _Optional[float] = ..., range: _Optional[float] = ..., pulse_repetition_frequency: _Optional[float] = ..., pulse_width: _Optional[float] = ..., receiver_id: _Optional[int] = ..., perceived_affiliation: _Optional[_Union[_identity_pb2.ForceAffiliation, str]] = ..., threat_priority: _Optional[int] = ...) -> None: ...

class JammingEvent(_message.Message):
    __slots__ = ("jammer_entity_id", "active", "receiver_id", "receiver_name", "jammer_emitter_id", "jammer_beam_id", "jammer_name", "frequency", "bandwidth", "jamming_to_signal_ratio", "jamming_power", "bearing", "technique", "dis_jamming_technique", "burn_through_range", "entity_key")
    JAMMER_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_FIELD_NUMBER: _ClassVar[int]
    RECEIVER_ID_FIELD_NUMBER: _ClassVar[int]
    RECEIVER_NAME_FIELD_NUMBER: _ClassVar[int]
    JAMMER_EMITTER_ID_FIELD_NUMBER: _ClassVar[int]
    JAMMER_BEAM_ID_FIELD_NUMBER: _ClassVar[int]
    JAMMER_NAME_FIELD_NUMBER: _ClassVar[int]
    FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    BANDWIDTH_FIELD_NUMBER: _ClassVar[int]
    JAMMING_TO_SIGNAL_RATIO_FIELD_NUMBER: _ClassVar[int]
    JAMMING_POWER_FIELD_NUMBER: _ClassVar[int]
    BEARING_FIELD_NUMBER: _ClassVar[int]
    TECHNIQUE_FIELD_NUMBER: _ClassVar[int]
    DIS_JAMMING_TECHNIQUE_FIELD_NUMBER: _ClassVar[int]
    BURN_THROUGH_RANGE_FIELD_NUMBER: _ClassVar[int]
    ENTITY_KEY_FIELD_NUMBER: _ClassVar[int]
    jammer_entity_id: int
    active: bool
    receiver_id: int
    receiver_name: str
    jammer_emitter_id: int
    jammer_beam_id: int
    jammer_name: str
    frequency: float
    bandwidth: float
    jamming_to_signal_ratio: float
    jamming_power: float
    bearing: float
    technique: str
    dis_jamming_technique: int
    burn_through_range: float
    entity_key: str
    def __init__(self, jammer_entity_id: _Optional[int] = ..., active: _Optional[bool] = ..., receiver_id: _Optional[int] = ..., receiver_name: _Optional[str] = ..., jammer_emitter_id: _Optional[int] = ..., jammer_beam_id: _Optional[int] = ..., jammer_name: _Optional[str] = ..., frequency: _Optional[float] = ..., bandwidth: _Optional[float] = ..., jamming_to_signal_ratio: _Optional[float] = ..., jamming_power: _Optional[float] = ..., bearing: _Optional[float] = ..., technique: _Optional[str] = ..., dis_jamming_technique: _Optional[int] = ..., burn_through_range: _Optional[float] = ..., entity_key: _Optional[str] = ...) -> None: ...

class IdentificationEvent(_message.Message):
    __slots__ = ("target_entity_id", "declared_affiliation", "declared_type", "declared_domain", "recognition_level", "asw_classification", "sensor_type", "confidence", "range", "track_id", "previous_affiliation")
    TARGET_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    DECLARED_AFFILIATION_FIELD_NUMBER: _ClassVar[int]
    DECLARED_TYPE_FIELD_NUMBER: _ClassVar[int]
    DECLARED_DOMAIN_FIELD_NUMBER: _ClassVar[int]
    RECOGNITION_LEVEL_FIELD_NUMBER: _ClassVar[int]
    ASW_CLASSIFICATION_FIELD_NUMBER: _ClassVar[int]
    SENSOR_TYPE_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    TRACK_ID_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_AFFILIATION_FIELD_NUMBER: _ClassVar[int]
    target_entity_id: int
    declared_affiliation: _identity_pb2.ForceAffiliation
    declared_type: str
    declared_domain: _identity_pb2.UnitDomain
    recognition_level: _contacts_pb2.RecognitionLevel
    asw_classification: _contacts_pb2.AswClassification
    sensor_type: _contacts_pb2.SensorType
    confidence: float
    range: float
    track_id: int
    previous_affiliation: _identity_pb2.ForceAffiliation
    def __init__(self, target_entity_id: _Optional[int] = ..., declared_affiliation: _Optional[_Union[_identity_pb2.ForceAffiliation, str]] = ..., declared_type: _Optional[str] = ..., declared_domain: _Optional[_Union[_identity_pb2.UnitDomain, str]] = ..., recognition_level: _Optional[_Union[_contacts_pb2.RecognitionLevel, str]] = ..., asw_classification: _Optional[_Union[_contacts_pb2.AswClassification, str]] = ..., sensor_type: _Optional[_Union[_contacts_pb2.SensorType, str]] = ..., confidence: _Optional[float] = ..., range: _Optional[float] = ..., track_id: _Optional[int] = ..., previous_affiliation: _Optional[_Union[_identity_pb2.ForceAffiliation, str]] = ...) -> None: ...
