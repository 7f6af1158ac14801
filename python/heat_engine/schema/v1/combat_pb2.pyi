# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import dis_pb2 as _dis_pb2
from . import identity_pb2 as _identity_pb2
from . import logistics_pb2 as _logistics_pb2
from . import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DamageState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DAMAGE_STATE_UNSPECIFIED: _ClassVar[DamageState]
    DAMAGE_STATE_NONE: _ClassVar[DamageState]
    DAMAGE_STATE_SLIGHT: _ClassVar[DamageState]
    DAMAGE_STATE_MODERATE: _ClassVar[DamageState]
    DAMAGE_STATE_DESTROYED: _ClassVar[DamageState]

class WeaponsPosture(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    WEAPONS_POSTURE_UNSPECIFIED: _ClassVar[WeaponsPosture]
    WEAPONS_POSTURE_FREE: _ClassVar[WeaponsPosture]
    WEAPONS_POSTURE_TIGHT: _ClassVar[WeaponsPosture]
    WEAPONS_POSTURE_HOLD: _ClassVar[WeaponsPosture]
    WEAPONS_POSTURE_SAFE: _ClassVar[WeaponsPosture]

class EngagementPosture(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ENGAGEMENT_POSTURE_UNSPECIFIED: _ClassVar[EngagementPosture]
    ENGAGEMENT_POSTURE_PASSIVE: _ClassVar[EngagementPosture]
    ENGAGEMENT_POSTURE_EVASIVE: _ClassVar[EngagementPosture]
    ENGAGEMENT_POSTURE_DEFENSIVE: _ClassVar[EngagementPosture]
    ENGAGEMENT_POSTURE_OFFENSIVE: _ClassVar[EngagementPosture]

class EmissionControl(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    EMISSION_CONTROL_UNSPECIFIED: _ClassVar[EmissionControl]
    EMISSION_CONTROL_UNRESTRICTED: _ClassVar[EmissionControl]
    EMISSION_CONTROL_RESTRICTED: _ClassVar[EmissionControl]
    EMISSION_CONTROL_SILENT: _ClassVar[EmissionControl]
DAMAGE_STATE_UNSPECIFIED: DamageState
DAMAGE_STATE_NONE: DamageState
DAMAGE_STATE_SLIGHT: DamageState
DAMAGE_STATE_MODERATE: DamageState
DAMAGE_STATE_DESTROYED: DamageState
WEAPONS_POSTURE_UNSPECIFIED: WeaponsPosture
WEAPONS_POSTURE_FREE: WeaponsPosture
WEAPONS_POSTURE_TIGHT: WeaponsPosture
WEAPONS_POSTURE_HOLD: WeaponsPosture
WEAPONS_POSTURE_SAFE: WeaponsPosture
ENGAGEMENT_POSTURE_UNSPECIFIED: EngagementPosture
ENGAGEMENT_POSTURE_PASSIVE: EngagementPosture
ENGAGEMENT_POSTURE_EVASIVE: EngagementPosture
ENGAGEMENT_POSTURE_DEFENSIVE: EngagementPosture
ENGAGEMENT_POSTURE_OFFENSIVE: EngagementPosture
EMISSION_CONTROL_UNSPECIFIED: EmissionControl
EMISSION_CONTROL_UNRESTRICTED: EmissionControl
EMISSION_CONTROL_RESTRICTED: EmissionControl
EMISSION_CONTROL_SILENT: EmissionControl

class HealthComponent(_message.Message):
    __slots__ = ("health", "max_health", "killed", "mobility_kill", "firepower_kill", "damage_state", "smoking", "engine_smoking", "flaming", "power_plant_on")
    HEALTH_FIELD_NUMBER: _ClassVar[int]
    MAX_HEALTH_FIELD_NUMBER: _ClassVar[int]
    KILLED_FIELD_NUMBER: _ClassVar[int]
    MOBILITY_KILL_FIELD_NUMBER: _ClassVar[int]
    FIREPOWER_KILL_FIELD_NUMBER: _ClassVar[int]
    DAMAGE_STATE_FIELD_NUMBER: _ClassVar[int]
    SMOKING_FIELD_NUMBER: _ClassVar[int]
    ENGINE_SMOKING_FIELD_NUMBER: _ClassVar[int]
    FLAMING_FIELD_NUMBER: _ClassVar[int]
    POWER_PLANT_ON_FIELD_NUMBER: _ClassVar[int]
    health: float
    max_health: float
    killed: bool
    mobility_kill: bool
    firepower_kill: bool
    damage_state: DamageState
    smoking: bool
    engine_smoking: bool
    flaming: bool
    power_plant_on: bool
    def __init__(self, health: _Optional[float] = ..., max_health: _Optional[float] = ..., killed: _Optional[bool] = ..., mobility_kill: _Optional[bool] = ..., firepower_kill: _Optional[bool] = ..., damage_state: _Optional[_Union[DamageState, str]] = ..., smoking: _Optional[bool] = ..., engine_smoking: _Optional[bool] = ..., flaming: _Optional[bool] = ..., power_plant_on: _Optional[bool] = ...) -> None: ...

class CombatStateComponent(_message.Message):
    __slots__ = ("affiliation", "weapons_posture", "engagement_posture", "emission_control", "cleared_hot", "force_id", "team", "min_engagement_range", "max_engagement_range", "min_engagement_altitude", "max_engagement_altitude")
    AFFILIATION_FIELD_NUMBER: _ClassVar[int]
    WEAPONS_POSTURE_FIELD_NUMBER: _ClassVar[int]
    ENGAGEMENT_POSTURE_FIELD_NUMBER: _ClassVar[int]
    EMISSION_CONTROL_FIELD_NUMBER: _ClassVar[int]
    CLEARED_HOT_FIELD_NUMBER: _ClassVar[int]
    FORCE_ID_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    MIN_ENGAGEMENT_RANGE_FIELD_NUMBER: _ClassVar[int]
    MAX_ENGAGEMENT_RANGE_FIELD_NUMBER: _ClassVar[int]
    MIN_ENGAGEMENT_ALTITUDE_FIELD_NUMBER: _ClassVar[int]
    MAX_ENGAGEMENT_ALTITUDE_FIELD_NUMBER: _ClassVar[int]
    affiliation: _identity_pb2.ForceAffiliation
    weapons_posture: WeaponsPosture
    engagement_posture: EngagementPosture
    emission_control: EmissionControl
    cleared_hot: bool
    force_id: int
    team: str
    min_engagement_range: float
    max_engagement_range: float
    min_engagement_altitude: float
    max_engagement_altitude: float
    def __init__(self, affiliation: _Optional[_Union[_identity_pb2.ForceAffiliation, str]] = ..., weapons_posture: _Optional[_Union[WeaponsPosture, str]] = ..., engagement_posture: _Optional[_Union[EngagementPosture, str]] = ..., emission_control: _Optional[_Union[EmissionControl, str]] = ..., cleared_hot: _Optional[bool] = ..., force_id: _Optional[int] = ..., team: _Optional[str] = ..., min_engagement_range: _Optional[float] = ..., max_engagement_range: _Optional[float] = ..., min_engagement_altitude: _Optional[float] = ..., max_engagement_altitude: _Optional[float] = ...) -> None: ...

class TargetDataComponent(_message.Message):
    __slots__ = ("locked", "spotted", "visible", "locked_by_entity_id", "lock_count", "lased")
    LOCKED_FIELD_NUMBER: _ClassVar[int]
    SPOTTED_FIELD_NUMBER: _ClassVar[int]
    VISIBLE_FIELD_NUMBER: _ClassVar[int]
    LOCKED_BY_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    LOCK_COUNT_FIELD_NUMBER: _ClassVar[int]
    LASED_FIELD_NUMBER: _ClassVar[int]
    locked: bool
    spotted: bool
    visible: bool
    locked_by_entity_id: int
    lock_count: int
    lased: bool
    def __init__(self, locked: _Optional[bool] = ..., spotted: _Optional[bool] = ..., visible: _Optional[bool] = ..., locked_by_entity_id: _Optional[int] = ..., lock_count: _Optional[int] = ..., lased: _Optional[bool] = ...) -> None: ...

class WeaponLoadoutComponent(_message.Message):
    __slots__ = ("stations", "master_arm", "selected_weapon", "system_on", "safety_engaged")
    STATIONS_FIELD_NUMBER: _ClassVar[int]
    MASTER_ARM_FIELD_NUMBER: _ClassVar[int]
    SELECTED_WEAPON_FIELD_NUMBER: _ClassVar[int]
    SYSTEM_ON_FIELD_NUMBER: _ClassVar[int]
    SAFETY_ENGAGED_FIELD_NUMBER: _ClassVar[int]
    stations: _containers.RepeatedCompositeFieldContainer[WeaponStation]
    master_arm: bool
    selected_weapon: str
    system_on: bool
    safety_engaged: bool
    def __init__(self, stations: _Optional[_Iterable[_Union[WeaponStation, _Mapping]]] = ..., master_arm: _Optional[bool] = ..., selected_weapon: _Optional[str] = ..., system_on: _Optional[bool] = ..., safety_engaged: _Optional[bool] = ...) -> None: ...

class WeaponStation(_message.Message):
    __slots__ = ("index", "name", "weapon_name", "weapon_type", "quantity", "capacity", "selected", "armed", "location", "munition_type", "munition_entity_id")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    WEAPON_NAME_FIELD_NUMBER: _ClassVar[int]
    WEAPON_TYPE_FIELD_NUMBER: _ClassVar[int]
    QUANTITY_FIELD_NUMBER: _ClassVar[int]
    CAPACITY_FIELD_NUMBER: _ClassVar[int]
    SELECTED_FIELD_NUMBER: _ClassVar[int]
    ARMED_FIELD_NUMBER: _ClassVar[int]
    LOCATION_FIELD_NUMBER: _ClassVar[int]
    MUNITION_TYPE_FIELD_NUMBER: _ClassVar[int]
    MUNITION_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    index: int
    name: str
    weapon_name: str
    weapon_type: str
    quantity: int
    capacity: int
    selected: bool
    armed: bool
    location: _logistics_pb2.StoreLocation
    munition_type: _dis_pb2.DisEntityType
    munition_entity_id: int
    def __init__(self, index: _Optional[int] = ..., name: _Optional[str] = ..., weapon_name: _Optional[str] = ..., weapon_type: _Optional[str] = ..., quantity: _Optional[int] = ..., capacity: _Optional[int] = ..., selected: _Optional[bool] = ..., armed: _Optional[bool] = ..., location: _Optional[_Union[_logistics_pb2.StoreLocation, str]] = ..., munition_type: _Optional[_Union[_dis_pb2.DisEntityType, _Mapping]] = ..., munition_entity_id: _Optional[int] = ...) -> None: ...
