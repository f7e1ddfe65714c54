import pytest

from tests.action.hosting import Hosted, library


@pytest.fixture
def empty(tmp_path, monkeypatch):
    """A repository on a mock GitHub."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    hosted = Hosted(tmp_path)
    yield hosted
    hosted.close()


@pytest.fixture
def hosted(empty):
    """The same, with a library that was released as 1.0.0."""
    empty.origin.commit(library("load", "save", version="1.0.0"), "v1.0.0")
    empty.origin.commit({"README.md": "A library.\n"})
    return empty
