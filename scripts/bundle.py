"""Gathers heat_engine and all that it needs into a folder, to install from on a machine with no network and no Rust."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXTRAS = "parquet,kafka"
THIS_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"

INSTRUCTIONS = """\
{wheel}, with all it needs under Python {versions}. In this folder, run:

    python -m pip install --no-index --find-links . "{requirement}"
    heat demo
"""


def pip(*arguments: str | Path) -> None:
    if subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments]).returncode:
        sys.exit(f"bundle: pip {arguments[0]} failed, so the folder is not complete")


def build_wheel(folder: Path) -> Path:
    if not shutil.which("cargo"):
        sys.exit("bundle: cargo is not on the PATH. Install Rust, or name a wheel that is already built with --wheel")
    pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def gather(wheel: Path, folder: Path, python_versions: list[str], extras: str) -> None:
    """Fills the folder with the wheel, its dependencies for each version of Python, and a note on installing."""
    suffix = f"[{extras}]" if extras else ""
    wanted = [f"{wheel}{suffix}"]
    if wheel.stem.endswith("win_amd64") and sys.platform != "win32":
        # pip tests a dependency's conditions against the machine it runs on, so it would leave out colorama.
        wanted += ["colorama", "--platform=win_amd64"]
    folder.mkdir(parents=True, exist_ok=True)
    # pip keeps a file of the same name, and would install the highest version: either may be an earlier build.
    for earlier in folder.glob("heat_engine-*.whl"):
        if not earlier.samefile(wheel):
            earlier.unlink()
    for version in python_versions:
        pip("download", "--only-binary=:all:", "--python-version", version, "--dest", folder, *wanted)
    note = INSTRUCTIONS.format(
        wheel=wheel.name, versions=" or ".join(python_versions), requirement=f"heat-engine{suffix}"
    )
    (folder / "INSTALL.txt").write_text(note, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python run.py bundle", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist" / "offline", help="default: dist/offline")
    parser.add_argument("--wheel", type=Path, help="a heat_engine wheel to take, in place of building one")
    parser.add_argument(
        "--python",
        action="append",
        metavar="VERSION",
        help=f"the other machine's Python; may be repeated (default: {THIS_PYTHON})",
    )
    parser.add_argument("--extras", default=EXTRAS, help=f"separated by commas, or empty (default: {EXTRAS})")
    options = parser.parse_args()
    if options.wheel and not options.wheel.is_file():
        parser.error(f"there is no file {options.wheel}")
    with tempfile.TemporaryDirectory() as scratch:
        wheel = options.wheel or build_wheel(Path(scratch))
        gather(wheel, options.folder, options.python or [THIS_PYTHON], options.extras)
    print(f"Copy {options.folder} to the other machine. INSTALL.txt there says how to install.")


if __name__ == "__main__":
    main()
