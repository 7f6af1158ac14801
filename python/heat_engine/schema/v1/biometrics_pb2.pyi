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

class EyeMovement(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    EYE_MOVEMENT_UNSPECIFIED: _ClassVar[EyeMovement]
    EYE_MOVEMENT_FIXATION: _ClassVar[EyeMovement]
    EYE_MOVEMENT_SACCADE: _ClassVar[EyeMovement]
    EYE_MOVEMENT_SMOOTH_PURSUIT: _ClassVar[EyeMovement]
    EYE_MOVEMENT_BLINK: _ClassVar[EyeMovement]
EYE_MOVEMENT_UNSPECIFIED: EyeMovement
EYE_MOVEMENT_FIXATION: EyeMovement
EYE_MOVEMENT_SACCADE: EyeMovement
EYE_MOVEMENT_SMOOTH_PURSUIT: EyeMovement
EYE_MOVEMENT_BLINK: EyeMovement

class GazeComponent(_message.Message):
    __slots__ = ("combined", "left_eye", "right_eye", "movement", "fixation_duration", "focus_distance", "target_entity_id", "area_of_interest", "screen_position", "hit_position", "angular_speed", "calibration_error", "sample_time")
    COMBINED_FIELD_NUMBER: _ClassVar[int]
    LEFT_EYE_FIELD_NUMBER: _ClassVar[int]
    RIGHT_EYE_FIELD_NUMBER: _ClassVar[int]
    MOVEMENT_FIELD_NUMBER: _ClassVar[int]
    FIXATION_DURATION_FIELD_NUMBER: _ClassVar[int]
    FOCUS_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    AREA_OF_INTEREST_FIELD_NUMBER: _ClassVar[int]
    SCREEN_POSITION_FIELD_NUMBER: _ClassVar[int]
    HIT_POSITION_FIELD_NUMBER: _ClassVar[int]
    ANGULAR_SPEED_FIELD_NUMBER: _ClassVar[int]
    CALIBRATION_ERROR_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_TIME_FIELD_NUMBER: _ClassVar[int]
    combined: GazeRay
    left_eye: GazeRay
    right_eye: GazeRay
    movement: EyeMovement
    fixation_duration: float
    focus_distance: float
    target_entity_id: int
    area_of_interest: str
    screen_position: _common_pb2.Float2
    hit_position: _common_pb2.Float3
    angular_speed: float
    calibration_error: float
    sample_time: _common_pb2.Timestamp
    def __init__(self, combined: _Optional[_Union[GazeRay, _Mapping]] = ..., left_eye: _Optional[_Union[GazeRay, _Mapping]] = ..., right_eye: _Optional[_Union[GazeRay, _Mapping]] = ..., movement: _Optional[_Union[EyeMovement, str]] = ..., fixation_duration: _Optional[float] = ..., focus_distance: _Optional[float] = ..., target_entity_id: _Optional[int] = ..., area_of_interest: _Optional[str] = ..., screen_position: _Optional[_Union[_common_pb2.Float2, _Mapping]] = ..., hit_position: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., angular_speed: _Optional[float] = ..., calibration_error: _Optional[float] = ..., sample_time: _Optional[_Union[_common_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class GazeRay(_message.Message):
    __slots__ = ("origin", "direction", "valid", "confidence")
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    VALID_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    origin: _common_pb2.Float3
    direction: _common_pb2.Float3
    valid: bool
    confidence: float
    def __init__(self, origin: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., direction: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., valid: _Optional[bool] = ..., confidence: _Optional[float] = ...) -> None: ...

class PupillometryDataComponent(_message.Message):
    __slots__ = ("left_pupil_diameter", "right_pupil_diameter", "left_eye_openness", "right_eye_openness", "left_confidence", "right_confidence", "blinking", "blink_rate", "blink_duration", "baseline_pupil_diameter", "illuminance", "eye_closure", "cognitive_load", "sample_time")
    LEFT_PUPIL_DIAMETER_FIELD_NUMBER: _ClassVar[int]
    RIGHT_PUPIL_DIAMETER_FIELD_NUMBER: _ClassVar[int]
    LEFT_EYE_OPENNESS_FIELD_NUMBER: _ClassVar[int]
    RIGHT_EYE_OPENNESS_FIELD_NUMBER: _ClassVar[int]
    LEFT_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    RIGHT_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    BLINKING_FIELD_NUMBER: _ClassVar[int]
    BLINK_RATE_FIELD_NUMBER: _ClassVar[int]
    BLINK_DURATION_FIELD_NUMBER: _ClassVar[int]
    BASELINE_PUPIL_DIAMETER_FIELD_NUMBER: _ClassVar[int]
    ILLUMINANCE_FIELD_NUMBER: _ClassVar[int]
    EYE_CLOSURE_FIELD_NUMBER: _ClassVar[int]
    COGNITIVE_LOAD_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_TIME_FIELD_NUMBER: _ClassVar[int]
    left_pupil_diameter: float
    right_pupil_diameter: float
    left_eye_openness: float
    right_eye_openness: float
    left_confidence: float
    right_confidence: float
    blinking: bool
    blink_rate: float
    blink_duration: float
    baseline_pupil_diameter: float
    illuminance: float
    eye_closure: float
    cognitive_load: float
    sample_time: _common_pb2.Timestamp
    def __init__(self, left_pupil_diameter: _Optional[float] = ..., right_pupil_diameter: _Optional[float] = ..., left_eye_openness: _Optional[float] = ..., right_eye_openness: _Optional[float] = ..., left_confidence: _Optional[float] = ..., right_confidence: _Optional[float] = ..., blinking: _Optional[bool] = ..., blink_rate: _Optional[float] = ..., blink_duration: _Optional[float] = ..., baseline_pupil_diameter: _Optional[float] = ..., illuminance: _Optional[float] = ..., eye_closure: _Optional[float] = ..., cognitive_load: _Optional[float] = ..., sample_time: _Optional[_Union[_common_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class BiometricSensorComponent(_message.Message):
    __slots__ = ("heart_rate", "inter_beat_interval", "heart_rate_variability", "respiration_rate", "skin_conductance", "skin_temperature", "core_temperature", "blood_oxygen_saturation", "systolic_pressure", "diastolic_pressure", "signal_quality", "readings", "device_name", "sample_time")
    HEART_RATE_FIELD_NUMBER: _ClassVar[int]
    INTER_BEAT_INTERVAL_FIELD_NUMBER: _ClassVar[int]
    HEART_RATE_VARIABILITY_FIELD_NUMBER: _ClassVar[int]
    RESPIRATION_RATE_FIELD_NUMBER: _ClassVar[int]
    SKIN_CONDUCTANCE_FIELD_NUMBER: _ClassVar[int]
    SKIN_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    CORE_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    BLOOD_OXYGEN_SATURATION_FIELD_NUMBER: _ClassVar[int]
    SYSTOLIC_PRESSURE_FIELD_NUMBER: _ClassVar[int]
    DIASTOLIC_PRESSURE_FIELD_NUMBER: _ClassVar[int]
    SIGNAL_QUALITY_FIELD_NUMBER: _ClassVar[int]
    READINGS_FIELD_NUMBER: _ClassVar[int]
    DEVICE_NAME_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_TIME_FIELD_NUMBER: _ClassVar[int]
    heart_rate: float
    inter_beat_interval: float
    heart_rate_variability: float
    respiration_rate: float
    skin_conductance: float
    skin_temperature: float
    core_temperature: float
    blood_oxygen_saturation: float
    systolic_pressure: float
    diastolic_pressure: float
    signal_quality: float
    readings: _containers.RepeatedCompositeFieldContainer[BiometricReading]
    device_name: str
    sample_time: _common_pb2.Timestamp
    def __init__(self, heart_rate: _Optional[float] = ..., inter_beat_interval: _Optional[float] = ..., heart_rate_variability: _Optional[float] = ..., respiration_rate: _Optional[float] = ..., skin_conductance: _Optional[float] = ..., skin_temperature: _Optional[float] = ..., core_temperature: _Optional[float] = ..., blood_oxygen_saturation: _Optional[float] = ..., systolic_pressure: _Optional[float] = ..., diastolic_pressure: _Optional[float] = ..., signal_quality: _Optional[float] = ..., readings: _Optional[_Iterable[_Union[BiometricReading, _Mapping]]] = ..., device_name: _Optional[str] = ..., sample_time: _Optional[_Union[_common_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class WearableBioSensorComponent(_message.Message):
    __slots__ = ("heart_rate", "heart_rate_variability", "respiration_rate", "blood_oxygen_saturation", "skin_temperature", "stress_level", "acceleration", "step_count", "cadence", "distance", "energy_expended", "worn", "readings", "battery_level", "sample_time", "device_name")
    HEART_RATE_FIELD_NUMBER: _ClassVar[int]
    HEART_RATE_VARIABILITY_FIELD_NUMBER: _ClassVar[int]
    RESPIRATION_RATE_FIELD_NUMBER: _ClassVar[int]
    BLOOD_OXYGEN_SATURATION_FIELD_NUMBER: _ClassVar[int]
    SKIN_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    STRESS_LEVEL_FIELD_NUMBER: _ClassVar[int]
    ACCELERATION_FIELD_NUMBER: _ClassVar[int]
    STEP_COUNT_FIELD_NUMBER: _ClassVar[int]
    CADENCE_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    ENERGY_EXPENDED_FIELD_NUMBER: _ClassVar[int]
    WORN_FIELD_NUMBER: _ClassVar[int]
    READINGS_FIELD_NUMBER: _ClassVar[int]
    BATTERY_LEVEL_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_TIME_FIELD_NUMBER: _ClassVar[int]
    DEVICE_NAME_FIELD_NUMBER: _ClassVar[int]
    heart_rate: float
    heart_rate_variability: float
    respiration_rate: float
    blood_oxygen_saturation: float
    skin_temperature: float
    stress_level: float
    acceleration: _common_pb2.Float3
    step_count: int
    cadence: float
    distance: float
    energy_expended: float
    worn: bool
    readings: _containers.RepeatedCompositeFieldContainer[BiometricReading]
    battery_level: float
    sample_time: _common_pb2.Timestamp
    device_name: str
    def __init__(self, heart_rate: _Optional[float] = ..., heart_rate_variability: _Optional[float] = ..., respiration_rate: _Optional[float] = ..., blood_oxygen_saturation: _Optional[float] = ..., skin_temperature: _Optional[float] = ..., stress_level: _Optional[float] = ..., acceleration: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., step_count: _Optional[int] = ..., cadence: _Optional[float] = ..., distance: _Optional[float] = ..., energy_expended: _Optional[float] = ..., worn: _Optional[bool] = ..., readings: _Optional[_Iterable[_Union[BiometricReading, _Mapping]]] = ..., battery_level: _Optional[float] = ..., sample_time: _Optional[_Union[_common_pb2.Timestamp, _Mapping]] = ..., device_name: _Optional[str] = ...) -> None: ...

class BiometricReading(_message.Message):
    __slots__ = ("name", "value", "unit_symbol", "confidence", "sample_time")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    UNIT_SYMBOL_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_TIME_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: float
    unit_symbol: str
    confidence: float
    sample_time: _common_pb2.Timestamp
    def __init__(self, name: _Optional[str] = ..., value: _Optional[float] = ..., unit_symbol: _Optional[str] = ..., confidence: _Optional[float] = ..., sample_time: _Optional[_Union[_common_pb2.Timestamp, _Mapping]] = ...) -> None: ...
