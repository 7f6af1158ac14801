"""The former home of these names."""

from heat_engine.storage import Session

__all__ = ["Session"]
