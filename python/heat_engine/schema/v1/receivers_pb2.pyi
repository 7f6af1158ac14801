# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import geodesy_pb2 as _geodesy_pb2
from . import identity_pb2 as _identity_pb2
from . import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ReceiverCharacteristicsComponent(_message.Message):
    __slots__ = ("receivers",)
    RECEIVERS_FIELD_NUMBER: _ClassVar[int]
    receivers: _containers.RepeatedCompositeFieldContainer[ReceiverCharacteristics]
    def __init__(self, receivers: _Optional[_Iterable[_Union[ReceiverCharacteristics, _Mapping]]] = ...) -> None: ...

class ReceiverCharacteristics(_message.Message):
    __slots__ = ("receiver_id", "name", "mode", "frequency", "bandwidth", "sensitivity", "noise_figure", "antenna_gain", "detection_threshold", "system_loss", "processing_gain", "min_frequency", "max_frequency", "max_range", "dynamic_range", "azimuth_beamwidth", "elevation_beamwidth", "sidelobe_level", "false_alarm_probability")
    RECEIVER_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    BANDWIDTH_FIELD_NUMBER: _ClassVar[int]
    SENSITIVITY_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIGURE_FIELD_NUMBER: _ClassVar[int]
    ANTENNA_GAIN_FIELD_NUMBER: _ClassVar[int]
    DETECTION_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    SYSTEM_LOSS_FIELD_NUMBER: _ClassVar[int]
    PROCESSING_GAIN_FIELD_NUMBER: _ClassVar[int]
    MIN_FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    MAX_FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    MAX_RANGE_FIELD_NUMBER: _ClassVar[int]
    DYNAMIC_RANGE_FIELD_NUMBER: _ClassVar[int]
    AZIMUTH_BEAMWIDTH_FIELD_NUMBER: _ClassVar[int]
    ELEVATION_BEAMWIDTH_FIELD_NUMBER: _ClassVar[int]
    SIDELOBE_LEVEL_FIELD_NUMBER: _ClassVar[int]
    FALSE_ALARM_PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    receiver_id: int
    name: str
    mode: str
    frequency: float
    bandwidth: float
    sensitivity: float
    noise_figure: float
    antenna_gain: float
    detection_threshold: float
    system_loss: float
    processing_gain: float
    min_frequency: float
    max_frequency: float
    max_range: float
    dynamic_range: float
    azimuth_beamwidth: float
    elevation_beamwidth: float
    sidelobe_level: float
    false_alarm_probability: float
    def __init__(self, receiver_id: _Optional[int] = ..., name: _Optional[str] = ..., mode: _Optional[str] = ..., frequency: _Optional[float] = ..., bandwidth: _Optional[float] = ..., sensitivity: _Optional[float] = ..., noise_figure: _Optional[float] = ..., antenna_gain: _Optional[float] = ..., detection_threshold: _Optional[float] = ..., system_loss: _Optional[float] = ..., processing_gain: _Optional[float] = ..., min_frequency: _Optional[float] = ..., max_frequency: _Optional[float] = ..., max_range: _Optional[float] = ..., dynamic_range: _Optional[float] = ..., azimuth_beamwidth: _Optional[float] = ..., elevation_beamwidth: _Optional[float] = ..., sidelobe_level: _Optional[float] = ..., false_alarm_probability: _Optional[float] = ...) -> None: ...

class ReceiverEnvironmentComponent(_message.Message):
    __slots__ = ("receivers",)
    RECEIVERS_FIELD_NUMBER: _ClassVar[int]
    receivers: _containers.RepeatedCompositeFieldContainer[ReceiverEnvironment]
    def __init__(self, receivers: _Optional[_Iterable[_Union[ReceiverEnvironment, _Mapping]]] = ...) -> None: ...

class ReceiverEnvironment(_message.Message):
    __slots__ = ("receiver_id", "noise_floor", "jamming_power", "jamming_to_noise_ratio", "jammed", "clutter_power", "interference_power", "noise_temperature", "antenna_height", "horizon_range", "terrain_mask_angle", "terrain_roughness")
    RECEIVER_ID_FIELD_NUMBER: _ClassVar[int]
    NOISE_FLOOR_FIELD_NUMBER: _ClassVar[int]
    JAMMING_POWER_FIELD_NUMBER: _ClassVar[int]
    JAMMING_TO_NOISE_RATIO_FIELD_NUMBER: _ClassVar[int]
    JAMMED_FIELD_NUMBER: _ClassVar[int]
    CLUTTER_POWER_FIELD_NUMBER: _ClassVar[int]
    INTERFERENCE_POWER_FIELD_NUMBER: _ClassVar[int]
    NOISE_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    ANTENNA_HEIGHT_FIELD_NUMBER: _ClassVar[int]
    HORIZON_RANGE_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_MASK_ANGLE_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_ROUGHNESS_FIELD_NUMBER: _ClassVar[int]
    receiver_id: int
    noise_floor: float
    jamming_power: float
    jamming_to_noise_ratio: float
    jammed: bool
    clutter_power: float
    interference_power: float
    noise_temperature: float
    antenna_height: float
    horizon_range: float
    terrain_mask_angle: float
    terrain_roughness: float
    def __init__(self, receiver_id: _Optional[int] = ..., noise_floor: _Optional[float] = ..., jamming_power: _Optional[float] = ..., jamming_to_noise_ratio: _Optional[float] = ..., jammed: _Optional[bool] = ..., clutter_power: _Optional[float] = ..., interference_power: _Optional[float] = ..., noise_temperature: _Optional[float] = ..., antenna_height: _Optional[float] = ..., horizon_range: _Optional[float] = ..., terrain_mask_angle: _Optional[float] = ..., terrain_roughness: _Optional[float] = ...) -> None: ...

class RfEnvironmentComponent(_message.Message):
    __slots__ = ("regions", "background_noise_temperature", "effective_earth_radius_factor")
    REGIONS_FIELD_NUMBER: _ClassVar[int]
    BACKGROUND_NOISE_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    EFFECTIVE_EARTH_RADIUS_FACTOR_FIELD_NUMBER: _ClassVar[int]
    regions: _containers.RepeatedCompositeFieldContainer[AmbientNoiseRegion]
    background_noise_temperature: float
    effective_earth_radius_factor: float
    def __init__(self, regions: _Optional[_Iterable[_Union[AmbientNoiseRegion, _Mapping]]] = ..., background_noise_temperature: _Optional[float] = ..., effective_earth_radius_factor: _Optional[float] = ...) -> None: ...

class AmbientNoiseRegion(_message.Message):
    __slots__ = ("name", "boundary", "bands", "affected_affiliation", "affected_domain", "min_altitude", "max_altitude")
    NAME_FIELD_NUMBER: _ClassVar[int]
    BOUNDARY_FIELD_NUMBER: _ClassVar[int]
    BANDS_FIELD_NUMBER: _ClassVar[int]
    AFFECTED_AFFILIATION_FIELD_NUMBER: _ClassVar[int]
    AFFECTED_DOMAIN_FIELD_NUMBER: _ClassVar[int]
    MIN_ALTITUDE_FIELD_NUMBER: _ClassVar[int]
    MAX_ALTITUDE_FIELD_NUMBER: _ClassVar[int]
    name: str
    boundary: _containers.RepeatedCompositeFieldContainer[_geodesy_pb2.LLAPosition]
    bands: _containers.RepeatedCompositeFieldContainer[NoiseBand]
    affected_affiliation: _identity_pb2.ForceAffiliation
    affected_domain: _identity_pb2.UnitDomain
    min_altitude: float
    max_altitude: float
    def __init__(self, name: _Optional[str] = ..., boundary: _Optional[_Iterable[_Union[_geodesy_pb2.LLAPosition, _Mapping]]] = ..., bands: _Optional[_Iterable[_Union[NoiseBand, _Mapping]]] = ..., affected_affiliation: _Optional[_Union[_identity_pb2.ForceAffiliation, str]] = ..., affected_domain: _Optional[_Union[_identity_pb2.UnitDomain, str]] = ..., min_altitude: _Optional[float] = ..., max_altitude: _Optional[float] = ...) -> None: ...

class NoiseBand(_message.Message):
    __slots__ = ("min_frequency", "max_frequency", "noise_power")
    MIN_FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    MAX_FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    NOISE_POWER_FIELD_NUMBER: _ClassVar[int]
    min_frequency: float
    max_frequency: float
    noise_power: float
    def __init__(self, min_frequency: _Optional[float] = ..., max_frequency: _Optional[float] = ..., noise_power: _Optional[float] = ...) -> None: ...
