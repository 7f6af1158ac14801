"""`heat mace survey`: finds entries for the binding table by watching a running test mission."""

from heat_engine.sources.mace.survey.run import Outcome, survey

__all__ = ["Outcome", "survey"]
