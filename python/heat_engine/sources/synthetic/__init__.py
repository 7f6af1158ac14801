"""A made-up exercise, for trying the recorder without a simulator."""

from heat_engine.sources.synthetic.source import SyntheticSource

__all__ = ["SyntheticSource"]
