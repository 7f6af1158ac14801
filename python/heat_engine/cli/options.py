"""The options that `demo` and `record` share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from heat_engine.errors import UsageError
from heat_engine.settings import Settings

_LONGEST_SECONDS = 1_000_000_000


class Core(StrEnum):
    RUST = "rust"
    PYTHON = "python"


SourceArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="SOURCE",
        help="Capture files (pcap or pcapng) or their folder, - for standard input, dis://ADDRESS:PORT, "
        "mace://ADDRESS:PORT, simconnect or simconnect://HOST:PORT.",
    ),
]
CoreOption = Annotated[Core, typer.Option(case_sensitive=False, help="Which core encodes. Both give the same bytes.")]
IntervalOption = Annotated[float | None, typer.Option(metavar="N", help="Milliseconds between ticks.  [default: 100]")]
UserOption = Annotated[str | None, typer.Option(metavar="GUID", help="The operator.")]
ConfigOption = Annotated[Path | None, typer.Option(metavar="FILE.toml", help="A file of settings.")]
SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="One setting, above the file's. May repeat.")
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]


def load_settings(config: Path | None, assignments: list[str] | None, **options: object) -> Settings:
    """The file's settings, then each `--set`, then the `options` that were given. The later wins."""
    overrides: dict[str, Any] = {}
    for assignment in assignments or ():
        key, has_value, value = assignment.partition("=")
        if not has_value:
            raise UsageError(f"--set takes KEY=VALUE, not '{assignment}'")
        overrides = Settings.merged(overrides, Settings.by_field_name({key: value.strip()}))
    return Settings.load(config, overrides | {name: value for name, value in options.items() if value is not None})


def positive_seconds(seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds <= _LONGEST_SECONDS:
        raise typer.BadParameter(f"it should be a number of seconds above 0, and at most {_LONGEST_SECONDS:,}")
    return seconds
