"""The former home of these names."""

from heat_engine.storage import FileSet

__all__ = ["FileSet"]
