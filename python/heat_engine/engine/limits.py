"""The most that the engine takes. Each is well above real use, and keeps a runaway source from exhausting memory."""

ENTITY_LIMIT = 1_000_000
ROW_LIMIT = 16_000_000
"""In one table in one tick."""
LIST_LIMIT = 65_535
"""Rows of one entity in one table. The Rust core has the same."""
TEXT_LIMIT_BYTES = 65_536
"""The width of a column."""
MESSAGE_LIMIT_BYTES = 64 << 20
"""One component or payload that is handed over as a message."""
