"""Builds the plug-in against an installed MACE, with the compiler that the machine already has."""

import base64
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from heat_engine.errors import SourceError, UsageError
from heat_engine.rules.mace import formats, velocity
from heat_engine.rules.mace.cells import Kind
from heat_engine.sources.mace.address import Address
from heat_engine.storage import numbered

TABLE_FILE = "HeatBridge.bindings.csv"
_LIBRARY, _ADDRESS = "HeatBridge.dll", "HeatBridge.address.txt"
_MACE_ASSEMBLIES = ("BSILib.dll", "SimulationLibrary.dll", "SignalGenerator.dll")
_COMPILE_SECONDS = 120


@dataclass(frozen=True)
class Installed:
    """Where the plug-in went, and the recorder's address that it will use."""

    library: Path
    table: Path
    has_kept_table: bool
    address: str


def plugin_sources() -> Path:
    """The folder of the C# sources: in the checkout that this runs from, or else in the package."""
    checkout = Path(__file__).parents[4] / "plugins" / "mace"
    return checkout if (checkout / TABLE_FILE).exists() else Path(__file__).parent / "plugin"


def default_mace_folder() -> Path:
    return Path(os.environ.get("PROGRAMFILES", r"C:\Program Files"), "Battlespace Simulations", "MACE")


def default_plugin_folder() -> Path:
    return Path(os.environ.get("PUBLIC", r"C:\Users\Public"), "Documents", "MACE", "PlugIns")


def layout_text() -> str:
    """The row formats, as the plug-in's Layout.cs reads them."""
    lines = [f"entry entities.{entry} entities.{cell}" for entry, (cell, _) in velocity.OTHER_ENTRIES.items()]
    for table in formats.FORMATS:
        bit = formats.unread_bit(table) if table in (formats.ENTITIES, *formats.OF_ENTITIES) else 0
        lines.append(f"table {table.name} {table.shape} {bit} {base64.b64encode(table.blank.tobytes()).decode()}")
        for name, (dtype, offset, *_) in (table.dtype.fields or {}).items():
            cell = table.cells[name]
            choices = {"FALSE": 0, "TRUE": 1} if cell.kind is Kind.FLAG else cell.choices
            choices = {**choices, "ABSENT": cell.unknown or 0} if choices else {}
            words = ["column", name, dtype.str[1:], offset, cell.kind, int(cell.decides_events)]
            lines.append(" ".join(map(str, [*words, *(f"{choice}={code}" for choice, code in choices.items())])))
    return "\n".join(lines)


def install(mace_folder: Path, plugin_folder: Path, address: str | None, *, resets_table: bool = False) -> Installed:
    """Compiles the plug-in into `plugin_folder`. The table and address there are kept, unless others are asked for."""
    recorder = Address.parse(address or "")
    if recorder.port == 0 or recorder.host in ("0.0.0.0", "::"):
        raise UsageError(f"the plug-in cannot connect to {recorder}: give the recorder's own address and port")
    if not (mace_folder / _MACE_ASSEMBLIES[0]).is_file():
        raise UsageError(f"there is no {_MACE_ASSEMBLIES[0]} in {mace_folder}: give MACE's folder with --mace-folder")
    library, table, address_file = (plugin_folder / name for name in (_LIBRARY, TABLE_FILE, _ADDRESS))
    with TemporaryDirectory() as scratch:
        built = _compile(mace_folder.absolute(), Path(scratch))
        try:
            plugin_folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(built, library)
            has_kept_table = table.exists() and not resets_table
            if not has_kept_table:
                if table.exists():
                    table.replace(unused_backup(table))
                shutil.copyfile(plugin_sources() / TABLE_FILE, table)
            if address or not address_file.exists():
                address_file.write_text(f"{recorder}\n", encoding="utf-8")
            in_use = address_file.read_text(encoding="utf-8-sig", errors="replace").strip()
        except OSError as error:
            raise SourceError(f"cannot write {error.filename}: {error.strerror}. Is MACE still running?") from None
    return Installed(library, table, has_kept_table, in_use)


def unused_backup(table: Path) -> Path:
    """A free name for the table's backup. An earlier backup may be the only copy of a completed table."""
    return next(path for path in numbered(table.with_suffix(".old.csv")) if not path.exists())


def _compiler() -> str:
    shipped = Path(os.environ.get("WINDIR", r"C:\Windows"), "Microsoft.NET", "Framework64", "v4.0.30319", "csc.exe")
    found = str(shipped) if shipped.is_file() else shutil.which("mcs")
    if found is None:
        raise SourceError(f"there is no C# compiler: neither {shipped} nor Mono's mcs")
    return found


def _compile(mace_folder: Path, scratch: Path) -> Path:
    # The compilers split their arguments at commas and semicolons, so they get bare file names only.
    references = [name for name in _MACE_ASSEMBLIES if (mace_folder / name).is_file()]
    sources = sorted(plugin_sources().glob("*.cs"))
    for file in [*sources, *(mace_folder / name for name in references)]:
        shutil.copyfile(file, scratch / file.name)
    (scratch / "layout.txt").write_text(layout_text(), encoding="utf-8")
    options = ["-nologo", "-target:library", "-langversion:5", "-optimize+", "-unsafe", "-resource:layout.txt"]
    command = [_compiler(), *options, f"-out:{_LIBRARY}", *(f"-r:{name}" for name in references)]
    try:
        done = subprocess.run(
            [*command, *(source.name for source in sources)],
            cwd=scratch,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_COMPILE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SourceError(f"cannot run the C# compiler: {error}") from None
    if done.returncode:
        lines = (done.stdout + done.stderr).splitlines()
        errors = [line for line in lines if "error CS" in line] or lines
        raise SourceError(f"the plug-in does not compile against {mace_folder}: {' | '.join(errors[:3])}")
    return scratch / _LIBRARY
