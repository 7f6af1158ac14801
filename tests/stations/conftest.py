import pytest

from tests.stations.broker import MISSING, running_broker


@pytest.fixture(scope="package")
def broker(tmp_path_factory):
    if MISSING:
        pytest.skip(MISSING)
    with running_broker(tmp_path_factory.mktemp("broker")) as running:
        yield running


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """The default spool is under the home folder."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    return folder
