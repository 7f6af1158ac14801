"""`heat recover`."""

from pathlib import Path
from typing import Annotated

import typer

from heat_engine import recording
from heat_engine.cli.console import ExitStatus, print_facts
from heat_engine.cli.options import ForceOption


def recover(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recording that is cut or damaged.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="The whole file to write.")],
    force: ForceOption = False,
) -> ExitStatus:
    """Write a whole, indexed file from all that can be read of a cut or damaged one."""
    found = recording.recover(file, output, overwrite=force)
    print_facts(
        [
            ("recovered", f"{found.frame_count:,} frames to {output}"),
            ("fault", found.fault or "none"),
            ("LOST", f"{found.missing_frame_count:,} frames between them" if found.missing_frame_count else None),
        ]
    )
    return ExitStatus.DATA_LOST if found.fault else ExitStatus.DONE
