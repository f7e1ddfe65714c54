"""Compiled modules cannot be read, so a change to what they are made from is a doubt."""

import tarfile
import zipfile

import pytest

from semverguard.project.files import Project
from semverguard.source.native import summarise
from semverguard.source.unread import has_uncompiled_module
from semverguard.trees.tree import MemoryTree
from tests.support import pyproject, run, write

INIT = {"lib/__init__.py": "def f(): ...\n"}
ENTRY = "PyMODINIT_FUNC\nPyInit_tree(void) {\n  return make();\n}\n"
MATURIN = '[build-system]\nbuild-backend = "maturin"\n'
CRATE = {"Cargo.toml": '[package]\nname = "lib"\n', "src/lib.rs": "fn parse() {}\n"}


def settings(text):
    return {"pyproject.toml": pyproject("1.0.0")["pyproject.toml"] + text}


def setup(extension):
    return {"setup.py": f"setup(packages=['lib'], ext_modules=[{extension}])\n"}


def doubted(report):
    assert {change["rule"] for change in report["changes"]} <= {"unverifiable"}
    return [change["symbol"] for change in report["changes"]]


def after(repo, files, edit):
    repo.commit(pyproject("1.0.0") | files, "v1.0.0")
    repo.commit(edit)
    return doubted(repo.run("diff", "v1.0.0", "HEAD", "--format", "json").json)


C = {"src/tree.c": '#include "node.h"\nint parse;\n', "src/node.h": "int a;\n", "x/y.c": "int y;"}
CYTHON = {
    "lib/tree.pyx": 'include "node.pxi"\nfrom .base cimport Base\ndef parse(): ...\n',
    "lib/tree.pxd": "cdef int a\n",
    "lib/node.pxi": "def render(): ...\n",
    "lib/base.pxd": "cdef class Base: pass\n",
    "lib/other.pxi": "def other(): ...\n",
}
MESON = "py.extension_module('tree', {}, install: true, subdir: 'lib')"
EXT_MODULES = '[[tool.setuptools.ext-modules]]\nname = "lib.tree"\nsources = ["src/tree.c"]\n'
RUST = '[[tool.setuptools-rust.ext-modules]]\ntarget = "lib.tree"\n'
# Each with the files that the module is made from, and those that it is not.
BUILDS = {
    "cython": (
        CYTHON,
        ["lib/tree.pyx", "lib/tree.pxd", "lib/node.pxi", "lib/base.pxd"],
        ["lib/other.pxi"],
    ),
    "a template": ({"lib/tree.pyx.in": "x = 1\n"}, ["lib/tree.pyx.in"], []),
    "what cython made": (
        CYTHON | {"lib/tree.c": ENTRY} | setup("Extension('lib.tree', ['lib/tree.c'])"),
        ["lib/tree.pyx"],
        ["lib/tree.c"],
    ),
    "setup.py": (
        C | setup("Extension('lib.tree', ['src/tree.c'])"),
        ["src/tree.c", "src/node.h"],
        ["x/y.c"],
    ),
    "computed sources": (
        C | {"tests/t.c": ""} | setup("Pybind11Extension('lib.tree', glob('*/*.c'))"),
        ["x/y.c"],
        ["tests/t.c"],
    ),
    "a computed name": ({"src/t.c": ENTRY} | setup("Extension(name, files)"), ["src/t.c"], []),
    "pyproject.toml": (C | settings(EXT_MODULES), ["src/node.h"], ["x/y.c"]),
    "meson": (C | {"src/meson.build": MESON.format("files('tree.c')")}, ["src/node.h"], ["x/y.c"]),
    "meson's variables": (C | {"meson.build": MESON.format("['src/tree.c', more]")}, ["x/y.c"], []),
    "cmake": (C | {"CMakeLists.txt": "pybind11_add_module(tree src/tree.c)"}, ["src/tree.c"], []),
    "maturin": (
        CRATE
        | {"benches/b.rs": ""}
        | settings(MATURIN + '[tool.maturin]\nmodule-name = "lib.tree"'),
        ["src/lib.rs"],
        ["benches/b.rs", "Cargo.toml"],
    ),
    "setuptools-rust": (CRATE | settings(RUST), ["src/lib.rs"], []),
    "RustExtension": (CRATE | setup("RustExtension('lib.tree')"), ["src/lib.rs"], []),
}


@pytest.mark.parametrize("build", BUILDS)
def test_only_a_modules_own_sources_put_it_in_doubt(repo, build):
    files, own, others = BUILDS[build]
    assert after(repo, INIT | files, {path: f"{files[path]}\nmore = 1" for path in others}) == []
    for path in own:
        repo.commit({path: f"{files[path]}\nmore = 1"})
        report = repo.run("diff", "v1.0.0", "HEAD", "--format", "json").json
        assert doubted(report) == ["lib.tree"]
        assert path in report["changes"][0]["message"]
        repo.write({path: files[path]})


@pytest.mark.parametrize(
    ("path", "old", "new", "is_same"),
    [
        ("a.pyx", "def f(): ...  # a\n", "# b\r\n\r\ndef f(): ...\r\n", True),
        ("a.pyx", 'def f():\n  """a"""\n  pass', 'def f():\n  """b\nc"""\n  pass', True),
        ("a.pyx", "# a\ndef f(): ...\n", "# a\rdef f(): ...\r", True),
        ("a.pyx", "x = '#a'", "x = '#b'", False),
        ("a.pyx", 'x = """\n#a"""', 'x = """\n#b"""', False),
        ("a.pyx", "class A:\n  x = 1\n  y = 1", "class A:\n  x = 1\ny = 1", False),
        ("a.pyx", "# cython: binding=True", "# cython: binding=False", False),
        ("a.c", "int a; // a", "/* b\n c */\n  int a;", True),
        ("a.c", 'f("//a");', 'f("//b");', False),
        ("a.c", 'c = \'"\'; f("/*"); a; /**/', 'c = \'"\'; f("/*"); b; /**/', False),
        ("a.h", '#define V "1.0.0"', '#define V "1.0.1"', True),
        ("a.rs", "/// a\nfn f<'a>(x: &'a str) {} // it's", "fn f<'a>(x: &'a str) {}", True),
    ],
)
def test_comments_and_the_version_do_not_count(path, old, new, is_same):
    before, later = (summarise(path, text.encode()).digest for text in (old, new))
    assert (before == later) is is_same


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"lib/__init__.py": "from ._core import f"}, ["lib"]),
        ({"lib/__init__.py": "from ._core import *"}, ["lib"]),
        ({"lib/a.py": "from . import _core\nf = _core.f"}, ["lib.a"]),
        ({"lib/a.py": "import lib._core as _c\nclass A(_c.Base): ..."}, ["lib.a"]),
        ({"lib/_b.py": "from ._core import *", "lib/__init__.py": "from ._b import f"}, ["lib"]),
        (
            {"lib/__init__.py": "try:\n from ._core import f\nexcept ImportError:\n def f(): ..."},
            ["lib"],
        ),
        ({"lib/a.py": "from ._core import g\ndef f(): return g()"}, []),
        ({"lib/__init__.py": "from ._core import f", "lib/_core.pyi": "def f(): ..."}, []),
        ({"lib/__init__.py": "from ._core import f", "lib/__init__.pyi": "def f(): ..."}, []),
    ],
)
@pytest.mark.parametrize("source", ["lib/_core.pyx", "src/core.c"])
def test_a_private_module_counts_where_public_names_come_from_it(repo, source, files, expected):
    build = setup(f"Extension('lib._core', ['{source}'])")
    assert after(repo, INIT | build | files | {source: "a"}, {source: "b"}) == expected


def test_the_extensions_of_a_vendored_project_are_not_ours(repo):
    vendored = {
        "third/setup.py": "",
        "third/meson.build": MESON.format("'a.c'"),
        "third/a.c": ENTRY,
    }
    assert after(repo, INIT | setup("") | vendored, {"third/a.c": ENTRY + "int more;"}) == []


def test_a_stub_is_read_in_its_place(repo):
    assert after(repo, INIT | CYTHON | {"lib/tree.pyi": ""}, {"lib/node.pxi": ""}) == []


@pytest.mark.parametrize(("edit", "expected"), [({}, []), ({"lib/node.pxi": ""}, ["lib.tree"])])
def test_a_new_stub_does_not_show_what_the_old_side_had(repo, edit, expected):
    assert after(repo, INIT | CYTHON, {"lib/tree.pyi": ""} | edit) == expected


def test_sources_that_only_move(repo):
    files = INIT | CYTHON
    assert after(repo, files, dict.fromkeys(files) | {f"src/{p}": files[p] for p in files}) == []


def test_an_extension_that_is_no_longer_built(repo):
    assert after(repo, INIT | BUILDS["setup.py"][0], setup("")) == ["lib.tree"]


@pytest.mark.parametrize(("stub", "expected"), [({}, ["lib"]), ({"lib.pyi": ""}, [])])
def test_a_project_with_no_python(repo, stub, expected):
    assert after(repo, CRATE | settings(MATURIN) | stub, {"src/lib.rs": ""}) == expected


def test_an_edit_to_a_tagged_commit_is_not_its_own_baseline(repo):
    repo.commit(pyproject("1.0.0") | INIT | CYTHON, "v1.0.0")
    repo.write({"lib/node.pxi": ""})
    assert doubted(repo.run("check", "--format", "json").json) == ["lib.tree"]


def wheel(folder, version, files):
    path = folder / f"lib-{version}-cp311-abi3-any.whl"
    metadata = {f"lib-{version}.dist-info/METADATA": f"Name: lib\nVersion: {version}\n"}
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in (INIT | metadata | files).items():
            archive.writestr(name, text)
    return path


@pytest.mark.parametrize(
    ("both", "edit", "expected"),
    [
        ({}, {}, []),
        ({}, {"lib/tree.abi3.so": "two"}, ["lib.tree"]),
        ({}, {"lib/_other.abi3.so": "two"}, []),
        ({"lib/tree.py": ""}, {"lib/tree.abi3.so": "two"}, []),
        (CYTHON, {"lib/tree.abi3.so": "two"}, []),
        (CYTHON, {"lib/node.pxi": "x = 1"}, ["lib.tree"]),
        ({"lib/tree.pyx": CYTHON["lib/tree.pyx"]}, {"lib/tree.abi3.so": "two"}, ["lib.tree"]),
    ],
)
def test_between_wheels(tmp_path, both, edit, expected):
    files = {"lib/tree.abi3.so": "one", "lib/_other.abi3.so": "one"} | both
    sides = wheel(tmp_path, "1.0.0", files), wheel(tmp_path, "1.0.1", files | edit)
    assert doubted(run(tmp_path, "diff", *sides, "--format", "json").json) == expected


def test_a_binary_cannot_be_held_against_source(repo, tmp_path):
    repo.commit(pyproject("1.0.1") | INIT | BUILDS["setup.py"][0])
    old = wheel(tmp_path, "1.0.0", {"lib/tree.abi3.so": "one"})
    assert doubted(repo.run("diff", old, "HEAD", "--format", "json").json) == ["lib.tree"]


@pytest.mark.parametrize(("edit", "expected"), [("// a\nint a;", []), ("int b;", ["lib.tree"])])
def test_an_sdist_is_held_against_the_repository(repo, tmp_path, edit, expected):
    files = pyproject("1.0.0") | INIT | BUILDS["setup.py"][0]
    write(tmp_path / "lib-1.0.0", files)
    with tarfile.open(tmp_path / "lib-1.0.0.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "lib-1.0.0", "lib-1.0.0")
    repo.commit(files | {"src/node.h": edit})
    report = repo.run("diff", tmp_path / "lib-1.0.0.tar.gz", "HEAD", "--format", "json").json
    assert doubted(report) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        *((files, True) for files, _, _ in BUILDS.values()),
        ({"tests/t.c": ENTRY, "setup.py": ""}, False),
        (CRATE | settings(MATURIN + '[tool.maturin]\nbindings = "bin"'), False),
    ],
)
def test_what_needs_a_build(files, expected):
    tree = MemoryTree({path: text.encode() for path, text in (INIT | files).items()}, "tree")
    assert has_uncompiled_module(Project(tree)) is expected
