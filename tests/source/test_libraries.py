"""What we know of a library stands in its own file, and is found through one list."""

import ast
import re
import sys
from pathlib import Path

import pytest

from semverguard import source
from semverguard.source import libraries
from tests.cases import Case, changes_in

SOURCE = Path(source.__file__).parent
LIBRARIES = SOURCE / "libraries"
# These hold no library's rules.
SHARED = {"__init__", "protocol", "syntax_hooks", "fields", "named_tuple"}
PACKAGES = {path.stem for path in LIBRARIES.iterdir() if path.stem[0] != "_"} - SHARED
# The model has a word of its own for an enum, so that may stand in an identifier.
IN_IDENTIFIERS = PACKAGES - {"enum"}
# Names that give a library away without its package's.
TELLING = re.compile(
    r"\w*dataclass\w*|model_(config|validator)|Base(Model|Settings)|Field|field_specifiers"
    r"|__(attrs_)?post_init__|_fields_|(Int|Str)?Enum|partial(method)?|total_ordering|_pb2"
)


def mentions_in(code):
    """Where its strings or identifiers name a library. Imports for our own use do not count."""
    nodes = list(ast.walk(ast.parse(code)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    imported = {node.name for node in nodes if isinstance(node, ast.alias)}
    for node in nodes:
        if isinstance(node, ast.Constant) and node not in docstrings:
            text = node.value.decode("latin-1") if isinstance(node.value, bytes) else node.value
            words = re.findall(r"\w+", str(text))
            yield from (word for word in words if word in PACKAGES or TELLING.fullmatch(word))
        elif not isinstance(node, ast.alias):
            for name in {getattr(node, key, None) for key in ("id", "attr", "name", "arg")}:
                words = f"_{name}_".lower()
                if name not in imported and any(f"_{each}_" in words for each in IN_IDENTIFIERS):
                    yield name


def test_the_rest_of_the_reader_names_no_library():
    files = [path for path in SOURCE.rglob("*.py") if LIBRARIES not in path.parents]
    files.remove(SOURCE / "conventions.py")  # It lists the namesakes that are taken for theirs.
    files.remove(SOURCE / "standard_classes.py")  # It lists which stubs are read beforehand.
    found = {path.name: sorted(set(mentions_in(path.read_text("utf-8")))) for path in files}
    assert len(found) > 40
    assert {name: words for name, words in found.items() if words} == {}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('is_model = base == "pydantic.Thing"', ["pydantic"]),
        ('may_matter = b"lazy_loader" in content', ["lazy_loader"]),
        ('options = body.get("model_config")', ["model_config"]),
        ("def _is_attrs_class(cls): ...", ["_is_attrs_class"]),
        ("maker = Maker.PYDANTIC_1", ["PYDANTIC_1"]),
        ('"""As pydantic does."""\nimport msgspec\nmsgspec.json  # Not attrs.', []),
    ],
)
def test_a_mention_is_noticed(code, expected):
    assert list(mentions_in(code)) == expected


def test_every_library_is_listed():
    files = (path for path in LIBRARIES.rglob("*.py") if "\nLIBRARY = " in path.read_text("utf-8"))
    names = [".".join(path.relative_to(LIBRARIES).with_suffix("").parts) for path in files]
    assert sorted(names) == sorted(libraries._FILES)


TABLES = """
from semverguard.source.libraries import fields
from semverguard.source.libraries.protocol import Field, Library, Record

class Tables(Library):
    origins = frozenset({"tables.Row"})

    def record(self, cls):
        own = {
            name: Field(each, fields.parameter_of(each, fields.options_of(each), True))
            for name, each in cls.attributes.items()
        }
        return Record(own, own)

LIBRARY = Tables()
"""


def forget_libraries():
    for function in vars(libraries).values():
        if hasattr(function, "cache_clear"):
            function.cache_clear()


def test_a_new_library_takes_one_file_and_one_line(tmp_path, monkeypatch):
    old = "from tables import Row as _Row\nclass Order(_Row):\n    size: int = 1\n"
    case = Case("", {"lib/__init__.py": old}, {"lib/__init__.py": old.replace(" = 1", "")}, [])
    lost_default = "parameter-made-required lib.Order.__init__ size"
    assert lost_default not in changes_in(case)

    (tmp_path / "tables.py").write_text(TABLES)
    monkeypatch.setattr(libraries, "__path__", [*libraries.__path__, str(tmp_path)])
    monkeypatch.setattr(libraries, "_FILES", (*libraries._FILES, "tables"))
    forget_libraries()
    try:
        assert changes_in(case) == [lost_default]
    finally:
        sys.modules.pop(f"{libraries.__name__}.tables", None)
        forget_libraries()
