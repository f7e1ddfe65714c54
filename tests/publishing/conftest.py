import pytest

from tests.action.conftest import empty, hosted  # noqa: F401
from tests.publishing.support import installed_from


@pytest.fixture(autouse=True)
def _installed_from_github(monkeypatch):
    installed_from(monkeypatch)
