"""`--confirm`: what importing the two sides settles, adds and leaves alone."""

import os
import sys
import zipfile

import pytest

from semverguard.live import imported
from tests.support import pyproject, run, write

INIT = "lib/__init__.py"
SERVES = "def __getattr__(name):\n    if name[::-1] in {!r}.split():\n        return len\n"
SERVES += "    raise AttributeError(name)\n"
MADE = (
    "class Widget: ...\nfor name in {!r}.split():\n    exec(f'Widget.{{name}} = lambda self: 1')\n"
)
NEEDS_WIRE = {"pyproject.toml": '[project]\nname = "lib"\nversion = "1"\ndependencies = ["wire"]\n'}


@pytest.fixture
def diff(tmp_path, monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)

    def report(old, new, *options):
        for name, files in (("old", old), ("new", new)):
            write(
                tmp_path / name,
                pyproject("1.0.0") | ({INIT: files} if type(files) is str else files),
            )
        return run(
            tmp_path, "diff", "./old", "./new", "--confirm", "--format", "json", *options
        ).json

    return report


def found(report):
    return {(each["rule"], each["symbol"]) for each in report["changes"]}


def indented(text):
    return "".join(f"    {line}\n" for line in text.splitlines())


@pytest.mark.parametrize(
    ("served", "changes"), [("nips", set()), ("rehto", {("member-removed", "lib.spin")})]
)
def test_a_modules_getattr_is_asked(diff, served, changes):
    assert found(diff("def spin(): ...", SERVES.format(served))) == changes


@pytest.mark.parametrize(
    ("fallback", "rule"),
    [
        (SERVES.format("nips").replace("(name):", "(self, name):"), None),
        (SERVES.format("rehto").replace("(name):", "(self, name):"), "member-removed"),
        ("def __getattr__(self, name):\n    return getattr(self._inner, name)", "unverifiable"),
    ],
)
def test_a_classes_getattr_is_asked_unless_it_needs_an_instance(diff, fallback, rule):
    report = diff("class Widget:\n    def spin(self): ...", f"class Widget:\n{indented(fallback)}")
    assert found(report) == ({(rule, "lib.Widget.spin")} if rule else set())


MODES = """
import enum
class Mode(enum.Enum):
    FAST = 1
    SAFE = 2
"""
BY_PREFIX = """
def __getattr__(name):
    for prefix in {!r}:
        if name.startswith(prefix) and name[len(prefix):] in Mode.__members__:
            return Mode[name[len(prefix):]]
    raise AttributeError(name)
"""


@pytest.mark.parametrize(
    ("kept", "lost"),
    [
        ("", {"MODE_FAST", "MODE_SAFE", "M_FAST", "M_SAFE"}),
        (BY_PREFIX.format(["MODE_"]), {"M_FAST", "M_SAFE"}),
        ("for _p in ('MODE_', 'M_'):\n    exec(f'{_p}FAST = {_p}SAFE = 1')", set()),
    ],
    ids=["deleted", "narrowed", "replaced"],
)
def test_the_names_that_a_lost_getattr_suggests_are_asked_for(diff, kept, lost):
    report = diff(MODES + BY_PREFIX.format(["MODE_", "M_"]), MODES + kept)
    assert found(report) == {("member-removed", f"lib.{name}") for name in lost}


def test_a_lost_getattr_that_suggests_no_name_stays_in_doubt(diff):
    old = "class Proxy:\n    def __getattr__(self, name):\n        return self._data[name]"
    assert found(diff(old, "class Proxy: ...")) == {("unverifiable", "lib.Proxy.__getattr__")}


@pytest.mark.parametrize(("kept", "lost"), [("A = B = 0", []), ("A = 0", ["lib.B"])])
def test_the_names_that_lost_code_made_are_seen(diff, kept, lost):
    old = "globals().update(dict.fromkeys(map(chr, (65, 66)), 0))"
    removed = {symbol for rule, symbol in found(diff(old, kept)) if rule != "member-added"}
    assert sorted(removed) == lost


def test_a_doubt_that_a_missing_dependency_keeps_open_asks_for_it(diff):
    old, new = (NEEDS_WIRE | {INIT: f"import wire\n{code}"} for code in (SERVES.format("a"), ""))
    [change] = diff(old, new)["changes"]
    assert (change["rule"], change["suspected"]["step"]) == ("unverifiable", "python")


def test_a_removal_that_is_none_at_run_time_is_dropped(diff):
    old = "class Widget:\n    def spin(self): ...\n    def stop(self): ...\n"
    assert found(diff(old, MADE.format("spin"))) == {("member-removed", "lib.Widget.stop")}


def test_generated_names_come_and_go(diff):
    assert found(diff(MADE.format("spin stop"), MADE.format("stop turn"))) == {
        ("member-removed", "lib.Widget.spin"),
        ("member-added", "lib.Widget.turn"),
    }


def test_a_generated_signature_is_compared(diff):
    made = "def _make():\n    space = {{}}\n    exec('def f({}): ...', globals(), space)\n"
    made += "    return space['f']\nspin = _make()\n"
    report = diff(made.format("speed, turns"), made.format("speed"))
    assert found(report) == {("parameter-removed", "lib.spin")}


@pytest.mark.parametrize(
    "lost",
    [
        {INIT: "import json\nfrom os import getcwd, sep\n"},
        {INIT: "from errno import *\nfrom math import *\n"},
        {INIT: "for item in (1, 2): pass\n"},
        {INIT: "__all__ = []\nexec('def spin(): ...')\n"},
        {INIT: "", "lib/_inner.py": "exec('def spin(): ...')\n"},
        {INIT: "", "lib/tests/__init__.py": "exec('def spin(): ...')\n"},
    ],
)
def test_what_was_never_public_does_not_become_so(diff, lost):
    kept = {path: "__all__ = []" if "__all__" in text else "" for path, text in lost.items()}
    assert found(diff(lost, kept)) == set()


def test_a_name_of_another_platform_stays_removed(diff):
    report = diff("import sys\nif sys.platform == 'none':\n    def spin(): ...\n", "")
    assert found(report) == {("member-removed", "lib.spin")}


@pytest.mark.parametrize(
    ("code", "error"),
    [("x = 1\n{}['tiny']", "KeyError: 'tiny'"), ("import os\nos._exit(3)", "exit status 3")],
)
def test_a_module_that_now_fails_is_import_broken(diff, code, error):
    old, new = ({INIT: "", "lib/tools.py": text} for text in ("x = 1", f"x = 1\n{code}"))
    [change] = diff(old, new)["changes"]
    assert (change["rule"], change["symbol"]) == ("import-broken", "lib.tools")
    assert (error in change["message"], change["location"]["path"]) == (True, "lib/tools.py")


def test_where_neither_imports_the_doubt_stays(diff):
    widget = "import wire\nclass Widget(wire.Base):\n    pass\n"
    report = diff(
        NEEDS_WIRE | {INIT: widget + "    def spin(self): ..."}, NEEDS_WIRE | {INIT: widget}
    )
    assert found(report) == {("unverifiable", "lib.Widget.spin")}
    assert any("No module named 'wire'" in each for each in report["warnings"])


def test_a_new_requirement_that_is_not_installed_is_no_break(diff):
    report = diff("", NEEDS_WIRE | {INIT: "import wire\n"})
    assert "import-broken" not in {rule for rule, _ in found(report)}


def test_dependencies_come_from_the_named_environment(diff, tmp_path):
    write(tmp_path / "site", {"wire.py": "exec('class Base:\\n    def spin(self): ...')\n"})
    widget = "import wire\nclass Widget(wire.Base):\n    pass\n"
    old = widget + "    def spin(self): ...\n    def stop(self): ...\n"
    report = diff(NEEDS_WIRE | {INIT: old}, NEEDS_WIRE | {INIT: widget}, "--python", "site")
    assert found(report) == {("member-removed", "lib.Widget.stop")}


def test_an_installed_copy_never_answers(diff, tmp_path, monkeypatch):
    hook = (
        "import importlib.util, sys\n"
        "class Editable:\n"
        "    def find_spec(self, name, path, target=None):\n"
        "        if name == 'lib.tools':\n"
        "            return importlib.util.spec_from_file_location(name, __file__)\n"
        "sys.meta_path.insert(0, Editable())\n"
    )
    write(tmp_path / "site", {"sitecustomize.py": hook, INIT: "def spin(): ..."})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    report = diff({INIT: "def spin(): ...", "lib/tools.py": ""}, "")
    assert found(report) == {("member-removed", "lib.spin"), ("member-removed", "lib.tools")}


def test_the_code_gets_no_secrets(diff, tmp_path, monkeypatch):
    for name in ("GITHUB_TOKEN", "SEMVERGUARD_INPUT_TOKEN", "PIP_INDEX_URL", "GITHUB_OUTPUT"):
        monkeypatch.setenv(name, "s3cret")
    seen = tmp_path / "seen"
    diff("", f"import os as _os\nopen({str(seen)!r}, 'w').write(repr(_os.environ))\n")
    assert ("PATH" in seen.read_text(), "s3cret" in seen.read_text()) == (True, False)


def test_a_side_that_hangs_is_stopped_and_doubted(diff, monkeypatch):
    monkeypatch.setattr(imported, "TIME_LIMIT", 4)
    report = diff("", "import time\ntime.sleep(600)\n")
    assert found(report) == {("unverifiable", "lib")}
    assert any("took over 4 s" in each for each in report["warnings"])


def test_a_side_that_needs_building_is_no_break_and_asks_for_wheels(diff):
    files = {"setup.py": "", "src/fast.c": ""}
    report = diff(files | {INIT: ""}, files | {INIT: "from . import _fast\n"})
    assert found(report) == set()
    assert any("give wheels" in each for each in report["warnings"])


def test_wheels_are_unpacked_whole_and_within_their_folder(tmp_path):
    def wheel(version, names):
        path = tmp_path / f"lib-{version}-py3-none-any.whl"
        code = "import pkgutil\n_names = pkgutil.get_data('lib', 'names.bin').decode()\n"
        code += "for _name in _names.split():\n"
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(INIT, code + "    exec(f'def {_name}(): ...')\n")
            archive.writestr("lib/names.bin", names)
            archive.writestr(
                f"lib-{version}.dist-info/METADATA", f"Name: lib\nVersion: {version}\n"
            )
            archive.writestr(f"{'../' * 20}{tmp_path.as_posix()}/escaped", "")
        return path

    report = run(tmp_path, "diff", wheel(1, "a b"), wheel(2, "a"), "--confirm", "--format", "json")
    assert found(report.json) == {("member-removed", "lib.b")}
    assert not (tmp_path / "escaped").exists()


def test_a_checkout_imports_without_what_its_build_adds_and_is_left_as_it_was(repo):
    settings = '[project]\nname = "lib"\ndynamic = ["version"]\n'
    settings += '[tool.setuptools_scm]\nversion_file = "src/lib/_version.py"\n'
    head = "import importlib.metadata as _m\nfrom ._version import version as _v\n"
    head += "from . import _made\n_m.version('lib')\n"
    files = {"pyproject.toml": settings, ".gitignore": "_made.py\n", "src/lib/_made.py": ""}
    repo.commit(files | {f"src/{INIT}": head + MADE.format("spin stop")}, "v1.0.0")
    repo.write({f"src/{INIT}": head + MADE.format("stop")})
    before = repo.git("status", "--porcelain", "--ignored")
    report = repo.run("check", "--confirm", "--python", sys.executable, "--format", "json").json
    assert (found(report), report["verdict"]) == ({("member-removed", "lib.Widget.spin")}, "fail")
    assert repo.git("status", "--porcelain", "--ignored") == before


def test_without_the_flag_no_code_runs(repo, tmp_path):
    mark = os.fspath(tmp_path / "ran")
    repo.commit(pyproject("1.0.0") | {INIT: f"open({mark!r}, 'w')\ndef spin(): ...\n"}, "v1.0.0")
    repo.write({INIT: f"open({mark!r}, 'w')\n" + SERVES.format("nips")})
    repo.run("check")
    assert not (tmp_path / "ran").exists()
