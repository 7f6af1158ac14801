"""Which components go out only when they change, unless a layout says otherwise."""

from google.protobuf.message import Message

from heat_engine import schema
from heat_engine.settings import PlatformStateMode

_SLOW_CHANGING = (
    schema.UnitTypeComponent,
    schema.SignatureComponent,
    schema.ReceiverCharacteristicsComponent,
    schema.CombatStateComponent,
    schema.IffComponent,
    schema.DataLinkComponent,
    schema.RadioComponent,
)
_PLATFORM_STATE = (
    schema.HealthComponent,
    schema.AircraftLightingComponent,
    schema.GroundVehicleLightingComponent,
    schema.TargetDataComponent,
    schema.LinkedEntityComponent,
)


def gated_platform_components(mode: PlatformStateMode) -> tuple[type[Message], ...]:
    """Those that a vehicle or a munition can have."""
    return (*_SLOW_CHANGING, *_PLATFORM_STATE) if mode is PlatformStateMode.ON_CHANGE else _SLOW_CHANGING


def gated_by_default(mode: PlatformStateMode) -> tuple[type[Message], ...]:
    """Those, and the one that describes the environment."""
    return *gated_platform_components(mode), schema.RfEnvironmentComponent
