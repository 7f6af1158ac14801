"""`heat recover`."""

from pathlib import Path
from typing import Annotated

import typer

from heat_engine import recording
from heat_engine.cli.console import ExitStatus, print_facts
from heat_engine.cli.options import ForceOption
from heat_engine.cli.reading import loss_facts


def recover(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recording that is cut or damaged.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="The file to write.")],
    force: ForceOption = False,
) -> ExitStatus:
    """Write a sound, indexed file from all that can be read of a cut or damaged one."""
    found = recording.recover(file, output, overwrite=force)
    print_facts(
        [
            ("recovered", f"{found.frame_count:,} frames to {output}"),
            ("fault", found.fault or "none"),
            *loss_facts(found.losses, found.missing),
        ]
    )
    return ExitStatus.DATA_LOST if found.fault or found.losses or found.missing else ExitStatus.DONE
