"""Every setting, by the name that users know it by. docs/settings.md lists them."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, Self

from heat_engine.settings.base import read_toml
from heat_engine.settings.dis import DisSettings
from heat_engine.settings.general import Compression, GeneralSettings, PlatformStateMode
from heat_engine.settings.kafka import KafkaSettings
from heat_engine.settings.mace import MaceSettings
from heat_engine.settings.simconnect import SimConnectSettings

__all__ = ["Compression", "PlatformStateMode", "Settings"]


class Settings(GeneralSettings, DisSettings, KafkaSettings, MaceSettings, SimConnectSettings):
    """How to capture. Names and choices match whatever their case and underscores, and a bad one raises UsageError."""

    @classmethod
    def load(cls, path: str | PathLike[str] | None = None, overrides: Mapping[str, Any] | None = None) -> Self:
        """The settings in a TOML file, if there is one, with `overrides` on top."""
        from_file = {} if path is None else cls.by_field_name(read_toml(path))
        return cls(**cls.merged(from_file, cls.by_field_name(overrides or {})))
