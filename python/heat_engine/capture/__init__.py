"""The capture session: its lifecycle, time, events, journal and outputs."""

from heat_engine.capture.clock import Clock, SystemClock, VirtualClock
from heat_engine.capture.journal import Journal
from heat_engine.capture.lifecycle import MissionState, SessionState
from heat_engine.capture.recorder import Recorder
from heat_engine.capture.source import Source, Status, Traffic
from heat_engine.capture.summary import SessionSummary, Summary
from heat_engine.capture.transport import SessionInfo, Transport

__all__ = [
    "Clock",
    "Journal",
    "MissionState",
    "Recorder",
    "SessionInfo",
    "SessionState",
    "SessionSummary",
    "Source",
    "Status",
    "Summary",
    "SystemClock",
    "Traffic",
    "Transport",
    "VirtualClock",
]
