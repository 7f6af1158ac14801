"""Where frames go."""

from heat_engine.transports.mcap_file import McapFile

__all__ = ["McapFile"]
