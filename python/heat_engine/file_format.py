"""The former home of these names."""

from heat_engine.storage import FRAMES_TOPIC, Note

__all__ = ["FRAMES_TOPIC", "Note"]
