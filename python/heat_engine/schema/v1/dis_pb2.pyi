# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class DisEntityType(_message.Message):
    __slots__ = ("kind", "domain", "country", "category", "subcategory", "specific", "extra")
    KIND_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    COUNTRY_FIELD_NUMBER: _ClassVar[int]
    CATEGORY_FIELD_NUMBER: _ClassVar[int]
    SUBCATEGORY_FIELD_NUMBER: _ClassVar[int]
    SPECIFIC_FIELD_NUMBER: _ClassVar[int]
    EXTRA_FIELD_NUMBER: _ClassVar[int]
    kind: int
    domain: int
    country: int
    category: int
    subcategory: int
    specific: int
    extra: int
    def __init__(self, kind: _Optional[int] = ..., domain: _Optional[int] = ..., country: _Optional[int] = ..., category: _Optional[int] = ..., subcategory: _Optional[int] = ..., specific: _Optional[int] = ..., extra: _Optional[int] = ...) -> None: ...

class DisEntityId(_message.Message):
    __slots__ = ("site", "application", "entity")
    SITE_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_FIELD_NUMBER: _ClassVar[int]
    ENTITY_FIELD_NUMBER: _ClassVar[int]
    site: int
    application: int
    entity: int
    def __init__(self, site: _Optional[int] = ..., application: _Optional[int] = ..., entity: _Optional[int] = ...) -> None: ...

class DisEventId(_message.Message):
    __slots__ = ("site", "application", "event")
    SITE_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_FIELD_NUMBER: _ClassVar[int]
    EVENT_FIELD_NUMBER: _ClassVar[int]
    site: int
    application: int
    event: int
    def __init__(self, site: _Optional[int] = ..., application: _Optional[int] = ..., event: _Optional[int] = ...) -> None: ...
