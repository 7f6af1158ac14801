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

class Handedness(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    HANDEDNESS_UNSPECIFIED: _ClassVar[Handedness]
    HANDEDNESS_LEFT: _ClassVar[Handedness]
    HANDEDNESS_RIGHT: _ClassVar[Handedness]

class PixelFormat(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PIXEL_FORMAT_UNSPECIFIED: _ClassVar[PixelFormat]
    PIXEL_FORMAT_GRAY8: _ClassVar[PixelFormat]
    PIXEL_FORMAT_GRAY16: _ClassVar[PixelFormat]
    PIXEL_FORMAT_RGB8: _ClassVar[PixelFormat]
    PIXEL_FORMAT_RGBA8: _ClassVar[PixelFormat]
    PIXEL_FORMAT_BGRA8: _ClassVar[PixelFormat]
HANDEDNESS_UNSPECIFIED: Handedness
HANDEDNESS_LEFT: Handedness
HANDEDNESS_RIGHT: Handedness
PIXEL_FORMAT_UNSPECIFIED: PixelFormat
PIXEL_FORMAT_GRAY8: PixelFormat
PIXEL_FORMAT_GRAY16: PixelFormat
PIXEL_FORMAT_RGB8: PixelFormat
PIXEL_FORMAT_RGBA8: PixelFormat
PIXEL_FORMAT_BGRA8: PixelFormat

class SpatialComponent(_message.Message):
    __slots__ = ("head_pose", "left_controller_pose", "right_controller_pose", "left_hand", "right_hand", "left_eye_image", "right_eye_image", "headset_worn", "reference_space", "interpupillary_distance")
    HEAD_POSE_FIELD_NUMBER: _ClassVar[int]
    LEFT_CONTROLLER_POSE_FIELD_NUMBER: _ClassVar[int]
    RIGHT_CONTROLLER_POSE_FIELD_NUMBER: _ClassVar[int]
    LEFT_HAND_FIELD_NUMBER: _ClassVar[int]
    RIGHT_HAND_FIELD_NUMBER: _ClassVar[int]
    LEFT_EYE_IMAGE_FIELD_NUMBER: _ClassVar[int]
    RIGHT_EYE_IMAGE_FIELD_NUMBER: _ClassVar[int]
    HEADSET_WORN_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_SPACE_FIELD_NUMBER: _ClassVar[int]
    INTERPUPILLARY_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    head_pose: XrPosef
    left_controller_pose: XrPosef
    right_controller_pose: XrPosef
    left_hand: HandState
    right_hand: HandState
    left_eye_image: RawImage
    right_eye_image: RawImage
    headset_worn: bool
    reference_space: str
    interpupillary_distance: float
    def __init__(self, head_pose: _Optional[_Union[XrPosef, _Mapping]] = ..., left_controller_pose: _Optional[_Union[XrPosef, _Mapping]] = ..., right_controller_pose: _Optional[_Union[XrPosef, _Mapping]] = ..., left_hand: _Optional[_Union[HandState, _Mapping]] = ..., right_hand: _Optional[_Union[HandState, _Mapping]] = ..., left_eye_image: _Optional[_Union[RawImage, _Mapping]] = ..., right_eye_image: _Optional[_Union[RawImage, _Mapping]] = ..., headset_worn: _Optional[bool] = ..., reference_space: _Optional[str] = ..., interpupillary_distance: _Optional[float] = ...) -> None: ...

class XrPosef(_message.Message):
    __slots__ = ("orientation", "position", "tracked")
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    TRACKED_FIELD_NUMBER: _ClassVar[int]
    orientation: _common_pb2.Quaternion
    position: _common_pb2.Float3
    tracked: bool
    def __init__(self, orientation: _Optional[_Union[_common_pb2.Quaternion, _Mapping]] = ..., position: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ..., tracked: _Optional[bool] = ...) -> None: ...

class HandState(_message.Message):
    __slots__ = ("hand", "joints", "tracked", "confidence", "pinch_strength", "grip_strength")
    HAND_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    TRACKED_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    PINCH_STRENGTH_FIELD_NUMBER: _ClassVar[int]
    GRIP_STRENGTH_FIELD_NUMBER: _ClassVar[int]
    hand: Handedness
    joints: _containers.RepeatedCompositeFieldContainer[HandJoint]
    tracked: bool
    confidence: float
    pinch_strength: float
    grip_strength: float
    def __init__(self, hand: _Optional[_Union[Handedness, str]] = ..., joints: _Optional[_Iterable[_Union[HandJoint, _Mapping]]] = ..., tracked: _Optional[bool] = ..., confidence: _Optional[float] = ..., pinch_strength: _Optional[float] = ..., grip_strength: _Optional[float] = ...) -> None: ...

class HandJoint(_message.Message):
    __slots__ = ("index", "pose", "radius", "velocity")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    index: int
    pose: XrPosef
    radius: float
    velocity: _common_pb2.Float3
    def __init__(self, index: _Optional[int] = ..., pose: _Optional[_Union[XrPosef, _Mapping]] = ..., radius: _Optional[float] = ..., velocity: _Optional[_Union[_common_pb2.Float3, _Mapping]] = ...) -> None: ...

class RawImage(_message.Message):
    __slots__ = ("width", "height", "pixel_format", "data", "row_stride")
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    PIXEL_FORMAT_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    ROW_STRIDE_FIELD_NUMBER: _ClassVar[int]
    width: int
    height: int
    pixel_format: PixelFormat
    data: bytes
    row_stride: int
    def __init__(self, width: _Optional[int] = ..., height: _Optional[int] = ..., pixel_format: _Optional[_Union[PixelFormat, str]] = ..., data: _Optional[bytes] = ..., row_stride: _Optional[int] = ...) -> None: ...
