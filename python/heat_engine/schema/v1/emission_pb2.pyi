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

class EmitterFunction(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    EMITTER_FUNCTION_UNSPECIFIED: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_SEARCH: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_HEIGHT_FINDING: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_ACQUISITION: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_TRACKING: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_ACQUISITION_AND_TRACKING: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_COMMAND_GUIDANCE: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_ILLUMINATION: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_RANGING: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_MISSILE_BEACON: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_MISSILE_FUSING: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_MISSILE_SEEKER: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_JAMMING: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_IFF: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_NAVIGATION_WEATHER: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_METEOROLOGICAL: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_DATA_TRANSMISSION: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_NAVIGATION_BEACON: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_TIME_SHARED_SEARCH: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_TIME_SHARED_ACQUISITION: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_TIME_SHARED_TRACKING: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_TIME_SHARED_COMMAND_GUIDANCE: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_TIME_SHARED_ILLUMINATION: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_TIME_SHARED_JAMMING: _ClassVar[EmitterFunction]
    EMITTER_FUNCTION_OTHER: _ClassVar[EmitterFunction]

class ScanPattern(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SCAN_PATTERN_UNSPECIFIED: _ClassVar[ScanPattern]
    SCAN_PATTERN_FIXED: _ClassVar[ScanPattern]
    SCAN_PATTERN_CIRCULAR: _ClassVar[ScanPattern]
    SCAN_PATTERN_SECTOR: _ClassVar[ScanPattern]
    SCAN_PATTERN_RASTER: _ClassVar[ScanPattern]
    SCAN_PATTERN_CONICAL: _ClassVar[ScanPattern]
    SCAN_PATTERN_HELICAL: _ClassVar[ScanPattern]
    SCAN_PATTERN_SPIRAL: _ClassVar[ScanPattern]
    SCAN_PATTERN_ELECTRONIC: _ClassVar[ScanPattern]
    SCAN_PATTERN_OTHER: _ClassVar[ScanPattern]
EMITTER_FUNCTION_UNSPECIFIED: EmitterFunction
EMITTER_FUNCTION_SEARCH: EmitterFunction
EMITTER_FUNCTION_HEIGHT_FINDING: EmitterFunction
EMITTER_FUNCTION_ACQUISITION: EmitterFunction
EMITTER_FUNCTION_TRACKING: EmitterFunction
EMITTER_FUNCTION_ACQUISITION_AND_TRACKING: EmitterFunction
EMITTER_FUNCTION_COMMAND_GUIDANCE: EmitterFunction
EMITTER_FUNCTION_ILLUMINATION: EmitterFunction
EMITTER_FUNCTION_RANGING: EmitterFunction
EMITTER_FUNCTION_MISSILE_BEACON: EmitterFunction
EMITTER_FUNCTION_MISSILE_FUSING: EmitterFunction
EMITTER_FUNCTION_MISSILE_SEEKER: EmitterFunction
EMITTER_FUNCTION_JAMMING: EmitterFunction
EMITTER_FUNCTION_IFF: EmitterFunction
EMITTER_FUNCTION_NAVIGATION_WEATHER: EmitterFunction
EMITTER_FUNCTION_METEOROLOGICAL: EmitterFunction
EMITTER_FUNCTION_DATA_TRANSMISSION: EmitterFunction
EMITTER_FUNCTION_NAVIGATION_BEACON: EmitterFunction
EMITTER_FUNCTION_TIME_SHARED_SEARCH: EmitterFunction
EMITTER_FUNCTION_TIME_SHARED_ACQUISITION: EmitterFunction
EMITTER_FUNCTION_TIME_SHARED_TRACKING: EmitterFunction
EMITTER_FUNCTION_TIME_SHARED_COMMAND_GUIDANCE: EmitterFunction
EMITTER_FUNCTION_TIME_SHARED_ILLUMINATION: EmitterFunction
EMITTER_FUNCTION_TIME_SHARED_JAMMING: EmitterFunction
EMITTER_FUNCTION_OTHER: EmitterFunction
SCAN_PATTERN_UNSPECIFIED: ScanPattern
SCAN_PATTERN_FIXED: ScanPattern
SCAN_PATTERN_CIRCULAR: ScanPattern
SCAN_PATTERN_SECTOR: ScanPattern
SCAN_PATTERN_RASTER: ScanPattern
SCAN_PATTERN_CONICAL: ScanPattern
SCAN_PATTERN_HELICAL: ScanPattern
SCAN_PATTERN_SPIRAL: ScanPattern
SCAN_PATTERN_ELECTRONIC: ScanPattern
SCAN_PATTERN_OTHER: ScanPattern

class EmissionComponent(_message.Message):
    __slots__ = ("emitters", "targets")
    EMITTERS_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    emitters: _containers.RepeatedCompositeFieldContainer[Emitter]
    targets: _containers.RepeatedCompositeFieldContainer[EmitterTarget]
    def __init__(self, emitters: _Optional[_Iterable[_Union[Emitter, _Mapping]]] = ..., targets: _Optional[_Iterable[_Union[EmitterTarget, _Mapping]]] = ...) -> None: ...

class Emitter(_message.Message):
    __slots__ = ("emitter_id", "beam_id", "name", "mode", "function", "frequency", "bandwidth", "effective_radiated_power", "pulse_repetition_frequency", "pulse_width", "azimuth_center", "azimuth_sweep", "elevation_center", "elevation_sweep", "active", "scan_pattern", "scan_period", "sweep_sync", "azimuth_beamwidth", "elevation_beamwidth", "position", "target_entity_id", "high_density", "dis_emitter_name", "dis_system_function", "dis_beam_function", "dis_parameter_index", "dis_jamming_technique")
    EMITTER_ID_FIELD_NUMBER: _ClassVar[int]
    BEAM_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    BANDWIDTH_FIELD_NUMBER: _ClassVar[int]
    EFFECTIVE_RADIATED_POWER_FIELD_NUMBER: _ClassVar[int]
    PULSE_REPETITION_FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    PULSE_WIDTH_FIELD_NUMBER: _ClassVar[int]
    AZIMUTH_CENTER_FIELD_NUMBER: _ClassVar[int]
    AZIMUTH_SWEEP_FIELD_NUMBER: _ClassVar[int]
    ELEVATION_CENTER_FIELD_NUMBER: _ClassVar[int]
    ELEVATION_SWEEP_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_FIELD_NUMBER: _ClassVar[int]
    SCAN_PATTERN_FIELD_NUMBER: _ClassVar[int]
    SCAN_PERIOD_FIELD_NUMBER: _ClassVar[int]
    SWEEP_SYNC_FIELD_NUMBER: _ClassVar[int]
    AZIMUTH_BEAMWIDTH_FIELD_NUMBER: _ClassVar[int]
    ELEVATION_BEAMWIDTH_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    TARGET_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    HIGH_DENSITY_FIELD_NUMBER: _ClassVar[int]
    DIS_EMITTER_NAME_FIELD_NUMBER: _ClassVar[int]
    DIS_SYSTEM_FUNCTION_FIELD_NUMBER: _ClassVar[int]
    DIS_BEAM_FUNCTION_FIELD_NUMBER: _ClassVar[int]
    DIS_PARAMETER_INDEX_FIELD_NUMBER: _ClassVar[int]
    DIS_JAMMING_TECHNIQUE_FIELD_NUMBER: _ClassVar[int]
    emitter_id: int
    beam_id: int
    name: str
    mode: str
    function: EmitterFunction
    frequency: float
    bandwidth: float
    effective_radiated_power: float
    pulse_repetition_frequency: float
    pulse_width: float
    azimuth_center: float
    azimuth_sweep: float
    elevation_center: float
    elevation_sweep: float
    active: bool
    scan_pattern: ScanPattern
    scan_period: float
    sweep_sync: float
    azimuth_beamwidth: float
    elevation_beamwidth: float
    position: _common_pb2.Float3
    target_entity_id: int
    high_density: bool
    dis_emitter_name: int
    dis_system_function: int
    dis_beam_function: int
    dis_parameter_index: int
    dis_jamming_technique: int
    def __init__(self, emitter_id: _Optional[int] = ..., beam_id: _Optional[int] = ..., name: _Optional[str] = ..., mode: _Optional[str] = ..., function: _Optional[_Union[EmitterFunction, str]] = ..., frequency: _Optional[float] = ..., bandwidth: _Optional[float] = ..., effective_radiated_power: _Optional[float] = ..., pulse_repetition_frequency: _Optional[float] = ..., pulse_width: _Optional[float] = ..., azimuth_center: _Optional[float] = ..., azimuth_sweep: _Optional[float] = ..., elevation_center: _Optional[float] = ..., elevation_sweep: _Optional[float] = ..., active: _Optional[bool] = ..., scan_pattern: _Optional[_Union[ScanPattern, str]] = ..., scan_period: _Optional[float] = ..., sweep_sync: _Optional[float] = ..., azimuth_beamwidth: _Optional[float] = ..., elevation_beamwidth: _Optional[float] = ..., position: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., target_entity_id: _Optional[int] = ..., high_density: _Optional[bool] = ..., dis_emitter_name: _Optional[int] = ..., dis_system_function: _Optional[int] = ..., dis_beam_function: _Optional[int] = ..., dis_parameter_index: _Optional[int] = ..., dis_jamming_technique: _Optional[int] = ...) -> None: ...

class EmitterTarget(_message.Message):
    __slots__ = ("emitter_id", "beam_id", "target_entity_id", "target_emitter_id", "target_beam_id")
    EMITTER_ID_FIELD_NUMBER: _ClassVar[int]
    BEAM_ID_FIELD_NUMBER: _ClassVar[int]
    TARGET_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    TARGET_EMITTER_ID_FIELD_NUMBER: _ClassVar[int]
    TARGET_BEAM_ID_FIELD_NUMBER: _ClassVar[int]
    emitter_id: int
    beam_id: int
    target_entity_id: int
    target_emitter_id: int
    target_beam_id: int
    def __init__(self, emitter_id: _Optional[int] = ..., beam_id: _Optional[int] = ..., target_entity_id: _Optional[int] = ..., target_emitter_id: _Optional[int] = ..., target_beam_id: _Optional[int] = ...) -> None: ...

class SignatureComponent(_message.Message):
    __slots__ = ("radar_cross_section", "infrared_intensity", "eoir_mode", "infrared_radiant_intensity", "surface_temperature", "acoustic_source_level", "visual_contrast", "afterburner_on", "camouflaged")
    RADAR_CROSS_SECTION_FIELD_NUMBER: _ClassVar[int]
    INFRARED_INTENSITY_FIELD_NUMBER: _ClassVar[int]
    EOIR_MODE_FIELD_NUMBER: _ClassVar[int]
    INFRARED_RADIANT_INTENSITY_FIELD_NUMBER: _ClassVar[int]
    SURFACE_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    ACOUSTIC_SOURCE_LEVEL_FIELD_NUMBER: _ClassVar[int]
    VISUAL_CONTRAST_FIELD_NUMBER: _ClassVar[int]
    AFTERBURNER_ON_FIELD_NUMBER: _ClassVar[int]
    CAMOUFLAGED_FIELD_NUMBER: _ClassVar[int]
    radar_cross_section: float
    infrared_intensity: float
    eoir_mode: str
    infrared_radiant_intensity: float
    surface_temperature: float
    acoustic_source_level: float
    visual_contrast: float
    afterburner_on: bool
    camouflaged: bool
    def __init__(self, radar_cross_section: _Optional[float] = ..., infrared_intensity: _Optional[float] = ..., eoir_mode: _Optional[str] = ..., infrared_radiant_intensity: _Optional[float] = ..., surface_temperature: _Optional[float] = ..., acoustic_source_level: _Optional[float] = ..., visual_contrast: _Optional[float] = ..., afterburner_on: _Optional[bool] = ..., camouflaged: _Optional[bool] = ...) -> None: ...
