import shutil
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"


def shared(relative):
    """A file of the data that lies beside the checkout. Skips the test if it is not there."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"needs ../shared/{relative}")
    return path


def program(name):
    """The path of a program. Skips the test if it is not installed."""
    return shutil.which(name) or pytest.skip(f"needs {name}")
