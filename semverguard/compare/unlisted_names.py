"""Names that cannot be listed may be lost: a `__getattr__`, or code that made them, is gone."""

from itertools import islice

from semverguard.compare.pair import ApiPair
from semverguard.model.api import PATCHES, NameFilter, Opening, Scope
from semverguard.model.doubts import MayHaveMade, MayHaveServed
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.wording import some

_MAX_CANDIDATES = 2000
_GETATTRS = (Opening.GETATTR, Opening.MODULE_GETATTR)
_MAKERS = (*PATCHES, Opening.OTHER)


def lost_maker(old: Scope, new: Scope, pair: ApiPair) -> Fact | None:
    """A `globals().update(...)` or a computed `setattr` is gone, and nothing took its place."""
    maker = old.open_because
    if not maker or maker.how not in _MAKERS or new.open_because or old.has_all:
        return None
    is_read = pair.old.source == pair.new.source == "python" and old.origin not in pair.old.unread
    if not (is_read and old.location):
        return None
    return Fact(Rule.MEMBER_REMOVED, Phrase.MAKER_GONE(maker=str(maker)), doubts=(MayHaveMade(),))


def unlisted_losses(old: Scope, new: Scope, pair: ApiPair) -> Fact | None:
    """The names that are members on either side are compared one by one, and not here."""
    if pair.old.source == pair.new.source == "python":
        before, after = old.name_filter, new.name_filter
    elif pair.old.revision == pair.new.revision and not new.open_because:
        # Goldens record only that there is one.
        had_one = old.open_because and old.open_because.how in _GETATTRS
        before, after = NameFilter(ways=1) if had_one else None, None
    else:
        return None
    if before is None:
        return None
    now = after or NameFilter()
    members = {*old.members, *new.members}
    dropped = before.admitted - now.admitted - members
    refused = now.refused - before.refused - members
    is_narrower = now.ways < before.ways or now.takes_any < before.takes_any
    if not (dropped or refused or is_narrower or _asks_others(old, new)):
        return None
    if after is None:
        said = Phrase.GETATTR_GONE()
    elif dropped:
        said = Phrase.NO_LONGER_ADMITS(words=some(sorted(dropped)))
    elif refused:
        said = Phrase.NOW_REFUSES(words=some(sorted(refused)))
    else:
        said = Phrase.GETATTR_NARROWED()
    names = _candidates(dropped | refused, before.admitted, members)
    return Fact(Rule.MEMBER_REMOVED, said, doubts=(MayHaveServed(names),))


def _asks_others(old: Scope, new: Scope) -> bool:
    """Whether it handed names on to one project's module, and now does to another's."""
    was, why = old.open_because, new.open_because
    if not (was and why and was.how in _GETATTRS and why.through):
        return False
    return not set(was.through) <= set(why.through)


def _candidates(
    changed: frozenset[str], admitted: frozenset[str], members: set[str]
) -> tuple[str, ...]:
    """The words that changed, and each prefix with each other word: "MODE_" and "FAST"."""
    words = sorted(changed | admitted, key=lambda word: (word not in changed, word))
    prefixes = (word for word in words if word.endswith("_"))
    joined = (prefix + word for prefix in prefixes for word in words if not word.endswith("_"))
    names = (*sorted(changed), *islice(joined, _MAX_CANDIDATES))
    fit = dict.fromkeys(name for name in names if name.isidentifier() and name not in members)
    return tuple(fit)[:_MAX_CANDIDATES]
