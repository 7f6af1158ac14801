"""Installs heat_engine in each way that users do, into a clean environment outside the checkout, and runs the demo.

Each way compiles the engine, which takes minutes. The git install takes the last commit, not the working tree.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WAYS = ("offline", "sdist", "git")
PLACES_IN_PACKAGE = {"python/heat_engine": "", "plugins/mace": "sources/mace/plugin/"}


class Environment:
    """A new virtual environment, with a working folder that holds nothing else."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        venv.create(folder / "venv", with_pip=True)
        self.programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")

    def run(self, program: str, *arguments: str | Path, alone: bool = False) -> str:
        """Runs one of its programs and returns the output. With `alone`, nothing else is on the PATH."""
        search_path = [str(self.programs), *([] if alone else os.get_exec_path())]
        variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        variables["PATH"] = os.pathsep.join(search_path)
        command = [shutil.which(program, path=self.programs) or self.programs / program, *arguments]
        return subprocess.check_output(command, cwd=self.folder, env=variables, encoding="utf-8")


def install_offline(environment: Environment, bundle: Path | None) -> None:
    if bundle is None:
        bundle = environment.folder / "offline"
        subprocess.run([sys.executable, ROOT / "run.py", "bundle", bundle], check=True)
    options = ("--isolated", "--no-cache-dir", "--no-index", "--find-links", bundle.resolve())
    environment.run("pip", "install", *options, "heat-engine[parquet,kafka]", alone=True)


def install_sdist(environment: Environment) -> None:
    builder = Environment(environment.folder / "builder")
    builder.run("pip", "install", "build")
    builder.run("python", "-m", "build", "--sdist", "--outdir", builder.folder, ROOT)
    environment.run("pip", "install", next(builder.folder.glob("*.tar.gz")))


def install_from_git(environment: Environment) -> None:
    environment.run("pip", "install", f"git+{ROOT.as_uri()}")


def package_files() -> dict[str, Path]:
    """All that an install must hold beside the extension: each file's place in the package, and its source."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    return {
        place + name: ROOT / folder / name
        for folder, place in PLACES_IN_PACKAGE.items()
        for name in subprocess.check_output(listing, cwd=ROOT / folder, encoding="utf-8").split("\0")[:-1]
    }


def missing_files(environment: Environment) -> list[str]:
    package = Path(environment.run("python", "-c", "import heat_engine; print(*heat_engine.__path__)").strip())
    if not package.resolve().is_relative_to(environment.folder.resolve()):
        sys.exit(f"heat_engine was imported from {package}, outside the new environment")
    return [name for name in package_files() if not (package / name).is_file()]


def check(way: str, bundle: Path | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        environment = Environment(Path(folder))
        if way == "offline":
            install_offline(environment, bundle)
        elif way == "sdist":
            install_sdist(environment)
        else:
            install_from_git(environment)
        if missing := missing_files(environment):
            sys.exit(f"{way}: the install lacks {', '.join(missing)}")
        environment.run("heat", "demo", alone=True)
        environment.run("heat", "info", "demo.mcap", alone=True)
    print(f"{way}: installed, and the demo gave a whole recording", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.check_installs", description=__doc__)
    parser.add_argument("ways", nargs="*", metavar="WAY", help=f"{', '.join(WAYS)} (default: all)")
    parser.add_argument("--bundle", type=Path, help="an offline folder to check, in place of gathering one")
    options = parser.parse_args()
    if unknown := set(options.ways) - set(WAYS):
        parser.error(f"the ways are {', '.join(WAYS)}, not {', '.join(sorted(unknown))}")
    for way in options.ways or WAYS:
        check(way, options.bundle)


if __name__ == "__main__":
    main()
