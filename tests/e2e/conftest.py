import pytest

from repositories import Server
from scratch import Project


def pytest_ignore_collect(collection_path, config):
    """The quick tests run without NumPy, which these slow files need even to be collected."""
    needs_numpy = collection_path.name in ("test_pipeline.py", "test_statistics.py")
    return needs_numpy and config.option.markexpr == "not slow" or None


@pytest.fixture(autouse=True)
def obey_markers(request, monkeypatch):
    for name in "measures_all", "may_be_undecided":
        monkeypatch.setattr(Project, name, bool(request.node.get_closest_marker(name)))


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
