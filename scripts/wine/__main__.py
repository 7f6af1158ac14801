"""Builds a Windows wheel on Linux, installs it offline into Windows Python, and runs it under Wine.

    python -m scripts.wine                   `heat demo`, then the tests
    python -m scripts.wine test ARGUMENTS    the tests; arguments go to pytest
    python -m scripts.wine COMMAND ...       any `heat` command

It needs Rust, micromamba, and Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32. All else goes in target/wine.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path
from typing import Any

from run import OPENDIS
from scripts import bundle
from scripts.check_installs import package_files
from scripts.wine import toolchain
from scripts.wine.machine import PYTHON_VERSION, Machine, windows_path

ROOT = bundle.ROOT
BUILD = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
WORK = BUILD / "wine"
PROGRAMS = ("cargo", "micromamba", "wine", toolchain.COMPILER)
NOT_FOR_TESTS = ("buf-bin", "import-linter", "maturin", "mypy", "ruff", "types-")
SCAPY = "scapy<2.7"  # Later ones look up a function on import that Wine 8 lacks.


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads((ROOT / name).read_text(encoding="utf-8"))


def build_extension() -> Path:
    command = ["cargo", "build", "--locked", "--release", "--package", "heat-binding", "--target", toolchain.TARGET]
    subprocess.run(command, cwd=ROOT, env=os.environ | toolchain.cargo_variables(WORK), check=True)
    return BUILD / toolchain.TARGET / "release" / "_native.dll"


def pack_wheel(extension: Path) -> Path:
    """Does maturin's packing, because maturin would fetch Microsoft's SDK to build for this target."""
    project = read_toml("pyproject.toml")["project"]
    version = read_toml("Cargo.toml")["workspace"]["package"]["version"]
    requirements = project["dependencies"] + [
        f"{requirement}; extra == 'parquet'" for requirement in project["optional-dependencies"]["parquet"]
    ]
    metadata = {
        "METADATA": ["Metadata-Version: 2.1", "Name: heat-engine", f"Version: {version}", "Provides-Extra: parquet"]
        + [f"Requires-Dist: {requirement}" for requirement in requirements],
        "WHEEL": ["Wheel-Version: 1.0", "Root-Is-Purelib: false", "Tag: cp311-abi3-win_amd64"],
        "entry_points.txt": ["[console_scripts]", *(f"{name} = {call}" for name, call in project["scripts"].items())],
    }
    folder = f"heat_engine-{version}.dist-info"
    wheel = WORK / f"heat_engine-{version}-cp311-abi3-win_amd64.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.write(extension, "heat_engine/_native.pyd")
        for name, source in package_files().items():
            archive.write(source, f"heat_engine/{name}")
        for name, lines in metadata.items():
            archive.writestr(f"{folder}/{name}", "\n".join(lines) + "\n")
        archive.writestr(f"{folder}/RECORD", "".join(f"{name},,\n" for name in archive.namelist()))
    return wheel


def install_offline(machine: Machine, wheel: Path) -> None:
    """Installs as a user would, from the offline folder alone."""
    folder = WORK / "offline"
    bundle.gather(wheel, folder, [PYTHON_VERSION], extras="parquet")
    pip = (machine.python, "-m", "pip", "--quiet", "--disable-pip-version-check")
    if (machine.programs / "heat.exe").exists():
        machine.run(*pip, "uninstall", "--yes", "heat-engine")
    machine.run(*pip, "install", "--no-index", "--find-links", windows_path(folder), "heat-engine[parquet]")


def install_test_packages() -> Path:
    """Keeps what only the tests need outside the environment, where it cannot hide a missing dependency."""
    folder = WORK / "test-packages"
    extras = read_toml("pyproject.toml")["project"]["optional-dependencies"]
    development = [name for name in extras["dev"] + extras["kafka"] if not name.startswith("heat-engine")]
    wanted = [name for name in development if not name.startswith(NOT_FOR_TESTS)] + [SCAPY]
    stamp = folder / "installed.txt"
    if not stamp.exists() or stamp.read_text() != str(wanted):
        shutil.rmtree(folder, ignore_errors=True)
        windows = ("--platform=win_amd64", f"--python-version={PYTHON_VERSION}", "--only-binary=:all:")
        bundle.pip("install", "--no-compile", "--target", folder, *windows, *wanted, "colorama")
        bundle.pip("install", "--no-compile", "--target", folder, "--no-deps", OPENDIS)
        stamp.write_text(str(wanted))
    return folder


def run_tests(machine: Machine, *arguments: str) -> None:
    variables = {"PYTHONPATH": windows_path(install_test_packages())}
    options = ("--benchmark-disable", "-p", "scripts.wine.desktop")
    machine.run(machine.python, "-m", "pytest", *options, *arguments, folder=ROOT, variables=variables)


def main(command: str | None = None, *arguments: str) -> None:
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        sys.exit(f"These are not on the PATH: {', '.join(missing)}. See docs/windows.md.")
    WORK.mkdir(parents=True, exist_ok=True)
    wheel = pack_wheel(build_extension())
    machine = Machine(WORK)
    install_offline(machine, wheel)
    if command is None:
        with tempfile.TemporaryDirectory() as folder:
            machine.run(machine.programs / "heat.exe", "demo", folder=Path(folder))
        run_tests(machine)
    elif command == "test":
        run_tests(machine, *arguments)
    else:
        machine.run(machine.programs / "heat.exe", command, *arguments)


if __name__ == "__main__":
    if sys.argv[1:] in (["-h"], ["--help"]):
        print(__doc__)
        sys.exit()
    try:
        main(*sys.argv[1:])
    except subprocess.CalledProcessError as failure:
        print(failure, file=sys.stderr)
        sys.exit(failure.returncode)
