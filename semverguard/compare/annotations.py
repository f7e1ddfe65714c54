"""When one annotation provably accepts less than another."""

from semverguard.compare.pair import ApiPair
from semverguard.compare.subtypes import alternatives
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase, Said
from semverguard.model.rules import Rule
from semverguard.model.stdlib import is_stdlib
from semverguard.model.types import (
    Listed,
    Named,
    Type,
    Union,
    Variable,
    qualified,
    union,
    union_members,
)

_MAX_SPELLED = 100
_SCALARS = {"None", "bool", "int", "float", "complex", "str", "bytes"}


def is_same(old: Type, new: Type, pair: ApiPair) -> bool:
    """Whether the two are one type, though its classes may have moved."""

    def all_same(olds: tuple[Type, ...], news: tuple[Type, ...]) -> bool:
        return len(olds) == len(news) and all(map(is_same, olds, news, [pair] * len(olds)))

    match old, new:
        case Named(), Named():
            return _is_same_class(old, new, pair) and all_same(old.arguments, new.arguments)
        case Listed(olds), Listed(news):
            return all_same(olds, news)
        case (Union(), _) | (_, Union()):  # Two type variables may make a union of one meaning.
            olds, news = alternatives(old), alternatives(new)
            pairs = ((olds, news), (news, olds))
            return all(_is_among(each, others, pair) for some, others in pairs for each in some)
    return old == new or (isinstance(old, Variable) and isinstance(new, Variable))


def _is_same_class(old: Named, new: Named, pair: ApiPair) -> bool:
    if old.name.startswith("_") and new.name.startswith("_"):
        return True  # What a private class is called concerns nobody.
    if not (old.origin and new.origin):
        return old.name == new.name
    if old.origin == new.origin or old.name != new.name:
        return old.origin == new.origin
    if pair.is_own(old.origin) and pair.is_own(new.origin):
        return old.origin not in pair.new.definitions or new.origin not in pair.old.definitions
    tops = {origin.partition(".")[0] for origin in (old.origin, new.origin)}
    return len(tops) == 1 or ("typing" in tops and is_stdlib(old.origin) and is_stdlib(new.origin))


def is_narrower(old: Type | None, new: Type | None, pair: ApiPair) -> bool:
    """Whether some value that fits `old` certainly does not fit `new`."""
    if old is None or new is None or old == new:
        return False
    before, after = union_members(old), union_members(new)
    # An author lists a scalar beside another type only where the two differ.
    only_dropped = all(_is_among(kept, before, pair) for kept in after)
    for lost in (member for member in before if not _is_among(member, after, pair)):
        answer = pair.subtyping.fits(lost, new)
        is_scalar = str(lost) in _SCALARS or all(str(kept) in _SCALARS for kept in after)
        if answer is False or (
            answer is None
            and only_dropped
            and is_scalar
            and not any(isinstance(each, Variable) for each in before)
        ):
            return True
    return False


def _is_among(member: Type, others: tuple[Type, ...], pair: ApiPair) -> bool:
    return member in others or any(is_same(member, other, pair) for other in others)


def annotation_facts(
    old: Type | None, new: Type | None, what: Said, pair: ApiPair, parameter: str | None = None
) -> list[Fact]:
    """An annotation that comes or goes says nothing new about the code, so it is no change."""
    if old is None or new is None or is_same(old, new, pair):
        return []
    is_incompatible = is_narrower(old, new, pair) if parameter else is_narrower(new, old, pair)
    rule = Rule.ANNOTATION_INCOMPATIBLE if is_incompatible else Rule.ANNOTATION_CHANGED
    if str(old) == str(new):
        old, new = qualified(old), qualified(new)
    return [Fact(rule, _difference(old, new, what), parameter)]


def _difference(old: Type, new: Type, what: Said) -> Said:
    """Of two long unions, only the members that differ."""
    before, after = ({str(each): each for each in union_members(side)} for side in (old, new))
    lost, gained = before.keys() - after.keys(), after.keys() - before.keys()
    if len(f"{old}{new}") <= _MAX_SPELLED or len(lost) == len(before) or not (lost or gained):
        return Phrase.RETYPED(what=what, old=str(old), new=str(new))
    gone, come = (
        str(union(map(before.__getitem__, lost))),
        str(union(map(after.__getitem__, gained))),
    )
    if lost and gained:
        return Phrase.TYPES_SWAPPED(what=what, old=gone, new=come)
    return (
        Phrase.TYPES_LOST(what=what, old=gone) if lost else Phrase.TYPES_GAINED(what=what, new=come)
    )
