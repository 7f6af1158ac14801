"""The `heat` command."""

from heat_engine.cli.app import main

__all__ = ["main"]
