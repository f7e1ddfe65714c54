"""One `member` or `member_method`: from its record to the model, and back."""

from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from semverguard.goldens import argspec, mtypes
from semverguard.goldens.schema import MalformedError, Record
from semverguard.model.api import (
    Binding,
    CallStyle,
    Doc,
    Form,
    Kind,
    Member,
    Parameter,
    Role,
    Signature,
)

ANSWERS = {"YES": True, "NO": False, "UNKNOWN": None}
_RECEIVERS = {"self": Binding.INSTANCE, "cls": Binding.CLASS}
_RECEIVER_NAMES = {binding: name for name, binding in _RECEIVERS.items()}
_TEXT_FIELDS = ("type", "value", "deprecation")
_TOKEN_FIELDS: dict[str, dict[str, Any]] = {
    "kind": dict(Kind.__members__),
    "role": dict(Role.__members__),
    "style": {"UNKNOWN": None, **CallStyle.__members__},
    "writable": ANSWERS,
}


def read_member(record: Record, is_method: bool, form: Form, extended: bool) -> Member:
    """`extended` says that the golden is in our dialect, so that it would name any exception."""
    name = record.get("name")
    if not name:
        raise MalformedError("a member has no name")
    try:
        if is_method:
            spec, marked = record.get("argspec"), record.get("method_kind")
            member = _read_method(spec, marked, form, extended)
        else:
            member = mtypes.read_mtype(name, record.get("mtype"), form)
        return _with_extras(member, record) if extended else member
    except MalformedError as error:
        raise MalformedError(f"in {name!r}, {error.cause}", trail=(name,)) from error


@lru_cache(maxsize=8192)
def _read_method(spec: str | None, marked: str | None, form: Form, extended: bool) -> Member:
    parameters = argspec.read_argspec(spec) if spec else ()
    if marked and marked != "UNKNOWN":
        binding = Binding[marked]
    elif form is Form.MODULE:
        binding = Binding.STATIC
    elif parameters and parameters[0].takes_position:
        binding = _RECEIVERS.get(parameters[0].name, Binding.UNMARKED)
    else:
        binding = Binding.UNMARKED
    if binding in _RECEIVER_NAMES and parameters and parameters[0].takes_position:
        parameters = parameters[1:]
    signature = _signature(parameters) if spec else None
    style = CallStyle.PLAIN if extended else None
    return Member(Kind.FUNCTION, signature=signature, binding=binding, style=style)


def _signature(parameters: tuple[Parameter, ...], returns: str | None = None) -> Signature:
    if len({parameter.name for parameter in parameters}) < len(parameters):
        raise MalformedError("two parameters have one name")
    return Signature(parameters, argspec.read_annotation(returns) if returns else None)


def _with_extras(member: Member, record: Record) -> Member:
    extras = {key: record[key] for key in _TEXT_FIELDS if key in record}
    extras |= {key: values[record[key]] for key, values in _TOKEN_FIELDS.items() if key in record}
    if "parameter" in record:
        extras["signature"] = _read_signature(record)
    elif "returns" in record and member.signature:
        extras["signature"] = _signature(member.signature.parameters, record["returns"])
    if "annotation" in record:
        extras["annotation"] = argspec.read_annotation(record["annotation"])
    if "overload" in record:
        extras["overloads"] = tuple(map(_read_signature, record["overload"]))
    extras |= {"shims": tuple(record.get("shim", ())), "wrappers": tuple(record.get("wrapper", ()))}
    extras |= {"gives": record.get("gives"), "is_final": record.get("final", False)}
    notices = (line.partition(": ") for line in record.get("deprecated_parameter", ()))
    extras["deprecated_parameters"] = tuple((name, message) for name, _, message in notices)
    extras["doc"] = Doc.PRIVATE if record.get("private") else Doc.UNKNOWN
    return replace(member, origin=record.get("target"), **extras)


def _read_signature(record: Record) -> Signature:
    return _signature(argspec.read_parameters(record.get("parameter", ())), record.get("returns"))


def write_member(name: str, member: Member, form: Form, owner: str, extended: bool) -> Record:
    """TensorFlow's fields and, if `extended`, ours wherever those would read back otherwise.

    An origin is written as the target.
    """
    record: Record = {"name": name}
    is_method = member.kind is Kind.FUNCTION
    if not is_method:
        if mtype := mtypes.write_mtype(member, form, owner):
            record["mtype"] = mtype
    elif member.signature:
        receiver = None if form is Form.MODULE else _RECEIVER_NAMES.get(member.binding)
        record["argspec"] = argspec.write_argspec(member.signature, receiver)
    if not extended:
        return record
    spec = record.get("argspec")
    if is_method and _read_method(spec, None, form, extended).binding is not member.binding:
        record["method_kind"] = member.binding.name
    return record | _extras(member, read_member(record, is_method, form, extended))


def _extras(member: Member, implied: Member) -> Record:
    extras: Record = {}
    for key in (*_TEXT_FIELDS, *_TOKEN_FIELDS):
        value = getattr(member, key)
        if value != getattr(implied, key):
            extras[key] = token_for(value, _TOKEN_FIELDS[key]) if key in _TOKEN_FIELDS else value
    if member.annotation:
        extras["annotation"] = str(member.annotation)
    if member.signature:
        extras |= _write_signature(member.signature)
        if implied.signature and implied.signature.parameters == member.signature.parameters:
            del extras["parameter"]
    marks: Record = {"target": member.origin, "gives": member.gives, "final": member.is_final}
    marks["private"] = member.doc is Doc.PRIVATE
    extras |= {key: value for key, value in marks.items() if value}
    extras["shim"], extras["wrapper"] = member.shims, member.wrappers
    extras["deprecated_parameter"] = [
        f"{name}: {message}" if message else name for name, message in member.deprecated_parameters
    ]
    extras["overload"] = list(map(_write_signature, member.overloads))
    return extras


def _write_signature(signature: Signature) -> Record:
    record: Record = {"parameter": list(argspec.write_parameters(signature.parameters))}
    if signature.returns is not None:
        record["returns"] = str(signature.returns)
    return record


def token_for(value: object, tokens: dict[str, Any]) -> str:
    return next(token for token, meaning in tokens.items() if meaning is value)
