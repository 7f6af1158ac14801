"""The settings for Microsoft Flight Simulator and Prepar3D."""

from typing import Annotated

from pydantic import AfterValidator, Field, field_validator

from heat_engine.settings.base import Choice, SettingsGroup

# The protocol has 256 bytes for a name, its index and a NUL.
_NAME_LIMIT = 250


class Prepar3DVariable(Choice):
    """What each of Prepar3D's weapon variables tells."""

    MASTER_ARM = "MasterArm"
    WEAPON_TYPE = "WeaponType"
    GUN_TRIGGER = "GunTrigger"
    TARGET_ID = "TargetId"
    STORE_COUNT = "StoreCount"
    STORE_TYPE = "StoreType"
    STATION_OBJECT_ID = "StationObjectId"
    STATION_SELECTED = "StationSelected"
    GUN_ROUNDS = "GunRounds"
    COUNTERMEASURE_COUNT = "CountermeasureCount"


def _variable_name(name: str) -> str:
    if len(name) > _NAME_LIMIT or not (name.isascii() and name.isprintable()):
        raise ValueError(f"it should be the name of a variable, in at most {_NAME_LIMIT} ASCII characters")
    return name


class SimConnectSettings(SettingsGroup):
    sim_connect_addresses: tuple[str, ...] = Field(default=())
    """Where `heat record simconnect` looks instead of the usual places: each a HOST:PORT or a pipe's path."""

    sim_connect_silence_seconds: float = Field(default=3, ge=0.1, le=3600)
    """A flight that sends no data for this long is an outage. After three times as long with no answer, reconnect."""

    sim_connect_skip_menus: bool = True
    """Pause while the simulator seems to be in a menu. If false, its made-up positions are recorded too."""

    prepar3d_variables: dict[Prepar3DVariable, Annotated[str, AfterValidator(_variable_name)]] = Field(default={})
    """Other names for Prepar3D's weapon variables, such as `GunTrigger`. An empty name is not asked for."""

    @field_validator("sim_connect_addresses", mode="before")
    @classmethod
    def _split_at_commas(cls, addresses: object) -> object:
        return [each for each in addresses.split(",") if each.strip()] if isinstance(addresses, str) else addresses
