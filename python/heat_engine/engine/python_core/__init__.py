"""The pure-Python core: the engine's rules, written for reading, and the reference for the Rust core's bytes."""

from heat_engine.engine.python_core.core import PythonCore

__all__ = ["PythonCore"]
