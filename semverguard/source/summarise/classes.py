"""Summarising a `class` statement."""

import ast
from functools import partial

from semverguard.model.spelling import dotted
from semverguard.source.conventions import METACLASS_HELPER_SUFFIX
from semverguard.source.parsing.search import Search
from semverguard.source.parsing.syntax import FunctionNode, last_name, statements, uncast
from semverguard.source.summarise.blocks import Block
from semverguard.source.summarise.class_calls import as_table_call
from semverguard.source.summarise.computed_names import (
    namespace_parameter,
    namespace_writes,
    writes_in,
)
from semverguard.source.summarise.deprecation import deprecation_in
from semverguard.source.summarise.docstrings import doc_of, docstring_at, mark_attributes
from semverguard.source.summarise.function_bodies import note_hook_calls
from semverguard.source.summarise.functions import Reading
from semverguard.source.summarise.summary import (
    Class,
    Definition,
    Function,
    InstanceAttribute,
    Opaque,
    Reference,
    Standing,
)

_RECEIVERS = ("self", "cls", "self.__class__")


def define_class(node: ast.ClassDef, outer: Block, name: str = "") -> None:
    """Summarise a class, and bind it in the scope around it."""
    body = _ClassBlock(outer)
    summary = body.summary
    with outer.type_parameters(node):
        summary.keywords = {k.arg or "**": outer.expressions.value(k.value) for k in node.keywords}
        summary.bases = tuple(name for base in node.bases for name in _bases(base, summary, outer))
        generics = (base for base in node.bases if isinstance(base, ast.Subscript))
        summary.generics = tuple(map(outer.context.speller.spell, generics))
        body.run(node.body)
    summary.type_parameters = tuple(
        (
            each.name if type(each).__name__ == "TypeVar" else "*",
            bool(getattr(each, "default_value", None)),
        )
        for each in getattr(node, "type_params", ())
    )
    note_hook_calls(node, summary, outer.context.search)
    summary.decorators = tuple(map(outer.expressions.call, node.decorator_list))
    summary.is_generic = bool(getattr(node, "type_params", ())) or any(
        isinstance(base, ast.Subscript) and last_name(base.value) in ("Generic", "Protocol")
        for base in node.bases
    )
    summary.deprecation = deprecation_in(node.body)
    for constructor in map(body.latest, ("__init__", "__new__")):
        if isinstance(constructor, Function) and summary.deprecation is None:
            summary.deprecation = constructor.deprecation
    if (slots := body.own_constant("__slots__")) is not None:
        names = [slots] if isinstance(slots, str) else slots
        summary.slots = tuple(sorted(name for name in names if isinstance(name, str)))
        summary.has_known_slots = len(summary.slots) == len(names)
    summary.fallback = body.fallback()
    written = _computed_writes(node, outer)
    summary.sets_attributes |= not written.isdisjoint(_RECEIVERS) or bool(
        written and "__new__" in body.names
    )
    summary.is_patched = node.name in outer.context.writes.owners or (
        "cls" in written and "__init_subclass__" in body.names
    )
    _note_own_assignments(node, summary, outer.context.search)
    mark_attributes(node, summary, outer.context.comments)
    outer.bind(name or node.name, summary, node.lineno).doc = doc_of(docstring_at(node.body))


def _note_own_assignments(node: ast.ClassDef, summary: Class, search: Search) -> None:
    """`Theme.colour = ...` in one of the class's own methods."""
    for inner in search.nodes(node, f"{node.name}.="):
        match inner:
            case ast.Assign([ast.Attribute(ast.Name(node.name), name), *_]):
                if not name.startswith("_") and name not in summary.names:
                    assigned = summary.assigned.setdefault("", {})
                    assigned.setdefault(name, InstanceAttribute(inner.lineno))


def _computed_writes(node: ast.ClassDef, outer: Block) -> set[str]:
    """The objects that its methods give a name which no table spells."""
    context = outer.context
    methods = (m for m in node.body if isinstance(m, FunctionNode) and context.writes.within(m))
    bodies = (statements(context.file.whole(method).body) for method in methods)
    followed = {
        write.statement.value for body in bodies for write in writes_in(body, outer.expressions)
    }
    return context.writes.within(node, followed)


def define_product(node: FunctionNode, function: Function, outer: Block) -> None:
    """Where a function always returns the class that it defines, bind that under a hidden name."""
    body = statements(node.body)
    results = {dotted(uncast(each.value)) for each in body if isinstance(each, ast.Return)}
    classes = (each for each in node.body if isinstance(each, ast.ClassDef))
    made = next((each for each in classes if results == {each.name}), None)
    rebinds = (each.targets for each in body if isinstance(each, ast.Assign))
    if made is None or made.name in (dotted(each) for targets in rebinds for each in targets):
        return
    function.makes = f"_{node.name}_{made.name}"
    define_class(made, outer, function.makes)
    summary, signature = outer.latest(function.makes), function.signature
    assert isinstance(summary, Class)
    parameters = {each.name for each in signature.parameters} if signature else set()
    function.base_parameters = tuple(base for base in summary.bases if base in parameters)
    summary.bases = tuple(base for base in summary.bases if base not in parameters)


def _bases(node: ast.expr, summary: Class, outer: Block) -> list[str]:
    if isinstance(node, ast.Subscript):
        return _bases(node.value, summary, outer)
    if (
        isinstance(node, ast.Call)
        and last_name(node.func).endswith(METACLASS_HELPER_SUFFIX)
        and node.args
    ):
        summary.keywords["metaclass"] = Reference(dotted(node.args[0]))
        return [name for base in node.args[1:] for name in _bases(base, summary, outer)]
    name = f"_Base{len(outer.names)}"
    if made := outer.class_made_by(node):
        outer.bind(name, made, node.lineno)
        return [name]
    if isinstance(node, ast.Call) and not outer.is_class:  # The callee may prove to be a factory.
        outer.bind(name, outer.expressions.call(node), node.lineno)
        return [name]
    return [dotted(node)]


class _ClassBlock(Block):
    is_class = True

    def __init__(self, outer: Block) -> None:
        super().__init__(outer.context)
        self._module: Block = outer._module if isinstance(outer, _ClassBlock) else outer
        self.summary = Class(self.names)

    def statement(self, node: ast.stmt) -> None:
        if isinstance(node, ast.ClassDef):
            define_class(node, self)
        else:
            super().statement(node)

    def assign(self, target: ast.expr, node: ast.expr) -> Definition | None:
        if isinstance(target, ast.Name):
            self.add_implied(self.summary, target.id, node)
            is_options = any(target.id in each.option_tables for each in self.context.libraries)
            if is_options and self._is_partly_known(node):
                node = as_table_call(node)
        elif isinstance(target, ast.Attribute) and isinstance(target.value, ast.Name):
            self._attach(target.value.id, target.attr, node)
        return super().assign(target, node)

    def _is_partly_known(self, node: ast.expr) -> bool:
        is_table = isinstance(node, ast.Dict | ast.BinOp)
        return is_table and not getattr(self.expressions.value(node), "text", "")

    def _attach(self, owner: str, name: str, node: ast.expr) -> None:
        """`State.OFF = State(0)` adds to a nested class, or to one of the module's."""
        scope = self if owner in self.names else self._module
        cls = scope.latest(owner)
        cls = scope.latest(cls.name) if isinstance(cls, Reference) else cls
        if not isinstance(cls, Class) or name in cls.names:
            return
        given = self.latest(dotted(node))
        value = given if isinstance(given, Class) and given is not cls else Opaque()
        at = next(self.context.order)
        cls.names[name] = [Definition(value, at, node.lineno, self.standing)]
        self.add_implied(cls, name, node)

    def _fill_namespace(self, method: FunctionNode, namespace: str) -> None:
        """What a metaclass puts into the body of each class that it makes."""
        for key, line in namespace_writes(method, namespace):
            if key is None:
                self.summary.sets_attributes = True
            elif not key.startswith("_"):
                assigned = self.summary.assigned.setdefault(method.name, {})
                assigned.setdefault(key, InstanceAttribute(line))

    def function(self, node: FunctionNode) -> Reading:
        reading = super().function(node)
        callees = {decorator.callee for decorator in reading.function.decorators}
        if "staticmethod" not in callees and self.standing is not Standing.TYPING:
            if reading.assigned:
                self.summary.assigned.setdefault(node.name, {}).update(reading.assigned)
            if reading.calls:
                self.summary.calls[node.name] = reading.calls
        if namespace := namespace_parameter(node):
            self._fill_namespace(node, namespace)
        for library in self.context.libraries:
            parse = partial(self.context.file.whole, node)
            library.note_method(node.name, reading.function, self.summary, parse)
        return reading

    def own_constant(self, name: str) -> str | list[object] | None:
        known = self.expressions.constant(name) if name in self.names else None
        if known and isinstance(known.value, list | tuple | set | frozenset | dict):
            return list(known.value)
        return known.value if known and isinstance(known.value, str) else None
