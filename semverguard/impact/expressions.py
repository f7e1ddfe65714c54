"""Walking an expression, to judge its uses and to learn what it stands for."""

import ast
import builtins
from collections.abc import Sequence

from msgspec.structs import replace

from semverguard.impact import guards, uses
from semverguard.impact.access import Access
from semverguard.impact.frames import Frame, Layer
from semverguard.impact.imports import import_module
from semverguard.impact.ledger import unresolved
from semverguard.impact.relays import is_relay
from semverguard.impact.values import (
    OTHER,
    VAGUE,
    ClientClass,
    Foreign,
    Instance,
    Mark,
    Probe,
    Super,
    Symbol,
    TypeChecking,
    Value,
    instance_of,
    is_of_library,
    item_of,
    join,
)
from semverguard.model.api import Form
from semverguard.model.spelling import dotted
from semverguard.model.uses import (
    CLASS_WAYS,
    Build,
    Call,
    Hash,
    Install,
    IsInstance,
    Read,
    Unpack,
    Vars,
    Way,
    WeakRef,
)
from semverguard.source.parsing.syntax import last_name, leaves, text_of

CLASS_CELL = "__class__"
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
# What the code around an expression takes its value for. A number is an index into it.
_Expected = Unpack | IsInstance | int | str | None  # An index, or an attribute's name.
_REFER_WEAKLY = ("weakref.ref", "weakref.proxy", "weakref.finalize")
_METHODS_BEHIND = {"len": "__len__", "next": "__next__", "iter": "__iter__"}


class Expressions:
    def __init__(self, access: Access, frame: Frame, home: Frame | None = None) -> None:
        """`home` is where `:=` binds, if that is not `frame`."""
        self.access = access
        self.frame = frame
        self._home = home or frame
        self._world = access.world

    def value(self, node: ast.expr, way: Way = Way.READ, taken_for: _Expected = None) -> Value:
        access = self.access
        as_type = taken_for.base if isinstance(taken_for, IsInstance) else None
        match node:
            case ast.Constant():
                is_flag = isinstance(node.value, bool)
                return Mark.NONE if node.value is None else Mark.FLAG if is_flag else OTHER
            case ast.Name():
                return access.read(self._name(node), node, Read(way, as_type))
            case ast.Attribute():
                holder = self.value(node.value, taken_for=node.attr)
                found = access.attribute(holder, node.attr, node)
                return access.read(found, node, Read(way, as_type))
            case ast.Call():
                count = len(taken_for.fields) if isinstance(taken_for, Unpack) else None
                index = taken_for if isinstance(taken_for, int) else None
                call = replace(_as_use(node, way), unpacked=count, index=index, as_type=as_type)
                member = taken_for if isinstance(taken_for, str) else None
                caught = self._world.ledger.guard.handled
                return self._call(node, replace(call, member=member, caught=caught))
            case ast.Await():
                return self.value(node.value, Way.AWAITED, taken_for)
            case ast.Subscript():
                return self._subscript(node, way)
            case ast.NamedExpr():
                value = self.value(node.value)
                self._home.bind(node.target.id, value, node.lineno)
                return value
            case ast.BoolOp():
                return self._either(node)
            case ast.IfExp():
                test = self.test(node.test)
                with self.frame.assuming(self.shown_by(node.test)):
                    first = self._if(node.body, test, True)
                second = self._if(node.orelse, test, False)
                if isinstance(test, TypeChecking):
                    return first if test.truth else second
                return join(first, second)
            case ast.UnaryOp(op=ast.Not()):
                test = self.test(node.operand)
                is_known = isinstance(test, Probe) and test.truth is not None
                return Probe(test == Probe(False)) if is_known else _derived([test], OTHER)
            case ast.Lambda():
                self._lambda(node)
                return OTHER
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self._comprehension(node)
        parts = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        values = [self.value(part, way if way in CLASS_WAYS else Way.READ) for part in parts]
        if isinstance(node, ast.Set | ast.Dict):
            keys = node.elts if isinstance(node, ast.Set) else list(filter(None, node.keys))
            for key, value in zip(keys, values, strict=False):
                if isinstance(value, Instance):
                    access.judge(Hash(), value, key)
        if isinstance(node, ast.Compare):
            if way is Way.ASSERTED and (extra := _install_in(node)):
                access.install(extra, node)
            return guards.python_check(node, values[0]) or _derived(values, OTHER)
        if not isinstance(node, ast.BinOp | ast.UnaryOp | ast.Tuple | ast.List):
            return OTHER
        is_computed = isinstance(node, ast.BinOp | ast.UnaryOp) and any(map(is_of_library, values))
        versions = [value for value in values if isinstance(value, Probe) and value.is_version]
        return _derived(versions, VAGUE if is_computed else OTHER)

    def test(self, node: ast.expr) -> Value:
        value = self.value(node)
        return guards.type_check(node, value) or value

    def iterate(self, node: ast.expr, method: str = "__iter__") -> Value:
        """What stands for each item."""
        value = self.value(node, Way.ITERATED)
        self.access.operator(value, method, node)
        return item_of(value)

    def shown_by(self, test: ast.expr, outcome: bool = True) -> Layer:
        """The classes that `isinstance` shows, where the test comes out so."""
        match test:
            case ast.UnaryOp(op=ast.Not()):
                return self.shown_by(test.operand, not outcome)
            case ast.BoolOp() if isinstance(test.op, ast.And) is outcome:
                layers = (self.shown_by(each, outcome) for each in test.values)
                return {name: value for layer in layers for name, value in layer.items()}
            case ast.Call(func=ast.Name(id="isinstance"), args=[ast.Name(id=name), cls]) if outcome:
                with self._world.ledger.muted():
                    return {name: instance_of(self.value(cls))}
        return {}

    def _name(self, node: ast.Name) -> Value:
        value = self.frame.read(node.id)
        if value is None:
            return Foreign(node.id) if hasattr(builtins, node.id) else OTHER
        if isinstance(value, Foreign) and guards.names_a_version(node.id, self._world.old.packages):
            return Probe(is_version=True)
        return self.access.settle(value, node)

    def _if(self, node: ast.expr, test: Value, outcome: bool) -> Value:
        ledger = self._world.ledger
        with ledger.under(guards.within(ledger.guard, test, outcome)):
            return self.value(node)

    def _either(self, node: ast.BoolOp) -> Value:
        ledger, goes_on = self._world.ledger, isinstance(node.op, ast.And)
        guard, values = ledger.guard, []
        shown: Layer = {}
        for operand in node.values:
            with ledger.under(guard), self.frame.assuming(shown):
                values.append(self.test(operand))
            shown |= self.shown_by(operand, goes_on)
            guard = guards.within(guard, values[-1], goes_on)
        truths = {value.truth for value in values if isinstance(value, Probe)}
        if (not goes_on) in truths:
            return Probe(not goes_on)
        if None in truths:
            return Probe()
        result: Value | None = None
        for value in values:
            result = result if isinstance(value, Probe) else join(result, value)
        return result or Probe(goes_on)

    def _subscript(self, node: ast.Subscript, way: Way) -> Value:
        literal = node.slice.value if isinstance(node.slice, ast.Constant) else None
        index = literal if isinstance(literal, int) else None
        holder = self.value(node.value, way if way in CLASS_WAYS else Way.READ, index)
        self.value(node.slice)
        self.access.give_types(holder, node)
        if entry_point := _install_in(node):
            self.access.install(entry_point, node)
        if isinstance(holder, Foreign | ClientClass) or getattr(holder, "is_class", False):
            return holder  # A generic class.
        if isinstance(holder, Instance) and _form_of(holder.cls) is Form.TYPED_DICT:
            return self.access.key(holder, text_of(node.slice), node)
        method = self.access.operator(holder, "__getitem__", node)
        if isinstance(method, Symbol):
            return uses.result_of(method, is_call=True)
        return _derived([holder], VAGUE if is_of_library(holder) else OTHER)

    def _call(self, node: ast.Call, call: Call) -> Value:
        callee = self.value(node.func, Way.CALLED)
        name = callee.name if isinstance(callee, Foreign) else ""
        if name in ("isinstance", "issubclass") and len(node.args) == 2:
            subject, cls = node.args
            asserted = IsInstance(dotted(cls)) if call.way is Way.ASSERTED else None
            values = [self.value(subject, taken_for=asserted), self.value(cls, Way.TESTED_FOR)]
        else:
            values = [self.value(argument) for argument in node.args]
        for keyword in node.keywords:
            self.value(keyword.value)
        if name and (value := self._built_in(name, node, values)):
            return value
        if _form_of(callee) is Form.ENUM and len(node.args) == 1:
            self.access.judge(Build(ast.unparse(node.args[0])), callee, node)
        call = replace(call, relays=is_relay(node, self.frame.node))
        result = self.access.call(callee, call, node)
        is_probe = result is OTHER and guards.tells_releases_apart(callee, values)
        return Probe(is_version=True) if is_probe else result

    def _built_in(self, name: str, node: ast.Call, values: Sequence[Value]) -> Value | None:
        texts = [text_of(argument) for argument in node.args]
        match name, values:
            case "super", []:
                cls = self.frame.read(CLASS_CELL)
                return Super(cls) if isinstance(cls, ClientClass) else OTHER
            case "super", [ClientClass() as cls, _]:
                return Super(cls)
            case "type", [Instance(cls)]:
                return cls
            case "isinstance" | "issubclass", [subject, Symbol() | Foreign() as base]:
                self.access.judge(IsInstance(base.name), subject, node)
            case "hash", [Instance() as value]:
                self.access.judge(Hash(), value, node)
            case "vars", [Instance() as value]:
                self.access.judge(Vars(), value, node)
            case "setattr", [holder, _, value] if texts[1]:
                self.access.write(holder, texts[1], value, node)
            case _, [Instance() as value, *_] if name in _REFER_WEAKLY:
                self.access.judge(WeakRef(), value, node)
            case "hasattr", [holder, _]:
                return guards.presence(self.access, holder, texts[1])
            case "getattr", [holder, _] if texts[1]:
                return self.access.attribute(holder, texts[1], node)
            case "getattr", [holder, _, _] if texts[1]:
                found = self.access.find(holder, texts[1])
                if isinstance(found, Symbol) and found.old:
                    return self.access.attribute(holder, texts[1], node)
                return guards.presence(self.access, holder, texts[1]) and Probe()
            case "getattr", [holder, *_] if is_of_library(holder):
                return self.access.report(unresolved(name, "the name is computed"), node)
            case "importlib.import_module" | "pytest.importorskip", [_, *_] if texts[0]:
                return import_module(self.access, texts[0], node) if texts[0][0] != "." else None
            case "typing.cast", [cls, _]:
                return instance_of(cls)
            case _, [value] if name in _METHODS_BEHIND:
                self.access.operator(value, _METHODS_BEHIND[name], node)
        asked = f"{name}({texts[0]})" if texts and texts[0] else ""
        is_probe = guards.names_a_version(asked, self._world.old.packages)
        return Probe(is_version=True) if is_probe else None

    def _lambda(self, node: ast.Lambda) -> None:
        for default in filter(None, (*node.args.defaults, *node.args.kw_defaults)):
            self.value(default)
        frame = Frame(node, self.frame, self._world.memory)
        for parameter in parameters_of(node.args):
            frame.bind(parameter.arg, OTHER, node.lineno)
        body = Expressions(self.access, frame)
        self._world.defer(
            self.access.source, self._world.ledger.guard, lambda: body.value(node.body)
        )

    def _comprehension(self, node: _Comprehension) -> Value:
        inner = Expressions(self.access, Frame(node, self.frame, self._world.memory), self._home)
        ledger, items = self._world.ledger, []
        guard = ledger.guard
        for index, loop in enumerate(node.generators):
            with ledger.under(guard):
                method = "__aiter__" if loop.is_async else "__iter__"
                items.append((inner if index else self).iterate(loop.iter, method))
                for target in leaves(loop.target):
                    if isinstance(target, ast.Name):
                        inner.frame.bind(target.id, items[-1], node.lineno)
            for condition in loop.ifs:
                with ledger.under(guard):
                    guard = guards.within(guard, inner.test(condition), True)
                inner.frame.suppose(inner.shown_by(condition))
        with ledger.under(guard):
            for part in (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,):
                inner.value(part)
        return _derived(items, OTHER)


def parameters_of(arguments: ast.arguments) -> list[ast.arg]:
    stars = filter(None, (arguments.vararg, arguments.kwarg))
    return [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs, *stars]


def _as_use(call: ast.Call, way: Way) -> Call:
    stars = [index for index, each in enumerate(call.args) if isinstance(each, ast.Starred)]
    keywords = [name for keyword in call.keywords for name in _names_of(keyword)]
    count = stars[0] if stars else len(call.args)
    return Call(("_",) * count, tuple(filter(None, keywords)), bool(stars), None in keywords, way)


def _names_of(keyword: ast.keyword) -> list[str | None]:
    """Those of `a=1`, or of `**{"a": 1}`. None stands for any that are not spelled out."""
    if keyword.arg is None and isinstance(keyword.value, ast.Dict):
        return [text_of(key) if key else None for key in keyword.value.keys]
    return [keyword.arg]


def _form_of(value: Value) -> Form | None:
    return value.new.scope.form if isinstance(value, Symbol) and value.new.scope else None


def _install_in(node: ast.expr) -> Install | None:
    """`entry_points(group="g")["name"]`, or `"yaml" in metadata(...).get_all("Provides-Extra")`."""
    match node:
        case ast.Subscript(
            ast.Call(callee, [], [ast.keyword("group", ast.Constant(str(group)))]),
            ast.Constant(str(name)),
        ) if last_name(callee) == "entry_points":
            return Install(name, group)
        case ast.Compare(
            ast.Constant(str(name)), [ast.In()], [ast.Call(args=[ast.Constant("Provides-Extra")])]
        ):
            return Install(name)
    return None


def _derived(operands: Sequence[Value], otherwise: Value) -> Value:
    probes = [operand for operand in operands if isinstance(operand, Probe)]
    return Probe(is_version=any(probe.is_version for probe in probes)) if probes else otherwise
