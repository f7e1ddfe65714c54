"""Reading, writing and calling values. Whatever touches the library is judged here."""

import ast
import re

from msgspec.structs import replace

from semverguard.compare.judge import judge_install
from semverguard.compare.outcomes import Status
from semverguard.impact import names, uses
from semverguard.impact.ledger import Issue, unresolved
from semverguard.impact.lineage import inherited
from semverguard.impact.relays import relayed_keywords
from semverguard.impact.sources import Source
from semverguard.impact.subclasses import abstract_issues
from semverguard.impact.values import (
    OTHER,
    VAGUE,
    ClientClass,
    ClientFunction,
    ClientModule,
    Foreign,
    Instance,
    Probe,
    Starred,
    Super,
    Symbol,
    Value,
    is_of_library,
)
from semverguard.impact.world import World
from semverguard.model.api import CONSTRUCTOR, Form, Kind, Role
from semverguard.model.spelling import dotted
from semverguard.model.uses import Call, Install, Match, Read, Subscript, Use, Vars, Way, Write

RESULT = "return"  # The name under which a function's result is remembered.
_VERSION = re.compile(r"_*(get_)?version(_info|_tuple)?_*", re.IGNORECASE)
_UNKNOWN_CLASS = "the object may be the library's, but its class is not known"


class Access:
    """For one file. Each method takes the node at which to report."""

    def __init__(self, world: World, source: Source) -> None:
        self.imported: set[str] = set()  # The modules that the file has named so far.
        self.world = world
        self.source = source

    def report(self, issue: Issue, node: ast.AST) -> Value:
        return self.world.ledger.record(issue, self.source, node)

    def settle(self, found: Value | Issue | None, node: ast.AST) -> Value:
        """Count a name that was looked up, and report what is the matter with it."""
        ledger = self.world.ledger
        if isinstance(found, Starred):
            found = names.starred(found.module, found.name)
        if isinstance(found, Issue):
            ledger.checked += found.status is not Status.UNRESOLVED
            ledger.uncertain += found.status is not Status.BREAK
            return self.report(found, node)
        if isinstance(found, Symbol):
            ledger.checked += 1
            ledger.uncertain += found.old is None
        return found or OTHER

    def attribute(self, holder: Value, name: str, node: ast.AST) -> Value:
        if isinstance(holder, Symbol) and _is_version(holder, name):
            self.settle(self.find(holder, name), node)
            return Probe(is_version=True)
        if (
            isinstance(holder, Symbol)
            and f"{holder.name}.{name}" not in self.imported
            and (issue := names.no_longer_loaded(holder, name, self.world.imported))
        ):
            self.report(issue, node)
        if name == "__match_args__" and isinstance(holder, Symbol) and holder.old:
            self.judge(
                Match((holder.old.scope and holder.old.scope.match_args) or ()), holder, node
            )
        if name == "__dict__" and isinstance(holder, Instance):
            self.judge(Vars(name), holder, node)
        if holder is VAGUE:
            return self.report(unresolved(dotted(node) or name, _UNKNOWN_CLASS), node)
        found = self.find(holder, name)
        owner = holder.cls if isinstance(holder, Instance) else holder
        if isinstance(found, Symbol) and isinstance(owner, Symbol):
            found = self._unless_supplied(names.unless_unset(found, owner, name), owner)
        return self.settle(found, node)

    def find(self, holder: Value, name: str) -> Value | Issue | None:
        """The attribute, without counting or reporting it."""
        memory = self.world.memory
        match holder:
            case Foreign():
                return Foreign(f"{holder.name}.{name}")
            case Probe(is_version=True):
                return holder
            case ClientModule(stem):
                return self.export(stem, name)
            case Symbol() if _is_container(holder):
                found = names.attribute(holder, name, holder if holder.is_class else None)
                return self._unless_supplied(found, holder)
            case Symbol():
                held = uses.result_of(holder, is_call=False)
                if held is VAGUE or (holder.old and holder.old.member.kind is Kind.FUNCTION):
                    return names.attribute(holder, name)
                return self.find(held, name)
            case Instance(Symbol() as cls):
                return self._unless_supplied(names.attribute(cls, name, holder), cls)
            case Instance(ClientClass() as cls) | (ClientClass() as cls):
                member = inherited(cls, name, holder, memory)
                if isinstance(member, ClientFunction) and member.is_property:
                    return memory.recall(member.node, RESULT)
                return member
            case Super(cls):
                return inherited(cls, name, holder, None, skip_own=True)
        return unresolved(name, _UNKNOWN_CLASS) if holder is VAGUE else None

    def export(self, stem: str, name: str) -> Value | None:
        modules = self.world.modules
        source, child = modules.sources.get(stem), modules.child(stem, name)
        value = self.world.export(source, name) if source else None
        return value or (ClientModule(child) if child else None)

    def read(self, value: Value, node: ast.AST, use: Read) -> Value:
        for issue in uses.issues_of(use, value) if isinstance(value, Symbol) else ():
            failed = self.report(issue, node)
            if issue.status is Status.BREAK:
                return failed
        return value

    def judge(self, use: Use, value: Value, node: ast.AST) -> None:
        for issue in uses.issues_of(use, value):
            self.report(issue, node)

    def give_types(self, holder: Value, node: ast.Subscript) -> None:
        """Judge `Box[int]`, where the holder is a class of the library's."""
        if isinstance(holder, Symbol) and holder.is_class:
            count = len(node.slice.elts) if isinstance(node.slice, ast.Tuple) else 1
            self.judge(Subscript(count), holder, node)
            found = self.find(holder, "__class_getitem__")
            if isinstance(found, Issue) and found.status is not Status.UNRESOLVED:
                self.report(found._replace(raises=TypeError), node)

    def key(self, row: Instance, key: str | None, node: ast.AST) -> Value:
        """Read `row["key"]` of a TypedDict. The code may test for a key that was optional."""
        found = self.find(row, key) if key else None
        if isinstance(found, Issue) and isinstance(row.cls, Symbol) and row.cls.old:
            was = row.cls.old.child(key or "")
            if was and was.member.role is not Role.REQUIRED_KEY:
                found = found._replace(status=Status.DOUBT)
            found = found._replace(raises=KeyError)
        return self.settle(found, node) if found else VAGUE

    def install(self, use: Install, node: ast.AST) -> None:
        for outcome in judge_install(use, self.world.new.pair):
            self.settle(uses.as_issue(outcome, min(self.world.old.packages)), node)

    def write(self, holder: Value, name: str, value: Value, node: ast.AST) -> None:
        owner = holder.cls if isinstance(holder, Instance) else holder
        if isinstance(owner, ClientClass):
            found: Value | Issue | None = inherited(owner, name, holder, None)
            self.world.memory.note(owner, name, value)
        elif isinstance(owner, Symbol) and _is_container(owner):
            found = names.attribute(owner, name, holder)
            self.world.memory.note(owner.new.scope, name, OTHER)
        else:
            return
        if isinstance(holder, Instance) and not isinstance(found, Symbol):
            self.judge(Vars(name), holder, node)
        if isinstance(found, Symbol) and isinstance(holder, Instance):
            self.judge(Write(), found, node)
        elif isinstance(found, Issue) and found.status is Status.BREAK:
            if isinstance(owner, Symbol) and owner.new.scope and owner.new.scope.form is Form.PROTO:
                self.report(found, node)
            else:
                doubt = found.suffixed(", so assigning it may have no effect", Status.DOUBT)
                self.report(doubt._replace(raises=None), node)

    def call(self, callee: Value, call: Call, node: ast.AST) -> Value:
        match callee:
            case Symbol():
                return self._call_symbol(callee, call, node)
            case ClientClass():
                self._construct(callee, call, node)
                return Instance(callee)
            case ClientFunction(function):
                if isinstance(function, ast.AsyncFunctionDef) and call.way is not Way.AWAITED:
                    return OTHER
                return self.world.memory.recall(function, RESULT) or OTHER
            case Instance():
                method = self.operator(callee, "__call__", node)
                if isinstance(method, Symbol | ClientFunction):
                    return self.call(method, call, node)
                return VAGUE if isinstance(callee.cls, Symbol) else OTHER
        return VAGUE if callee is VAGUE else OTHER

    def operator(self, value: Value, method: str, node: ast.AST) -> Value | None:
        """The method behind a piece of syntax, if the value's class is known to have one."""
        if not isinstance(value, Instance) or not is_of_library(value):
            return None
        found = self.find(value, method)
        if isinstance(found, Issue):
            is_iterable = method == "__iter__" and isinstance(
                self.find(value, "__getitem__"), Symbol
            )
            if found.status is not Status.UNRESOLVED and not is_iterable:
                self.settle(found._replace(raises=TypeError), node)
            return None
        return found

    def _call_symbol(self, callee: Symbol, call: Call, node: ast.AST) -> Value:
        if callee.new.member.kind in (Kind.ATTRIBUTE, Kind.UNKNOWN):
            held = uses.result_of(callee, is_call=False)
            if isinstance(held, Instance):
                return self.call(held, call, node)
        on_class = isinstance(callee.owner, Symbol | ClientClass) and not callee.is_class
        self.judge(replace(call, on_class=on_class), callee, node)
        for issue in abstract_issues(callee) if callee.is_class else ():
            self.report(issue, node)
        if callee.new.member.kind is Kind.CLASS:
            return Instance(callee)
        return uses.result_of(callee, is_call=True)

    def _construct(self, cls: ClientClass, call: Call, node: ast.AST) -> None:
        if not is_of_library(cls):
            return
        for issue in abstract_issues(cls):
            self.report(issue, node)
        own = [each for each in (cls, *cls.ancestors) if isinstance(each, ClientClass)]
        # A decorator, such as `dataclass`, or a metaclass may give it another constructor.
        if any(c.node.decorator_list or c.node.keywords or "__new__" in c.members for c in own):
            return
        constructor = inherited(cls, CONSTRUCTOR, Instance(cls), None)
        if isinstance(constructor, Symbol | Issue):
            self.call(self.settle(constructor, node), call, node)
        elif isinstance(constructor, ClientFunction) and (
            keywords := relayed_keywords(constructor.node, call.keywords)
        ):
            definer = next(each for each in own if CONSTRUCTOR in each.members)
            base = inherited(definer, CONSTRUCTOR, Instance(cls), None, skip_own=True)
            passed = Call((), keywords, unpacks_positions=True, unpacks_keywords=True)
            for issue in uses.issues_of(passed, base) if isinstance(base, Symbol) else ():
                if issue.parameter in keywords:
                    self.report(issue, node)

    def _unless_supplied(self, found: names.Found, holder: Symbol) -> names.Found:
        if isinstance(found, Issue) and found.status is Status.BREAK:
            name = found.symbol.rpartition(".")[2]
            if self.world.memory.recall(holder.new.scope, name):
                return found.suffixed(", though this code also assigns it", Status.DOUBT)
        return found


def _is_container(symbol: Symbol) -> bool:
    return (symbol.old or symbol.new).member.kind in (Kind.MODULE, Kind.CLASS)


def _is_version(holder: Symbol, name: str) -> bool:
    return holder.new.member.kind is Kind.MODULE and is_version_name(name)


def is_version_name(name: str) -> bool:
    return _VERSION.fullmatch(name) is not None
