"""Whether code outside a hook's class passes the hook's new parameter.

Such a call is new too, so only changed files are read, and only once a hook has gained a parameter.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from semverguard.compare.calls import bind, positional_parameters
from semverguard.compare.hooks import hook_fact
from semverguard.model.api import Member
from semverguard.model.doubts import Doubt, MayBePassed
from semverguard.model.facts import Fact
from semverguard.model.spelling import dotted
from semverguard.model.uses import Call
from semverguard.settle.answers import Answer, Question
from semverguard.source.parsing.syntax import FunctionNode, last_name, parse_definitions

if TYPE_CHECKING:
    from semverguard.source.importable import Source

_MAX_STEPS = 4  # From a name to the one that it was assigned, or taken out of.
_UNTYPED = {"Any", "typing", "object"}


class _Site(NamedTuple):
    """A call of a method, and the statements that hold it."""

    call: ast.Call
    receiver: ast.expr
    function: FunctionNode
    cls: ast.ClassDef | None
    module: ast.Module


class HookCalls:
    def __init__(self, sources: "Sequence[Source]") -> None:
        """With no sources, as between goldens, no call is seen."""
        self._sources = sources
        self._sites = cache(self._calls_of)

    def answer(self, doubt: Doubt, question: Question) -> Answer | Doubt | Fact:
        if not isinstance(doubt, MayBePassed):
            return doubt
        parameter = question.fact.parameter or ""
        if len(self._sources) == 2 and self._is_passed(doubt.hook, parameter):
            return hook_fact(doubt.was, parameter)
        return Answer.BREAKS  # The addition is all that there is to it.

    def _is_passed(self, hook: Member, parameter: str) -> bool:
        old, new = self._sources
        owner, _, name = (hook.origin or "").rpartition(".")
        if hook.location and _is_a_front(new.text(hook.location.path), _short(owner)):
            return False
        having = [each for each in new.listed.definitions.values() if name in each.members]
        # An heir that has its own method is called as that method says.
        holders = {_short(s.origin) for s in having if s.members[name].origin == hook.origin}
        holders.add(_short(owner))
        has_namesake = any(owner not in (each.origin, *each.bases) for each in having)
        sites = self._sites(new, old, name)
        # Where the declaration only catches up with a call, overrides had to take it before.
        if sites and any(
            _has_keyword(each.call, parameter) for each in self._sites(old, None, name)
        ):
            return False
        # A function that calls it both ways has provided for the old overrides.
        careful = {
            (site.function, ast.dump(site.receiver))
            for site in sites
            if _fits(site.call, hook) and not _passes(site.call, hook, parameter)
        }
        for site in sites:
            if not (_fits(site.call, hook) and _passes(site.call, hook, parameter)):
                continue
            if (site.function, ast.dump(site.receiver)) in careful:
                continue
            if classes := _classes_of(site.receiver, site, _MAX_STEPS):
                if not holders.isdisjoint(classes):
                    return True
            # With nothing declared, the name must be the hook's alone, and the argument new too.
            elif not has_namesake and site.function.name != name:
                earlier = self._sites(old, new, name)
                if _is_new(site, earlier, hook, parameter):
                    return True
        return False

    def _calls_of(self, side: "Source", other: "Source | None", method: str) -> list[_Site]:
        """In the files of `side` that `other` does not have as they are, or in all of them."""
        same = set(other.paths if other else ())
        changed = [
            path
            for path in side.paths
            if not other
            or path not in same
            or side.tree.content_id(path) != other.tree.content_id(path)
        ]
        sites: list[_Site] = []
        for _, text in side.tree.read_many(changed):
            try:
                module = parse_definitions(text) if method.encode() in text else None
            except (SyntaxError, ValueError, RecursionError):
                continue  # It holds no API, or reading would have said so.
            if module:
                sites += _sites_in(module, method)
        return sites


def _is_a_front(text: bytes, name: str) -> bool:
    """Whether the class's `__new__` only hands out others' instances, so that users make none."""
    classes = (each for each in ast.walk(parse_definitions(text)) if isinstance(each, ast.ClassDef))
    return any(
        not any(isinstance(n, ast.Attribute) and n.attr == "__new__" for n in ast.walk(method))
        for cls in classes
        if cls.name == name
        for method in cls.body
        if isinstance(method, ast.FunctionDef) and method.name == "__new__"
    )


def _sites_in(module: ast.Module, method: str) -> Iterator[_Site]:
    pending: list[tuple[ast.AST, ast.ClassDef | None]] = [(module, None)]
    while pending:
        node, cls = pending.pop()
        if not isinstance(node, FunctionNode):
            cls = node if isinstance(node, ast.ClassDef) else cls
            pending += ((child, cls) for child in ast.iter_child_nodes(node))
            continue
        for inner in ast.walk(node):
            match inner:
                case ast.Call(ast.Attribute(receiver, name)) if name == method:
                    yield _Site(inner, receiver, node, cls, module)


def _is_new(site: _Site, earlier: list[_Site], hook: Member, parameter: str) -> bool:
    """A position says less than a keyword, so there this very call must have grown."""
    if _has_keyword(site.call, parameter):
        return True
    place = site.function.name, ast.dump(site.receiver)
    same = [each for each in earlier if (each.function.name, ast.dump(each.receiver)) == place]
    return bool(same) and not any(_passes(each.call, hook, parameter) for each in same)


def _fits(call: ast.Call, hook: Member) -> bool:
    keywords = tuple(each.arg for each in call.keywords if each.arg)
    has_star = _places(call) < len(call.args)
    use = Call(("_",) * _places(call), keywords, has_star, len(keywords) < len(call.keywords))
    return hook.signature is not None and bind(hook.signature, use) is not None


def _passes(call: ast.Call, hook: Member, parameter: str) -> bool:
    filled = positional_parameters(hook.signature)[: _places(call)] if hook.signature else ()
    return _has_keyword(call, parameter) or any(each.name == parameter for each in filled)


def _has_keyword(call: ast.Call, name: str) -> bool:
    return any(each.arg == name for each in call.keywords)


def _places(call: ast.Call) -> int:
    return sum(not isinstance(each, ast.Starred) for each in call.args)


def _classes_of(value: ast.expr, site: _Site, steps: int) -> set[str]:
    """The names in what is declared of the value, or of what holds it. Empty where nothing is."""
    match value:
        case ast.Name("self" | "cls") if site.cls:
            own = {each.name for each in site.cls.body if isinstance(each, FunctionNode)}
            is_overridden = last_name(site.call.func) in own
            return {site.cls.name, *(() if is_overridden else map(last_name, site.cls.bases))}
        case ast.Call(ast.Attribute(holder, "values" | "get" | "pop")) | ast.Subscript(holder):
            return _classes_of(holder, site, steps)
        case ast.Call(callee):
            definitions = (each for each in site.module.body if isinstance(each, FunctionNode))
            function = next((each for each in definitions if each.name == dotted(callee)), None)
            if function:
                return _words(function.returns)
            if _is_parameter(dotted(callee), site):  # A class or a factory that the user gave.
                return _classes_of(callee, site, steps)
            is_collection = dotted(callee) in ("list", "tuple", "set", "dict", "sorted", "reversed")
            if is_collection:
                return _classes_of(value.args[0], site, steps) if value.args else set()
            return {f"{dotted(callee)}()"}  # It is made here, or comes from who knows where.
        case ast.Name() | ast.Attribute() if steps:
            return _declared(value, site, steps - 1)
    return set()


def _declared(value: ast.Name | ast.Attribute, site: _Site, steps: int) -> set[str]:
    written, found = dotted(value), set()
    is_own = site.cls is not None and written.startswith(("self.", "cls."))
    scopes: list[ast.AST] = [site.function]
    if site.cls and is_own:
        scopes = list(site.cls.body)
    for scope in scopes:
        there = site._replace(function=scope) if isinstance(scope, FunctionNode) else site
        # A class's body declares `probe` for `self.probe`.
        name = last_name(value) if is_own and not isinstance(scope, FunctionNode) else written
        for node in ast.walk(scope):
            match node:
                case ast.arg(arg, note) if arg == name:
                    found |= _words(note)
                case ast.AnnAssign(target, note) if dotted(target) == name:
                    found |= _words(note)
                case (
                    ast.Assign([target, *_], source)
                    | ast.For(target, source)
                    | ast.comprehension(target, source)
                ) if dotted(target) == name:
                    found |= _classes_of(source, there, steps)
    return found or _of_the_module(written, site)


def _of_the_module(written: str, site: _Site) -> set[str]:
    """An imported name or a class is no instance of a user's."""
    first = written.partition(".")[0]
    if _is_parameter(first, site):
        return set()
    for node in ast.walk(site.module):
        match node:
            case ast.alias(name, alias) if (alias or name.partition(".")[0]) == first:
                return {f"import {name}"}
            case ast.ClassDef(name) if name == written:
                return {f"class {name}"}
    notes = (each for each in site.module.body if isinstance(each, ast.AnnAssign))
    return _words(next((each.annotation for each in notes if dotted(each.target) == written), None))


def _is_parameter(name: str, site: _Site) -> bool:
    return any(isinstance(each, ast.arg) and each.arg == name for each in ast.walk(site.function))


def _words(annotation: ast.expr | None) -> set[str]:
    return set(re.findall(r"\w+", ast.unparse(annotation))) - _UNTYPED if annotation else set()


def _short(origin: str | None) -> str:
    return (origin or "").rpartition(".")[2]
