"""Builds and drives the stand-in MACE, which loads the real plug-in under Mono."""

import csv
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

_HERE = Path(__file__).parent
TABLE = "HeatBridge.bindings.csv"


def build(folder):
    """Compiles the stand-in into `folder`, and installs the plug-in against it with the real command."""
    compiler = ["mcs", "-langversion:5", "-optimize+", "-codepage:utf8"]
    subprocess.run([*compiler, "-target:library", "-out:BSILib.dll", _HERE / "BSILib.cs"], cwd=folder, check=True)
    sources = [_HERE / name for name in ("Host.cs", "Script.cs", "World.cs")]
    subprocess.run([*compiler, "-r:BSILib.dll", "-out:Host.exe", *sources], cwd=folder, check=True)
    install = ["mace", "install", "--mace-folder", folder, "--plugin-folder", folder / "PlugIns"]
    subprocess.run([sys.executable, "-m", "heat_engine", *install], check=True, stdout=subprocess.DEVNULL)


def _entries(path):
    with path.open(newline="", encoding="utf-8") as file:
        return {row["field"]: row for row in csv.DictReader(file)}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class StandIn:
    """A copy of the installed plug-in in `folder`, with the shipped table and on top of it the stand-in's entries."""

    def __init__(self, built, folder, *, is_complete=True):
        self._built, self.folder = built, folder
        self.address = f"mace://127.0.0.1:{free_port()}"
        shutil.copytree(built / "PlugIns", folder)
        self.connect_to(self.address)
        if is_complete:
            self.bind(_entries(_HERE / "bindings.csv"))

    def connect_to(self, address):
        (self.folder / "HeatBridge.address.txt").write_text(address)

    def bind(self, changes):
        """Changes entries: {field: {heading: text}}."""
        entries = _entries(self.folder / TABLE)
        with (self.folder / TABLE).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, entries["mission"])
            writer.writeheader()
            writer.writerows(
                {"field": field} | entries.get(field, {}) | changes.get(field, {}) for field in entries | changes
            )

    @property
    def report(self):
        return (self.folder / "HeatBridge.report.txt").read_text(encoding="utf-8")

    @contextmanager
    def running(self):
        """Gives a function that has the host obey commands. At the end MACE closes in good order, if it still runs."""
        command = ["mono", self._built / "Host.exe", self.folder / "HeatBridge.dll"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as self.process:
            try:
                yield self._obey
                if self.process.poll() is None:
                    self.process.stdin.close()
                    # Mono's own exit can hang on a background thread, so it is not waited for.
                    assert self.process.stdout.readline().strip() == "closed"
            finally:
                self.process.kill()

    def _obey(self, *commands):
        for command in commands:
            print(command, file=self.process.stdin, flush=True)
            answer = self.process.stdout.readline().strip()
            assert answer, f"the stand-in died of '{command}'"
        return answer
