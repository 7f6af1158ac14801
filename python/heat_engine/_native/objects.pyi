from collections.abc import Sequence

class ObjectReader:
    """Holds what it last read, for `Engine.tick`. It takes a Plan, each table's Leaves, and other components."""

    def __init__(self, plan: object, tables: Sequence[Sequence[object]], encoded: Sequence[object]) -> None: ...
    def read(self, objects: tuple[object, ...]) -> None: ...
