"""A change's witness, as one line of Python or as a command line."""

import builtins
import keyword
import re
import shlex

from semverguard.model import uses
from semverguard.model.api import CONSTRUCTOR, Binding, CallStyle, Form, Kind, Role
from semverguard.model.facts import Change
from semverguard.model.rules import Rule
from semverguard.model.uses import Way

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z][A-Za-z])|(?<=[A-Z]{2})(?=[A-Z][a-z])")
_MAX_SEARCHED = 200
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
        case uses.Run(words):
            return shlex.join(words)
        case uses.Import("star"):
            return f"from {owner} import *; {name}"
        case uses.Import("parent"):
            return f"import {owner}; {symbol}"
        case uses.Subscript(count):
            return f"{symbol}[{', '.join(['int'] * count)}]"
        case uses.Match(fields):
            return f"assert {symbol}.__match_args__[:{len(fields)}] == {fields}"
        case uses.Override(signature):
            parameters = ", ".join(filter(None, ("self", str(signature)[1:-1])))
            return f"class Mine({owner}): {name} = lambda {parameters}: ..."
        case uses.Install(extra, None):
            extras = "importlib.metadata.metadata(project).get_all('Provides-Extra')"
            return f"assert {extra!r} in {extras}"
        case uses.Install(entry, group):
            return f"importlib.metadata.entry_points(group={group!r})[{entry!r}].load()"
        case uses.Import(how):
            return f"from {owner} import {name}" if owner and how == "from" else f"import {symbol}"
        case uses.Read(Way.AS_CLASS) if change.new and change.new.kind is Kind.UNKNOWN:
            return f"class Mine({symbol}): ..."  # It is a union now, which `isinstance` takes.
        case uses.Read(Way.AS_CLASS):
            return f"isinstance(value, {symbol})"
        case uses.Read(Way.AS_MODULE):
            return f"vars({symbol})"
        case uses.Read(as_type=str(expected)):
            return f"assert isinstance({_reached(change)}, {expected})"
        case uses.Read(Way.KEPT) if change.new and change.new.kind is Kind.FUNCTION:
            return f"assert not callable({_reached(change)})"
        case uses.Read(way):
            return "value = " * (way is Way.KEPT) + _reached(change)
        case uses.Write():
            return f"{_reached(change, through_instance=True)} = value"
        case uses.Call() as call:
            return _call(change, call) + _difference(change, call)
        case uses.Build(str(value)):
            return f"assert {owner}({value}) is {symbol}"
        case uses.Build():
            keys = (
                f"{key}=..." if _is_name(key) else f"**{{{key!r}: ...}}" for key in change.demands
            )
            return f"{owner}({', '.join(keys)})  # without {name}"
        case uses.Subclass():
            body = " = ".join((*change.demands, "..."))
            return f"class Mine({owner}): {body}  # lacks {name}"
        case uses.IsInstance(base):
            return f"assert issubclass({symbol}, {base})"
        case uses.Hash():
            return f"hash({instance_name(symbol)})"
        case uses.Vars():
            return f"vars({instance_name(symbol)})"
        case uses.WeakRef():
            return f"weakref.ref({instance_name(symbol)})"
        case uses.Derive(keywords):
            return f"class Mine({', '.join((symbol, *(f'{k}=...' for k in keywords)))}): ..."
        case uses.Unpack(fields):
            return f"[{', '.join(fields)}] = {instance_name(symbol)}"
    return None


def _call(change: Change, call: uses.Call) -> str:
    callee = change.symbol if call.on_class else _reached(change)
    taken = callee.partition(".")[0]
    values = {
        name: f"my_{name}" if name == taken else name for name in (*call.positional, *call.keywords)
    }
    arguments = [values[name] for name in call.positional]
    if call.unpacks_positions:
        arguments.append("*args")
    arguments += (f"{name}={values[name]}" for name in call.keywords)
    if call.unpacks_keywords:
        arguments.append("**kwargs")
    code = f"{callee}({', '.join(arguments)})"
    result = f"await {code}" if call.style is CallStyle.ASYNC else code
    if call.unpacked:
        return f"[{', '.join(f'item{at}' for at in range(call.unpacked))}] = {result}"
    if call.member:
        return f"({result}).{call.member}" if result != code else f"{code}.{call.member}"
    if call.caught:
        return f"with contextlib.suppress({', '.join(call.caught)}): {result}"
    if call.as_type:
        return f"assert isinstance({result}, {call.as_type})"
    if call.way is Way.KEPT and change.new and change.new.style is CallStyle.ASYNC:
        return f"assert not inspect.iscoroutine({code})"
    return _CONSUMED.get(call.style, "result = {}").format(code)


def _difference(change: Change, call: uses.Call) -> str:
    """For a call that still runs, a comment that says what it now does."""
    fact, new = change.fact, change.new
    signature = new.signature if new else None
    if fact.rule is Rule.DEFAULT_CHANGED:
        # Looking each of thousands of changed defaults up would cost quadratic time.
        parameters = signature.parameters[:_MAX_SEARCHED] if signature else ()
        default = next((each.default for each in parameters if each.name == fact.parameter), None)
        now = f"is now {default}" if default else "has another default"
        return f"  # {fact.parameter} {now}"
    if fact.rule is Rule.PARAMETER_ABSORBED and fact.parameter in call.keywords:
        return f"  # {fact.parameter} may be refused or ignored"
    if fact.rule is Rule.PARAMETER_MOVED and signature:
        places = [each.name for each in signature.parameters if each.takes_position]
        if 0 < len(call.positional) <= len(places):
            return f"  # {call.positional[-1]} now lands in {places[len(call.positional) - 1]}"
    is_cut_short = call.unpacks_positions or call.unpacks_keywords
    if is_cut_short and fact.parameter and fact.parameter not in call.keywords:
        is_left_out = fact.rule in (Rule.PARAMETER_MADE_REQUIRED, Rule.PARAMETER_ADDED_REQUIRED)
        return f"  # {'without' if is_left_out else 'with'} {fact.parameter}"
    return ""


def _reached(change: Change, through_instance: bool = False) -> str:
    """An instance's member through an instance, and anything else by its dotted name."""
    owner, _, name = change.symbol.rpartition(".")
    if name == CONSTRUCTOR:
        return owner
    if change.form is Form.TYPED_DICT and change.old:
        return f"{instance_name(owner)}[{name!r}]"
    if change.old and (through_instance or _needs_instance(change)):
        return f"{instance_name(owner)}.{name}"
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


def instance_name(class_path: str) -> str:
    if class_path.endswith((")", "]")):
        return class_path  # It is handed out, and this is how to get it.
    variable = _WORD_START.sub("_", class_path.rpartition(".")[2]).lower()
    is_package = variable == class_path.partition(".")[0]
    is_taken = is_package or keyword.iskeyword(variable) or hasattr(builtins, variable)
    return f"my_{variable}" if is_taken else variable


def _is_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text)
