"""Telling the standard library's names, alike on whichever Python runs us."""

import builtins
import sys

MINORS = range(6, 20)  # Of Python 3. We know nothing of what earlier ones lack.
# Only some supported Pythons have these. Left out, an API reads the same on all of them.
_COME_AND_GONE = """
    aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils imghdr
    imp lib2to3 mailcap msilib nis nntplib ossaudiodev pipes profiling smtpd sndhdr spwd sre_compile
    sre_constants sre_parse sunau telnetlib uu xdrlib
"""
# typeshed drops its tests for a Python once that is out of support. These are the names that
# libraries import most, of those that it can no longer date, by the minor version that
# brought them.
ADDED_EARLIER = {
    7: {
        "__future__": "annotations",
        "contextlib": "AbstractAsyncContextManager AsyncExitStack asynccontextmanager nullcontext",
    },
    8: {
        "functools": "cached_property singledispatchmethod",
        "math": "comb dist isqrt perm prod",
        "shlex": "join",
        "typing": "Final Literal Protocol SupportsIndex TypedDict final get_args get_origin "
        "runtime_checkable",
        "unittest.mock": "AsyncMock",
    },
    9: {
        "argparse": "BooleanOptionalAction",
        "ast": "unparse",
        "asyncio": "to_thread",
        "functools": "cache",
        "importlib.resources": "as_file files",
        "math": "lcm nextafter ulp",
        "types": "GenericAlias",
        "typing": "Annotated",
    },
    10: {
        "contextlib": "AsyncContextDecorator aclosing",
        "dataclasses": "KW_ONLY",
        "importlib.metadata": "EntryPoints PackageMetadata packages_distributions",
        "inspect": "get_annotations",
        "itertools": "pairwise",
        "sys": "orig_argv stdlib_module_names",
        "types": "EllipsisType NoneType NotImplementedType UnionType",
        "typing": "Concatenate ParamSpec ParamSpecArgs ParamSpecKwargs TypeAlias TypeGuard "
        "is_typeddict",
    },
}
# Of the calls that modules often make as they load: the minor version that brought each keyword.
ADDED_KEYWORDS = {
    "dataclasses.dataclass": {"kw_only": 10, "match_args": 10, "slots": 10, "weakref_slot": 11},
    "dataclasses.field": {"kw_only": 10},
}
BUILT_IN = frozenset(dir(builtins))
_MODULES = sys.stdlib_module_names.difference(_COME_AND_GONE.split())


def is_stdlib(name: str) -> bool:
    """Whether a dotted name, or a bare built-in one, belongs to the standard library."""
    top, dot, _ = name.partition(".")
    return top in _MODULES if dot else hasattr(builtins, name)
