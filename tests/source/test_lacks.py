"""Whether a release can be imported, where that hangs on its build or on a file with no API."""

import sys

import pytest

from semverguard.source.parsing import limits
from semverguard.source.summarise import module
from tests.support import pyproject, run

HATCH = '[build-system]\nbuild-backend = "hatchling.build"\n[tool.hatch.build]\n'
INIT = {"lib/__init__.py": "def f(): ...\n"}


def settings(text):
    return {"pyproject.toml": pyproject("1.0.0")["pyproject.toml"] + text}


def checked(repo, files, edit):
    repo.commit(pyproject("1.0.0") | INIT | files, "v1.0.0")
    repo.commit(edit)
    return repo.run("diff", "v1.0.0", "HEAD", "--format", "json")


def rules(result):
    return {(change["rule"], change["symbol"]) for change in result.json["changes"]}


@pytest.mark.parametrize("name", ["motor", "_motor"])
@pytest.mark.parametrize("is_listed", [False, True])
def test_a_subpackage_that_the_build_leaves_out(repo, name, is_listed):
    packages = ["lib", f"lib.{name}"] if is_listed else ["lib"]
    edit = {f"lib/{name}/__init__.py": "", "lib/__init__.py": f"import lib.{name}\ndef f(): ..."}
    result = checked(repo, {"setup.py": f"setup(packages={packages})"}, edit)
    assert (("import-broken", "lib") in rules(result)) is not is_listed


@pytest.mark.parametrize(
    "files",
    [
        {".gitignore": "lib/schema.py"},
        {"lib/.gitignore": "/schema/\r\n"},
        {".gitignore": "schema.py"} | settings(HATCH + 'artifacts = ["lib/schema.py"]'),
        settings(HATCH + 'packages = ["lib"]\nforce-include = {"out/s.py" = "lib/schema.py"}'),
    ],
)
def test_the_importer_of_a_generated_module_is_compared(repo, files):
    client = "from lib.schema import stamp\n"
    result = checked(repo, files | {"lib/a.py": client + "def g(): ..."}, {"lib/a.py": client})
    assert rules(result) == {("member-removed", "lib.a.g")}


def test_the_rule_that_ignores_it_may_stand_above_the_project(repo):
    client = "from lib.schema import stamp\n"
    files = pyproject("1.0.0") | INIT | {"lib/a.py": client + "def g(): ..."}
    repo.commit(
        {f"py/{path}": files[path] for path in files} | {".gitignore": "schema.py"}, "v1.0.0"
    )
    repo.commit({"py/lib/a.py": client})
    result = run(repo.path / "py", "diff", "v1.0.0", "HEAD", "--format", "json")
    assert rules(result) == {("member-removed", "lib.a.g")}


def test_an_ignored_module_that_hatch_leaves_out_breaks_the_import(repo):
    files = {".gitignore": "schema.py"} | settings(HATCH)
    result = checked(repo, files, {"lib/__init__.py": "import lib.schema\ndef f(): ..."})
    assert rules(result) == {("import-broken", "lib")}


LOADS = {"lib/__init__.py": "import lib._a\ndef f(): ...", "lib/_a.py": "from ._b import g"}


def test_a_syntax_error_in_a_private_module_that_is_loaded(repo):
    result = checked(repo, LOADS | {"lib/_b.py": "g = 1"}, {"lib/_b.py": "\ndef g() ..."})
    assert result.code == 2
    assert result.err.startswith("lib/_b.py:2: (in HEAD) cannot be parsed")


def test_the_release_that_mends_it_is_compared(repo):
    edit = {"lib/_b.py": "g = 1", "lib/__init__.py": "import lib._a"}
    assert rules(checked(repo, LOADS | {"lib/_b.py": "def g() ..."}, edit)) == {
        ("member-removed", "lib.f")
    }


@pytest.mark.parametrize(
    "edit",
    [
        {"lib/_a.py": "def later():\n    from ._b import g"},
        {"lib/_a.py": "try:\n    from ._b import g\nexcept Exception:\n    pass"},
        settings(f'requires-python = ">=3.{sys.version_info.minor + 1}"'),
        {"lib/_b.py": "type G = int\ng = 1"},
    ],
)
def test_one_that_is_not_loaded_or_may_only_be_too_new(repo, edit):
    result = checked(repo, LOADS | {"lib/_b.py": "g = 1"}, {"lib/_b.py": "def g() ..."} | edit)
    assert rules(result) == set()


NEEDS_CYTHON = "try:\n    import cython\nexcept ImportError:\n    raise ImportError('x')\nN = 3"


@pytest.mark.parametrize(
    ("files", "is_broken"),
    [
        ({}, True),
        ({"lib/_fast.abi3.so": ""}, False),
        ({"setup.py": "setup(ext_modules=cythonize('lib/_*.py'))"}, False),
        ({"setup.py": "setup(ext_modules=cythonize(find()))"}, False),
        ({"setup.py": "setup(ext_modules=cythonize('lib/other.py'))"}, True),
    ],
)
def test_python_that_the_build_compiles(repo, files, is_broken):
    fast = {"lib/__init__.py": "from ._fast import N", "lib/_fast.py": "N = 3"}
    result = checked(repo, fast | files, {"lib/_fast.py": NEEDS_CYTHON})
    assert (("import-broken", "lib") in rules(result)) is is_broken


def test_running_out_of_memory_is_named_and_not_remembered(repo, monkeypatch):
    def exhausted(context):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(module, "_summarise", exhausted)
        patch.setattr(limits, "_MEMORY_PER_BYTE", 2**55)
        result = checked(repo, {"lib/__init__.py": "SHORT_OF_MEMORY = 1"}, {})
    assert result.code == 2
    assert result.err.startswith("lib/__init__.py: ran out of memory")
    assert repo.run("diff", "v1.0.0", "HEAD").code == 0
