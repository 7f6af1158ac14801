"""Any DIS exercise, from a network or a capture file. Decoding and the entity table are in rust/dis."""

from heat_engine.sources.dis.source import DisSource

__all__ = ["DisSource"]
