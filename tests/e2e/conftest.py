import pytest

from repositories import Server
from scratch import Project


def pytest_configure(config):
    config.addinivalue_line("markers", "once: gains nothing from a second run under sanitizers")


@pytest.fixture
def folder(tmp_path):
    """An empty project that is in no repository."""
    return Project(tmp_path / "project")


@pytest.fixture
def repo(folder):
    """An empty repository, on main."""
    return folder.init()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    return Server(tmp_path_factory.mktemp("server") / "project")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "clone"
