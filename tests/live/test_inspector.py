import sys

import pytest

from semverguard.errors import SemverguardError
from semverguard.live.inspector import NotImportableError, inspect_packages
from semverguard.model.api import Binding, CallStyle, Form, Kind, Role
from tests.support import write

CORE = '''
import abc, contextlib, enum, os, typing
from json import loads

T = typing.TypeVar("T")
TOKEN = os.environ.get("PATH")

class Mode(enum.Enum):
    READ = 1

class _Base(abc.ABC):
    def inherited(self, a, /, *, b: typing.Optional[int] = None) -> "list[str]": ...
    @abc.abstractmethod
    def must(self): ...

class Store(_Base, KeyError):
    def __init__(self, mode=Mode.READ, env=os.environ, tags={"b", "a"}): ...
    def __len__(self): ...
    def __repr__(self): ...
    def __eq__(self, other): ...
    @classmethod
    async def open(cls, path): ...
    @staticmethod
    def make(size): ...
    @contextlib.contextmanager
    def locked(self): yield
    @property
    def size(self): ...

Store.Same = Store

class Point(typing.NamedTuple):
    x: int
    y: int = 0

class Options(typing.TypedDict, total=False):
    depth: int

class _Compiled:
    """area(shape: geo::Shape<int, 2>, arg1: int, unit: str = 'a, b') -> float"""
    __name__ = "area"
    __signature__ = "hidden"
    def __call__(self): ...

area = _Compiled()
'''
FILES = {
    "pkg/__init__.py": "import sys\nfrom .core import Store\nfrom . import core as old, gone\n"
    "del gone\nprint('noise')\nopen('litter', 'w').close()\n"
    "globals()['MADE'.lower()] = lambda x: x\n",
    "pkg/core.py": CORE,
    "pkg/gone.py": "",
    "pkg/lazy.py": "__all__ = ['one']\none = 1\ntwo = 2\n",
    "pkg/extra.py": "import a_dependency_that_is_missing\n",
    "pkg/tests/__init__.py": "raise SystemExit\n",
    "pkg/wire.py": "from google.protobuf.duration_pb2 import Duration as Duration\n",
}


def inspect(folder, files, timeout=60, python=None):
    write(folder, files)
    return inspect_packages(["pkg"], [folder], python, timeout)


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    return inspect(tmp_path_factory.mktemp("project"), FILES)


def test_public_names(api):
    surface = api.surfaces[""]
    assert set(surface["pkg"].members) == {"Store", "core", "extra", "lazy", "made", "old", "wire"}
    assert set(surface["pkg.core"].members) == {
        "Mode",
        "Options",
        "Point",
        "Store",
        "TOKEN",
        "area",
    }
    assert (set(surface["pkg.lazy"].members), set(surface["pkg.lazy"].importable)) == (
        {"one"},
        {"two"},
    )
    alias = surface["pkg"].members["old"]
    assert (alias.role, alias.origin, "pkg.old" in surface) == (
        Role.MODULE_ALIAS,
        "pkg.core",
        False,
    )


def test_a_submodule_that_fails_to_import_is_a_warning(api):
    assert ["pkg.extra failed to import" in warning for warning in api.warnings] == [True]


def test_classes(api):
    store = api.surfaces[""]["pkg.Store"]
    members = store.members
    assert (store.bases[:3], store.hashable) == (("pkg.core._Base", "abc.ABC", "KeyError"), False)
    assert ("__len__" in members, "__repr__" in members, "args" in members) == (True, False, False)
    assert str(members["inherited"].signature) == "(a, /, *, b: int | None = None) -> list[str]"
    assert (members["open"].binding, members["open"].style) == (Binding.CLASS, CallStyle.ASYNC)
    assert (members["make"].binding, str(members["make"].signature)) == (Binding.STATIC, "(size)")
    assert members["locked"].style is CallStyle.CONTEXT_MANAGER
    assert (members["must"].role, members["size"].writable) == (Role.ABSTRACT, False)


def test_forms(api):
    surface = api.surfaces[""]
    assert surface["pkg.core.Mode"].members["READ"].value == "1"
    assert surface["pkg.core.Point"].fields == ("x", "y")
    assert str(surface["pkg.core.Point"].members["__init__"].signature) == "(x: int, y: int = 0)"
    assert surface["pkg.core.Options"].members["depth"].role is Role.OPTIONAL_KEY
    duration = surface["pkg.wire.Duration"]
    assert (duration.form, duration.members["nanos"].type) == (Form.PROTO, "optional int32")


def test_nothing_of_the_environment_is_recorded(api):
    token = api.surfaces[""]["pkg.core"].members["TOKEN"]
    assert (token.kind, token.type, token.value) == (Kind.ATTRIBUTE, "str", None)
    constructor = api.surfaces[""]["pkg.Store"].members["__init__"].signature
    assert str(constructor) == "(mode=<Mode.READ>, env=<_Environ object instance>, tags={'a', 'b'})"


def test_a_generated_docstring_gives_the_signature(api):
    parameters = api.surfaces[""]["pkg.core"].members["area"].signature.parameters
    expected = [("shape", None), ("arg1", None), ("unit", "'a, b'")]
    assert [(each.name, each.default) for each in parameters] == expected


def test_the_import_leaves_no_trace(tmp_path, capfd):
    inspect(tmp_path, FILES)
    files = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")}
    assert (files, capfd.readouterr()) == (set(FILES), ("", ""))


def test_a_search_path_that_leads_back_to_the_package_ends(tmp_path):
    source = "import os\n__path__.append(os.path.dirname(__path__[0]))\n"
    assert list(inspect(tmp_path, {"pkg/__init__.py": source}).surfaces[""]) == ["pkg"]


def test_a_submodule_counts_although_its_sibling_imported_it_first(tmp_path):
    files = {"pkg/__init__.py": "", "pkg/a.py": "from . import b\n", "pkg/b.py": ""}
    assert list(inspect(tmp_path, files).surfaces[""]) == ["pkg", "pkg.a", "pkg.b"]


def test_another_librarys_module_is_entered_when_it_is_named(tmp_path):
    other = {"other/__init__.py": "from other._a import run", "other/_a.py": "def run(job): ..."}
    write(tmp_path, other | {"pkg.py": "import other as plugin"})
    surface = inspect_packages(["pkg", "pkg.plugin"], [tmp_path], None, 60).surfaces[""]
    assert str(surface["pkg.plugin"].members["run"].signature) == "(job)"


def test_a_metaclass_lends_its_methods(tmp_path):
    source = "class _Meta(type):\n    def find(cls, key): ...\nclass A(metaclass=_Meta): ...\n"
    find = inspect(tmp_path, {"pkg.py": source}).surfaces[""]["pkg.A"].members["find"]
    assert (find.binding, str(find.signature)) == (Binding.CLASS, "(key)")


def test_a_lingering_thread_holds_nothing_up(tmp_path):
    source = "import threading\nthreading.Thread(target=threading.Event().wait).start()\nx = 1\n"
    assert list(inspect(tmp_path, {"pkg.py": source}).surfaces[""]["pkg"].members) == ["x"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("raise ValueError('no GPU')", "pkg failed: 'ValueError: no GPU'"),
        ("import os; os._exit(0)", "exit status 0"),
        ("import os; os.kill(os.getpid(), 9)", "signal 9|exit status 9"),
        ("input()", "EOFError"),
    ],
)
def test_crashes_are_errors(tmp_path, source, message):
    with pytest.raises(SemverguardError, match=message):
        inspect(tmp_path, {"pkg.py": source})


def test_the_time_limit(tmp_path):
    with pytest.raises(SemverguardError, match=r"took over 0\.5 s"):
        inspect(tmp_path, {"pkg.py": "import time; time.sleep(600)"}, timeout=0.5)


def test_missing_things_are_named(tmp_path):
    with pytest.raises(NotImportableError, match=r"No module named 'pkg'.*--python"):
        inspect(tmp_path, {}, python=sys.executable)
    with pytest.raises(SemverguardError, match="is not a program"):
        inspect(tmp_path, {}, python=str(tmp_path / "python"))
