"""The former home of these names."""

from heat_engine.storage import TIME_LIMIT_NS, RecordingFile, StoredFrame

__all__ = ["TIME_LIMIT_NS", "RecordingFile", "StoredFrame"]
