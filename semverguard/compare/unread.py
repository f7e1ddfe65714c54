"""Modules that have changed and cannot be read. Each is a doubt."""

from collections.abc import Iterator

from semverguard.model.api import Api, Code, Form, Location, Scope, UnreadModule
from semverguard.model.doubts import Unread, UnreadSubmodule
from semverguard.model.facts import Change, Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.uses import Import

_PHRASES = {
    Code.SOURCE: Phrase.SOURCE_UNREAD,
    Code.BINARY: Phrase.BINARY_UNREAD,
    Code.SUBMODULE: Phrase.SUBMODULE_UNREAD,
}


def with_unread(changes: list[Change], old: Api, new: Api) -> list[Change]:
    """With those doubts, and without what only seems to change as one side lacks a submodule."""
    if not (old.source == new.source == "python" and old.modules and new.modules):
        return changes
    either = (*old.unread.items(), *new.unread.items())
    unseen = tuple(f"{name}." for name, module in either if module.code is Code.SUBMODULE)
    kept = [each for each in changes if not _is_within(each, unseen)] if unseen else changes
    # Several private modules may show in one public one, which is then in doubt once.
    doubts = {change.symbol: change for change in reversed(list(_doubts(old, new)))}
    return [*kept, *doubts.values()]


def _is_within(change: Change, packages: tuple[str, ...]) -> bool:
    members = filter(None, (change.old, change.new))
    names = (change.symbol, *(member.origin for member in members))
    return any(f"{name}.".startswith(packages) for name in names)


def _doubts(old: Api, new: Api) -> Iterator[Change]:
    for name, before in sorted(old.unread.items()):
        after = new.unread.get(name) or _moved(name, old, new)
        if after and after.code is before.code:
            if path := _changed(before, after):
                yield _doubt(name, after, _PHRASES[after.code], path)
        elif before.code is Code.SUBMODULE:
            yield _doubt(name, before, Phrase.SUBMODULE_UNREAD, min(before.digests))
        elif after or name in new.modules or name not in old.modules or before.shown_in != name:
            # Else it is a public module that has plainly gone.
            path = next(iter((after or before).digests), name)
            yield _doubt(name, after or before, Phrase.CODE_UNLIKE, path)
    for name, after in sorted(new.unread.items()):
        if after.code is Code.SUBMODULE and name not in old.unread and name in old.modules:
            yield _doubt(name, after, Phrase.SUBMODULE_UNREAD, min(after.digests))


def _moved(name: str, old: Api, new: Api) -> UnreadModule | None:
    """A private module that is made from the same code under another name."""
    before = old.unread[name]
    fresh = (each for other, each in new.unread.items() if other not in old.unread)
    twins = (e for e in fresh if e.shown_in == before.shown_in and not _changed(before, e))
    return next(twins, None)


def _changed(before: UnreadModule, after: UnreadModule) -> str | None:
    """A file whose code only one side has. One that has only moved is no change."""
    for one, other in ((after, before), (before, after)):
        known = set(other.digests.values())
        for path, digest in one.digests.items():
            if digest not in known:
                return path
    return None


def _doubt(name: str, module: UnreadModule, phrase: Phrase, path: str) -> Change:
    is_submodule = module.code is Code.SUBMODULE
    doubt = UnreadSubmodule(name) if is_submodule else Unread(module.shown_in)
    fact = Fact(Rule.MEMBER_REMOVED, phrase(path=path), breaks=Import("dotted"), doubts=(doubt,))
    scope = Scope(Form.MODULE, {})
    return Change(
        fact,
        module.shown_in,
        form=Form.MODULE,
        location=Location(path),
        files=(path,),
        holders=(scope, scope),
    )
