# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import common_pb2 as _common_pb2
from . import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class StreamComponent(_message.Message):
    __slots__ = ("sources",)
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    sources: _containers.RepeatedCompositeFieldContainer[StreamSource]
    def __init__(self, sources: _Optional[_Iterable[_Union[StreamSource, _Mapping]]] = ...) -> None: ...

class StreamSource(_message.Message):
    __slots__ = ("stream_id", "name", "sequence", "start_time", "uri", "audio", "video", "raw")
    STREAM_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    URI_FIELD_NUMBER: _ClassVar[int]
    AUDIO_FIELD_NUMBER: _ClassVar[int]
    VIDEO_FIELD_NUMBER: _ClassVar[int]
    RAW_FIELD_NUMBER: _ClassVar[int]
    stream_id: str
    name: str
    sequence: int
    start_time: _common_pb2.Timestamp
    uri: str
    audio: AudioSource
    video: VideoSource
    raw: RawSource
    def __init__(self, stream_id: _Optional[str] = ..., name: _Optional[str] = ..., sequence: _Optional[int] = ..., start_time: _Optional[_Union[_common_pb2.Timestamp, _Mapping]] = ..., uri: _Optional[str] = ..., audio: _Optional[_Union[AudioSource, _Mapping]] = ..., video: _Optional[_Union[VideoSource, _Mapping]] = ..., raw: _Optional[_Union[RawSource, _Mapping]] = ...) -> None: ...

class AudioSource(_message.Message):
    __slots__ = ("codec", "sample_rate", "channel_count", "bits_per_sample", "duration", "data")
    CODEC_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_RATE_FIELD_NUMBER: _ClassVar[int]
    CHANNEL_COUNT_FIELD_NUMBER: _ClassVar[int]
    BITS_PER_SAMPLE_FIELD_NUMBER: _ClassVar[int]
    DURATION_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    codec: str
    sample_rate: int
    channel_count: int
    bits_per_sample: int
    duration: float
    data: bytes
    def __init__(self, codec: _Optional[str] = ..., sample_rate: _Optional[int] = ..., channel_count: _Optional[int] = ..., bits_per_sample: _Optional[int] = ..., duration: _Optional[float] = ..., data: _Optional[bytes] = ...) -> None: ...

class VideoSource(_message.Message):
    __slots__ = ("codec", "width", "height", "frame_rate", "bit_rate", "key_frame", "data")
    CODEC_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    FRAME_RATE_FIELD_NUMBER: _ClassVar[int]
    BIT_RATE_FIELD_NUMBER: _ClassVar[int]
    KEY_FRAME_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    codec: str
    width: int
    height: int
    frame_rate: float
    bit_rate: float
    key_frame: bool
    data: bytes
    def __init__(self, codec: _Optional[str] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., frame_rate: _Optional[float] = ..., bit_rate: _Optional[float] = ..., key_frame: _Optional[bool] = ..., data: _Optional[bytes] = ...) -> None: ...

class RawSource(_message.Message):
    __slots__ = ("content_type", "data")
    CONTENT_TYPE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    content_type: str
    data: bytes
    def __init__(self, content_type: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...
