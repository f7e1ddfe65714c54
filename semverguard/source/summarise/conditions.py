"""Which branch of an `if` runs.

The answer never depends on the Python that runs us, so that every machine reads the same API.
"""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from semverguard.model.spelling import dotted
from semverguard.source.summarise.guesses import guess
from semverguard.source.summarise.literals import Known
from semverguard.source.summarise.syntax import last_name

_MINORS = range(11, 25)  # Pythons that count as current. Where they disagree, the first leads.
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_PLATFORM = {"sys.platform": "linux", "os.name": "posix", "platform.system": "Linux"}
_CONVENTIONAL_FLAGS = {"PY2": False, "PY3": True, "TYPE_CHECKING": False}
# What another module calls the Python's version.
_PYTHON = re.compile(r"_*py(thon)?_?ver(sion)?(_info)?", re.IGNORECASE)
_MAX_FLAG_STEPS = 200


class Outcome(NamedTuple):
    holds: bool  # On the leading Python, on Linux; true where nothing is known.
    certain: bool  # On every current Python and platform.


def tests_type_checking(test: ast.expr) -> bool:
    if isinstance(test, ast.BoolOp):
        return any(map(tests_type_checking, test.values))
    if isinstance(test, ast.UnaryOp):
        return tests_type_checking(test.operand)
    return last_name(test).lstrip("_") in ("TYPE_CHECKING", "MYPY")


def outcome(
    test: ast.expr,
    flags: Mapping[str, ast.expr],
    constants: Mapping[str, Known],
    tried: Mapping[str, object],
) -> Outcome:
    """`tried` holds what names are where no `try` has failed."""

    def ask(minor: int, on_linux: bool, tried: Mapping[str, object] | None = None) -> bool | None:
        return _World(minor, on_linux, flags, constants, tried).truth(test)

    leading = ask(_MINORS[0], on_linux=True)
    if leading is None:
        holds = ask(_MINORS[0], True, tried) is not False
        return Outcome(holds, certain=False)
    return Outcome(leading, all(ask(minor, on_linux=False) is leading for minor in _MINORS))


def truth_on(minor: int, test: ast.expr) -> bool | None:
    """How the test comes out at run time on Python 3.`minor`, on any platform. It never guesses."""
    return _World(minor, False, {}, {}, None).truth(test)


class _World:
    def __init__(
        self,
        minor: int,
        on_linux: bool,
        flags: Mapping[str, ast.expr],
        constants: Mapping[str, Known],
        tried: Mapping[str, object] | None,
    ) -> None:
        """Only with `tried` does it guess."""
        self._flags, self._constants, self._tried = flags, constants, tried
        self._steps = 0
        self._facts: dict[str, Any] = {
            "__name__": "package.module",
            "sys.version_info": (3, minor, 7, "final", 0),
            "version_info": (3, minor, 7, "final", 0),
            "sys.version_info.major": 3,
            "sys.version_info.minor": minor,
            "sys.hexversion": 0x030007F0 + (minor << 16),
            **(_PLATFORM if on_linux else {}),
        }

    def truth(self, node: ast.expr) -> bool | None:
        if isinstance(node, ast.BoolOp):
            decisive = isinstance(node.op, ast.Or)
            answers = [self.truth(value) for value in node.values]
            return decisive if decisive in answers else None if None in answers else not decisive
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            answer = self.truth(node.operand)
            return None if answer is None else not answer
        try:
            return bool(self._value(node))
        except (LookupError, TypeError, ValueError):
            if self._tried is None or self._steps > _MAX_FLAG_STEPS:
                return None
        meant = self._flags.get(dotted(node))
        answer = self.truth(meant) if meant else None
        return guess(node) if answer is None else answer

    def _value(self, node: ast.expr | None) -> Any:
        """Raises LookupError for what is not known."""
        self._steps += 1
        match node:
            case _ if self._steps > _MAX_FLAG_STEPS:
                raise LookupError
            case None:
                return None
            case ast.Constant(value=value):
                return value
            case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
                return tuple(map(self._value, items))
            case ast.Name(id=name) if self._tried and name in self._tried:
                return self._tried[name]
            case ast.Name(id=name) if name in self._flags:
                return self._value(self._flags[name])
            case ast.Name(id=name) if name in self._constants and name != "TYPE_CHECKING":
                if isinstance(value := self._constants[name].value, int | str):
                    return value
            case ast.Name(id=name) if self._tried is not None and _PYTHON.fullmatch(name):
                return self._facts["version_info"][:2]
            case ast.Name() | ast.Attribute():
                flag = _CONVENTIONAL_FLAGS.get(last_name(node).lstrip("_"))
                return self._facts[dotted(node)] if flag is None else flag
            case ast.Subscript(value=owner, slice=ast.Slice(lower=lower, upper=upper, step=None)):
                return self._value(owner)[self._value(lower) : self._value(upper)]
            case ast.Subscript(value=owner, slice=index):
                return self._value(owner)[self._value(index)]
            case ast.Call(func=ast.Attribute(value=owner, attr="startswith"), args=[prefix]):
                return str.startswith(self._value(owner), self._value(prefix))
            case ast.Call(func=callee, args=[]):
                return self._facts[dotted(callee)]
            case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot() as op], [ast.Constant(None)]):
                return ((self._tried or {})[name] is None) is isinstance(op, ast.Is)
            case ast.Compare(left=left, ops=ops, comparators=others):
                values = [self._value(operand) for operand in (left, *others)]
                steps = zip(ops, values, values[1:], strict=False)
                return all(_COMPARISONS[type(op)](a, b) for op, a, b in steps)
            case ast.BoolOp() | ast.UnaryOp(op=ast.Not()):
                if (answer := self.truth(node)) is not None:
                    return answer
        raise LookupError
