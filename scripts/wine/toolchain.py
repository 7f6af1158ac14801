"""Compiles for 64-bit Windows on Linux without Microsoft's SDK: Rust's MSVC target, linked against MinGW's runtime.

The result is for tests only. Wheels for users are built on Windows, with MSVC.
"""

import shutil
import subprocess
from pathlib import Path

TARGET = "x86_64-pc-windows-msvc"
COMPILER = "x86_64-w64-mingw32-gcc"
ARCHIVER = "x86_64-w64-mingw32-ar"

# The import libraries that Rust's standard library and mimalloc ask the linker for by name.
SYSTEM_LIBRARIES = "advapi32 bcrypt dbghelp kernel32 ntdll psapi shell32 user32 userenv ws2_32"

# What MSVC's runtime calls a symbol, and what MinGW's does.
SYNONYMS = {"__chkstk": "___chkstk_ms", "__image_base__": "__ImageBase", "_DllMainCRTStartup": "DllMainCRTStartup"}

# Symbols that only MSVC's runtime has. Their addresses are taken, and their contents never read.
PLACEHOLDERS = r"""
int _fltused = 0;
const void *type_info_vtable __asm__("\"??_7type_info@@6B@\"") = 0;
"""


def conda_install(folder: Path, package: str, platform: str) -> None:
    """Unpacks a conda-forge package and what it needs into a folder, unless that has been done."""
    if not any(folder.glob(f"conda-meta/{package.replace('=', '-')}*.json")):
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--platform", platform]
        subprocess.run(["micromamba", "create", *options, "--prefix", str(folder), package], check=True)


def compile_c(source: str, output: Path, *options: str) -> None:
    subprocess.run([COMPILER, "-x", "c", "-", "-o", output, *options], input=source, text=True, check=True)


def cargo_variables(folder: Path) -> dict[str, str]:
    """Sets the toolchain up in a folder. Returns the environment in which `cargo --target TARGET` uses it."""
    rust_version = subprocess.check_output(["rustc", "--version"], text=True).split()[1]
    sysroot = folder / f"rust-{rust_version}"
    conda_install(sysroot, f"rust-std-{TARGET}={rust_version}", "linux-64")

    libraries = folder / "libraries"
    libraries.mkdir(exist_ok=True)
    for name in SYSTEM_LIBRARIES.split():
        shutil.copy(_mingw_file(f"lib{name}.a"), libraries / f"{name}.lib")
    # The libc crate asks for this one, whose functions MinGW has elsewhere.
    subprocess.run([ARCHIVER, "rcs", libraries / "legacy_stdio_definitions.lib"], check=True)
    placeholders = libraries / "placeholders.o"
    compile_c(PLACEHOLDERS, placeholders, "-c")
    # From an archive the linker takes only the entry point that it needs: a library's or a program's.
    entry_points = libraries / "entry_points.a"
    subprocess.run([ARCHIVER, "rcs", entry_points, _mingw_file("dllcrt2.o"), _mingw_file("crt2.o")], check=True)
    # For an MSVC target the cc crate passes lib.exe's options to any archiver but one of this name.
    archiver = libraries / "llvm-ar"
    archiver.unlink(missing_ok=True)
    archiver.symlink_to(shutil.which(ARCHIVER) or ARCHIVER)

    link_arguments = [
        "-lldmingw",
        "/nodefaultlib",
        *(f"/alternatename:{msvc}={mingw}" for msvc, mingw in SYNONYMS.items()),
        placeholders,
        entry_points,
        *(_mingw_file(f"lib{name}.a") for name in ("mingw32", "mingwex", "ucrt", "gcc")),
    ]
    flags = [f"--sysroot={sysroot}", f"-L{libraries}", "-Clinker=rust-lld"]
    return {
        "CARGO_ENCODED_RUSTFLAGS": "\x1f".join([*flags, *(f"-Clink-arg={argument}" for argument in link_arguments)]),
        f"CC_{TARGET}": COMPILER,
        f"CFLAGS_{TARGET}": "-D_UCRT",
        f"AR_{TARGET}": str(archiver),
        "PYO3_NO_PYTHON": "1",
        "PYO3_BUILD_EXTENSION_MODULE": "1",
    }


def _mingw_file(name: str) -> Path:
    return Path(subprocess.check_output([COMPILER, f"-print-file-name={name}"], text=True).strip()).resolve()
