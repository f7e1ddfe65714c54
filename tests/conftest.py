import os

import pytest

from semverguard.releases.tag_job import TAG_VARIABLES
from tests.support import Repo


@pytest.fixture(autouse=True)
def _own_environment(tmp_path_factory, monkeypatch):
    """Keep the developer's cache, git settings and terminal settings out of every test."""
    monkeypatch.setenv("SEMVERGUARD_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
    for name in (
        "GIT_DIR",
        "GIT_INDEX_FILE",
        "GIT_WORK_TREE",
        "NO_COLOR",
        "COLUMNS",
        "VIRTUAL_ENV",
        "CI",
        "TF_BUILD",
        *TAG_VARIABLES,
        "SEMVERGUARD_DEBUG",
    ):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def repo(tmp_path):
    """An empty git repository."""
    return Repo(tmp_path / "repo")
