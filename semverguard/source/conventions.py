"""The guesses from a spelling. Each is asked only where the code that is at hand says nothing.

Add none where the code can be read: that a name sounds like something proves nothing.
"""

import re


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
CALLABLE_MAKERS = ("partial", "partialmethod", "lru_cache", "cache", "wraps", "MethodType")
COROUTINE_RUNNERS = ("run", "run_until_complete")
FIELD_SPECIFIERS = ("Field", "field")
METACLASS_NAME = re.compile("meta", re.IGNORECASE)  # If it is called with a name, bases and a body.
METACLASS_HELPER_SUFFIX = "_metaclass"  # `class Table(with_metaclass(Meta, Base))`
# A handler for one of these takes what a base's constructor raises for bad arguments.
REFUSAL_ERRORS = frozenset({"ValidationError", "ValueError", "Exception", "BaseException"})

# The marks, in a line that does not parse, of a file that some tool fills in. Nobody imports it.
TEMPLATE_MARK = re.compile(r"\{\{ *[\w.]+[^{}]*\}\}|\{%[- ]|\$\{\w+\}|^\s*<%")
