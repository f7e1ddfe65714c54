import os
import subprocess
import sys
from pathlib import Path

import pytest

from semverguard.errors import SemverguardError
from semverguard.source import cache, reader, summaries
from semverguard.source.summarise import module
from tests.cases import api_of, changes_between, read_cases
from tests.support import pyproject

PLAIN = 'def greet(name="é"): ...\n'
INIT = "lib/__init__.py"


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.encode("utf-8-sig"),
        f"# -*- coding: latin-1 -*-\n{PLAIN}".encode("latin-1"),
        f"\n\n\f{PLAIN}".rstrip().encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    api = api_of({INIT: saved})
    assert str(api.surfaces[""]["lib"].members["greet"].signature) == "(name='é')"


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("x = 1\ndef f(:\n", 2),
        ("x = 1\n<<<<<<< HEAD\n", 2),
        ("x = 1\ndef f(:  # as in {{ name }}\n", 2),
        (b"x = '\xff'\n", 1),
        (b"x = 1\0\n", 1),
        ("x = " + "(" * 500 + ")" * 500, 1),
    ],
)
@pytest.mark.parametrize("path", ["lib/io.py", "lib/_impl.py"])
def test_a_broken_file_that_holds_api_is_a_located_error(path, content, line):
    with pytest.raises(SemverguardError, match=rf"^{path}:{line}: .*cannot be parsed"):
        api_of({INIT: "from ._impl import x", "lib/_impl.py": "x = 1", path: content})


def test_a_module_can_be_made_private_by_a_setting(repo):
    template = {
        "lib/templates/app.py": "@name@ = ",
        "lib/core.py": "def f(a): ...\ndef g(): ...",
    }
    repo.commit({INIT: "from .core import f", "lib/core.py": template.pop("lib/core.py")}, "v1.0.0")
    repo.commit({"lib/core.py": "def f(): ...", **template})
    assert "`private`" in repo.run("check").err
    repo.write({"pyproject.toml": '[tool.semverguard]\nprivate = ["lib.templates", "*.core"]'})
    report = repo.run("check", "--format", "json").json
    assert [(change["symbol"], change["also"]) for change in report["changes"]] == [("lib.f", [])]
    assert any("tool.semverguard" in warning for warning in report["warnings"])


@pytest.mark.parametrize("now", ["print 'ready'", "def report(): ...", None])
def test_a_module_that_did_not_parse_in_the_release_is_left_out(repo, now):
    old = {"lib/legacy.py": "print 'ready'", "lib/report.py": "from .legacy import *\nA = 1"}
    repo.commit({INIT: "def f(): ...\ndef g(): ...", "lib/legacy.pyi": "", **old}, "v1.0.0")
    repo.write({INIT: "def f(): ...", "lib/legacy.py": now, "lib/report.py": ""})
    report = repo.run("check", "--format", "json").json
    assert [change["symbol"] for change in report["changes"]] == ["lib.g"]
    assert any("lib.legacy cannot be parsed in v1.0.0" in each for each in report["warnings"])


BAD_STUB = "class Mode:\n    None = 0\ndef run(a): ..."


@pytest.mark.parametrize("now", [None, "class Mode:\n    Off = 0\ndef run(a): ..."])
@pytest.mark.parametrize("bad", [BAD_STUB, "def run(a: (: ..."])
@pytest.mark.parametrize(
    ("stub", "init", "beside"),
    [
        ("lib/_core.pyi", "from ._core import Mode, run", {}),
        ("lib/_core.pyi", "from ._core import *", {}),
        ("lib/core.pyi", "", {}),
        ("lib/core.pyi", "", {"lib/core.py": "class Mode: ...\ndef run(a): ..."}),
    ],
)
def test_a_stub_that_did_not_parse_in_the_release_stops_nothing(repo, stub, init, beside, bad, now):
    repo.commit({INIT: f"{init}\ndef g(): ...", stub: bad, **beside}, "v1.0.0")
    repo.write({INIT: init, stub: now or bad})
    for _ in ("resolved", "from the cache"):
        report = repo.run("check", "--format", "json").json
        breaks = [each["symbol"] for each in report["changes"] if each["level"] == "major"]
        assert breaks == ["lib.g"]
        assert any(f"{stub} cannot be parsed in v1.0.0" in each for each in report["warnings"])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "fault",
    [
        "None = 0",
        "True: int",
        "size: std::size_t",
        "def size(self, from: int) -> int: ...",
        "def size(\n        self, a=1, b\n    ):\n        'Its size.'",
        "@property\n    def size(self) -> <unknown>: ...",
        "def lambda(self): ...",
        "class size(ns::Base):\n        x: int",
    ],
)
def test_the_rest_of_a_stub_that_does_not_parse_is_compared(repo, fault, newline):
    def stub(*methods):
        lines = ["class Grid:", fault, *(f"def {each}: ..." for each in methods)]
        return {"lib/core.pyi": "\n    ".join(lines).replace("\n", newline).encode()}

    repo.commit({INIT: "", **stub("fill(self)", "draw(self, a)")}, "v1.0.0")
    repo.write(stub("draw(self)"))
    changes = repo.run("check", "--format", "json").json["changes"]
    assert sorted((each["rule"], each["symbol"]) for each in changes) == [
        ("member-removed", "lib.core.Grid.fill"),
        ("parameter-removed", "lib.core.Grid.draw"),
    ]


def test_mending_a_stub_adds_and_removes_nothing(repo):
    stub = "size: {}\ndef copy({}): ...\ndef run(a): ..."
    repo.commit({INIT: "", "lib/core.pyi": stub.format("std::size_t", "from")}, "v1.0.0")
    repo.write({"lib/core.pyi": stub.format("int", "source")})
    changes = repo.run("check", "--format", "json").json["changes"]
    assert [(each["rule"], each["symbol"]) for each in changes] == [
        ("signature-revealed", "lib.core.copy")
    ]


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ({"lib/io.pyi": ""}, {"lib/io.pyi": "def f(:"}, "lib/io.pyi:1: (in working tree)"),
        ({"lib/io.py": ""}, {"lib/io.py": "def f(:"}, "lib/io.py:1: (in working tree)"),
        ({}, {"lib/io.py": "def f(:"}, "lib/io.py:1: (in working tree)"),
        ({INIT: "from . import io", "lib/io.py": "def f(:"}, {"lib/io.py": ""}, "(in v1.0.0)"),
    ],
)
def test_a_new_syntax_error_or_one_that_stops_the_whole_package_is_an_error(repo, old, new, error):
    repo.commit({INIT: "def f(): ..."} | old, "v1.0.0")
    repo.write(new)
    result = repo.run("check")
    assert (result.code, f"{error} cannot be parsed" in result.err) == (2, True)


def test_newer_syntax_names_the_command_for_a_newer_python():
    newer = f"3.{sys.version_info.minor + 1}"
    settings = f'[project]\nname = "lib"\nrequires-python = ">={newer}"'
    with pytest.raises(SemverguardError, match=f"looks newer .* uvx --python {newer} "):
        api_of({INIT: "def f(a => 1): ...", "pyproject.toml": settings})


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python reads it")
def test_newer_syntax_is_known_by_its_look():
    with pytest.raises(SemverguardError, match=r"uvx --python 3\.12 "):
        api_of({INIT: "def first[T](items: list[T]) -> T: ..."})


@pytest.mark.parametrize(
    "text",
    [
        'f"{a["b"]}"',
        r"""f'{"\n".join(a)!r:>{a['w']}} {{'""",
        'f"{\n    a  # it\'s {\n}" "b"',
        'rf"\\{f"{f"{a["b"] != 1 = }"}"}"',
        'f"{ {"a": 1}["a"] } \\N{EN DASH} {a["b"]:%H:%M\'}"',
    ],
)
def test_any_python_reads_the_newer_f_strings(text):
    source = f"# it's\nMARK = '{{'\ndef f(a):\n    return {text}\ndef g(): ..."
    members = api_of({INIT: source}).surfaces[""]["lib"].members
    assert (members["MARK"].value, members["g"].location.line) == ("'{'", source.count("\n") + 1)


@pytest.mark.parametrize("text", ['f"{a b}"', 'f"{a["b"]"', 'f"{}"', 'f"{f"{a b}"}"'])
def test_an_f_string_that_no_python_reads_is_an_error(text):
    with pytest.raises(SemverguardError, match=r"^lib/__init__.py:2: .*Mend it"):
        api_of({INIT: f"def f(a):\n    return {text}\n"})


def test_a_name_goes_from_an_open_scope_in_a_stub_that_does_not_parse(repo):
    stub = "class Mode:\n    None = 0\n    def __getattr__(self, name): ...\n"
    repo.commit({INIT: "", "lib/core.pyi": stub + "    def run(self): ..."}, "v1.0.0")
    repo.write({"lib/core.pyi": stub})
    changes = repo.run("check", "--format", "json").json["changes"]
    assert [each["symbol"] for each in changes] == ["lib.core.Mode.run"]


def test_older_syntax_is_not_taken_for_newer():
    with pytest.raises(SemverguardError, match="Mend it"):
        api_of({INIT: "try: pass\nexcept OSError, error: print 1"})


def test_no_code_of_the_project_is_run(tmp_path):
    trace = tmp_path / "trace"
    api_of({INIT: f"def f(a=open({str(trace)!r}, 'w')): ...\nX = open({str(trace)!r}, 'w')"})
    assert not trace.exists()


def test_long_chains_of_bases_and_stars_are_followed():
    def package(parameters):
        classes = "".join(f"class _C{n + 1}(_C{n}): ...\n" for n in range(900))
        last = f"class _C0:\n def f({parameters}): ...\n{classes}class A(_C900): ..."
        chain = {f"lib/_m{n}.py": f"from ._m{n + 1} import *" for n in range(900)}
        return api_of({INIT: "from ._m0 import *", **chain, "lib/_m900.py": last})

    assert changes_between(package("self, a"), package("self")) == ["parameter-removed lib.A.f a"]


def test_a_chain_past_the_limit_is_refused():
    aliases = "".join(f"_a{n + 1} = _a{n}\n" for n in range(20_000))
    with pytest.raises(SemverguardError, match="over the limit of 1,000 links"):
        api_of({INIT: f"def _a0(): ...\n{aliases}f = _a20000"})


def test_a_constant_that_would_be_huge_is_left_unknown():
    members = api_of({INIT: "A = 9**9**9\nB = 'x' * 10**12"}).surfaces[""]["lib"].members
    assert (members["A"].value, members["B"].value) == (None, None)


@pytest.fixture
def varied(repo):
    """A repository whose two releases differ by every one-file case."""
    files = sorted(Path(__file__).parents[1].glob("*/cases/*.txt"))
    cases = [case for file in files for case in read_cases(file) if "[3." not in case.title]
    cases = [case for case in cases if case.old.keys() == case.new.keys() == {INIT}]
    for side, version in (("old", "1.0.0"), ("new", "1.0.1")):
        modules = {f"lib/m{n}.py": getattr(case, side)[INIT] for n, case in enumerate(cases)}
        repo.commit({INIT: "", **modules, **pyproject(version)}, f"v{version}")
    return repo


def test_reports_are_identical_cold_warm_serial_and_parallel(varied, monkeypatch):
    def report(*options):
        return varied.run("check", "--format", "json", *options)

    serial, cold = report("--no-cache"), report()
    assert len(serial.json["changes"]) > 100
    with monkeypatch.context() as patch:
        patch.setattr(summaries, "_BYTES_PER_WORKER", 1)
        patch.setattr(reader, "_FILES_WORTH_A_WORKER", 1)
        patch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2}, raising=False)
        parallel = report("--no-cache")
    monkeypatch.setattr(module, "summarise", None)  # A warm run summarises nothing.
    warm = report()
    Path(os.environ["SEMVERGUARD_CACHE_DIR"], "surfaces-1.sqlite").unlink()
    assert serial == cold == parallel == warm == report()


@pytest.mark.parametrize(
    "edit",
    [
        {"lib/_impl.py": "def f(): ..."},
        {"lib/tests/tools.py": "def g(): ..."},
        {"lib/io.py": None, "lib/_io.py": ""},
    ],
)
def test_a_cached_surface_is_not_used_after_an_edit(repo, edit):
    files = {
        "lib/_impl.py": "def f(a): ...",
        "lib/tests/tools.py": "def g(a): ...",
        "lib/io.py": "",
    }
    repo.commit({INIT: "from ._impl import f\nfrom .tests.tools import g", **files}, "v1.0.0")
    repo.commit()
    assert repo.run("check").code == 0
    repo.write(edit)
    assert repo.run("check").code == 1


def test_the_cache_keeps_apart_what_differs_only_in_requires_python(repo):
    def floor(version):
        return {"pyproject.toml": f'[project]\nname = "lib"\nrequires-python = ">={version}"'}

    old = "import sys\nif sys.version_info < (3, 12):\n    def backport(): ..."
    removed = []
    for major, version in enumerate(("3.11", "3.12", "3.11"), 1):
        repo.commit({INIT: old, **floor(version)}, f"v{major}.0.0")
        repo.commit({INIT: ""}, f"v{major}.0.1")
        changes = repo.run("diff", f"v{major}.0.0", f"v{major}.0.1", "--format", "json").json
        removed.append([change["symbol"] for change in changes["changes"]])
    assert removed == [["lib.backport"], [], ["lib.backport"]]


def test_another_python_shares_no_entries(varied, monkeypatch):
    assert varied.run("check").code == 1
    summarise, read = module.summarise, []
    monkeypatch.setattr(module, "summarise", lambda *given: read.append(given) or summarise(*given))
    assert (varied.run("check").code, read) == (1, [])
    monkeypatch.setattr(sys, "version", "another")
    for user in (reader, summaries):
        monkeypatch.setattr(user, "extractor_id", cache.extractor_id.__wrapped__)
    assert varied.run("check").code == 1
    assert read


def test_a_report_does_not_depend_on_the_hash_seed(varied):
    command = [sys.executable, "-m", "semverguard", "check", "--format", "json", "--no-cache"]
    first, second = (
        subprocess.run(
            command, cwd=varied.path, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True
        ).stdout
        for seed in "12"
    )
    assert first == second != b""
