"""The operator: the user to whom the entities under manual control are attributed."""

from heat_engine.capture.journal import Journal
from heat_engine.errors import UsageError
from heat_engine.settings.general import canonical_guid


class Operator:
    """Who is at the controls. Any thread may change it."""

    def __init__(self, user: str | None) -> None:
        self.user = user

    def set(self, user: str | None) -> None:
        try:
            self.user = canonical_guid(user or "")
        except ValueError as problem:
            raise UsageError(f"the user cannot be {user!r}: {problem}") from None

    def warn_if_nobody(self, journal: Journal) -> None:
        if self.user is None:
            journal.warn("no user is set, so no entity is attributed to the operator: give one with --user GUID")
