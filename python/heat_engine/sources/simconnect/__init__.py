"""The user's aircraft in Microsoft Flight Simulator or Prepar3D. docs/simconnect.md describes what is captured."""

from heat_engine.sources.simconnect.source import SimConnectSource

__all__ = ["SimConnectSource"]
