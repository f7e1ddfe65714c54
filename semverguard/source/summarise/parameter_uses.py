"""What a function does with its own parameters: warn of one, copy one, or take the stars apart."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from semverguard.model.api import Parameter, ParameterKind, Signature
from semverguard.model.spelling import dotted
from semverguard.source.parsing.search import Search
from semverguard.source.parsing.syntax import FunctionNode, last_name, walk
from semverguard.source.summarise.deprecation import may_warn, notice_in, warned
from semverguard.source.summarise.summary import Function

_BY_KEY = ("pop", "get")
_MAX_PLACES = 20
# Built-in functions and methods that work through all that they are given.
_CONSUMERS = {"sum", "min", "max", "any", "all", "sorted", "set", "frozenset", "map", "filter"}
_CONSUMERS |= {"list", "tuple", "dict", "zip", "enumerate", "reversed", "join", "extend", "update"}
_CONSUMERS |= {"format"}


def note_old_parameters(function: Function, node: FunctionNode) -> None:
    """Those that it warns of, and those that it copies into another.

    Only statements at the top of the body count, since others may not run for every caller.
    """
    parameters: _Parameters | None = None
    deprecated: dict[str, str] = {}
    for statement in node.body:
        if type(statement) is ast.If and _may_handle_old(statement, node.args):
            parameters = parameters or _Parameters(node)
            for names, block in parameters.branches(statement):
                notes = (warned(each.value) for each in block if isinstance(each, ast.Expr))
                if (
                    message := next((note for note in notes if note is not None), None)
                ) is not None:
                    deprecated |= {name: message for name in names if name not in deprecated}
                else:
                    function.notices += tuple(n for name in names for n in notice_in(block, name))
                if len(names) == 1:
                    function.renamed += parameters.copied_in(block, names[0], statement)
        elif type(statement) is ast.Assign and _may_choose(statement.value):
            parameters = parameters or _Parameters(node)
            function.renamed += parameters.chosen_in(statement)
    function.deprecated_parameters = tuple(sorted(deprecated.items()))


def _may_handle_old(statement: ast.If, given: ast.arguments) -> bool:
    """A quick look, which nearly every `if` fails."""
    for each in (*statement.body, *statement.orelse):
        if type(each) is ast.Expr and may_warn(each.value):
            return True
        if type(each) is ast.Assign and type(target := each.targets[0]) is ast.Name:
            value = each.value
            if type(value) is ast.Name or (given.kwarg and _key_in(value)):
                names = {parameter.arg for parameter in (*given.args, *given.kwonlyargs)}
                if target.id in names and (given.kwarg or dotted(value) in names):
                    return True
        if type(each) is ast.If and statement.orelse == [each] and _may_handle_old(each, given):
            return True
    return False


def _may_choose(value: ast.expr) -> bool:
    if type(value) is ast.IfExp:
        return type(value.body) is type(value.orelse) is ast.Name
    return type(value) is ast.Call and len(value.args) == 2 and _key_in(value) is not None


def _key_in(node: ast.AST) -> tuple[str, str] | None:
    """The variable and the key, of `options["size"]` or `options.pop("size")`."""
    match node:
        case ast.Subscript(ast.Name(name), ast.Constant(str(key)), ast.Load()):
            return name, key
        case ast.Call(ast.Attribute(ast.Name(name), method), [ast.Constant(str(key)), *_]):
            return (name, key) if method in _BY_KEY else None
    return None


class _Parameters:
    """A function's optional parameters, and the keys that it takes out of `**kwargs`."""

    def __init__(self, node: FunctionNode) -> None:
        given = node.args
        positional = [*given.posonlyargs, *given.args][::-1]
        pairs = [
            *zip(positional, given.defaults[::-1], strict=False),
            *zip(given.kwonlyargs, given.kw_defaults, strict=True),
        ]
        self._defaults = {each.arg: default for each, default in pairs if default}
        self._options = given.kwarg and given.kwarg.arg
        stars = (("*", given.vararg), ("**", given.kwarg))
        self._stars = {each.arg: star + each.arg for star, each in stars if each}
        self._places = {statement: place for place, statement in enumerate(node.body)}
        # For a name, and `Load` or `Store`: the statements at the top of the body that do that.
        self._users: dict[tuple[str, type], list[ast.stmt]] = defaultdict(list)
        for statement in node.body:
            names = (each for each in walk(statement) if type(each) is ast.Name)
            for use in {(each.id, type(each.ctx)) for each in names}:
                self._users[use].append(statement)

    def branches(self, statement: ast.If) -> list[tuple[list[str], list[ast.stmt]]]:
        """Each block of an `if`, with the parameters that lead into it by being passed."""
        found = [(self._passed(statement.test, True, statement), statement.body)]
        found.append((self._passed(statement.test, False, statement), statement.orelse))
        match statement.orelse:
            case [ast.If() as following]:
                found += self.branches(following)
        return [(names, block) for names, block in found if names]

    def _passed(self, test: ast.expr, outcome: bool, at: ast.stmt) -> list[str]:
        """Those for which the test has this outcome just where a caller passes them."""
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return self._passed(operand, not outcome, at)
            case ast.BoolOp(operator, values) if isinstance(operator, ast.Or) is outcome:
                return [name for value in values for name in self._passed(value, outcome, at)]
            case ast.Name(name) if name in self._stars:
                return [self._stars[name]] if outcome else []
            case ast.Compare(ast.Constant(str(key)), [sign], [ast.Name(self._options)]):
                return [key] if isinstance(sign, ast.In) is outcome else []
            case ast.Compare(left, [ast.Is() | ast.IsNot() | ast.Eq() | ast.NotEq() as sign], [to]):
                if held := self._held(left, at):
                    is_equal = isinstance(sign, ast.Is | ast.Eq) is outcome
                    if ast.dump(to) == ast.dump(held[1]):
                        return [] if is_equal else [held[0]]
                    is_other_flag = {_constant(to), _constant(held[1])} == {"True", "False"}
                    return [held[0]] if is_equal and is_other_flag else []
            case _ if held := self._held(test, at):
                others = ("None", "False") if outcome else ("True",)
                return [held[0]] if _constant(held[1]) in others else []
        return []

    def _held(self, node: ast.expr, at: ast.stmt) -> tuple[str, ast.expr] | None:
        """The parameter or key that an expression stands for, and its value if it is left out."""
        if isinstance(node, ast.NamedExpr):
            node = node.value
        if isinstance(node, ast.Name) and (self._options or node.id in self._defaults):
            stores = self._users[node.id, ast.Store]
            match [each for each in stores if (each.end_lineno or 0) < at.lineno]:
                case [] if node.id in self._defaults:
                    return node.id, self._defaults[node.id]
                case [ast.Assign([ast.Name()], value)]:
                    node = value
        found = _key_in(node)
        if found and found[0] == self._options:
            return found[1], [*getattr(node, "args", ())[1:], ast.Constant(None)][0]
        return None

    def copied_in(
        self, block: list[ast.stmt], old: str, guard: ast.If
    ) -> tuple[tuple[str, str], ...]:
        """Of `if pad is not None: pad_to = pad`."""
        for statement in block:
            match statement:
                case ast.Assign([ast.Name(new)], value) if new in self._defaults:
                    held = self._held(value, guard)
                    if held and held[0] == old and self._takes_every_value(guard.test, new):
                        return self._if_only_use(old, new, guard)
        return ()

    def chosen_in(self, statement: ast.Assign) -> tuple[tuple[str, str], ...]:
        """Of `size = pad_to if pad is None else pad`, or `pad_to = kwargs.pop("pad", pad_to)`."""
        match value := statement.value:
            case ast.IfExp(test, ast.Name(one), ast.Name(other)):
                choices = [(one, other, True), (other, one, False)]
                pairs = [
                    (old, new)
                    for old, new, outcome in choices
                    if self._passed(test, outcome, statement) == [old]
                    and self._takes_every_value(test, new)
                ]
            case ast.Call(args=[_, ast.Name(new)]) if held := self._held(value, statement):
                pairs = [(held[0], new)]
            case _:
                return ()
        for old, new in pairs:
            is_kept = [dotted(each) for each in statement.targets] == [new]
            readers = self._users[new, ast.Load]
            is_read_later = bool(readers) and self._places[readers[-1]] > self._places[statement]
            if new in self._defaults and (is_kept or not is_read_later):
                return self._if_only_use(old, new, statement)
        return ()

    def _takes_every_value(self, test: ast.expr, new: str) -> bool:
        """`if pad:` drops a 0, which is harmless only if the other's default is false too."""
        default = _constant(self._defaults.get(new))
        return isinstance(test, ast.Compare) or default in ("None", "False", "0")

    def _if_only_use(self, old: str, new: str, copy: ast.stmt) -> tuple[tuple[str, str], ...]:
        """It is one parameter under two names if nothing else tells them apart."""

        def other_readers(name: str) -> Iterator[ast.stmt]:
            return (s for s in self._users[name, ast.Load] if not (s is copy or _only_complains(s)))

        reads_old = old in self._defaults and any(other_readers(old))
        reads_new_first = any(each.lineno < copy.lineno for each in other_readers(new))
        return () if reads_old or reads_new_first else ((old, new),)


def _constant(node: ast.expr | None) -> str | None:
    return ast.unparse(node) if isinstance(node, ast.Constant) else None


def _only_complains(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(_, body, orelse):
            return all(map(_only_complains, (*body, *orelse)))
        case ast.Expr(value):
            return may_warn(value)
    return isinstance(statement, ast.Raise | ast.Assert)


def keys_read(node: FunctionNode, options: str, search: Search) -> Signature | None:
    """The keywords that a function takes out of its `**kwargs` by name."""
    nodes = search.nodes(node, f"{options}[", *(f"{method}(" for method in _BY_KEY))
    keys = {found[1] for found in map(_key_in, nodes) if found and found[0] == options}
    parameters = tuple(Parameter(key, ParameterKind.KEYWORD_ONLY) for key in sorted(keys))
    return Signature(parameters) if keys else None


def only_keys(node: FunctionNode, options: str) -> Signature | None:
    """The keywords that a function pops, before `if kwargs: raise` refuses all others."""
    for place, statement in enumerate(node.body):
        match statement:
            case ast.If(ast.Name(name), [*_, ast.Raise()]) if name == options:
                return _popped_in(node.body[:place], options)
    return None


def _popped_in(block: list[ast.stmt], options: str) -> Signature | None:
    """None if the keywords are used in any other way, or the block may be left early."""
    keys: dict[str, Parameter] = {}
    uses = pops = 0
    for statement in block:
        for inner in walk(statement):
            match inner:
                case ast.Return():
                    return None
                case ast.Name(name) if name == options:
                    uses += 1
                case ast.Call(
                    ast.Attribute(ast.Name(name), "pop"), [ast.Constant(str(key)), *default]
                ) if name == options:
                    pops += 1
                    is_required = not default and inner is getattr(statement, "value", None)
                    given = None if is_required else "..."
                    keys.setdefault(key, Parameter(key, ParameterKind.KEYWORD_ONLY, given))
    return Signature(tuple(keys.values())) if keys and uses == pops else None


def stars_read(node: FunctionNode) -> Signature | None:
    """What a function takes out of its `*args, **kwargs` itself.

    `args[1]` gives two places, `kwargs.get("size")` a keyword, and `sum(args)` the star.
    """
    assert node.args.vararg and node.args.kwarg
    rest, options = node.args.vararg.arg, node.args.kwarg.arg
    places, keys = 0, set()
    consumed: set[str] = set()
    handed_on: set[str] = set()
    for inner in walk(node):
        if (found := _key_in(inner)) and found[0] == options:
            keys.add(found[1])
        match inner:
            case ast.Subscript(ast.Name(name), ast.Constant(int(index))) if name == rest:
                places = max(places, min(index + 1, _MAX_PLACES))
            case ast.Call(callee, arguments, keywords):
                given = (*arguments, *(each.value for each in keywords))
                names = (_whole(each) for each in given)
                if last_name(callee) in _CONSUMERS:
                    consumed.update(names)
                elif last_name(callee) != "len":
                    handed_on.update(names)
            case ast.For(iter=value) | ast.comprehension(iter=value) | ast.BinOp(right=value):
                consumed.add(_whole(value))
            case ast.Return(value) | ast.Assign([ast.Attribute()], value):
                parts = value.values if isinstance(value, ast.Dict) else [value]
                consumed.update(map(_whole, getattr(value, "elts", parts)))
    # What is also handed on may only be logged or hashed, and it is the callee that takes it.
    stars = ((rest, ParameterKind.VAR_POSITIONAL), (options, ParameterKind.VAR_KEYWORD))
    parameters = [Parameter(name, kind) for name, kind in stars if name in consumed - handed_on]
    parameters += (Parameter(f"item{at}", ParameterKind.POSITIONAL_ONLY) for at in range(places))
    parameters += (Parameter(key, ParameterKind.KEYWORD_ONLY) for key in sorted(keys))
    return Signature.in_order(parameters, None) if parameters else None


def _whole(node: ast.expr | None) -> str:
    """The variable in `args`, `*args`, `args[1:]` or `kwargs.items()`."""
    match node:
        case ast.Starred(value) | ast.Subscript(value, ast.Slice(upper=None)):
            return _whole(value)
        case ast.Call(ast.Attribute(value, "items" | "keys" | "values"), []):
            return _whole(value)
    return node.id if isinstance(node, ast.Name) else ""
