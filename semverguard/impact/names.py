"""One name of the library's, looked up in both releases."""

from collections.abc import Iterable
from types import ModuleType

from msgspec.structs import replace

from semverguard.compare.distribution import unloaded
from semverguard.compare.outcomes import Status
from semverguard.compare.presence import lost_value_fact, removal_fact, removed
from semverguard.compare.suppliers import own_openings
from semverguard.impact.ledger import Issue, unresolved
from semverguard.impact.library import Place, ReleaseNames
from semverguard.impact.uses import settled_issue
from semverguard.impact.values import Symbol, Value
from semverguard.model.api import Form, Kind, Role, is_private
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.stdlib import is_stdlib
from semverguard.model.uses import Read
from semverguard.settle.answers import Question

_OF_EVERY_MODULE = {*dir(ModuleType), *dir(ModuleType("")), "__file__", "__path__", "__all__"}
_PRIVATE = "is private, and so not tracked"
# None: Python itself, or the standard library, supplies the name.
Found = Symbol | Issue | None


def attribute(
    holder: Symbol,
    name: str,
    owner: Value | None = None,
    raises: type[Exception] = AttributeError,
) -> Found:
    old, new = holder.old and holder.old.child(name), holder.new.child(name)
    symbol = f"{holder.name}.{name}"
    if new:
        return Symbol(symbol, old, new, owner)
    if old and holder.old:
        return _lost(symbol, name, old, holder.old, holder.new, raises)
    if holder.old and _was_served(name, holder.old, holder.new):
        return Issue(Status.BREAK, Rule.MEMBER_REMOVED, symbol, "removed", raises)
    if _is_standard(holder.new, name):
        return None
    scope = holder.new.scope
    is_closed = scope and scope.bases_complete and not scope.open_because
    if is_closed and holder.old and holder.is_class and _is_standard(holder.old, name):
        message = "went with the standard base class that supplied it"
        return Issue(Status.BREAK, Rule.BASE_REMOVED, symbol, message, raises)
    if scope is None:
        return unresolved(symbol, f"what {holder.name} holds is not known")
    if name.startswith("_"):
        return unresolved(symbol, _PRIVATE)
    return unresolved(symbol, "is not seen in either release")


def unless_unset(found: Symbol, holder: Symbol, name: str) -> Found:
    """For reading a name that may have kept its annotation, and lost its value."""
    before, after, release = holder.old and holder.old.scope, holder.new.scope, holder.new.release
    roles = found.old and found.old.member.role, found.new.member.role
    if roles != (Role.ORDINARY, Role.DECLARED) or not (before and after):
        return found
    if name not in before.members or name not in after.members:
        return found
    fact = lost_value_fact(name, before, after, release.pair)
    issue = Issue(Status.BREAK, fact.rule, found.name, str(fact.said), AttributeError)
    return settled_issue(issue, Question(fact, name, before, after), release) or found


def submodule(package: Symbol, name: str) -> Symbol | Issue:
    old, new = package.old and package.old.submodule(name), package.new.submodule(name)
    symbol = f"{package.name}.{name}"
    if new:
        return Symbol(symbol, old, new)
    if is_private(name):
        return unresolved(symbol, _PRIVATE)
    if old is None or (package.new.scope is None and package.old and package.old.scope):
        # An alias may have been put into `sys.modules`, where `import` finds it too.
        found = attribute(package, name, raises=ModuleNotFoundError)
        return found or unresolved(symbol, "is not seen in either release")
    if package.new.child(name):
        message = str(Phrase.ONLY_ATTRIBUTE())
        return Issue(Status.BREAK, Rule.KIND_CHANGED, symbol, message, ModuleNotFoundError)
    return removal(symbol, old, package.new.release, ModuleNotFoundError)


def no_longer_loaded(package: Symbol, name: str, imported: Iterable[str]) -> Issue | None:
    """A doubt where the client imports any module that might load the submodule."""
    before, after = package.old and package.old.scope, package.new.scope
    fact = dict(unloaded(before, after)).get(name) if before and after else None
    if fact is None:
        return None
    others = (each for each in imported if not f"{package.name}.".startswith(f"{each}."))
    status = Status.BREAK if all(is_stdlib(f"{each}.") for each in others) else Status.DOUBT
    return Issue(status, fact.rule, f"{package.name}.{name}", str(fact.said), AttributeError)


def starred(module: Symbol, name: str) -> Found:
    found = attribute(module, name, raises=NameError)
    scope = module.new.scope
    is_unlisted = scope and scope.has_all and name not in scope.members
    was_there = module.old and module.old.child(name)
    may_be_there = isinstance(found, Symbol) or (found and found.status is Status.DOUBT)
    if was_there and may_be_there and is_unlisted:
        message = "removed from __all__, so `import *` no longer brings it"
        cure = f"from {module.name} import {name}"
        symbol = f"{module.name}.{name}"
        return Issue(Status.BREAK, Rule.MEMBER_REMOVED, symbol, message, NameError, None, cure)
    return found


def starred_names(module: Symbol) -> list[str]:
    """What `import *` may bring from either release."""
    scopes = [place.scope for place in (module.old, module.new) if place and place.scope]
    return [
        name
        for scope in scopes
        for name in (*scope.members, *(() if scope.has_all else scope.importable))
        if name in scope.members or not name.startswith("_")
    ]


def removal(symbol: str, old: Place, new: ReleaseNames, raises: type[Exception] | None) -> Issue:
    fact, cure = removed(old.member, Read()), _replacement(old, new)
    return Issue(
        Status.BREAK, fact.rule, symbol, str(fact.said), raises, None, cure, fact.deprecation
    )


def _lost(
    symbol: str, name: str, old: Place, before: Place, after: Place, raises: type[Exception]
) -> Issue | None:
    # A private submodule is seen only where its package binds it.
    if is_private(name) and (
        old.member.kind is Kind.MODULE or before.member.kind is not Kind.MODULE
    ):
        return unresolved(symbol, _PRIVATE)
    issue = removal(symbol, old, after.release, raises)
    if after.scope is None or before.scope is None:
        if after.member.kind is Kind.FUNCTION and before.member.kind is not Kind.FUNCTION:
            message = f"is gone: its {before.member.kind} is now a function"
            return issue._replace(rule=Rule.KIND_CHANGED, message=message)
        if after.member.kind is Kind.MODULE and before.scope is None:
            return issue
        message = f"what {symbol.rpartition('.')[0]} holds can no longer be seen"
        return Issue(Status.DOUBT, Rule.UNVERIFIABLE, symbol, message, raises)
    fact: Fact | None
    if after.scope.form is Form.MODULE:
        doubts = tuple(own_openings(name, before.scope, after.scope))
        fact = replace(removed(old.member, Read()), doubts=doubts)
        if name not in before.scope.members and not name.endswith("__"):
            issue = issue._replace(message=f"{issue.message}, and was never public here")
    else:
        fact = removal_fact(name, old.member, before.scope, after.scope, after.release.pair)
    if fact is None:
        return None
    return settled_issue(issue, Question(fact, name, before.scope, after.scope), after.release)


def _was_served(name: str, old: Place, new: Place) -> bool:
    """Whether only a `__getattr__`, which the module no longer has, can have supplied the name."""
    if old.member.kind is not Kind.MODULE or new.scope is None or new.scope.open_because:
        return False
    if is_private(name) or name in _OF_EVERY_MODULE:
        return False
    return old.child("__getattr__") is not None and new.child("__getattr__") is None


def _is_standard(place: Place, name: str) -> bool:
    if name.startswith("__") and name.endswith("__"):
        return True
    bases = place.scope.bases if place.scope else ()
    if place.member.role is Role.ENUM_VALUE or (place.scope and place.scope.form is Form.ENUM):
        return name in ("name", "value")
    classes = map(place.release.pair.standard, filter(None, (*bases, place.member.type)))
    return any(name in cls.members for cls in classes if cls)


def _replacement(old: Place, new: ReleaseNames) -> str | None:
    if successor := old.release.successors(new).get(old.path):
        return successor
    origin = old.member.origin or ""
    if origin and origin.partition(".")[0] not in old.release.packages:
        is_hidden = any(part.startswith("_") for part in origin.split("."))
        return None if is_hidden else origin  # It was another distribution's all along.
    if origin != old.path and _has(new, origin) and origin.rpartition(".")[2] in old.path:
        return origin if old.release.surface.get(origin.rpartition(".")[0]) else None
    others = (each.label for each in new.siblings.values() if _has(each, old.path))
    return next((f"{old.path} in the surface {label}" for label in others), None)


def _has(release: ReleaseNames, path: str) -> bool:
    parent, _, name = path.rpartition(".")
    scope = release.surface.get(parent)
    return scope is not None and scope.form is Form.MODULE and name in scope.members
