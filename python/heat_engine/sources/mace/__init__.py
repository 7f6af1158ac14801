"""MACE, through the bridge plug-in."""

from heat_engine.sources.mace.source import MaceSource

__all__ = ["MaceSource"]
