"""Joins what several stations recorded into one file."""

from heat_engine.stations.merging import Merged, merge

__all__ = ["Merged", "merge"]
