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

class BookmarkMode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    BOOKMARK_MODE_UNSPECIFIED: _ClassVar[BookmarkMode]
    BOOKMARK_MODE_INSTANT: _ClassVar[BookmarkMode]
    BOOKMARK_MODE_START: _ClassVar[BookmarkMode]
    BOOKMARK_MODE_END: _ClassVar[BookmarkMode]
BOOKMARK_MODE_UNSPECIFIED: BookmarkMode
BOOKMARK_MODE_INSTANT: BookmarkMode
BOOKMARK_MODE_START: BookmarkMode
BOOKMARK_MODE_END: BookmarkMode

class BookmarkEvent(_message.Message):
    __slots__ = ("label", "mode", "description", "author", "bookmark_id", "category", "lead_time", "trail_time")
    LABEL_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    BOOKMARK_ID_FIELD_NUMBER: _ClassVar[int]
    CATEGORY_FIELD_NUMBER: _ClassVar[int]
    LEAD_TIME_FIELD_NUMBER: _ClassVar[int]
    TRAIL_TIME_FIELD_NUMBER: _ClassVar[int]
    label: str
    mode: BookmarkMode
    description: str
    author: str
    bookmark_id: str
    category: str
    lead_time: float
    trail_time: float
    def __init__(self, label: _Optional[str] = ..., mode: _Optional[_Union[BookmarkMode, str]] = ..., description: _Optional[str] = ..., author: _Optional[str] = ..., bookmark_id: _Optional[str] = ..., category: _Optional[str] = ..., lead_time: _Optional[float] = ..., trail_time: _Optional[float] = ...) -> None: ...

class QuestionnaireEvent(_message.Message):
    __slots__ = ("name", "groups", "questionnaire_id", "duration", "score", "completed_at")
    NAME_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    QUESTIONNAIRE_ID_FIELD_NUMBER: _ClassVar[int]
    DURATION_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    COMPLETED_AT_FIELD_NUMBER: _ClassVar[int]
    name: str
    groups: _containers.RepeatedCompositeFieldContainer[QuestionGroup]
    questionnaire_id: str
    duration: float
    score: float
    completed_at: _common_pb2.DateTimeDetailed
    def __init__(self, name: _Optional[str] = ..., groups: _Optional[_Iterable[_Union[QuestionGroup, _Mapping]]] = ..., questionnaire_id: _Optional[str] = ..., duration: _Optional[float] = ..., score: _Optional[float] = ..., completed_at: _Optional[_Union[_common_pb2.DateTimeDetailed, _Mapping]] = ...) -> None: ...

class QuestionGroup(_message.Message):
    __slots__ = ("name", "questions")
    NAME_FIELD_NUMBER: _ClassVar[int]
    QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    name: str
    questions: _containers.RepeatedCompositeFieldContainer[Question]
    def __init__(self, name: _Optional[str] = ..., questions: _Optional[_Iterable[_Union[Question, _Mapping]]] = ...) -> None: ...

class Question(_message.Message):
    __slots__ = ("text", "answer", "correct_answer", "correct", "choices", "question_id", "response_time", "rating")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    CORRECT_ANSWER_FIELD_NUMBER: _ClassVar[int]
    CORRECT_FIELD_NUMBER: _ClassVar[int]
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    QUESTION_ID_FIELD_NUMBER: _ClassVar[int]
    RESPONSE_TIME_FIELD_NUMBER: _ClassVar[int]
    RATING_FIELD_NUMBER: _ClassVar[int]
    text: str
    answer: str
    correct_answer: str
    correct: bool
    choices: _containers.RepeatedScalarFieldContainer[str]
    question_id: str
    response_time: float
    rating: int
    def __init__(self, text: _Optional[str] = ..., answer: _Optional[str] = ..., correct_answer: _Optional[str] = ..., correct: _Optional[bool] = ..., choices: _Optional[_Iterable[str]] = ..., question_id: _Optional[str] = ..., response_time: _Optional[float] = ..., rating: _Optional[int] = ...) -> None: ...
