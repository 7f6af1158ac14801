# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ButtonState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    BUTTON_STATE_PRESSED: _ClassVar[ButtonState]
    BUTTON_STATE_RELEASED: _ClassVar[ButtonState]
    BUTTON_STATE_HELD: _ClassVar[ButtonState]

class FaultState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FAULT_STATE_UNSPECIFIED: _ClassVar[FaultState]
    FAULT_STATE_ARMED: _ClassVar[FaultState]
    FAULT_STATE_ACTIVE: _ClassVar[FaultState]
    FAULT_STATE_DETECTED: _ClassVar[FaultState]
    FAULT_STATE_ACKNOWLEDGED: _ClassVar[FaultState]
    FAULT_STATE_MITIGATED: _ClassVar[FaultState]
    FAULT_STATE_CLEARED: _ClassVar[FaultState]

class FaultSeverity(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FAULT_SEVERITY_UNSPECIFIED: _ClassVar[FaultSeverity]
    FAULT_SEVERITY_ADVISORY: _ClassVar[FaultSeverity]
    FAULT_SEVERITY_CAUTION: _ClassVar[FaultSeverity]
    FAULT_SEVERITY_WARNING: _ClassVar[FaultSeverity]
BUTTON_STATE_PRESSED: ButtonState
BUTTON_STATE_RELEASED: ButtonState
BUTTON_STATE_HELD: ButtonState
FAULT_STATE_UNSPECIFIED: FaultState
FAULT_STATE_ARMED: FaultState
FAULT_STATE_ACTIVE: FaultState
FAULT_STATE_DETECTED: FaultState
FAULT_STATE_ACKNOWLEDGED: FaultState
FAULT_STATE_MITIGATED: FaultState
FAULT_STATE_CLEARED: FaultState
FAULT_SEVERITY_UNSPECIFIED: FaultSeverity
FAULT_SEVERITY_ADVISORY: FaultSeverity
FAULT_SEVERITY_CAUTION: FaultSeverity
FAULT_SEVERITY_WARNING: FaultSeverity

class StateChangedEvent(_message.Message):
    __slots__ = ("state", "previous_state", "subject")
    STATE_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_STATE_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    state: str
    previous_state: str
    subject: str
    def __init__(self, state: _Optional[str] = ..., previous_state: _Optional[str] = ..., subject: _Optional[str] = ...) -> None: ...

class MultiStateChangedEvent(_message.Message):
    __slots__ = ("name", "state", "possible_states", "previous_state")
    NAME_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    POSSIBLE_STATES_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_STATE_FIELD_NUMBER: _ClassVar[int]
    name: str
    state: str
    possible_states: _containers.RepeatedScalarFieldContainer[str]
    previous_state: str
    def __init__(self, name: _Optional[str] = ..., state: _Optional[str] = ..., possible_states: _Optional[_Iterable[str]] = ..., previous_state: _Optional[str] = ...) -> None: ...

class ButtonPressEvent(_message.Message):
    __slots__ = ("button_name", "state", "device_name", "value", "hold_duration")
    BUTTON_NAME_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    DEVICE_NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    HOLD_DURATION_FIELD_NUMBER: _ClassVar[int]
    button_name: str
    state: ButtonState
    device_name: str
    value: float
    hold_duration: float
    def __init__(self, button_name: _Optional[str] = ..., state: _Optional[_Union[ButtonState, str]] = ..., device_name: _Optional[str] = ..., value: _Optional[float] = ..., hold_duration: _Optional[float] = ...) -> None: ...

class FaultEvent(_message.Message):
    __slots__ = ("fault_name", "state", "system", "severity", "code", "description", "injected")
    FAULT_NAME_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    SYSTEM_FIELD_NUMBER: _ClassVar[int]
    SEVERITY_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    INJECTED_FIELD_NUMBER: _ClassVar[int]
    fault_name: str
    state: FaultState
    system: str
    severity: FaultSeverity
    code: str
    description: str
    injected: bool
    def __init__(self, fault_name: _Optional[str] = ..., state: _Optional[_Union[FaultState, str]] = ..., system: _Optional[str] = ..., severity: _Optional[_Union[FaultSeverity, str]] = ..., code: _Optional[str] = ..., description: _Optional[str] = ..., injected: _Optional[bool] = ...) -> None: ...

class ThresholdEvent(_message.Message):
    __slots__ = ("threshold_name", "value", "threshold_value", "rising", "exceeded")
    THRESHOLD_NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_VALUE_FIELD_NUMBER: _ClassVar[int]
    RISING_FIELD_NUMBER: _ClassVar[int]
    EXCEEDED_FIELD_NUMBER: _ClassVar[int]
    threshold_name: str
    value: float
    threshold_value: float
    rising: bool
    exceeded: bool
    def __init__(self, threshold_name: _Optional[str] = ..., value: _Optional[float] = ..., threshold_value: _Optional[float] = ..., rising: _Optional[bool] = ..., exceeded: _Optional[bool] = ...) -> None: ...

class JsonEventData(_message.Message):
    __slots__ = ("name", "data")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    name: str
    data: JsonData
    def __init__(self, name: _Optional[str] = ..., data: _Optional[_Union[JsonData, _Mapping]] = ...) -> None: ...

class JsonData(_message.Message):
    __slots__ = ("json", "schema_uri")
    JSON_FIELD_NUMBER: _ClassVar[int]
    SCHEMA_URI_FIELD_NUMBER: _ClassVar[int]
    json: str
    schema_uri: str
    def __init__(self, json: _Optional[str] = ..., schema_uri: _Optional[str] = ...) -> None: ...
