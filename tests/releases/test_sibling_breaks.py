import pytest

from tests.support import run

CORE = """\
def helper(a): ...
class Base:
    def run(self): ...
    def stop(self): ...
"""
SUBCLASS = "import core as _core\nclass App(_core.Base): ...\n"
RE_EXPORT = 'from core import helper\n__all__ = ["helper"]\n'
NO_HELPER, NO_STOP = CORE.replace("helper", "aid"), CORE.replace("stop", "halt")


def project(name, version, code, *needs):
    settings = f'[project]\nname = "{name}"\nversion = "{version}"\ndependencies = {list(needs)}\n'
    return {f"{name}/pyproject.toml": settings, f"{name}/{name}/__init__.py": code}


def release(repo, app, *needs, more=None):
    root = {"pyproject.toml": '[tool.semverguard]\nprojects = ["*"]\n'}
    files = root | project("core", "1.0.0", CORE) | project("app", "1.0.0", app, *needs)
    repo.commit(files | (more or {}), "core-v1.0.0", "app-v1.0.0")


def report(repo):
    return run(repo.path / "app", "check", "--format", "json").json


def changes(repo):
    found = (each for each in report(repo)["changes"] if "requirement" not in each["rule"])
    return {(each["rule"], each["symbol"]) for each in found}


@pytest.mark.parametrize(
    ("app", "core", "expected"),
    [
        ("from core import helper as _helper", NO_HELPER, {("import-broken", "app")}),
        (RE_EXPORT, CORE.replace("(a)", "()"), {("parameter-removed", "app.helper")}),
        ("from core import *", NO_HELPER, {("member-removed", "app.helper")}),
        (SUBCLASS, NO_STOP, {("member-removed", "app.App.stop")}),
        (SUBCLASS, NO_HELPER, set()),
        (SUBCLASS, CORE + "    def more(self): ...", set()),
        ("from core import Base\ndef f(): ...", NO_STOP, set()),
    ],
)
def test_a_break_reaches_the_projects_that_use_it(repo, app, core, expected):
    release(repo, app, "core")
    repo.write(project("core", "2.0.0", core) | project("app", "1.0.1", app, "core"))
    assert changes(repo) == expected


@pytest.mark.parametrize(
    ("needs", "is_reached"),
    [
        (["core>=1,<2"], False),
        (["Core==1.0.0"], False),
        (["core~=1.0"], False),
        (["core>=2"], True),
        (["core>=3"], True),
        (["core==2.1.0"], True),
        ([], True),
    ],
)
def test_a_bound_keeps_the_earlier_sibling(repo, needs, is_reached):
    release(repo, SUBCLASS, "core>=1,<2")
    repo.commit(project("core", "2.0.0", NO_STOP) | project("app", "1.0.1", SUBCLASS, *needs))
    assert (("member-removed", "app.App.stop") in changes(repo)) is is_reached


def test_what_only_a_sibling_beyond_the_bound_has_cannot_be_imported(repo):
    release(repo, "", "core<2")
    app = project("app", "1.0.1", "from core import aid as _aid", "core<2")
    repo.commit(project("core", "2.0.0", NO_HELPER) | app)
    assert changes(repo) == {("import-broken", "app")}


def test_a_break_comes_through_a_project_in_between(repo):
    app = "import mid as _mid\nclass App(_mid.App): ..."
    release(repo, app, "mid", more=project("mid", "1.0.0", SUBCLASS, "core"))
    repo.commit(project("core", "2.0.0", NO_STOP) | project("app", "1.0.1", app, "mid"))
    assert changes(repo) == {("member-removed", "app.App.stop")}


@pytest.mark.parametrize(("method", "rules"), [("stop", set()), ("own", {"member-removed"})])
def test_the_sibling_settles_what_its_class_may_supply(repo, method, rules):
    release(repo, SUBCLASS.replace(" ...", f"\n    def {method}(self): ..."), "core")
    repo.commit(project("app", "1.0.1", SUBCLASS, "core"))
    assert {rule for rule, _ in changes(repo)} == rules


def test_a_name_moves_to_the_sibling_and_is_imported_back(repo):
    release(repo, 'def helper(a): ...\n__all__ = ["helper"]', "core")
    repo.commit(project("app", "1.0.1", RE_EXPORT, "core"))
    assert changes(repo) == set()


def test_projects_that_share_a_namespace(repo):
    def shared(core):
        files = {"core/src/ns/core/__init__.py": core}
        return files | {"app/src/ns/app/__init__.py": "from ns.core import helper as _helper"}

    release(repo, "", "core", more=shared(CORE))
    repo.commit(shared(NO_HELPER) | project("app", "1.0.1", "", "core"))
    assert changes(repo) == {("import-broken", "ns.app")}


def test_a_module_that_the_siblings_build_makes(repo):
    release(repo, "", "core")
    made = {"core/setup.py": "setup(ext_modules=[Extension('core.fast', ['f.c'])])", "core/f.c": ""}
    repo.commit(made | project("app", "1.0.1", "import core.fast", "core"))
    assert changes(repo) == set()


def test_a_sibling_that_cannot_be_read_is_named(repo):
    release(repo, SUBCLASS, "core")
    repo.commit(project("core", "1.0.1", "def (") | project("app", "1.0.1", SUBCLASS, "core"))
    assert "core/core/__init__.py:1" in report(repo)["warnings"][0]
