"""Settling doubts by importing both releases, which also shows what reading missed."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from semverguard.compare.apis import Differences, compare
from semverguard.compare.distribution import is_required
from semverguard.compare.presence import removed
from semverguard.live.process import Failure
from semverguard.model.api import (
    CONSTRUCTOR,
    Binding,
    Form,
    Kind,
    Lack,
    Location,
    LookUp,
    Member,
    Role,
)
from semverguard.model.doubts import (
    Doubt,
    MayBeAwaited,
    MayBeField,
    MayBePassed,
    MayBeSet,
    MayBeWrapped,
    MayBringBase,
    MayHaveMade,
    MayHaveServed,
    MayMeanTheSame,
    NeverCertain,
    Unread,
    UnreadSubmodule,
)
from semverguard.model.facts import Change, Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import REMOVALS, Rule
from semverguard.model.uses import Import, Read
from semverguard.settle.answers import Answer, Question, Settler, settle
from semverguard.settle.run_time import (
    ImportedSide,
    is_described,
    unread_changes,
    with_read_origins,
)
from semverguard.wording import some

_Identity = tuple[str, Rule, str | None]
_WHEELS = "Build it, and give wheels for this Python, as in `--from pypi --to dist/NAME.whl`"


def confirmed(
    found: Differences,
    old: ImportedSide,
    new: ImportedSide,
    known: LookUp,
    settlers: Sequence[Settler],
) -> Differences:
    """The differences, settled by importing and then by `settlers`, with those that it adds."""
    warnings = list(_troubles(old, new))
    # A side that is not built lacks its compiled names, and may have plain ones in their place.
    are_alike = old.is_unbuilt == new.is_unbuilt
    live = compare(old.imported.api, new.imported.api, known).changes if are_alike else []
    live = [each for each in live if new.scope_imported(each.scope_path)]
    told = set(map(_identity, found.changes))
    added = [each for each in unread_changes(live, old, new) if _identity(each) not in told]
    added = with_read_origins(added, found.changes)
    told.update(map(_identity, added))
    importing = Importing(old, new, live, [*found.changes, *added])
    kept = [*filter(importing.may_be_real, found.changes), *importing.borne_out(added)]
    served = (each for change in found.changes for each in _maybe_served(change))
    kept += (each for each in served if importing.shows(each) and _identity(each) not in told)
    kept += (each for each in _broken_imports(old, new) if _identity(each) not in told)
    if new.imported.trouble and not (old.imported.trouble or new.imported.failures):
        kept.append(_never_finished(new))
    changes = list(map(importing.marked, settle(kept, [importing, *settlers])))
    found = found._replace(of_distribution=settle(found.of_distribution, settlers))
    return found._replace(changes=changes, warnings=[*warnings, *found.warnings])


def _identity(change: Change) -> _Identity:
    rule = change.fact.rule
    return change.symbol, Rule.MEMBER_REMOVED if rule in REMOVALS else rule, change.fact.parameter


class Importing:
    def __init__(
        self, old: ImportedSide, new: ImportedSide, live: list[Change], changes: list[Change]
    ) -> None:
        """`live` are the changes between the imported APIs, and `changes` those in question."""
        self._old, self._new = old, new
        self._live = set(map(_identity, live))
        self._are_alike = old.is_unbuilt == new.is_unbuilt
        ways = {each.symbol: way for each in changes if (way := _way_to(each))}
        ways |= {each.symbol: "any" for change in changes for each in _maybe_served(change)}
        self._had, self._has = (side.imported.has(ways) for side in (old, new))
        if new.is_unbuilt:  # What it lacks, a build may bring.
            self._has = {
                symbol: has
                for symbol, has in self._has.items()
                if has or (symbol, Rule.MEMBER_REMOVED, None) in self._live
            }

    def answer(self, doubt: Doubt, question: Question) -> Answer | Doubt:
        symbol, fact = question.symbol, question.fact
        before, after = (side.member_imported(symbol) for side in (self._old, self._new))
        match doubt:
            case Unread(module):
                return Answer.HOLDS if self._is_seen(module) else doubt
            case MayHaveMade():  # Each name that is lost has become a change of its own.
                return Answer.HOLDS if self._is_seen(symbol) else doubt
            case UnreadSubmodule():
                return doubt
            case MayBringBase(lost=lost) if scope := self._new.scope_imported(symbol):
                names = {base.rpartition(".")[2] for base in scope.bases}
                return Answer.HOLDS if lost.rpartition(".")[2] in names else Answer.BREAKS
            case MayBeWrapped() if fact.parameter:
                return doubt  # A wrapper's signature is most often the one that it wraps.
            case MayBePassed() | MayBeAwaited() | MayMeanTheSame():
                return doubt  # Importing calls nothing.
            case MayHaveServed(names):  # Each that is lost has become a change of its own.
                path = symbol.rpartition(".")[0]
                served = [f"{path}.{name}" for name in names if self._had.get(f"{path}.{name}")]
                is_known = served and all(self._has.get(each) is not None for each in served)
                return Answer.HOLDS if is_known else doubt
            case NeverCertain() if self._had.get(symbol) is False:
                return Answer.HOLDS
        if fact.rule in REMOVALS and question.name != CONSTRUCTOR:
            has = self._has.get(symbol)
            is_sure = not isinstance(doubt, NeverCertain) or self._had.get(symbol)
            return Answer.HOLDS if has else Answer.BREAKS if has is False and is_sure else doubt
        if (symbol, fact.rule, fact.parameter) in self._live:
            return Answer.BREAKS
        is_about_calls = question.name == CONSTRUCTOR or isinstance(
            doubt, MayBeField | MayBeWrapped
        )
        is_compared = self._are_alike and is_described(before) and is_described(after)
        return Answer.HOLDS if is_about_calls and is_compared else doubt

    def _is_seen(self, path: str) -> bool:
        sides = (self._old, self._new)
        return all(side.scope_imported(path) and not side.is_unbuilt for side in sides)

    def may_be_real(self, change: Change) -> bool:
        """Of a change that reading found."""
        rule, holder = change.fact.rule, change.scope_path
        if any(isinstance(d, Unread | UnreadSubmodule | MayHaveMade) for d in change.fact.doubts):
            return True  # It is about what the module holds, and not the module itself.
        if holder != change.symbol and self._has.get(holder) is False:
            return False  # It went with its class.
        if rule in REMOVALS:
            return not self._has.get(change.symbol)
        is_unseen = rule is Rule.UNVERIFIABLE and change.new and change.new.kind is Kind.UNKNOWN
        if self._are_alike and (
            is_unseen or rule in (Rule.SIGNATURE_HIDDEN, Rule.SIGNATURE_REVEALED)
        ):
            members = (side.member_imported(change.symbol) for side in (self._old, self._new))
            return not all(map(is_described, members))
        return True

    def borne_out(self, changes: list[Change]) -> Iterator[Change]:
        """Of those that only importing found. A name that is not listed may still be served."""
        for change in changes:
            had, has = self._had.get(change.symbol), self._has.get(change.symbol)
            if change.fact.rule is Rule.MEMBER_ADDED:
                if not had:
                    yield change
            elif change.fact.rule not in REMOVALS:
                yield change
            elif had and not has:
                scopes = (side.scope_imported(change.scope_path) for side in (self._old, self._new))
                before, after = scopes
                assert before and after
                doubts = () if has is False else (MayBeSet(by_setattr=True),)
                fact = replace(change.fact, doubts=doubts)
                yield replace(change, fact=fact, holders=(before, after) if doubts else None)

    def marked(self, change: Change) -> Change:
        if self.shows(change):
            return replace(change, confirmed=True)
        for side, other in ((self._old, self._new), (self._new, self._old)):
            failure = change.fact.suspected and _failure_of(change.symbol, side)
            if failure and not side.is_unbuilt and _missing_package(failure, side, other):
                return replace(change, wants_dependency=True)
        return change

    def shows(self, change: Change) -> bool:
        """Whether the break was seen to happen."""
        symbol, fact = change.symbol, change.fact
        if fact.rule is Rule.IMPORT_BROKEN:
            return _failure_of(symbol, self._new) is not None and not _failure_of(symbol, self._old)
        if fact.rule in REMOVALS:
            return bool(self._had.get(symbol)) and self._has.get(symbol) is False
        return fact.breaks is not None and _identity(change) in self._live


def _maybe_served(change: Change) -> Iterator[Change]:
    """The removal of each name that a lost `__getattr__` may have served."""
    witness = Import() if change.form is Form.MODULE else Read()
    for doubt in change.fact.doubts:
        for name in doubt.candidates if isinstance(doubt, MayHaveServed) else ():
            fact = removed(Member(Kind.UNKNOWN), witness)
            symbol = f"{change.scope_path}.{name}"
            yield replace(change, fact=fact, symbol=symbol, name=name, holders=None)


def _way_to(change: Change) -> str | None:
    """How users get a name that has come or gone, as `live.probe.is_there` takes it."""
    member = change.old or change.new
    if change.fact.rule not in (*REMOVALS, Rule.MEMBER_ADDED) or change.name in (
        CONSTRUCTOR,
        "__getattr__",
    ):
        return None
    is_dotted = all(map(str.isidentifier, change.symbol.split(".")))
    if not is_dotted or change.form in (Form.TYPED_DICT, Form.PROTO):
        return None
    if member is None or (member.kind is Kind.MODULE and member.role is Role.ORDINARY):
        return "module" if change.form is Form.MODULE else None
    if change.fact.breaks == Import("star"):
        return "star"
    return "instance" if member.binding is Binding.INSTANCE else "any"


def _failure_of(module: str, side: ImportedSide) -> Failure | None:
    while module and module not in side.imported.failures:
        module = module.rpartition(".")[0]
    return side.imported.failures.get(module)


def _missing_package(failure: Failure, side: ImportedSide, other: ImportedSide) -> str:
    """Another project's, if that is what the import failed for."""
    missing = (failure.missing or "").partition(".")[0]
    return "" if missing in side.read.modules or missing in other.read.modules else missing


def _is_for_want_of_a_dependency(failure: Failure, side: ImportedSide, other: ImportedSide) -> bool:
    missing = _missing_package(failure, side, other)
    return bool(missing) and is_required(missing, other.read, side.read)


def _broken_imports(old: ImportedSide, new: ImportedSide) -> Iterator[Change]:
    for module, failure in new.imported.failures.items():
        is_excused = new.is_unbuilt and failure.is_import_error
        if is_excused or _is_for_want_of_a_dependency(failure, new, old):
            continue
        if old.scope_imported(module) and (scope := new.scope_read(module)):
            said = Phrase.IMPORT_FAILS(error=failure.error)
            location = _located(failure, new) or scope.location
            at_fault = (failure.file or "").removesuffix(".py").removesuffix("/__init__")
            lack = Lack(at_fault.replace("/", "."), location) if location else None
            fact = Fact(Rule.IMPORT_BROKEN, said, breaks=Import("dotted"), lack=lack)
            yield Change(fact, module, form=Form.MODULE, location=location)


def _located(failure: Failure, side: ImportedSide) -> Location | None:
    """The line that raised, by the path that its file has in the project."""
    top = side.scope_read((failure.file or "").partition("/")[0].removesuffix(".py"))
    if not (failure.file and top and top.location):
        return None
    depth = 2 if "/__init__." in top.location.path else 1
    folder = top.location.path.split("/")[:-depth]
    return Location("/".join([*folder, failure.file]), failure.line)


def _never_finished(new: ImportedSide) -> Change:
    """The old side was imported in time, so the new one may well hang for its users too."""
    package, scope = min(new.read.surfaces[""].items(), key=lambda item: len(item[0]))
    said = Phrase.IMPORT_FAILS(error="it does not finish")
    fact = Fact(Rule.IMPORT_BROKEN, said, breaks=Import("dotted"), doubts=(Unread(package),))
    return Change(fact, package, form=Form.MODULE, location=scope.location, holders=(scope, scope))


def _troubles(old: ImportedSide, new: ImportedSide) -> Iterator[str]:
    """What could not be confirmed, and the step that would let it be."""
    unbuilt = [side.label for side in (old, new) if side.is_unbuilt]
    if unbuilt:
        yield f"{' and '.join(unbuilt)} cannot be confirmed in full without a build. {_WHEELS}."
    for side in (old, new):
        if side.imported.trouble:
            yield f"{side.label} was not confirmed, as {side.imported.trouble}."
    broken = {change.symbol for change in _broken_imports(old, new)}
    by_error: dict[str, list[str]] = {}
    for side in (old, new):
        for module, failure in side.imported.failures.items():
            is_shared = old.scope_read(module) and new.scope_read(module)
            is_told = module in broken or (side.is_unbuilt and failure.is_import_error)
            if is_shared and not is_told and not side.imported.trouble:
                by_error.setdefault(failure.error, []).append(module)
    if by_error:
        modules = sorted({name for names in by_error.values() for name in names}, key=len)
        error = next(error for error, names in by_error.items() if modules[0] in names)
        yield (
            f"{some(modules)} could not be imported on both sides, and so not confirmed "
            f"({error}). Give --python an environment that has what that needs."
        )
