"""Which modules are followed for a script."""

import pytest

from semverguard.source.scripts.nearness import worth_following

CLI = {"lib.cli": b"parser.add_argument('--all')"}


@pytest.mark.parametrize(
    "statement",
    [
        "from . import cli",
        "from .import cli",
        "from .cli import main",
        "from lib import (\n    other,  # (why)\n    cli as c,\n)",
        "from lib import other, \\\n    cli",
        "import os, lib.cli",
        "try:\n    from . import cli\nexcept ImportError:\n    pass",
    ],
)
def test_a_module_that_imports_the_parser_is_run(statement):
    near, loaded = worth_following(CLI | {"lib.plugin": statement.encode()}, ())
    assert near == loaded == {"lib.cli", "lib.plugin"}


def test_a_namesake_in_another_package_leads_nowhere():
    assert worth_following(CLI | {"lib.web.views": b"from . import cli"}, ())[0] == {"lib.cli"}


def test_an_import_in_a_function_does_not_have_the_whole_project_run():
    texts = {"lib.test": b"def test():\n    from . import cli", "lib.core": b"from . import test"}
    near, loaded = worth_following(CLI | texts, ())
    assert (near - loaded, loaded) == ({"lib.core"}, {"lib.cli", "lib.test"})
