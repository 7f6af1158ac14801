"""A Windows machine in a folder: a Wine prefix, Windows CPython, and a virtual environment."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath

from scripts.wine.toolchain import compile_c, conda_install

PYTHON_VERSION = "3.11"

LIBRARY_OVERRIDES = (
    "mscoree,mshtml=",  # Wine would offer to download Mono and Gecko.
    "winedbg.exe=",  # A crash must end the process, not wait for a debugger.
    "wbemprox=",  # Python's platform module reaches an unimplemented function through WMI.
    "ucrtbase=n,b",  # NumPy needs complex functions that only Microsoft's C runtime has. Python comes with it.
)

# Rust's standard library seeds its hash maps with this function, which Wine 8 lacks.
PROCESS_PRNG = """
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
"""


def windows_path(path: Path) -> str:
    return str(PureWindowsPath("Z:", path))


class Machine:
    """Sets up whatever the folder does not hold yet."""

    def __init__(self, folder: Path) -> None:
        self.programs = folder / "venv" / "Scripts"
        self.python = self.programs / "python.exe"
        prefix = folder / "prefix"
        # Linux's settings for Python and pip mean nothing there.
        self.variables = {
            name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "PYTHON", "VIRTUAL_ENV"))
        } | {
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": ";".join(LIBRARY_OVERRIDES),
            "WINEPATH": windows_path(self.programs),
            "LC_ALL": "C.UTF-8",  # Wine turns file names into UTF-16 by the locale.
        }
        random_source = prefix / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll"
        if not random_source.exists():
            self.run("winecfg", "-v", "win10")
            # Without a display, only this driver lets a program make a window.
            self.run("reg", "add", r"HKCU\Software\Wine\Drivers", "/v", "Graphics", "/d", "null", "/f")
            compile_c(PROCESS_PRNG, random_source, "-shared")
        if not (self.programs / "pip.exe").exists():
            conda_install(folder / "python", f"python={PYTHON_VERSION}", "win-64")
            self.run(folder / "python" / "python.exe", "-m", "venv", windows_path(self.programs.parent))

    def run(self, *command: str | Path, folder: Path | None = None, variables: Mapping[str, str] = {}) -> None:
        """Runs a Windows program. Raises CalledProcessError if it fails."""
        # Wine's services would inherit the pipe below and hold it open, so they are started first.
        quiet = subprocess.DEVNULL
        subprocess.run(["wine", "cmd", "/c", "exit"], env=self.variables, stdin=quiet, stdout=quiet, stderr=quiet)
        # Windows Python cannot start with a Linux file as its output, but it can with a pipe.
        with subprocess.Popen(
            ["wine", *command],
            cwd=folder,
            env={**self.variables, **variables},
            stdin=quiet,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
        ) as process:
            assert process.stdout
            with os.fdopen(sys.stdout.fileno(), "wb", buffering=0, closefd=False) as output:
                shutil.copyfileobj(process.stdout, output)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
