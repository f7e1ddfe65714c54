"""What a test most likely gives, where the code does not say.

The set-up that leads is Linux and CPython, with current releases of every optional dependency,
and no special environment variable or test run.
"""

import ast
import re

from semverguard.model.spelling import dotted
from semverguard.source.summarise.syntax import last_name, text_of

_LEADING_SYSTEM = re.compile(r"linux2?|posix|cpython", re.IGNORECASE)
_OTHER_SYSTEM = r"\w*bsd|win(dows|32)?|cygwin|darwin|mac_?os|osx|sunos|pypy|jython|emscripten"
_OF_OTHER_BUILDS = ("frozen", "_MEIPASS", "pypy_version_info", "getwindowsversion")  # In `sys`.
_WORDS = r"(?:^|_)(?:{})(?:_|$)"
_IS_OTHER_SYSTEM = re.compile(_OTHER_SYSTEM, re.IGNORECASE)
_TURNS_ROUND = re.compile(_WORDS.format("not?|non|without|missing|unavailable"), re.IGNORECASE)
_UNLIKELY = re.compile(_WORDS.format(f"{_OTHER_SYSTEM}|lt|le|docs?|sphinx|py2"), re.IGNORECASE)
_LIKELY = re.compile(_WORDS.format("has|have|available|installed|gte?|ge"), re.IGNORECASE)


def guess(test: ast.expr) -> bool | None:
    match test:
        case ast.Call(callee) | ast.Subscript(callee) if _reads_environment(callee):
            return False
        case ast.Call(ast.Name("getattr" | "hasattr"), [ast.Name("sys"), key, *_]):
            return False if text_of(key) in _OF_OTHER_BUILDS else None
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE() as op]):
            is_version = "version" in ast.unparse(left).lower()
            return isinstance(op, ast.Gt | ast.GtE) if is_version else None
        case ast.Compare(_, [ast.Eq() | ast.NotEq() as op], [right]) if word := text_of(right):
            # One word of several: an `else` covers more set-ups.
            return bool(_LEADING_SYSTEM.fullmatch(word)) is isinstance(op, ast.Eq)
        case ast.Compare(ast.Constant("pytest" | "sphinx"), [ast.In() | ast.NotIn() as op]):
            return isinstance(op, ast.NotIn)  # Among the modules, or the command's arguments.
        case ast.Compare(left, [ast.In() | ast.NotIn() as op], [right]):
            words = [text_of(each) or "" for each in getattr(right, "elts", ())]
            is_other = words and all(map(_IS_OTHER_SYSTEM.fullmatch, words))
            is_switch = "true" in words and any(map(_reads_environment, ast.walk(left)))
            is_unlikely = is_other or is_switch or _reads_environment(right)
            return isinstance(op, ast.NotIn) if is_unlikely else None
        case ast.Name() | ast.Attribute() | ast.Call(args=[]):
            name = last_name(getattr(test, "func", test))
            if not _TURNS_ROUND.search(name):
                return True if _LIKELY.search(name) else False if _UNLIKELY.search(name) else None
    return None


def _reads_environment(node: ast.AST) -> bool:
    return not {"environ", "getenv"}.isdisjoint(dotted(node).split("."))
