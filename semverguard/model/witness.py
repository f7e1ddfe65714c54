"""A change's witness, as one line of Python."""

import builtins
import keyword
import re

from semverguard.model import uses
from semverguard.model.api import CONSTRUCTOR, Binding, CallStyle, Form, Kind, Role
from semverguard.model.facts import Change
from semverguard.model.rules import Rule
from semverguard.model.uses import Way

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z][A-Za-z])|(?<=[A-Z]{2})(?=[A-Z][a-z])")
_CONSUMED = {
    None: "{}",
    CallStyle.ASYNC: "await {}",
    CallStyle.ASYNC_GENERATOR: "async for item in {}: ...",
    CallStyle.CONTEXT_MANAGER: "with {}: ...",
    CallStyle.ASYNC_CONTEXT_MANAGER: "async with {}: ...",
}


def witness_of(change: Change) -> str | None:
    """Caller code that worked before, and now fails or means something else."""
    symbol = change.symbol
    owner, _, name = symbol.rpartition(".")
    match change.fact.breaks:
        case uses.Import("star"):
            return f"from {owner} import *; {name}"
        case uses.Import("parent"):
            return f"import {owner}; {symbol}"
        case uses.Subscript(count):
            return f"{symbol}[{', '.join(['int'] * count)}]"
        case uses.Match(fields):
            return f"[{', '.join(fields)}] = {symbol}.__match_args__"
        case uses.Override(parameters):
            return f"class Mine({owner}): {name} = lambda {', '.join(('self', *parameters))}: ..."
        case uses.Install(extra, None):
            return f"assert {extra!r} in metadata(project).get_all('Provides-Extra')"
        case uses.Install(entry, group):
            return f"entry_points(group={group!r})[{entry!r}].load()"
        case uses.Import(how):
            return f"from {owner} import {name}" if owner and how == "from" else f"import {symbol}"
        case uses.Read(Way.AS_CLASS):
            return f"isinstance(value, {symbol})"
        case uses.Read(Way.AS_MODULE):
            return f"vars({symbol})"
        case uses.Read(as_type=str(expected)):
            return f"isinstance({_reached(change)}, {expected})"
        case uses.Read(way):
            return "value = " * (way is Way.KEPT) + _reached(change)
        case uses.Write():
            return f"{_reached(change, through_instance=True)} = value"
        case uses.Call() as call:
            callee = symbol if call.on_class else _reached(change)
            taken = callee.partition(".")[0]
            values = {
                name: f"my_{name}" if name == taken else name
                for name in (*call.positional, *call.keywords)
            }
            arguments = [values[name] for name in call.positional]
            arguments += (f"{name}={values[name]}" for name in call.keywords)
            names = ", ".join(f"item{at}" for at in range(call.unpacked or 0))
            form = f"[{names}] = {{}}" if names else _CONSUMED.get(call.style, "result = {}")
            form = "result = {}" if call.as_type else form
            line = form.format(f"{callee}({', '.join(arguments)})")
            return line + _difference(change, call)
        case uses.Build(value):
            return f"{owner}({value})" if value else f"{owner}(...)  # without {name}"
        case uses.Subclass():
            return f"class Mine({owner}): ...  # lacks {name}"
        case uses.IsInstance(base):
            return f"assert issubclass({symbol}, {base})"
        case uses.Hash():
            return f"hash({_instance_of(symbol)})"
        case uses.Unpack(fields):
            return f"[{', '.join(fields)}] = {_instance_of(symbol)}"
    return None


def _difference(change: Change, call: uses.Call) -> str:
    """For a call that still runs, a comment that says what it now does."""
    fact, signature = change.fact, change.new and change.new.signature
    if call.as_type:
        return f"; assert isinstance(result, {call.as_type})"
    if fact.rule is Rule.DEFAULT_CHANGED:
        return f"  # {fact.parameter} is now {fact.said.slot('new')}"
    if fact.rule is Rule.PARAMETER_ABSORBED and fact.parameter in call.keywords:
        return f"  # {fact.parameter} may be refused or ignored"
    places = (
        [each.name for each in signature.parameters if each.takes_position] if signature else []
    )
    if fact.rule is Rule.PARAMETER_MOVED and 0 < len(call.positional) <= len(places):
        return f"  # {call.positional[-1]} now lands in {places[len(call.positional) - 1]}"
    return ""


def _reached(change: Change, through_instance: bool = False) -> str:
    """An instance's member through an instance, and anything else by its dotted name."""
    owner, _, name = change.symbol.rpartition(".")
    if name == CONSTRUCTOR:
        return owner
    if change.form is Form.TYPED_DICT and change.old:
        return f"{_instance_of(owner)}[{name!r}]"
    if change.old and (through_instance or _needs_instance(change)):
        return f"{_instance_of(owner)}.{name}"
    return change.symbol


def _needs_instance(change: Change) -> bool:
    member = change.old
    if member is None or change.form is Form.MODULE or member.role is Role.ENUM_VALUE:
        return False
    if member.kind is Kind.FUNCTION:
        return member.binding in (Binding.INSTANCE, Binding.UNMARKED)
    return member.kind is Kind.PROTO_FIELD or (
        member.type is None and member.kind is not Kind.CLASS
    )


def _instance_of(class_path: str) -> str:
    if class_path.endswith((")", "]")):
        return class_path  # It is handed out, and this is how to get it.
    variable = _WORD_START.sub("_", class_path.rpartition(".")[2]).lower()
    is_package = variable == class_path.partition(".")[0]
    is_taken = is_package or keyword.iskeyword(variable) or hasattr(builtins, variable)
    return f"my_{variable}" if is_taken else variable
