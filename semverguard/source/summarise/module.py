"""Summarising one module."""

import ast
import re
from codecs import BOM_UTF8
from collections.abc import Sequence

import msgspec

from semverguard.model.spelling import dotted
from semverguard.source.libraries.syntax_hooks import SyntaxHooks
from semverguard.source.parsing.broken_stubs import without_broken_statements
from semverguard.source.parsing.errors import problem_of
from semverguard.source.parsing.limits import TOO_DEEP, is_short_of_memory
from semverguard.source.parsing.syntax import FunctionNode, statements, text_of
from semverguard.source.parsing.unchanged_functions import Memory
from semverguard.source.pythons import USUAL, Python
from semverguard.source.summarise import computed_names, dunder_all
from semverguard.source.summarise.blocks import Block, Context
from semverguard.source.summarise.class_calls import set_defaults
from semverguard.source.summarise.classes import define_class, define_product
from semverguard.source.summarise.deprecation import deprecation_in
from semverguard.source.summarise.dunder_getattr import installs_getattr
from semverguard.source.summarise.functions import Reading, instance_use
from semverguard.source.summarise.imports import imports_run_by
from semverguard.source.summarise.literals import Known, tables_of_names
from semverguard.source.summarise.module_aliases import Registration, Registry
from semverguard.source.summarise.name_tests import factory_tests
from semverguard.source.summarise.summary import (
    Call,
    Class,
    Constant,
    Definition,
    DunderAll,
    DunderGetattr,
    Import,
    InstanceAttribute,
    Opaque,
    Problem,
    Reference,
    Standing,
    Summary,
    Value,
)
from semverguard.source.summarise.wrappers import returned_function

_ALL = "__all__"
_UNCHECKED = re.compile(rb"# *type: *ignore(?![\[\w])")
_SURROGATE_ESCAPE = re.compile(rb"\\(u|U0000)[dD][89a-fA-F][0-9a-fA-F]{2}")


def encoded_summary(
    source: bytes,
    memory: Memory | None = None,
    libraries: Sequence[SyntaxHooks] = (),
    python: Python = USUAL,
) -> bytes:
    """The summary as it is cached, and as it travels between processes."""
    source = source.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        return msgspec.msgpack.encode(summarise(source, memory, libraries, python))
    except UnicodeEncodeError:  # A message or a name holds an escape such as "\ud800".
        source = _SURROGATE_ESCAPE.sub(rb"\\ufffd", source)
        return msgspec.msgpack.encode(summarise(source, None, libraries, python))


def summarise(
    source: bytes, memory: Memory | None, libraries: Sequence[SyntaxHooks], python: Python
) -> Summary:
    """A module that cannot be read gives a summary too, since it may turn out to hold no API."""
    try:
        return _summarise(Context(source, memory, libraries, python))
    except SyntaxError as error:
        if (problem := problem_of(error)) is None:
            return Summary(raises_at=error.lineno)
    except ValueError as error:
        return Summary(problem=Problem(str(error), 1))
    except (RecursionError, MemoryError) as error:
        if isinstance(error, MemoryError) and is_short_of_memory(source):
            raise
        return Summary(problem=TOO_DEEP)
    try:  # What the other statements say counts if the file proves to be a stub.
        summary = _summarise(Context(without_broken_statements(source), None, libraries, python))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        summary = Summary()
    summary.problem = problem
    return summary


def _summarise(context: Context) -> Summary:
    module, search, block = context.file.module, context.search, _ModuleBlock(context)
    heading = context.source.split(b"\n", module.body[0].lineno - 1)[:-1] if module.body else []
    block.run(module.body)
    block.registry = None  # It refers back to the block, which would keep the syntax tree alive.
    answers = (library.generated_names(module) for library in context.libraries)
    generated = next((names for names in answers if names is not None), None)
    for name, line in (generated or {}).items():
        if name not in block.names:
            block.bind(name, Opaque(), line)
    block.standing = Standing.INCIDENTAL
    fallback = block.attached or block.fallback()
    if fallback and fallback.opaque and not fallback.tests and block.factory:
        fallback.tests = factory_tests(block.factory, context.constants)
    for name in computed_names.declared_global(module, search):
        if fallback and name in fallback.served and name not in block.names:
            continue  # `__getattr__` only keeps what it has served.
        if name not in block.names:
            block.bind(name, Opaque(), 1)
        elif block.latest(name) == Constant(None, "None"):
            block.names[name][-1].value = Opaque()  # It only holds the place.
    if block.listing and dunder_all.grows_in_a_function(module, search):
        block.listing.complete = False
    opening = computed_names.open_because(module, search, block.followed)
    return Summary(
        block.names,
        block.names.pop("*", []),
        block.listing,
        fallback,
        opening if generated is None else None,
        deprecation_in(module.body),
        block.attachments,
        imports=list(imports_run_by(module.body)),
        imports_by_name=computed_names.imports_by_name(module, search),
        raises_at=next((node.lineno for node in module.body if isinstance(node, ast.Raise)), None),
        is_unchecked=any(map(_UNCHECKED.match, heading)),
        calls=block.calls,
        namings=block.namings,
        registered=tuple(block.registered),
        tests_version=context.branches.tests_version,
        tables=tables_of_names(context.constants),
    )


class _ModuleBlock(Block):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.listing: DunderAll | None = None
        self.followed: set[ast.AST] = set()  # Statements whose computed names are known.
        self.calls: dict[str, tuple[str, ...]] = {}
        self.namings: list[Definition] = []
        self.registered: list[str] = []
        may_register = b"modules" in context.source
        self.registry = Registry(self.latest, context.constants.get) if may_register else None
        self._own_names: dict[str, ast.stmt] = {}  # Each is assigned `sys.modules[__name__]`.
        self.attached: DunderGetattr | None = None
        self.factory: ast.Call | None = None  # The call that makes `__getattr__`.
        self.attachments: dict[str, list[tuple[str, Definition]]] = {}

    def statement(self, node: ast.stmt) -> None:
        if self.registry and isinstance(node, ast.Assign | ast.Expr | ast.For):
            for registration in self.registry.registered_by(node):
                self._register(registration, node.lineno)
        if isinstance(node, ast.ClassDef):
            define_class(node, self)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            self._call(node.value)
        else:
            match node:
                case ast.For():
                    self._loop(node)
                case ast.Assign([ast.Name(name), *_], ast.Subscript(_, ast.Name("__name__"))):
                    self._own_names[name] = node
            super().statement(node)

    def function(self, node: FunctionNode) -> Reading:
        reading = super().function(node)
        function = reading.function
        function.assigns = reading.assigned or None
        search = self.context.search
        if not function.assigns and function.wrapping and function.wrapping.by_factory:
            function.assigns = self._assigned_by_inner(self.context.file.whole(node))
        if self.context.has_module_hooks:
            function.installs_getattr = installs_getattr(node, search)
            function.writes_all = dunder_all.writes_to_any(node, search)
        written = self.context.writes.within(node)
        parameters = function.signature.parameters if function.signature else ()
        function.sets_attributes = bool(written)
        function.extends_first = bool(parameters) and parameters[0].name in written
        if reading.defines_class and isinstance(node, ast.FunctionDef):
            define_product(self.context.file.whole(node), function, self)
        return reading

    def _assigned_by_inner(self, factory: FunctionNode) -> dict[str, InstanceAttribute] | None:
        """What the decorator that it returns gives a class."""
        inner = returned_function(factory)
        assigned = instance_use(inner, statements(inner.body), self.expressions)[0] if inner else {}
        return assigned or None

    def bind(self, name: str, value: Value, line: int, known: Known | None = None) -> Definition:
        definition = super().bind(name, value, line, known)
        if name == _ALL and isinstance(value, Import):
            self.listing = DunderAll(borrowed=[(_ALL, definition.at + 1)])
        return definition

    def assign(self, target: ast.expr, node: ast.expr) -> Definition | None:
        match target:
            case ast.Name(id="__all__"):
                self._assign_all(node)
            case ast.Name(id="__getattr__") if isinstance(node, ast.Call):
                self.factory = node
            case ast.Attribute(ast.Attribute(ast.Name(name), "__new__"), "__defaults__"):
                if isinstance(cls := self.latest(name), Class):
                    set_defaults(cls, node, self.expressions)
            case ast.Subscript(ast.Call(ast.Name(table), []), ast.Constant(str(name))) if (
                table.strip("_") in ("globals", "locals", "vars") and name.isidentifier()
            ):
                return self.assign(ast.copy_location(ast.Name(name), target), node)
            case ast.Attribute(value=holder, attr=name) if owner := dotted(holder):
                self._attach(owner, name, node)
            case ast.Tuple(items) if not isinstance(node, ast.Tuple) and all(
                isinstance(item, ast.Attribute) for item in items
            ):
                for item in items:  # A starred node stands for a part that is not known.
                    self.assign(item, ast.copy_location(ast.Starred(node), node))
            case ast.Subscript(value=ast.Name(id=table), slice=key):
                self.change_constant(table, "__setitem__", [key, node])
            case ast.Tuple(elts=[ast.Name(id="__getattr__"), *_]) if isinstance(node, ast.Call):
                self.factory, known = node, self.expressions.known
                served = (library.served_by(node, known) for library in self.context.libraries)
                self.attached = next(filter(None, served), DunderGetattr(opaque=1))
        return super().assign(target, node)

    def _register(self, registration: Registration, line: int) -> None:
        key, module = registration
        parent, dot, name = key.rpartition(".")
        if not key:  # It puts another module in its own place, and so has that one's names.
            other = self.latest(module.name) if isinstance(module, Reference) else module
            if isinstance(other, Import):
                path = ".".join(filter(None, (other.module.lstrip("."), other.name)))
                level = len(other.module) - len(other.module.lstrip("."))
                star = ast.alias("*", lineno=line)
                self.statement(ast.ImportFrom(path, [star], level, lineno=line))
        elif dot:
            self.registered.append(key)
            # The parent may be this package, or one further down.
            owner = f"_parent_of_{name}"
            self.bind(owner, Import(parent or "."), line).standing = Standing.INCIDENTAL
            definition = Definition(module, next(self.context.order), line, Standing.INCIDENTAL)
            self.attachments.setdefault(name, []).append((owner, definition))

    def _export_members(self, loop: ast.For) -> None:
        """`setattr(module, item.name, item.value)`, for each item of some enums of this module."""
        sources = loop.iter.elts if isinstance(loop.iter, ast.Tuple | ast.List) else [loop.iter]
        classes = [cls for each in sources if isinstance(cls := self.latest(dotted(each)), Class)]
        for statement in statements(loop.body) if len(classes) == len(sources) else ():
            match statement:
                case ast.Expr(
                    ast.Call(ast.Name("setattr"), [ast.Name(own), ast.Attribute(_, "name"), _])
                ) if own in self._own_names:
                    self.followed.add(self._own_names[own])
                    for name in (name for cls in classes for name in cls.names):
                        self.bind(name, Opaque(), statement.lineno)

    def _loop(self, node: ast.For) -> None:
        self._export_members(node)
        for owner, names, statement in computed_names.looped_writes(node, self.expressions):
            self.followed.add(statement)
            line = statement.lineno
            for name in filter(str.isidentifier, names):
                if not owner and name not in self.names:
                    self.bind(name, Opaque(), line)
                elif isinstance(cls := self.latest(owner), Class) and name not in cls.names:
                    cls.names[name] = [Definition(Opaque(), next(self.context.order), line)]

    def _assign_all(self, node: ast.expr) -> None:
        builds_on_itself = any(dotted(part) == _ALL for part in ast.walk(node))
        if self.listing is None or (self.is_certain and not builds_on_itself):
            self.listing = DunderAll()
        dunder_all.extend(self.listing, node, next(self.context.order), self.expressions)

    def _attach(self, owner: str, name: str, node: ast.expr) -> None:
        """`Table.open = open_table` adds to a class after its statement."""
        made = self.class_made_by(node)
        cls = self.latest(owner)
        if made and isinstance(cls, Class) and name in cls.names:
            # A nested class is made anew, and may derive from what it was.
            cls.names[f"_{name}"] = cls.names.pop(name)
            made.bases = tuple(f"_{name}" if b == f"{owner}.{name}" else b for b in made.bases)
        at = next(self.context.order)
        definition = Definition(
            made or self.expressions.value(node), at, node.lineno, self.standing
        )
        if isinstance(cls, Class):
            cls.names.setdefault(name, []).append(definition)
            self.add_implied(cls, name, node)
        elif not name.startswith("_"):
            self.attachments.setdefault(name, []).append((owner, definition))

    def _call(self, call: ast.Call) -> None:
        callee = dotted(call.func)
        owner, _, method = callee.rpartition(".")
        if owner == _ALL and self.listing:
            dunder_all.call_method(self.listing, call, next(self.context.order), self.expressions)
        elif isinstance(cls := self.latest(owner), Class):
            cls.is_patched |= cls.sets_attributes  # The class method may be the one that does.
        elif owner:
            self.change_constant(owner, method, call.args)
        if callee and owner not in self.context.constants:
            arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
            given = self.expressions.known(ast.Tuple(arguments))
            tables = (each for each in (given.value if given else ()) if isinstance(each, dict))
            self.calls[callee] = (
                *self.calls.get(callee, ()),
                *(key for each in tables for key in each if isinstance(key, str)),
            )
        match callee, call.args:
            case "setattr", [ast.Name(id=owner), ast.Constant(value=str(name)), value]:
                self._attach(owner, name, value)
            case "delattr", [ast.Name(id=owner), ast.Constant(value=str(name))]:
                self.detach(owner, name, call.lineno)
            case _, [first, *_] if callee and dotted(first):
                self._hand_over(callee, call)

    def _hand_over(self, callee: str, call: ast.Call) -> None:
        """The callee may add to its first argument, if that is a class."""
        if isinstance(cls := self.latest(dotted(call.args[0])), Class):
            cls.handed_to += (callee,)
        if len(call.args) > 2 and text_of(call.args[1]):
            naming = Call(callee, tuple(map(self.expressions.value, call.args[:2])))
            at = next(self.context.order)
            self.namings.append(Definition(naming, at, call.lineno, self.standing))
