"""Joins what several stations recorded into one file."""

from heat_engine.stations.collecting import collect
from heat_engine.stations.merging import merge
from heat_engine.storage import Merged

__all__ = ["Merged", "collect", "merge"]
