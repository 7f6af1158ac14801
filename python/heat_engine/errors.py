"""The errors that every layer shares. Each message is one line that names the cause."""


class HeatError(Exception):
    """Base of every error that heat_engine raises on purpose."""


class UsageError(HeatError):
    """A setting, an address or an option is wrong."""


class SourceError(HeatError):
    """A source cannot be opened or read."""


class OutputError(HeatError):
    """An output cannot be opened or written."""


class RecordingError(HeatError):
    """A file cannot be read as a recording."""
