"""Reading recordings."""

from heat_engine.recording.info import RecordingInfo, read_info
from heat_engine.recording.recording import Recording

__all__ = ["Recording", "RecordingInfo", "read_info"]
