"""A result of another shape, where both the body and the annotation show it."""

from msgspec.structs import replace

from semverguard.compare.calls import shortest_call
from semverguard.compare.pair import ApiPair
from semverguard.model.api import BodyFacts, CallStyle, Form, Member, Result, Scope
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.types import ELLIPSIS, NONE, Named, Type, head, union_members
from semverguard.model.uses import Read

# Types, by the group whose members can stand in for each other.
_BUILT_IN = {"bool": "number", "int": "number", "float": "number", "list": "row", "tuple": "row"}
_BUILT_IN |= {"set": "set", "frozenset": "set", "bytes": "bytes", "str": "str", "dict": "dict"}
_ABSTRACT = {"Mapping": "dict", "MutableMapping": "dict", "MutableSequence": "row"}
_ABSTRACT |= {"Iterator": "iterator", "Generator": "iterator"}
_ABSTRACT |= {"AsyncIterator": "stream", "AsyncGenerator": "stream"}
_ABSTRACT |= {"Awaitable": "awaitable", "Coroutine": "awaitable", "Callable": "callable"}
_ABSTRACT |= {"AbstractContextManager": "manager", "AbstractAsyncContextManager": "async manager"}
# Any other class is an "object", and also belongs to these groups by its methods.
_BY_METHOD = {"__enter__": "manager", "__aenter__": "async manager", "__call__": "callable"}
_BY_METHOD |= {"__aiter__": "stream", "__next__": "iterator"}
_LOOKS_BUILT_IN = {"__getitem__", "__iter__", "__len__", "__getattr__", "__int__", "__bool__"}
_LOOKS_BUILT_IN |= {"__await__"}  # What awaiting it gives may be the old result.
_CALLED_PLAINLY = (None, CallStyle.PLAIN, CallStyle.ENTERABLE)


def result_facts(old: Member, new: Member, pair: ApiPair) -> list[Fact]:
    before, after = old.body, new.body
    assert before and after and old.signature and new.signature
    was, now = old.signature.returns, new.signature.returns
    is_rewritten = _is_rewritten(before, after)
    had, has = before.tuple_length, after.tuple_length
    if is_rewritten and was != now and _are_called_alike(old, new):
        had, has = result_length(old), result_length(new)
    call = replace(shortest_call(old.signature), style=old.style)
    if had and has and had != has:
        said = Phrase.TUPLE_RESIZED(old=had, new=has)
        return [Fact(Rule.RESULT_CHANGED, said, breaks=replace(call, unpacked=had))]
    if not (is_rewritten and was and now and was != now and _are_called_alike(old, new)):
        return []
    cls = next((each for each in union_members(was) if each != NONE), None)
    if not isinstance(cls, Named):
        return []
    lost = _lost_members(cls, now, after.result, pair)
    if lost:
        witness = replace(call, member=lost[0])
    elif _is_reshaped(was, now, before, after, pair):
        witness = replace(call, as_type=cls.name if cls.name in _BUILT_IN else cls.origin)
    else:
        return []
    said = Phrase.RETYPED(what=Phrase.THE_RESULT(), old=str(was), new=str(now))
    return [Fact(Rule.RESULT_CHANGED, said, breaks=witness)]


def property_facts(old: Member, new: Member, pair: ApiPair) -> list[Fact]:
    """A property that gave a built-in type gives something of another shape."""
    before, after, was, now = old.body, new.body, old.annotation, new.annotation
    if not (before and after and was and now and head(was) in _BUILT_IN):
        return []
    if not (_is_rewritten(before, after) and _is_reshaped(was, now, before, after, pair)):
        return []
    said = Phrase.RETYPED(what=Phrase.THE_TYPE(), old=str(was), new=str(now))
    return [Fact(Rule.RESULT_CHANGED, said, breaks=Read(as_type=head(was)))]


def _is_rewritten(before: BodyFacts, after: BodyFacts) -> bool:
    return bool(before.returned) and after.returned not in (None, before.returned)


def _is_reshaped(was: Type, now: Type, before: BodyFacts, after: BodyFacts, pair: ApiPair) -> bool:
    if after.result is Result.GENERATOR and head(now) == "Iterable":
        families: set[str] | None = {"iterator"}
    elif now == NONE and (before.result, after.result) == (Result.VALUE, Result.NOTHING):
        families = {"none"}
    else:
        families = _families(now, pair)
    old_families = _families(was, pair)
    return bool(families and old_families and families.isdisjoint(old_families))


def result_lacks(name: str, old: Member, new: Member, pair: ApiPair) -> bool:
    """Whether the old result had this attribute, and the new one has not."""
    was, now = (m.signature.returns if m.signature else None for m in (old, new))
    return bool(was and now and name in _members_lacking(was, now, pair))


def _are_called_alike(old: Member, new: Member) -> bool:
    """`async def f() -> int` is the same as `def f() -> Awaitable[int]`."""
    if old.style in _CALLED_PLAINLY and new.style in _CALLED_PLAINLY:
        return old.wrappers == new.wrappers
    return old.style is new.style is CallStyle.ASYNC


def result_length(member: Member) -> int | None:
    """Of the tuple that it returns, by its body or else by its annotation."""
    if member.body and member.body.tuple_length:
        return member.body.tuple_length
    annotation = member.signature and member.signature.returns
    if not (isinstance(annotation, Named) and annotation.name == "tuple"):
        return None
    is_open = any(each == ELLIPSIS or head(each) == "Unpack" for each in annotation.arguments)
    return None if is_open or len(annotation.arguments) < 2 else len(annotation.arguments)


def _lost_members(old: Named, new: Type, result: Result | None, pair: ApiPair) -> list[str]:
    """What callers lose where the object is now inside a wrapper, or has come out of one."""
    if not isinstance(new, Named):
        return []
    is_wrapped = old.origin in (getattr(each, "origin", None) for each in new.arguments)
    is_unwrapped = new.origin in (getattr(each, "origin", None) for each in old.arguments)
    # An object that is its own manager or iterator may well be annotated as one.
    shared = _family(old, pair) & _family(new, pair) - {"object"}
    may_be_itself = result is not Result.MANAGER and (
        shared or pair.subtyping.fits(old, new) is not False
    )
    if not (is_wrapped or is_unwrapped) or may_be_itself or not pair.is_own(old.origin):
        return []
    return sorted(_members_lacking(old, new, pair))


def _members_lacking(old: Type, new: Type, pair: ApiPair) -> set[str]:
    was = pair.old.definitions.get(old.origin) if isinstance(old, Named) else None
    before = _members(was or pair.subtyping.scope_of(old), pair)
    after = set() if new == NONE else _members(pair.subtyping.scope_of(new), pair)
    return set() if before is None or after is None else before - after


def _members(scope: Scope | None, pair: ApiPair) -> set[str] | None:
    """Its public attributes. None where they cannot all be known."""
    if scope is None or scope.open_because or not scope.bases_complete or pair.unread_bases(scope):
        return None
    holders = (scope, *(base for _, base in pair.foreign_bases(scope)))
    return {name for each in holders for name in each.members if not name.startswith("_")}


def _families(annotation: Type, pair: ApiPair) -> set[str] | None:
    found = [_family(each, pair) for each in union_members(annotation) if each != NONE]
    return {name for names in found for name in names} if all(found) else None


def _family(annotation: Type, pair: ApiPair) -> set[str]:
    """Two classes may well stand in for each other, so they are one family. Empty: unknown."""
    if not isinstance(annotation, Named):
        return set()
    if annotation.name in _BUILT_IN:
        return {_BUILT_IN[annotation.name]}
    if annotation.name in _ABSTRACT and not pair.is_own(annotation.origin):
        return {_ABSTRACT[annotation.name]}
    scope = pair.old.definitions.get(annotation.origin)
    scope = pair.subtyping.scope_of(annotation) or scope
    if scope is None or not _is_plain_object(scope, pair):
        return set()
    return {"object", *(_BY_METHOD[name] for name in _BY_METHOD.keys() & scope.members.keys())}


def _is_plain_object(scope: Scope, pair: ApiPair) -> bool:
    holders = (scope, *(base for _, base in pair.foreign_bases(scope)))
    return (
        scope.form is Form.CLASS
        and scope.origin not in ("object", "type", "typing.Any")
        and scope.bases_complete
        and not pair.unread_bases(scope)
        and all(_LOOKS_BUILT_IN.isdisjoint(each.members) for each in holders)
    )
