# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import common_pb2 as _common_pb2
from . import dis_pb2 as _dis_pb2
from . import geodesy_pb2 as _geodesy_pb2
from . import options_pb2 as _options_pb2
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DetonationResult(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DETONATION_RESULT_UNSPECIFIED: _ClassVar[DetonationResult]
    DETONATION_RESULT_ENTITY_IMPACT: _ClassVar[DetonationResult]
    DETONATION_RESULT_ENTITY_PROXIMATE: _ClassVar[DetonationResult]
    DETONATION_RESULT_GROUND_IMPACT: _ClassVar[DetonationResult]
    DETONATION_RESULT_GROUND_PROXIMATE: _ClassVar[DetonationResult]
    DETONATION_RESULT_DETONATION: _ClassVar[DetonationResult]
    DETONATION_RESULT_DUD: _ClassVar[DetonationResult]
    DETONATION_RESULT_WATER_IMPACT: _ClassVar[DetonationResult]
    DETONATION_RESULT_AIR_BURST: _ClassVar[DetonationResult]
    DETONATION_RESULT_STRUCTURE_IMPACT: _ClassVar[DetonationResult]
    DETONATION_RESULT_MISS: _ClassVar[DetonationResult]
    DETONATION_RESULT_SELF_DESTRUCT: _ClassVar[DetonationResult]
    DETONATION_RESULT_OTHER: _ClassVar[DetonationResult]

class DetonationType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DETONATION_TYPE_UNSPECIFIED: _ClassVar[DetonationType]
    DETONATION_TYPE_MUNITION: _ClassVar[DetonationType]
    DETONATION_TYPE_EXPENDABLE: _ClassVar[DetonationType]
    DETONATION_TYPE_EXPLOSION: _ClassVar[DetonationType]

class CountermeasureType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    COUNTERMEASURE_TYPE_UNSPECIFIED: _ClassVar[CountermeasureType]
    COUNTERMEASURE_TYPE_CHAFF: _ClassVar[CountermeasureType]
    COUNTERMEASURE_TYPE_FLARE: _ClassVar[CountermeasureType]
    COUNTERMEASURE_TYPE_DECOY: _ClassVar[CountermeasureType]
    COUNTERMEASURE_TYPE_SMOKE: _ClassVar[CountermeasureType]
    COUNTERMEASURE_TYPE_ACOUSTIC: _ClassVar[CountermeasureType]
    COUNTERMEASURE_TYPE_OTHER: _ClassVar[CountermeasureType]

class CollisionType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    COLLISION_TYPE_UNSPECIFIED: _ClassVar[CollisionType]
    COLLISION_TYPE_INELASTIC: _ClassVar[CollisionType]
    COLLISION_TYPE_ELASTIC: _ClassVar[CollisionType]
    COLLISION_TYPE_OTHER: _ClassVar[CollisionType]
DETONATION_RESULT_UNSPECIFIED: DetonationResult
DETONATION_RESULT_ENTITY_IMPACT: DetonationResult
DETONATION_RESULT_ENTITY_PROXIMATE: DetonationResult
DETONATION_RESULT_GROUND_IMPACT: DetonationResult
DETONATION_RESULT_GROUND_PROXIMATE: DetonationResult
DETONATION_RESULT_DETONATION: DetonationResult
DETONATION_RESULT_DUD: DetonationResult
DETONATION_RESULT_WATER_IMPACT: DetonationResult
DETONATION_RESULT_AIR_BURST: DetonationResult
DETONATION_RESULT_STRUCTURE_IMPACT: DetonationResult
DETONATION_RESULT_MISS: DetonationResult
DETONATION_RESULT_SELF_DESTRUCT: DetonationResult
DETONATION_RESULT_OTHER: DetonationResult
DETONATION_TYPE_UNSPECIFIED: DetonationType
DETONATION_TYPE_MUNITION: DetonationType
DETONATION_TYPE_EXPENDABLE: DetonationType
DETONATION_TYPE_EXPLOSION: DetonationType
COUNTERMEASURE_TYPE_UNSPECIFIED: CountermeasureType
COUNTERMEASURE_TYPE_CHAFF: CountermeasureType
COUNTERMEASURE_TYPE_FLARE: CountermeasureType
COUNTERMEASURE_TYPE_DECOY: CountermeasureType
COUNTERMEASURE_TYPE_SMOKE: CountermeasureType
COUNTERMEASURE_TYPE_ACOUSTIC: CountermeasureType
COUNTERMEASURE_TYPE_OTHER: CountermeasureType
COLLISION_TYPE_UNSPECIFIED: CollisionType
COLLISION_TYPE_INELASTIC: CollisionType
COLLISION_TYPE_ELASTIC: CollisionType
COLLISION_TYPE_OTHER: CollisionType

class FiredEvent(_message.Message):
    __slots__ = ("bullet_entity_id", "target_entity_id", "weapon_name", "munition_name", "position", "velocity", "range", "quantity", "rate_of_fire", "munition_type", "dis_event_id", "dis_warhead", "dis_fuse", "target_position", "station_index", "dis_fire_mission_index", "entity_key", "target_entity_key")
    BULLET_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    TARGET_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    WEAPON_NAME_FIELD_NUMBER: _ClassVar[int]
    MUNITION_NAME_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    QUANTITY_FIELD_NUMBER: _ClassVar[int]
    RATE_OF_FIRE_FIELD_NUMBER: _ClassVar[int]
    MUNITION_TYPE_FIELD_NUMBER: _ClassVar[int]
    DIS_EVENT_ID_FIELD_NUMBER: _ClassVar[int]
    DIS_WARHEAD_FIELD_NUMBER: _ClassVar[int]
    DIS_FUSE_FIELD_NUMBER: _ClassVar[int]
    TARGET_POSITION_FIELD_NUMBER: _ClassVar[int]
    STATION_INDEX_FIELD_NUMBER: _ClassVar[int]
    DIS_FIRE_MISSION_INDEX_FIELD_NUMBER: _ClassVar[int]
    ENTITY_KEY_FIELD_NUMBER: _ClassVar[int]
    TARGET_ENTITY_KEY_FIELD_NUMBER: _ClassVar[int]
    bullet_entity_id: int
    target_entity_id: int
    weapon_name: str
    munition_name: str
    position: _geodesy_pb2.LLAPosition
    velocity: _common_pb2.Float3
    range: float
    quantity: int
    rate_of_fire: float
    munition_type: _dis_pb2.DisEntityType
    dis_event_id: _dis_pb2.DisEventId
    dis_warhead: int
    dis_fuse: int
    target_position: _geodesy_pb2.LLAPosition
    station_index: int
    dis_fire_mission_index: int
    entity_key: str
    target_entity_key: str
    def __init__(self, bullet_entity_id: _Optional[int] = ..., target_entity_id: _Optional[int] = ..., weapon_name: _Optional[str] = ..., munition_name: _Optional[str] = ..., position: _Optional[_Union[_geodesy_pb2.LLAPosition, _Mapping]] = ..., velocity: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., range: _Optional[float] = ..., quantity: _Optional[int] = ..., rate_of_fire: _Optional[float] = ..., munition_type: _Optional[_Union[_dis_pb2.DisEntityType, _Mapping]] = ..., dis_event_id: _Optional[_Union[_dis_pb2.DisEventId, _Mapping]] = ..., dis_warhead: _Optional[int] = ..., dis_fuse: _Optional[int] = ..., target_position: _Optional[_Union[_geodesy_pb2.LLAPosition, _Mapping]] = ..., station_index: _Optional[int] = ..., dis_fire_mission_index: _Optional[int] = ..., entity_key: _Optional[str] = ..., target_entity_key: _Optional[str] = ...) -> None: ...

class DetonationEvent(_message.Message):
    __slots__ = ("munition_entity_id", "firing_entity_id", "target_entity_id", "result", "position", "munition_name", "velocity", "time_of_flight", "munition_type", "dis_event_id", "dis_result", "dis_warhead", "dis_fuse", "quantity", "rate_of_fire", "position_on_target", "miss_distance", "entity_key", "target_entity_key", "detonation_type")
    MUNITION_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    FIRING_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    TARGET_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    MUNITION_NAME_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    TIME_OF_FLIGHT_FIELD_NUMBER: _ClassVar[int]
    MUNITION_TYPE_FIELD_NUMBER: _ClassVar[int]
    DIS_EVENT_ID_FIELD_NUMBER: _ClassVar[int]
    DIS_RESULT_FIELD_NUMBER: _ClassVar[int]
    DIS_WARHEAD_FIELD_NUMBER: _ClassVar[int]
    DIS_FUSE_FIELD_NUMBER: _ClassVar[int]
    QUANTITY_FIELD_NUMBER: _ClassVar[int]
    RATE_OF_FIRE_FIELD_NUMBER: _ClassVar[int]
    POSITION_ON_TARGET_FIELD_NUMBER: _ClassVar[int]
    MISS_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    ENTITY_KEY_FIELD_NUMBER: _ClassVar[int]
    TARGET_ENTITY_KEY_FIELD_NUMBER: _ClassVar[int]
    DETONATION_TYPE_FIELD_NUMBER: _ClassVar[int]
    munition_entity_id: int
    firing_entity_id: int
    target_entity_id: int
    result: DetonationResult
    position: _geodesy_pb2.LLAPosition
    munition_name: str
    velocity: _common_pb2.Float3
    time_of_flight: float
    munition_type: _dis_pb2.DisEntityType
    dis_event_id: _dis_pb2.DisEventId
    dis_result: int
    dis_warhead: int
    dis_fuse: int
    quantity: int
    rate_of_fire: float
    position_on_target: _common_pb2.Float3
    miss_distance: float
    entity_key: str
    target_entity_key: str
    detonation_type: DetonationType
    def __init__(self, munition_entity_id: _Optional[int] = ..., firing_entity_id: _Optional[int] = ..., target_entity_id: _Optional[int] = ..., result: _Optional[_Union[DetonationResult, str]] = ..., position: _Optional[_Union[_geodesy_pb2.LLAPosition, _Mapping]] = ..., munition_name: _Optional[str] = ..., velocity: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., time_of_flight: _Optional[float] = ..., munition_type: _Optional[_Union[_dis_pb2.DisEntityType, _Mapping]] = ..., dis_event_id: _Optional[_Union[_dis_pb2.DisEventId, _Mapping]] = ..., dis_result: _Optional[int] = ..., dis_warhead: _Optional[int] = ..., dis_fuse: _Optional[int] = ..., quantity: _Optional[int] = ..., rate_of_fire: _Optional[float] = ..., position_on_target: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., miss_distance: _Optional[float] = ..., entity_key: _Optional[str] = ..., target_entity_key: _Optional[str] = ..., detonation_type: _Optional[_Union[DetonationType, str]] = ...) -> None: ...

class HitEvent(_message.Message):
    __slots__ = ("bullet_entity_id", "damage", "position", "munition_name", "killed", "position_on_target", "munition_type", "dis_event_id", "dis_result", "firing_entity_id", "hit_zone", "remaining_health", "entity_key", "firing_entity_key")
    BULLET_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    DAMAGE_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    MUNITION_NAME_FIELD_NUMBER: _ClassVar[int]
    KILLED_FIELD_NUMBER: _ClassVar[int]
    POSITION_ON_TARGET_FIELD_NUMBER: _ClassVar[int]
    MUNITION_TYPE_FIELD_NUMBER: _ClassVar[int]
    DIS_EVENT_ID_FIELD_NUMBER: _ClassVar[int]
    DIS_RESULT_FIELD_NUMBER: _ClassVar[int]
    FIRING_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    HIT_ZONE_FIELD_NUMBER: _ClassVar[int]
    REMAINING_HEALTH_FIELD_NUMBER: _ClassVar[int]
    ENTITY_KEY_FIELD_NUMBER: _ClassVar[int]
    FIRING_ENTITY_KEY_FIELD_NUMBER: _ClassVar[int]
    bullet_entity_id: int
    damage: float
    position: _geodesy_pb2.LLAPosition
    munition_name: str
    killed: bool
    position_on_target: _common_pb2.Float3
    munition_type: _dis_pb2.DisEntityType
    dis_event_id: _dis_pb2.DisEventId
    dis_result: int
    firing_entity_id: int
    hit_zone: str
    remaining_health: float
    entity_key: str
    firing_entity_key: str
    def __init__(self, bullet_entity_id: _Optional[int] = ..., damage: _Optional[float] = ..., position: _Optional[_Union[_geodesy_pb2.LLAPosition, _Mapping]] = ..., munition_name: _Optional[str] = ..., killed: _Optional[bool] = ..., position_on_target: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., munition_type: _Optional[_Union[_dis_pb2.DisEntityType, _Mapping]] = ..., dis_event_id: _Optional[_Union[_dis_pb2.DisEventId, _Mapping]] = ..., dis_result: _Optional[int] = ..., firing_entity_id: _Optional[int] = ..., hit_zone: _Optional[str] = ..., remaining_health: _Optional[float] = ..., entity_key: _Optional[str] = ..., firing_entity_key: _Optional[str] = ...) -> None: ...

class CountermeasureEvent(_message.Message):
    __slots__ = ("countermeasure_name", "countermeasure_type", "quantity", "remaining", "station_index", "countermeasure_entity_id", "position", "velocity", "dis_type", "dis_event_id", "threat_entity_id", "entity_key", "threat_entity_key")
    COUNTERMEASURE_NAME_FIELD_NUMBER: _ClassVar[int]
    COUNTERMEASURE_TYPE_FIELD_NUMBER: _ClassVar[int]
    QUANTITY_FIELD_NUMBER: _ClassVar[int]
    REMAINING_FIELD_NUMBER: _ClassVar[int]
    STATION_INDEX_FIELD_NUMBER: _ClassVar[int]
    COUNTERMEASURE_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    DIS_TYPE_FIELD_NUMBER: _ClassVar[int]
    DIS_EVENT_ID_FIELD_NUMBER: _ClassVar[int]
    THREAT_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    ENTITY_KEY_FIELD_NUMBER: _ClassVar[int]
    THREAT_ENTITY_KEY_FIELD_NUMBER: _ClassVar[int]
    countermeasure_name: str
    countermeasure_type: CountermeasureType
    quantity: int
    remaining: int
    station_index: int
    countermeasure_entity_id: int
    position: _geodesy_pb2.LLAPosition
    velocity: _common_pb2.Float3
    dis_type: _dis_pb2.DisEntityType
    dis_event_id: _dis_pb2.DisEventId
    threat_entity_id: int
    entity_key: str
    threat_entity_key: str
    def __init__(self, countermeasure_name: _Optional[str] = ..., countermeasure_type: _Optional[_Union[CountermeasureType, str]] = ..., quantity: _Optional[int] = ..., remaining: _Optional[int] = ..., station_index: _Optional[int] = ..., countermeasure_entity_id: _Optional[int] = ..., position: _Optional[_Union[_geodesy_pb2.LLAPosition, _Mapping]] = ..., velocity: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., dis_type: _Optional[_Union[_dis_pb2.DisEntityType, _Mapping]] = ..., dis_event_id: _Optional[_Union[_dis_pb2.DisEventId, _Mapping]] = ..., threat_entity_id: _Optional[int] = ..., entity_key: _Optional[str] = ..., threat_entity_key: _Optional[str] = ...) -> None: ...

class LasedEvent(_message.Message):
    __slots__ = ("target_entity_id", "laser_code", "spot_position", "power", "wavelength", "position_on_target", "range", "dis_code_name", "entity_key", "target_entity_key")
    TARGET_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    LASER_CODE_FIELD_NUMBER: _ClassVar[int]
    SPOT_POSITION_FIELD_NUMBER: _ClassVar[int]
    POWER_FIELD_NUMBER: _ClassVar[int]
    WAVELENGTH_FIELD_NUMBER: _ClassVar[int]
    POSITION_ON_TARGET_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    DIS_CODE_NAME_FIELD_NUMBER: _ClassVar[int]
    ENTITY_KEY_FIELD_NUMBER: _ClassVar[int]
    TARGET_ENTITY_KEY_FIELD_NUMBER: _ClassVar[int]
    target_entity_id: int
    laser_code: int
    spot_position: _geodesy_pb2.LLAPosition
    power: float
    wavelength: float
    position_on_target: _common_pb2.Float3
    range: float
    dis_code_name: int
    entity_key: str
    target_entity_key: str
    def __init__(self, target_entity_id: _Optional[int] = ..., laser_code: _Optional[int] = ..., spot_position: _Optional[_Union[_geodesy_pb2.LLAPosition, _Mapping]] = ..., power: _Optional[float] = ..., wavelength: _Optional[float] = ..., position_on_target: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., range: _Optional[float] = ..., dis_code_name: _Optional[int] = ..., entity_key: _Optional[str] = ..., target_entity_key: _Optional[str] = ...) -> None: ...

class CollisionEvent(_message.Message):
    __slots__ = ("other_entity_id", "position", "velocity", "mass", "collision_type", "position_on_entity", "dis_event_id", "other_name", "relative_speed", "impulse", "entity_key", "other_entity_key")
    OTHER_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    MASS_FIELD_NUMBER: _ClassVar[int]
    COLLISION_TYPE_FIELD_NUMBER: _ClassVar[int]
    POSITION_ON_ENTITY_FIELD_NUMBER: _ClassVar[int]
    DIS_EVENT_ID_FIELD_NUMBER: _ClassVar[int]
    OTHER_NAME_FIELD_NUMBER: _ClassVar[int]
    RELATIVE_SPEED_FIELD_NUMBER: _ClassVar[int]
    IMPULSE_FIELD_NUMBER: _ClassVar[int]
    ENTITY_KEY_FIELD_NUMBER: _ClassVar[int]
    OTHER_ENTITY_KEY_FIELD_NUMBER: _ClassVar[int]
    other_entity_id: int
    position: _geodesy_pb2.LLAPosition
    velocity: _common_pb2.Float3
    mass: float
    collision_type: CollisionType
    position_on_entity: _common_pb2.Float3
    dis_event_id: _dis_pb2.DisEventId
    other_name: str
    relative_speed: float
    impulse: float
    entity_key: str
    other_entity_key: str
    def __init__(self, other_entity_id: _Optional[int] = ..., position: _Optional[_Union[_geodesy_pb2.LLAPosition, _Mapping]] = ..., velocity: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., mass: _Optional[float] = ..., collision_type: _Optional[_Union[CollisionType, str]] = ..., position_on_entity: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., dis_event_id: _Optional[_Union[_dis_pb2.DisEventId, _Mapping]] = ..., other_name: _Optional[str] = ..., relative_speed: _Optional[float] = ..., impulse: _Optional[float] = ..., entity_key: _Optional[str] = ..., other_entity_key: _Optional[str] = ...) -> None: ...
