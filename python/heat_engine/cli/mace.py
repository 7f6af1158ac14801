"""`heat mace`."""

from pathlib import Path
from typing import Annotated

import typer

from heat_engine.cli.console import print_facts, say
from heat_engine.sources.mace import install as plugin
from heat_engine.sources.mace.address import DEFAULT_ADDRESS

app = typer.Typer(help="Set MACE up for recording.", rich_markup_mode=None)


@app.command()
def install(
    mace_folder: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where MACE is installed, if not under Program Files.")
    ] = None,
    plugin_folder: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="MACE's PlugIns folder, if not under Public Documents.")
    ] = None,
    address: Annotated[
        str | None, typer.Option(metavar="URL", help=f"Where the recorder listens.  [default: {DEFAULT_ADDRESS}]")
    ] = None,
    reset_table: Annotated[
        bool, typer.Option("--reset-table", help="Put the shipped binding table back, and keep yours as .old.csv.")
    ] = False,
) -> None:
    """Build the bridge plug-in against the installed MACE, and put it in MACE's plug-in folder."""
    installed = plugin.install(
        mace_folder or plugin.default_mace_folder(),
        plugin_folder or plugin.default_plugin_folder(),
        address,
        resets_table=reset_table,
    )
    table = f"{installed.table}{' (kept as it was)' if installed.has_kept_table else ''}"
    print_facts([("plug-in", str(installed.library)), ("bindings", table), ("recorder", installed.address)])
    say(f"enable HEAT bridge in MACE's System Settings > Plugins, then run: heat record {installed.address} -o FOLDER")
