"""Walking the statements of a module or class, and noting each name that they bind."""

import ast
from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import count

from semverguard.model.spelling import TYPE_VARIABLE, Speller, dotted
from semverguard.model.types import head
from semverguard.source.conventions import ANNOTATED_SPECIFIER, DEPRECATES
from semverguard.source.libraries.syntax_hooks import SyntaxHooks
from semverguard.source.parsing.search import Search
from semverguard.source.parsing.syntax import (
    FunctionNode,
    inner_blocks,
    leaves,
    statements,
)
from semverguard.source.parsing.unchanged_functions import Memory, ParsedFile
from semverguard.source.pythons import Python
from semverguard.source.summarise.branches import Branches, tests_type_checking
from semverguard.source.summarise.class_calls import class_from_call, qualifier_of, specifier_in
from semverguard.source.summarise.computed_names import ComputedWrites
from semverguard.source.summarise.docstrings import (
    commented_lines,
    doc_of,
    docstring_at,
    mark_borrowed,
)
from semverguard.source.summarise.dunder_getattr import read_fallback, with_tables
from semverguard.source.summarise.expressions import Expressions
from semverguard.source.summarise.function_bodies import note_body
from semverguard.source.summarise.functions import Reading, instance_use, summarise_function
from semverguard.source.summarise.imports import (
    block_for_python_3,
    bound_by,
    failure_flags,
    standard_library_handler,
)
from semverguard.source.summarise.literals import (
    Hole,
    Known,
    as_constant,
    is_version_name,
    may_be_release,
)
from semverguard.source.summarise.summary import (
    Call,
    Class,
    Constant,
    Declared,
    Definition,
    Deleted,
    DunderGetattr,
    Formula,
    Function,
    Import,
    Opaque,
    Reference,
    Standing,
    TypeExpression,
    Value,
)
from semverguard.source.summarise.wrappers import wrapping_of


class Context:
    """What all the scopes of one module share."""

    def __init__(
        self, source: bytes, memory: Memory | None, libraries: Sequence[SyntaxHooks], python: Python
    ) -> None:
        self.source = source
        self.file = ParsedFile(source, memory)
        self.search = Search(source, self.file.whole)
        self.order = count()
        self.real_names: dict[str, str] = {}
        self.speller = Speller(self.real_names.get)
        self.branches = Branches(python)
        self.constants = self.branches.constants
        self.comments = commented_lines(source)
        self.writes = ComputedWrites(self.file.module, self.search)
        # These spare looking for what the file cannot have.
        self.libraries = [each for each in libraries if any(word in source for word in each.words)]
        self.has_walrus = b":=" in source
        self.has_module_hooks = b"__all__" in source or b"__getattr__" in source


class Block:
    """One scope. Subclasses add what is particular to a module, and to a class."""

    is_class = False

    def __init__(self, context: Context) -> None:
        self.context = context
        self.names: dict[str, list[Definition]] = {}
        self.standing = Standing.LIVE
        self.is_certain = True
        self._is_tried = False
        self._constants: dict[str, Known] = {} if self.is_class else context.constants
        visible = ChainMap(self._constants, context.constants) if self.is_class else self._constants
        self.expressions = Expressions(context.speller, visible.get)
        self._getattr: FunctionNode | None = None

    def run(self, block: list[ast.stmt]) -> None:
        for following, statement in enumerate(block, 1):
            self.statement(statement)
            if isinstance(statement, ast.Assign | ast.AnnAssign):
                self._describe(statement, docstring_at(block, following))
            mark_borrowed(statement, self.names)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self.function(node)
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    self.assign(target, value)
                    value = targets[0] if isinstance(targets[0], ast.Name) else value
            case ast.AnnAssign():
                self._annotated(node)
            case ast.AugAssign(target=ast.Name(id=name) as target, op=op, value=value):
                self.assign(target, ast.BinOp(ast.Name(name, ast.Load()), op, value))
            case ast.ImportFrom() | ast.Import():
                self._import(node)
            case ast.If():
                self._if(node)
            case ast.Try() | ast.TryStar():
                self._try(node)
            case ast.Delete(targets=targets) if self.standing is Standing.LIVE:
                for name in filter(str.isidentifier, map(dotted, leaves(ast.Tuple(targets)))):
                    self.bind(name, Deleted(), node.lineno)
                for target in targets:
                    if isinstance(target, ast.Attribute):
                        self.detach(dotted(target.value), target.attr, node.lineno)
            case ast.For() | ast.While() | ast.With() | ast.Match():
                self._other_compound(node)
            case _ if type(node).__name__ == "TypeAlias":  # `type X = ...`, from Python 3.12.
                fields = vars(node)
                with self.type_parameters(node):
                    aliased = self.context.speller.spell(fields["value"])
                self.bind(fields["name"].id, TypeExpression(aliased), node.lineno)

    def bind(self, name: str, value: Value, line: int, known: Known | None = None) -> Definition:
        if known and self.is_certain:
            self._constants[name] = known
        elif self.standing is not Standing.TYPING:
            before = self._constants.pop(name, None)
            if before and self.standing is Standing.FALLBACK and not self.is_class:
                self.context.branches.tried[name] = before.value
        if isinstance(value, Constant) and not self.is_certain:
            value = Constant(value.type)
        definition = Definition(value, next(self.context.order), line, self.standing)
        self.names.setdefault(name, []).append(definition)
        if self.standing is Standing.LIVE and not self.is_class:
            self._note_tried(name, value, known)
        return definition

    def _note_tried(self, name: str, value: Value, known: Known | None) -> None:
        if known and self._is_tried:
            self.context.branches.tried[name] = known.value
        elif self._is_tried and isinstance(value, Import):
            self.context.branches.tried[name] = value
        else:
            self.context.branches.tried.pop(name, None)

    def latest(self, name: str) -> Value | None:
        definitions = self.names.get(name)
        return definitions[-1].value if definitions else None

    def class_made_by(self, node: ast.expr) -> Class | None:
        if not isinstance(node, ast.Call):
            return None
        makers = (class_from_call, *(each.class_made_by for each in self.context.libraries))
        made = (make(node, self.expressions, self.context.order) for make in makers)
        return next(filter(None, made), None)

    def add_implied(self, cls: Class, name: str, value: ast.expr) -> None:
        """The further attributes that a library makes of one."""
        for library in self.context.libraries:
            for implied, line in library.implied_attributes(name, value).items():
                cls.names[implied] = [Definition(Opaque(), next(self.context.order), line)]

    def detach(self, owner: str, name: str, line: int) -> None:
        """`del Table.open` takes from a class after its statement. A field only loses its value."""
        cls = self.latest(owner)
        definitions = cls.names.get(name) if isinstance(cls, Class) and self.is_certain else None
        if definitions and definitions[-1].qualifier != "field":
            definitions.append(Definition(Deleted(), next(self.context.order), line))

    def assign(self, target: ast.expr, node: ast.expr) -> Definition | None:
        if isinstance(target, ast.Name):
            return self._assign_name(target.id, node, target.lineno)
        match target, node:
            case ast.Tuple(elts=targets), ast.Tuple(elts=values) if len(targets) == len(values):
                for inner, value in zip(targets, values, strict=True):
                    self.assign(inner, value)
            case _:
                for name in filter(str.isidentifier, map(dotted, leaves(target))):
                    self.bind(name, Opaque(), target.lineno)
        return None

    def function(self, node: FunctionNode) -> Reading:
        reading = self.context.file.reading(node, self.expressions, self.is_class, self._read)
        function = reading.function
        function.decorators = tuple(map(self.expressions.call, node.decorator_list))
        previous = self.latest(node.name)
        callees = [decorator.callee.split(".") for decorator in function.decorators]
        function.has_setter = any(callee[-1] == "setter" for callee in callees)
        if isinstance(previous, Function):
            if any(callee[0] == node.name and len(callee) > 1 for callee in callees):
                previous.has_setter |= function.has_setter  # `@size.setter` adds to `size`.
                return reading
            if previous.signature is None:
                # Only the last definition keeps them, or each would hold all before it.
                function.overloads, previous.overloads = previous.overloads, ()
        if function.signature and any(callee[-1].lstrip("_") == "overload" for callee in callees):
            function.overloads += (function.signature,)
            function.signature, function.open_defaults = None, ()
            # One deprecated overload does not deprecate the function.
            kept = (d for d in function.decorators if not DEPRECATES.search(d.callee))
            function.decorators = tuple(kept)
        if node.name == "__getattr__" and self.standing is not Standing.TYPING:
            self._getattr = node
        self.bind(node.name, function, node.lineno).doc = reading.doc
        return reading

    def fallback(self) -> DunderGetattr | None:
        """What `__getattr__` serves. Ask last, when the tables that it reads are complete."""
        definitions = self.names.get("__getattr__", ())
        if self._getattr and isinstance(self.latest("__getattr__"), Function):
            constants = {**self.context.constants, **self._constants}
            fallback = read_fallback(self._getattr, constants, self.is_class)
            has_tables = self.is_class and fallback.opaque and self._constants
            return with_tables(fallback, self._getattr, self._constants) if has_tables else fallback
        is_live = any(definition.standing is not Standing.TYPING for definition in definitions)
        return DunderGetattr(opaque=1) if is_live else None

    def change_constant(self, name: str, method: str, arguments: list[ast.expr]) -> None:
        """Follow `table.update(...)` and the like, or else forget what the container holds."""
        known = self._constants.get(name)
        if known is None or not isinstance(known.value, list | set | dict):
            return
        del self._constants[name]
        if isinstance(latest := self.latest(name), Constant):
            latest.text = None
        given = self.expressions.known(ast.Tuple(arguments))
        if not given or method not in ("append", "extend", "add", "update", "__setitem__"):
            return
        is_whole = method == "__setitem__" or not any(isinstance(v, Hole) for v in given.value)
        if is_whole and not any(item is known.value for item in given.value):
            try:
                getattr(known.value, method)(*given.value)
            except (AttributeError, TypeError, ValueError, LookupError):
                return
            self._constants[name] = Known(known.value, known.cost + given.cost)

    def type_parameters(self, node: ast.stmt) -> AbstractContextManager[None]:
        written = getattr(node, "type_params", None)
        return self._as_variables([each.name for each in written]) if written else nullcontext()

    @contextmanager
    def _as_variables(self, names: list[str]) -> Iterator[None]:
        real_names = self.context.real_names
        hidden = {name: real_names[name] for name in names if name in real_names}
        real_names.update(dict.fromkeys(names, TYPE_VARIABLE))
        yield
        for name in names:
            real_names.pop(name, None)
        real_names.update(hidden)

    def _read(self, node: FunctionNode, expressions: Expressions) -> Reading:
        body = statements(node.body)
        with self.type_parameters(node):
            function = summarise_function(node, expressions)
        note_body(function, node, body, self.context.search)
        function.wrapping = None if self.is_class else wrapping_of(node, expressions)
        doc = doc_of(docstring_at(node.body))
        defines_class = any(type(each) is ast.ClassDef for each in node.body)
        return Reading(function, doc, *instance_use(node, body, expressions), defines_class)

    def _assign_name(self, name: str, node: ast.expr, line: int) -> Definition:
        match node:
            # Options that are to be spread, where they are supported.
            case ast.IfExp(test, options, ast.Dict([])) if self.context.branches.outcome(
                test
            ).holds:
                return self._assign_name(name, options, line)
        if known := self.expressions.known(node):
            # A name for a constant stays a reference, so that both are seen to be one thing.
            is_version = is_version_name(name)
            is_setting = is_version and self.is_class and not may_be_release(known.value)
            if is_version and not is_setting:
                known = known._replace(follows_version=True)
            constant = as_constant(known.value, known.follows_version)
            value = Reference(node.id) if isinstance(node, ast.Name) else constant
            return self.bind(name, value, line, known)
        if name == "__version__" and not dotted(node):
            return self.bind(name, Formula(ast.unparse(node)), line)
        if self.is_certain and isinstance(node, ast.Compare | ast.BoolOp | ast.Subscript):
            self.context.branches.flags[name] = node
        else:
            self.context.branches.flags.pop(name, None)
        made = self.class_made_by(node)
        definition = self.bind(name, made or self.expressions.unknown_value(node), line)
        definition.specifier = specifier_in(node, self.expressions)
        return definition

    def _describe(self, node: ast.Assign | ast.AnnAssign, text: str) -> None:
        if doc := doc_of(text) if text else self.context.comments.get(node.lineno):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                for definition in self.names.get(dotted(target), ()):
                    definition.doc = doc

    def _annotated(self, node: ast.AnnAssign) -> None:
        name = dotted(node.target)
        qualifier = qualifier_of(node.annotation, self.context.real_names.get)
        spell = self.context.speller.spell
        if node.value and qualifier == "TypeAlias" and not dotted(node.value):
            generic = dotted(node.value.value) if isinstance(node.value, ast.Subscript) else ""
            alias = self.bind(name, TypeExpression(spell(node.value), generic), node.lineno)
            alias.specifier = specifier_in(node.value, self.expressions)
            return
        if node.value:
            definition = self.assign(node.target, node.value)
        elif name in self.names and self.names[name][-1].standing is not Standing.TYPING:
            definition = self.names[name][-1]
        else:
            definition = self.bind(name, Declared(), node.lineno) if name.isidentifier() else None
        if definition and qualifier != "TypeAlias":
            annotation = spell(node.annotation)
            definition.annotation = (
                None if head(annotation) in ("Final", "ClassVar") else annotation
            )
            definition.qualifier = qualifier or "field"
            definition.specifier = specifier_in(node.annotation, self.expressions)
            if isinstance(node.annotation, ast.Call):  # `constr()` makes an `Annotated`.
                definition.specifier = Call(ANNOTATED_SPECIFIER)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            name, value = bound_by(node, alias)
            if value.name and name != value.name:
                self.context.real_names[name] = value.name
            self.bind(name, value, alias.lineno)

    def _if(self, node: ast.If) -> None:
        for inner in ast.walk(node.test) if self.context.has_walrus else ():
            if isinstance(inner, ast.NamedExpr):
                self.bind(inner.target.id, Opaque(), inner.lineno).standing = Standing.INCIDENTAL
        test = node.test
        if self.context.real_names.get(dotted(test)) == "TYPE_CHECKING":
            test = ast.Name("TYPE_CHECKING")
        holds, certain = self.context.branches.outcome(test)
        leading, other = (node.body, node.orelse) if holds else (node.orelse, node.body)
        if not certain:
            self._branch(other, Standing.FALLBACK)
        elif tests_type_checking(test):
            self._branch(other, Standing.TYPING)
        self._branch(leading, Standing.LIVE, certain)

    def _try(self, node: ast.Try | ast.TryStar) -> None:
        if (certain := block_for_python_3(node, self.names)) is not None:
            self.run(certain + node.finalbody)
            return
        fallback = standard_library_handler(node)
        outer, self._is_tried = self._is_tried, bool(node.handlers)
        standing = Standing.FALLBACK if fallback else Standing.LIVE
        self._branch(node.body + node.orelse, standing, certain=not node.handlers)
        self._is_tried = outer
        for handler in node.handlers:
            self._branch(handler.body, Standing.LIVE if handler is fallback else Standing.FALLBACK)
            for name in failure_flags(node, handler):
                if [each.standing for each in self.names.get(name, ())] == [Standing.FALLBACK]:
                    self.names[name][0].standing = Standing.INCIDENTAL
        self.run(node.finalbody)

    def _other_compound(self, node: ast.For | ast.While | ast.With | ast.Match) -> None:
        targets = [item.optional_vars for item in getattr(node, "items", ())]
        for target in filter(None, [*targets, getattr(node, "target", None)]):
            for name in filter(str.isidentifier, map(dotted, leaves(target))):
                self.bind(name, Opaque(), node.lineno).standing = Standing.INCIDENTAL
        is_loop = isinstance(node, ast.For | ast.While)
        for block in inner_blocks(node):
            certain = isinstance(node, ast.With)
            self._branch(block, Standing.INCIDENTAL if is_loop else Standing.LIVE, certain)

    def _branch(self, block: list[ast.stmt], standing: Standing, certain: bool = False) -> None:
        outer = self.standing, self.is_certain
        if block and isinstance(block[-1], ast.Raise) and not certain:
            standing = Standing.INCIDENTAL  # Nobody gets to see what it binds.
        self.standing = max(self.standing, standing)
        self.is_certain &= certain
        self.run(block)
        self.standing, self.is_certain = outer
