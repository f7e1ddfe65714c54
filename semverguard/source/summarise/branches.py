"""Which branch of an `if` runs.

The answer never depends on the Python that runs us, so that every machine reads the same API.
"""

import ast
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from semverguard.model.spelling import dotted
from semverguard.source import conventions
from semverguard.source.parsing.syntax import last_name, text_of
from semverguard.source.pythons import LAST_MINOR, USUAL, Python
from semverguard.source.summarise.literals import Known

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
_MAX_FLAG_STEPS = 200


class Outcome(NamedTuple):
    holds: bool  # On the leading Python, on Linux; true where nothing is known.
    certain: bool  # On that Python and all later ones, on every platform.


def tests_type_checking(test: ast.expr) -> bool:
    if isinstance(test, ast.BoolOp):
        return any(map(tests_type_checking, test.values))
    if isinstance(test, ast.UnaryOp):
        return tests_type_checking(test.operand)
    return last_name(test).lstrip("_") in conventions.TYPE_CHECKER_FLAGS


def truth_on(minor: int, test: ast.expr) -> bool | None:
    """How the test comes out at run time on Python 3.`minor`, on any platform. It never guesses."""
    return _World(Branches(USUAL), (3, minor, USUAL[2])).truth(test)


class Branches:
    """What the statements of one module have told so far of the names in its tests."""

    def __init__(self, python: Python) -> None:
        self._python = python
        self.flags: dict[str, ast.expr] = {}  # Names for tests.
        self.constants: dict[str, Known] = {}
        self.tried: dict[str, object] = {}  # What names are where no `try` has failed.
        self.tests_version = False

    def outcome(self, test: ast.expr) -> Outcome:
        leading = _World(self, self._python, on_linux=True).truth(test)
        if leading is None:
            likely = _World(self, self._python, on_linux=True, guesses=True).truth(test)
            return Outcome(likely is not False, certain=False)
        later = ((3, minor, USUAL[2]) for minor in range(self._python[1] + 1, LAST_MINOR + 1))
        pythons = (self._python, *later) if self.tests_version else (self._python,)
        return Outcome(leading, all(_World(self, each).truth(test) is leading for each in pythons))


class _World:
    def __init__(
        self, branches: Branches, python: Python, on_linux: bool = False, guesses: bool = False
    ) -> None:
        self._branches, self._flags, self._constants = branches, branches.flags, branches.constants
        self._tried = branches.tried if guesses else None
        self._steps = 0
        self._facts = {"__name__": "package.module", **(_PLATFORM if on_linux else {})}
        _, minor, micro = python
        self._version = {
            "sys.version_info": (*python, "final", 0),
            "version_info": (*python, "final", 0),
            "sys.version_info.major": 3,
            "sys.version_info.minor": minor,
            "sys.hexversion": 0x030000F0 + (minor << 16) + (micro << 8),
        }

    def _fact(self, name: str) -> Any:
        self._branches.tests_version |= name in self._version
        return self._version[name] if name in self._version else self._facts[name]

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
        return _guess(node) if answer is None else answer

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
            case ast.Name(id=name) if (
                self._tried is not None and conventions.PYTHON_VERSION_NAME.fullmatch(name)
            ):
                return self._fact("version_info")[:2]
            case ast.Name() | ast.Attribute():
                flag = conventions.SETTLED_FLAGS.get(last_name(node).lstrip("_"))
                return self._fact(dotted(node)) if flag is None else flag
            case ast.Subscript(value=owner, slice=ast.Slice(lower=lower, upper=upper, step=None)):
                return self._value(owner)[self._value(lower) : self._value(upper)]
            case ast.Subscript(value=owner, slice=index):
                return self._value(owner)[self._value(index)]
            case ast.Call(func=ast.Attribute(value=owner, attr="startswith"), args=[prefix]):
                return str.startswith(self._value(owner), self._value(prefix))
            case ast.Call(func=callee, args=[]):
                return self._fact(dotted(callee))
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


def _guess(test: ast.expr) -> bool | None:
    """What a test most likely gives, where the code does not say."""
    match test:
        case ast.Call(callee) | ast.Subscript(callee) if _reads_environment(callee):
            return False
        case ast.Call(ast.Name("getattr" | "hasattr"), [ast.Name("sys"), key, *_]):
            return False if text_of(key) in conventions.SYS_OF_OTHER_BUILDS else None
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE() as op]):
            is_version = conventions.ANY_VERSION_NAME.search(ast.unparse(left))
            return isinstance(op, ast.Gt | ast.GtE) if is_version else None
        case ast.Compare(_, [ast.Eq() | ast.NotEq() as op], [right]) if word := text_of(right):
            # One word of several: an `else` covers more set-ups.
            return bool(conventions.LEADING_SYSTEM.fullmatch(word)) is isinstance(op, ast.Eq)
        case ast.Compare(tool, [ast.In() | ast.NotIn() as op]) if (
            text_of(tool) in conventions.DEVELOPMENT_TOOLS
        ):
            return isinstance(op, ast.NotIn)  # Among the modules, or the command's arguments.
        case ast.Compare(left, [ast.In() | ast.NotIn() as op], [right]):
            words = [text_of(each) or "" for each in getattr(right, "elts", ())]
            is_other = words and all(map(conventions.OTHER_SYSTEM.fullmatch, words))
            is_switch = "true" in words and any(map(_reads_environment, ast.walk(left)))
            is_unlikely = is_other or is_switch or _reads_environment(right)
            return isinstance(op, ast.NotIn) if is_unlikely else None
        case ast.Name() | ast.Attribute() | ast.Call(args=[]):
            name = last_name(getattr(test, "func", test))
            is_likely = bool(conventions.LIKELY_FLAG.search(name))
            is_telling = is_likely or conventions.UNLIKELY_FLAG.search(name)
            return is_likely if is_telling and not conventions.NEGATED_FLAG.search(name) else None
    return None


def _reads_environment(node: ast.AST) -> bool:
    return not {"environ", "getenv"}.isdisjoint(dotted(node).split("."))
