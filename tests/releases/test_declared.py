import pytest

from semverguard import SemverguardError
from semverguard.project.files import Project
from semverguard.releases.declared import declared_version
from semverguard.releases.readers import Readers
from semverguard.trees.tree import MemoryTree

INIT = "lib/__init__.py"
DYNAMIC = '[project]\nname = "lib"\ndynamic = ["version"]\n'
DECOY = {INIT: "__version__ = '9.9'"}


def declared(files, **options):
    tree = MemoryTree({path: text.encode() for path, text in files.items()}, "HEAD")
    found = declared_version(Project(tree), Readers(cache=False), **options)
    return found and str(found.version)


def dynamic(table):
    return {"pyproject.toml": DYNAMIC + table}


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": '[project]\nversion = "1.2.3"', **DECOY},
        {"pyproject.toml": '[project]\nversion = "1.2.3"\n[tool.setuptools_scm]'},
        {"pyproject.toml": '[tool.poetry]\nversion = "1.2.3"', **DECOY},
        {"setup.cfg": "[metadata]\nversion = 1.2.3", **DECOY},
        {"setup.cfg": "[metadata]\nversion = file: V", "V": "\ufeffv1.2.3\r\n", **DECOY},
        {"setup.cfg": "[metadata]\nversion = attr: lib.V", f"src/{INIT}": "V = (1, 2, 3)"},
        {"setup.py": "V = '1.2.3'\nsetup(version=V)", **DECOY},
        {"setup.py": "setup(version='')", INIT: "__version__ = '1.2.3'"},
        dynamic('[tool.hatch.version]\npath = "./lib/a.py"') | {"lib/a.py": "VERSION = '1.2.3'"},
        dynamic('[tool.pdm.version]\nsource = "file"\npath = "a.py"')
        | {"a.py": "__version__: str = '1.2.3'"},
        dynamic('[tool.setuptools.dynamic]\nversion = {attr = "lib.meta.NUMBER"}')
        | {"lib/meta.py": "NUMBER = '1.2.3'", **DECOY},
        dynamic('[tool.setuptools.dynamic]\nversion = {file = ["a.txt"]}')
        | {"a.txt": "# The version\n\n1.2.3\n"},
        dynamic("") | {"lib.py": "__version__ = version = '1.2.3'"},
        {INIT: "from ._about import V as __version__", "lib/_about.py": "V = '1.2.3'"},
        {INIT: "from lib.meta import __version__", "lib/meta.py": "__version__ = '1.2.3'"},
        {INIT: "VERSION = '4.0'", "lib/_version.py": "version = '1.2.3'"},
        {INIT: "version = '1.2.3'"},
        dynamic('[build-system]\nbuild-backend = "maturin"')
        | {"Cargo.toml": '[a]\nversion = "9"\n[package]\r\nname = "a"\r\n\r\nversion = "1.2.3"'},
        dynamic('[build-system]\nbuild-backend = "mesonpy"')
        | {"meson.build": "project('lib', 'c',\n  meson_version: '1.1',\n  version : '1.2.3')"},
        {"pyproject.toml": '[project]\nversion = {from = "x"}', INIT: "__version__ = '1.2.3'"},
        {INIT: "V = (1, 2, 3)\n__version__ = '.'.join(map(str, V))"},
        {INIT: "V = (1, 2, 3)\n__version__ = '%d.%d.%d' % V"},
        {INIT: "V = (1, 2, 3, 'final', 0)\n__version__ = get_version(V)"},
        {INIT: "A = 1\nB = 2\n__version__ = f'{A}.{B}.3'"},
        {INIT: "__version__ = '1.2'\n__version__ = __version__ + '.3'"},
        {INIT: "__version__ = 'unknown'", "VERSION": "1.2.3\n"},
    ],
)
def test_where_a_version_is_declared(files):
    assert declared(files) == "1.2.3"


@pytest.mark.parametrize(
    "files",
    [
        {},
        dynamic("[tool.setuptools_scm]") | DECOY,
        dynamic('[tool.hatch.version]\nsource = "vcs"') | DECOY,
        dynamic('[tool.pdm.version]\nsource = "scm"') | DECOY,
        dynamic('[build-system]\nrequires = ["setuptools-scm>=8"]') | DECOY,
        {"setup.py": "setup(use_scm_version=True)", **DECOY},
        {
            "pyproject.toml": '[tool.poetry]\nversion = "0.0.0"\n'
            "[tool.poetry-dynamic-versioning]\nenable = true"
        },
        {INIT: "try:\n    __version__ = version('lib')\nexcept Exception:\n    __version__ = '0'"},
        {INIT: "V = (1, 2, 3)\n__version__ = '.'.join(map(str, V[:2]))"},
        {INIT: "from . import __version__"},
        {INIT: "print 'old'"},
    ],
)
def test_no_version_is_guessed(files):
    assert declared(files) is None


def test_the_version_file_setting_comes_first():
    files = {"Cargo.toml": '[package]\nname = "lib"\nversion = "1.2.3-rc.1"', **DECOY}
    assert declared(files, version_file="Cargo.toml") == "1.2.3rc1"


def test_a_bad_version_names_its_file():
    with pytest.raises(SemverguardError, match=r'^pyproject.toml: \(in HEAD\) "1.x" is not'):
        declared({"pyproject.toml": '[project]\nversion = "1.x"'})
