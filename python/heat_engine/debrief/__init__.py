"""Turns recordings into exports and reports."""

from heat_engine.debrief.exports import export
from heat_engine.debrief.html_report import report

__all__ = ["export", "report"]
