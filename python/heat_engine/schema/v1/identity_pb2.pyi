# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import common_pb2 as _common_pb2
from . import dis_pb2 as _dis_pb2
from . import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class UnitKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    UNIT_KIND_UNSPECIFIED: _ClassVar[UnitKind]
    UNIT_KIND_PLATFORM: _ClassVar[UnitKind]
    UNIT_KIND_MUNITION: _ClassVar[UnitKind]
    UNIT_KIND_LIFE_FORM: _ClassVar[UnitKind]
    UNIT_KIND_ENVIRONMENTAL: _ClassVar[UnitKind]
    UNIT_KIND_CULTURAL_FEATURE: _ClassVar[UnitKind]
    UNIT_KIND_SUPPLY: _ClassVar[UnitKind]
    UNIT_KIND_RADIO: _ClassVar[UnitKind]
    UNIT_KIND_EXPENDABLE: _ClassVar[UnitKind]
    UNIT_KIND_SENSOR_EMITTER: _ClassVar[UnitKind]
    UNIT_KIND_OTHER: _ClassVar[UnitKind]

class UnitDomain(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    UNIT_DOMAIN_UNSPECIFIED: _ClassVar[UnitDomain]
    UNIT_DOMAIN_LAND: _ClassVar[UnitDomain]
    UNIT_DOMAIN_AIR: _ClassVar[UnitDomain]
    UNIT_DOMAIN_SURFACE: _ClassVar[UnitDomain]
    UNIT_DOMAIN_SUBSURFACE: _ClassVar[UnitDomain]
    UNIT_DOMAIN_SPACE: _ClassVar[UnitDomain]
    UNIT_DOMAIN_OTHER: _ClassVar[UnitDomain]

class AirframeType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    AIRFRAME_TYPE_UNSPECIFIED: _ClassVar[AirframeType]
    AIRFRAME_TYPE_FIXED_WING: _ClassVar[AirframeType]
    AIRFRAME_TYPE_ROTARY_WING: _ClassVar[AirframeType]
    AIRFRAME_TYPE_TILT_ROTOR: _ClassVar[AirframeType]
    AIRFRAME_TYPE_LIGHTER_THAN_AIR: _ClassVar[AirframeType]

class LinkType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    LINK_TYPE_UNSPECIFIED: _ClassVar[LinkType]
    LINK_TYPE_ATTACHED: _ClassVar[LinkType]
    LINK_TYPE_EMBARKED: _ClassVar[LinkType]
    LINK_TYPE_TOWED: _ClassVar[LinkType]
    LINK_TYPE_SLUNG: _ClassVar[LinkType]
    LINK_TYPE_CREW: _ClassVar[LinkType]
    LINK_TYPE_SUBORDINATE: _ClassVar[LinkType]

class ForceAffiliation(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FORCE_AFFILIATION_UNSPECIFIED: _ClassVar[ForceAffiliation]
    FORCE_AFFILIATION_FRIENDLY: _ClassVar[ForceAffiliation]
    FORCE_AFFILIATION_HOSTILE: _ClassVar[ForceAffiliation]
    FORCE_AFFILIATION_NEUTRAL: _ClassVar[ForceAffiliation]
    FORCE_AFFILIATION_UNKNOWN: _ClassVar[ForceAffiliation]
    FORCE_AFFILIATION_ASSUMED_FRIEND: _ClassVar[ForceAffiliation]
    FORCE_AFFILIATION_SUSPECT: _ClassVar[ForceAffiliation]
    FORCE_AFFILIATION_PENDING: _ClassVar[ForceAffiliation]
    FORCE_AFFILIATION_OTHER: _ClassVar[ForceAffiliation]
UNIT_KIND_UNSPECIFIED: UnitKind
UNIT_KIND_PLATFORM: UnitKind
UNIT_KIND_MUNITION: UnitKind
UNIT_KIND_LIFE_FORM: UnitKind
UNIT_KIND_ENVIRONMENTAL: UnitKind
UNIT_KIND_CULTURAL_FEATURE: UnitKind
UNIT_KIND_SUPPLY: UnitKind
UNIT_KIND_RADIO: UnitKind
UNIT_KIND_EXPENDABLE: UnitKind
UNIT_KIND_SENSOR_EMITTER: UnitKind
UNIT_KIND_OTHER: UnitKind
UNIT_DOMAIN_UNSPECIFIED: UnitDomain
UNIT_DOMAIN_LAND: UnitDomain
UNIT_DOMAIN_AIR: UnitDomain
UNIT_DOMAIN_SURFACE: UnitDomain
UNIT_DOMAIN_SUBSURFACE: UnitDomain
UNIT_DOMAIN_SPACE: UnitDomain
UNIT_DOMAIN_OTHER: UnitDomain
AIRFRAME_TYPE_UNSPECIFIED: AirframeType
AIRFRAME_TYPE_FIXED_WING: AirframeType
AIRFRAME_TYPE_ROTARY_WING: AirframeType
AIRFRAME_TYPE_TILT_ROTOR: AirframeType
AIRFRAME_TYPE_LIGHTER_THAN_AIR: AirframeType
LINK_TYPE_UNSPECIFIED: LinkType
LINK_TYPE_ATTACHED: LinkType
LINK_TYPE_EMBARKED: LinkType
LINK_TYPE_TOWED: LinkType
LINK_TYPE_SLUNG: LinkType
LINK_TYPE_CREW: LinkType
LINK_TYPE_SUBORDINATE: LinkType
FORCE_AFFILIATION_UNSPECIFIED: ForceAffiliation
FORCE_AFFILIATION_FRIENDLY: ForceAffiliation
FORCE_AFFILIATION_HOSTILE: ForceAffiliation
FORCE_AFFILIATION_NEUTRAL: ForceAffiliation
FORCE_AFFILIATION_UNKNOWN: ForceAffiliation
FORCE_AFFILIATION_ASSUMED_FRIEND: ForceAffiliation
FORCE_AFFILIATION_SUSPECT: ForceAffiliation
FORCE_AFFILIATION_PENDING: ForceAffiliation
FORCE_AFFILIATION_OTHER: ForceAffiliation

class UnitTypeComponent(_message.Message):
    __slots__ = ("kind", "domain", "type_name", "dis_type", "airframe", "category", "dis_alternative_type", "dis_id")
    KIND_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    TYPE_NAME_FIELD_NUMBER: _ClassVar[int]
    DIS_TYPE_FIELD_NUMBER: _ClassVar[int]
    AIRFRAME_FIELD_NUMBER: _ClassVar[int]
    CATEGORY_FIELD_NUMBER: _ClassVar[int]
    DIS_ALTERNATIVE_TYPE_FIELD_NUMBER: _ClassVar[int]
    DIS_ID_FIELD_NUMBER: _ClassVar[int]
    kind: UnitKind
    domain: UnitDomain
    type_name: str
    dis_type: _dis_pb2.DisEntityType
    airframe: AirframeType
    category: str
    dis_alternative_type: _dis_pb2.DisEntityType
    dis_id: _dis_pb2.DisEntityId
    def __init__(self, kind: _Optional[_Union[UnitKind, str]] = ..., domain: _Optional[_Union[UnitDomain, str]] = ..., type_name: _Optional[str] = ..., dis_type: _Optional[_Union[_dis_pb2.DisEntityType, _Mapping]] = ..., airframe: _Optional[_Union[AirframeType, str]] = ..., category: _Optional[str] = ..., dis_alternative_type: _Optional[_Union[_dis_pb2.DisEntityType, _Mapping]] = ..., dis_id: _Optional[_Union[_dis_pb2.DisEntityId, _Mapping]] = ...) -> None: ...

class HeatUserComponent(_message.Message):
    __slots__ = ("user_name", "display_name", "role")
    USER_NAME_FIELD_NUMBER: _ClassVar[int]
    DISPLAY_NAME_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    user_name: str
    display_name: str
    role: str
    def __init__(self, user_name: _Optional[str] = ..., display_name: _Optional[str] = ..., role: _Optional[str] = ...) -> None: ...

class LinkedEntityComponent(_message.Message):
    __slots__ = ("parent_entity_id", "link_type", "attachment_point", "offset", "associations")
    PARENT_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    LINK_TYPE_FIELD_NUMBER: _ClassVar[int]
    ATTACHMENT_POINT_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    ASSOCIATIONS_FIELD_NUMBER: _ClassVar[int]
    parent_entity_id: int
    link_type: LinkType
    attachment_point: str
    offset: _common_pb2.Float3
    associations: _containers.RepeatedCompositeFieldContainer[DisAssociation]
    def __init__(self, parent_entity_id: _Optional[int] = ..., link_type: _Optional[_Union[LinkType, str]] = ..., attachment_point: _Optional[str] = ..., offset: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., associations: _Optional[_Iterable[_Union[DisAssociation, _Mapping]]] = ...) -> None: ...

class DisAssociation(_message.Message):
    __slots__ = ("other_entity_id", "status", "association_type", "station", "connection_type", "group_member_type", "group_number")
    OTHER_ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    ASSOCIATION_TYPE_FIELD_NUMBER: _ClassVar[int]
    STATION_FIELD_NUMBER: _ClassVar[int]
    CONNECTION_TYPE_FIELD_NUMBER: _ClassVar[int]
    GROUP_MEMBER_TYPE_FIELD_NUMBER: _ClassVar[int]
    GROUP_NUMBER_FIELD_NUMBER: _ClassVar[int]
    other_entity_id: int
    status: int
    association_type: int
    station: int
    connection_type: int
    group_member_type: int
    group_number: int
    def __init__(self, other_entity_id: _Optional[int] = ..., status: _Optional[int] = ..., association_type: _Optional[int] = ..., station: _Optional[int] = ..., connection_type: _Optional[int] = ..., group_member_type: _Optional[int] = ..., group_number: _Optional[int] = ...) -> None: ...
