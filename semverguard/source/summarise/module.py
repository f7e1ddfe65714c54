"""Summarising one module."""

import ast
import re
from collections.abc import Sequence

import msgspec

from semverguard.model.api import CallStyle
from semverguard.model.spelling import dotted
from semverguard.source.libraries.syntax_hooks import SyntaxHooks
from semverguard.source.summarise import listing
from semverguard.source.summarise.blocks import Block, Context
from semverguard.source.summarise.classes import define_class, define_product
from semverguard.source.summarise.deprecation import deprecation_in
from semverguard.source.summarise.dynamic import declared_global, looped_writes, open_because
from semverguard.source.summarise.functions import Reading, instance_use
from semverguard.source.summarise.literals import Known, evaluate
from semverguard.source.summarise.mending import mended
from semverguard.source.summarise.needs import needs_of
from semverguard.source.summarise.records import class_from_call, set_defaults
from semverguard.source.summarise.sharing import Memory, Sharing
from semverguard.source.summarise.summary import (
    Call,
    Class,
    Constant,
    Definition,
    Fallback,
    Import,
    InstanceAttribute,
    Listing,
    Opaque,
    Problem,
    Reference,
    Standing,
    Summary,
    Value,
)
from semverguard.source.summarise.syntax import FunctionNode, statements, text_of
from semverguard.source.summarise.wrappers import returned_function

_ALL = "__all__"
_UNCHECKED = re.compile(rb"# *type: *ignore(?!\[)")
_INSTALLS_GETATTR = re.compile(rb"""(["']__getattr__["'](\] *=[^=]|,|:)|\.__getattr__ *=[^=])""")
_DEFINES_CLASS = re.compile(rb"class \w+[(:\[]")
_ALL_GROWS_IN_A_FUNCTION = re.compile(rb"__all__(\.append|\.extend| \+=)")
_WRITES_ALL = re.compile(rb"""\.__all__(\.append|\.extend| \+?=[^=])|["']__all__["']""")
_SURROGATE_ESCAPE = re.compile(rb"\\(u|U0000)[dD][89a-fA-F][0-9a-fA-F]{2}")
# The marks of a file that some tool fills in. It is data, which nobody imports.
_TEMPLATE = re.compile(r"\{\{ *[\w.]+[^{}]*\}\}|\{%[- ]|\$\{\w+\}|^\s*<%")
# What a line that does not parse looks like, if it is only too new for this Python.
_NEW_SYNTAX = {
    "3.15": re.compile(r"^\s*lazy (import|from) |[\[({]\*\*?\w.* for .* in "),
    "3.14": re.compile(r"^\s*except\*? [\w.]+, *[\w.]*[A-Z]|\b[rR]?[tT][rR]?['\"]"),
    "3.13": re.compile(r"\b(def|class|type) \w+\[[^\]]*="),
    "3.12": re.compile(r"\b(def|class) \w+\[|^\s*type \w+\s*[\[=]"),
}


def encoded_summary(
    source: bytes, memory: Memory | None = None, libraries: Sequence[SyntaxHooks] = ()
) -> bytes:
    """The summary as it is cached, and as it travels between processes."""
    try:
        return msgspec.msgpack.encode(summarise(source, memory, libraries))
    except UnicodeEncodeError:  # A message or a name holds an escape such as "\ud800".
        return msgspec.msgpack.encode(
            summarise(_SURROGATE_ESCAPE.sub(rb"\\ufffd", source), None, libraries)
        )


def summarise(
    source: bytes, memory: Memory | None = None, libraries: Sequence[SyntaxHooks] = ()
) -> Summary:
    """A module that cannot be read gives a summary too, since it may turn out to hold no API."""
    try:
        return _summarise(Sharing(source, memory), source, libraries)
    except SyntaxError as error:
        line = error.text or ""
        needs = next((version for version, form in _NEW_SYNTAX.items() if form.search(line)), None)
        if not needs and _TEMPLATE.search(line):
            return Summary(raises_at=error.lineno)
        return _around(Problem(error.msg, error.lineno or 1, needs), source)
    except ValueError as error:
        return Summary(problem=Problem(str(error), 1))
    except (RecursionError, MemoryError):
        return Summary(problem=Problem("it is nested too deeply", 1))


def _around(problem: Problem, source: bytes) -> Summary:
    """What the other statements say, which counts if the file proves to be a stub."""
    try:
        rest = mended(source)
        summary = _summarise(Sharing(rest, None), rest, ())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Summary(problem=problem)
    summary.problem = problem
    return summary


def _summarise(sharing: Sharing, source: bytes, libraries: Sequence[SyntaxHooks]) -> Summary:
    module, block = sharing.module, _ModuleBlock(Context(source, sharing, libraries))
    heading = block.context.lines[: module.body[0].lineno - 1] if module.body else []
    block.run(module.body)
    answers = (library.generated_names(module) for library in block.context.libraries)
    generated = next((names for names in answers if names is not None), None)
    for name, line in (generated or {}).items():
        if name not in block.names:
            block.bind(name, Opaque(), line)
    block.standing = Standing.INCIDENTAL
    fallback = block.attached or block.fallback()
    for name in declared_global(source):
        if fallback and name in fallback.served and name not in block.names:
            continue  # `__getattr__` only keeps what it has served.
        if name not in block.names:
            block.bind(name, Opaque(), 1)
        elif block.latest(name) == Constant(None, "None"):
            block.names[name][-1].value = Opaque()  # It only holds the place.
    if block.listing and _grows_at_run_time(sharing, source):
        block.listing.complete = False
    return Summary(
        block.names,
        block.names.pop("*", []),
        block.listing,
        fallback,
        open_because(module, source, block.followed_lines, sharing.whole)
        if generated is None
        else None,
        deprecation_in(module.body),
        block.attachments,
        needs=list(needs_of(module.body)),
        imports_by_name=b"import_module(" in source or b"__import__(" in source,
        raises_at=next((node.lineno for node in module.body if isinstance(node, ast.Raise)), None),
        is_unchecked=any(map(_UNCHECKED.match, heading)),
        calls=block.calls,
        namings=block.namings,
        registered=tuple(block.registered),
    )


def _grows_at_run_time(sharing: Sharing, source: bytes) -> bool:
    """Whether a function, such as an `@export` decorator, adds to `__all__`."""
    if not _ALL_GROWS_IN_A_FUNCTION.search(source):
        return False
    return any(
        dotted(node) in (f"{_ALL}.append", f"{_ALL}.extend")
        or (isinstance(node, ast.AugAssign) and dotted(node.target) == _ALL)
        for statement in sharing.module.body
        if isinstance(statement, FunctionNode)
        for node in sharing.walk(statement)
    )


class _ModuleBlock(Block):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.listing: Listing | None = None
        self.followed_lines: set[int] = set()
        self.calls: dict[str, tuple[str, ...]] = {}
        self.namings: list[Definition] = []
        self.registered: list[str] = []
        self._own_names: dict[str, int] = {}  # For `sys.modules[__name__]`, with the line.
        self.attached: Fallback | None = None
        self.attachments: dict[str, list[tuple[str, Definition]]] = {}

    def statement(self, node: ast.stmt) -> None:
        if isinstance(node, ast.ClassDef):
            define_class(node, self)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            self._call(node.value)
        else:
            if isinstance(node, ast.For):
                self._loop(node)
            super().statement(node)

    def function(self, node: FunctionNode) -> Reading:
        reading = super().function(node)
        function = reading.function
        function.assigns = reading.assigned or None
        text = b"\n".join(self.context.lines[node.lineno : node.end_lineno])
        if not function.assigns and function.wrapping and function.wrapping.by_factory:
            function.assigns = self._assigned_by_inner(self.context.sharing.whole(node))
        function.installs_getattr = b"__getattr__" in text and bool(_INSTALLS_GETATTR.search(text))
        function.writes_all = b"__all__" in text and bool(_WRITES_ALL.search(text))
        written = self.context.attribute_writes.within(node)
        parameters = function.signature.parameters if function.signature else ()
        function.sets_attributes = bool(written)
        function.extends_first = bool(parameters) and parameters[0].name in written
        if _DEFINES_CLASS.search(text) and function.style is CallStyle.PLAIN:
            define_product(self.context.sharing.whole(node), function, self)
        return reading

    def _assigned_by_inner(self, factory: FunctionNode) -> dict[str, InstanceAttribute] | None:
        """What the decorator that it returns gives a class."""
        inner = returned_function(factory)
        assigned = instance_use(inner, statements(inner.body), self.expressions)[0] if inner else {}
        return assigned or None

    def bind(self, name: str, value: Value, line: int, known: Known | None = None) -> Definition:
        definition = super().bind(name, value, line, known)
        if name == _ALL and isinstance(value, Import):
            self.listing = Listing(borrowed=[(_ALL, definition.at + 1)])
        return definition

    def assign(self, target: ast.expr, node: ast.expr) -> Definition | None:
        match target:
            case ast.Name(id="__all__"):
                self._assign_all(node)
            case ast.Name(name) if (
                isinstance(node, ast.Subscript) and dotted(node.slice) == "__name__"
            ):
                self._own_names[name] = target.lineno
            case ast.Attribute(ast.Attribute(ast.Name(name), "__new__"), "__defaults__"):
                if isinstance(cls := self.latest(name), Class):
                    set_defaults(cls, node, self.expressions)
            case ast.Subscript(table, key) if dotted(table) == "sys.modules" and dotted(node):
                self._register(key, node)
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
                known = self.expressions.known
                served = (library.served_by(node, known) for library in self.context.libraries)
                self.attached = next(filter(None, served), Fallback(opaque=1))
        return super().assign(target, node)

    def _register(self, key: ast.expr, node: ast.expr) -> None:
        """`sys.modules[__name__ + ".old"] = new` keeps a submodule importable."""
        own = {"__name__": Known(""), "__package__": Known("")}
        known = evaluate(key, lambda name: own.get(name) or self.context.constants.get(name))
        if known and isinstance(known.value, str) and "." in known.value:
            self.registered.append(known.value)
            if (name := known.value.rpartition(".")[2]) not in self.names:
                self.bind(name, Reference(dotted(node)), node.lineno).standing = Standing.INCIDENTAL

    def _export_enums(self, loop: ast.For) -> None:
        """`setattr(module, item.name, item.value)`, for each item of some enums of this module."""
        sources = loop.iter.elts if isinstance(loop.iter, ast.Tuple | ast.List) else [loop.iter]
        enums = [cls for each in sources if isinstance(cls := self.latest(dotted(each)), Class)]
        for statement in statements(loop.body) if len(enums) == len(sources) else ():
            match statement:
                case ast.Expr(
                    ast.Call(ast.Name("setattr"), [ast.Name(own), ast.Attribute(_, "name"), _])
                ) if own in self._own_names:
                    self.followed_lines.add(self._own_names[own])
                    for name in (name for cls in enums for name in cls.names):
                        self.bind(name, Opaque(), statement.lineno)

    def _loop(self, node: ast.For) -> None:
        self._export_enums(node)
        for owner, names, line in looped_writes(node, self.expressions):
            self.followed_lines.add(line)
            for name in filter(str.isidentifier, names):
                if not owner and name not in self.names:
                    self.bind(name, Opaque(), line)
                elif isinstance(cls := self.latest(owner), Class) and name not in cls.names:
                    cls.names[name] = [Definition(Opaque(), next(self.context.order), line)]

    def _assign_all(self, node: ast.expr) -> None:
        builds_on_itself = any(dotted(part) == _ALL for part in ast.walk(node))
        if self.listing is None or (self.is_certain and not builds_on_itself):
            self.listing = Listing()
        listing.extend(self.listing, node, next(self.context.order), self.expressions)

    def _attach(self, owner: str, name: str, node: ast.expr) -> None:
        """`Table.open = open_table` adds to a class after its statement."""
        made = class_from_call(node, self.expressions, self.context.order)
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
            listing.call_method(self.listing, call, next(self.context.order), self.expressions)
        elif isinstance(cls := self.latest(owner), Class):
            cls.is_patched |= cls.sets_attributes  # The class method may be the one that does.
        elif owner:
            self.change_constant(owner, method, call.args)
        if callee and owner not in self.context.constants:
            given = self.expressions.known(ast.Tuple(call.args))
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
