"""What is captured of MACE: pure rules over packed rows, which the bridge and the demo both go through."""

from heat_engine.rules.mace.picture import Picture
from heat_engine.rules.mace.rules import MaceRules

__all__ = ["MaceRules", "Picture"]
