import subprocess
import sys
from contextlib import contextmanager


def _command(arguments):
    return [sys.executable, "-m", "heat_engine", *map(str, arguments)]


def heat(*arguments, status=0, **options):
    """Runs the real command to its end and checks its exit status."""
    done = subprocess.run(_command(arguments), capture_output=True, encoding="utf-8", timeout=120, **options)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


@contextmanager
def start_heat(*arguments, **options):
    """Runs the real command beside the test, and kills it if it outlives the block."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(_command(arguments), encoding="utf-8", **pipes | options) as process:
        try:
            yield process
        finally:
            process.kill()
