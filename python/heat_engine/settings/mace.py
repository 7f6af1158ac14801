"""The settings of the MACE source. Those that choose content also apply to the demo."""

from pydantic import Field, field_validator

from heat_engine.settings.base import SettingsGroup


class MaceSettings(SettingsGroup):
    capture_sensor_contacts: bool = True
    """Record what each entity's radars perceive."""

    capture_air_environment: bool = True
    """Record the temperature, pressure and wind at each aircraft."""

    capture_flight_detail: bool = True
    """Record each aircraft's heights and loads, and an aeroplane's air data and control surfaces."""

    mace_dis_address: str = ""
    """Fill what the binding table leaves unbound from MACE's DIS at this address, such as dis://0.0.0.0:3000."""

    mace_allow_remote: bool = False
    """Let the bridge listen on an address other than loopback. It has no authentication and no encryption."""

    mace_silence_seconds: float = Field(default=3, ge=1, le=3600)
    """Warn, and note an outage, when the plug-in has sent nothing for this long."""

    @field_validator("mace_dis_address")
    @classmethod
    def _live_dis(cls, address: str) -> str:
        if address and not address.lower().startswith("dis://"):
            raise ValueError("it should be an address such as dis://0.0.0.0:3000")
        return address
