"""The guesses from a spelling. Each is asked only where the code that is at hand says nothing.

Add none where the code can be read: that a name sounds like something proves nothing.
"""

import re

from semverguard.model.api import CallStyle


def _word_of(alternatives: str) -> re.Pattern[str]:
    """Finds one of them between the underscores of a name."""
    return re.compile(rf"(?:^|_)(?:{alternatives})(?:_|$)", re.IGNORECASE)


# Which branch leads, where the test depends on another module or on the machine. The set-up that
# leads is CPython on Linux, with current optional dependencies, and no test run or special switch.
LEADING_SYSTEM = re.compile(r"linux2?|posix|cpython", re.IGNORECASE)
OTHER_SYSTEM = re.compile(
    r"\w*bsd|win(dows|32)?|cygwin|darwin|mac_?os|osx|sunos|pypy|jython|emscripten", re.IGNORECASE
)
SYS_OF_OTHER_BUILDS = ("frozen", "_MEIPASS", "pypy_version_info", "getwindowsversion")
DEVELOPMENT_TOOLS = ("pytest", "sphinx")  # As in `"pytest" in sys.modules`.
SETTLED_FLAGS = {"PY2": False, "PY3": True, "TYPE_CHECKING": False}
TYPE_CHECKER_FLAGS = ("TYPE_CHECKING", "MYPY")
LIKELY_FLAG = _word_of("has|have|available|installed|gte?|ge")  # HAS_SSL
UNLIKELY_FLAG = _word_of(f"{OTHER_SYSTEM.pattern}|lt|le|docs?|sphinx|py2")  # IS_PYPY, NUMPY_LT_2
NEGATED_FLAG = _word_of("not?|non|without|missing|unavailable")  # Neither of those two holds.
PYTHON_VERSION_NAME = re.compile(r"_*py(thon)?_?ver(sion)?(_info)?", re.IGNORECASE)
ANY_VERSION_NAME = re.compile("version", re.IGNORECASE)  # It is taken to be a late one.

# A value that changes with every release, so that nothing made from it counts as fixed.
RELEASE_VERSION_NAME = re.compile(r"_*version(_info|_tuple)?_*", re.IGNORECASE)
RELEASE_NUMBER = re.compile(r"\d\.\d")  # Not a schema's version, such as 2 or "v1".

# Deprecation, where the warning's class or the function that raises it is in another module.
DEPRECATION_CATEGORY = re.compile(r"Deprecat|FutureWarning|RemovedIn")
DEPRECATION_WARNER = re.compile(
    r"_*((warn|emit|issue)_deprecat(ed|ion)(_\w+)?|deprecat(e|ed|ion)(_warn\w*)?)"
)
# A docstring's note with one of these words deprecates a part of the function only.
NOTE_ABOUT_A_PARAMETER = re.compile(
    r"\b(parameters?|arguments?|keywords?|options?|passing)\b", re.IGNORECASE
)

# What a function of another module does, by the last part of its name.
LAZY_LOADER = re.compile(r"lazy|deprecat\w*module", re.IGNORECASE)  # If it is given `__name__`.
NAMESPACE_READERS = frozenset(  # They add nothing to the `globals()` that they are given.
    {"sorted", "list", "set", "tuple", "dict", "len", "eval", "__import__", "get_type_hints"}
    | {"format", "format_map", "getattr", "hasattr", "getmembers", "testmod", "dir"}
)
# A class under one of these puts its members into its module. With the words for a report.
EXPORTING_DECORATORS = {"global_enum": "a global enum"}
CALLABLE_MAKERS = ("partial", "partialmethod", "lru_cache", "cache", "wraps", "MethodType")
COROUTINE_RUNNERS = ("run", "run_until_complete")
FIELD_SPECIFIERS = ("Field", "field", "ib", "attrib", "attr")
ANNOTATED_SPECIFIER = "Field"  # How the name of one that counts inside `Annotated` ends.
METACLASS_NAME = re.compile("meta", re.IGNORECASE)  # If it is called with a name, bases and a body.
METACLASS_HELPER_SUFFIX = "_metaclass"  # `class Table(with_metaclass(Meta, Base))`
# A handler for one of these takes what a base's constructor raises for bad arguments.
REFUSAL_ERRORS = frozenset({"ValidationError", "ValueError", "Exception", "BaseException"})

# The marks, in a line that does not parse, of a file that some tool fills in. Nobody imports it.
TEMPLATE_MARK = re.compile(r"\{\{ *[\w.]+[^{}]*\}\}|\{%[- ]|\$\{\w+\}|^\s*<%")

# A decorator's last name. It is asked where no library knows it, and its body does not tell.
PROPERTIES = re.compile(
    r".*(propert(y|ies)|memoized_attr\w*|lazy_?attr\w*)|reify|[gs]etter"
    r"|(cached|lazy|class|static)_?prop|computed_field",
    re.IGNORECASE,
)
# The function becomes an object that a framework calls, so its parameters are not the callers'.
MAKES_AN_OBJECT = ("command", "group", "fixture")
CALL_STYLES = {
    "contextmanager": CallStyle.CONTEXT_MANAGER,
    "asynccontextmanager": CallStyle.ASYNC_CONTEXT_MANAGER,
}
# Called with a function, these give back something that is called, or read, in its place.
WRAPS_ITS_ARGUMENT = {"staticmethod", "classmethod", "property", "abstractmethod", *CALL_STYLES}
WRAPS_ITS_ARGUMENT |= {"cached_property", "lru_cache", "cache", "singledispatch"}
MARKS_ABSTRACT = "abstract"
MARKS_RUNTIME_CHECKABLE = "runtime"
ADDS_A_METACLASS = "metaclass"
ADDS_TO_ALL = ("public.public",)
DEPRECATES = re.compile(r"(?<!un)(?<!not_)deprecat|obsolete", re.IGNORECASE)
# With either of these two, it deprecates a parameter and not the function.
RENAMES = re.compile(r"alias|renam")
ABOUT_PARAMETERS = re.compile(
    r"param|arg|kw|option|positional|keyword|signature|default", re.IGNORECASE
)
KEEPS_OLD_CALLS = re.compile(r"deprecat|renam|alias|legacy|compat|positional", re.IGNORECASE)
KEEPS_OLD_POSITIONS = re.compile(r"positional|nonkeyword|keyword_only")
# In `@renamed(old_name="a", since="1.2")` the keywords are the decorator's, not the function's.
SHIM_OPTIONS = re.compile(
    r"^(old|new|since|remov|deprecat|alternative|pending|stacklevel|category|mapping|reason)"
    r"|(name|args?|params?|version|message|msg|warning)$"
)

# Namesakes of a library's own names, such as backports and copies. `*` stands for any text.
DATACLASS_MAKERS = frozenset({"*dataclass*"})
ENUM_BASES = frozenset({"*.Enum", "*.IntEnum", "*.StrEnum", "*.ReprEnum", "*.Flag", "*.IntFlag"})
TOTAL_ORDERING = frozenset({"*total_ordering*"})
PATCHERS = frozenset({"patch", "patch_to", "*.patch", "*.patch_to"})

# What a model's `alias_generator` makes of a field's name.
MAKES_PASCAL_CASE = re.compile(r"pascal", re.IGNORECASE)
MAKES_CAMEL_CASE = re.compile(r"camel", re.IGNORECASE)

# What a function raises or calls. Other exceptions are signals, such as `Exit` or `SkipNode`.
FAILURES = re.compile(r"Error|Exception$|Warning|Removed|Deprecat|(Not|Un)(supp|Supp|avail|Avail)")
NEVER_RETURNS = re.compile(r"(?:^|[._])(?:re)?(?:raise|exit|quit|abort|fail|throw)(?:_\w*)?$")
LEFT_TO_SUBCLASSES = "NotImplemented"  # How the name of what a hook raises begins.
EXITS = ("exit",)  # In the handler of an import that failed.
GIVES_AN_AWAITABLE = re.compile(r"asyncio\.(?!run$)")
GIVES_A_MANAGER = re.compile(r"contextlib\.|tempfile\.|open")

# The names of modules and attributes.
TEST_FILES = re.compile(r"^test_|_tests?$")
TEST_MODULES = ("tests", "conftest")
GENERATED_SUFFIX = re.compile(r"_pb2.*")  # `order_pb2` is built from `order.proto`.


def is_class_name(name: str) -> bool:
    """`Response` or `URL`, but neither `response_class` nor `HANDLER`."""
    return name[:1].isupper() and not (name.isupper() and len(name) > 3)


def is_generic_name(name: str) -> bool:
    """`Mapping[key]` and `list[key]` are types. `TABLE[key]` and `table[key]` look something up."""
    is_built_in = name in ("list", "dict", "set", "frozenset", "tuple", "type", "IO")
    return is_built_in or (name[:1].isupper() and not name.isupper())
