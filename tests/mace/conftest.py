import pytest

from tests.mace import stand_in
from tests.support import program


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The folder of the stand-in MACE, with the plug-in installed."""
    program("mono"), program("mcs")
    folder = tmp_path_factory.mktemp("MACE; with, odd näme")
    stand_in.build(folder)
    return folder


@pytest.fixture
def mace(built, tmp_path):
    return stand_in.StandIn(built, tmp_path / "PlugIns")
