"""The former home of these names."""

from heat_engine.storage import WriteErrors as Faults
from heat_engine.storage import numbered, refuse_existing, staged

__all__ = ["Faults", "numbered", "refuse_existing", "staged"]
