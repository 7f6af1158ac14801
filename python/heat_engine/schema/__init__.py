"""The protobuf messages, enums and enum values of a recording, under the names that they have in proto/heat/v1."""

from .v1 import *  # noqa: F403
from .v1 import __all__ as __all__
