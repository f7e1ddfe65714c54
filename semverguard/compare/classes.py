"""What two classes are as wholes: their ancestry, length and capabilities."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from semverguard.model.api import Form, Scope, Surface
from semverguard.model.facts import Fact
from semverguard.model.stdlib import class_name, find_class, is_stdlib
from semverguard.model.uses import Reach, Witness

# Bases that say how a class is built, and that nobody tests for.
_SCAFFOLDING = {"object", "abc.ABC", "typing.Generic", "typing.Protocol", "enum.ReprEnum"}


def by_brevity(name: str) -> tuple[int, int, str]:
    return name.count("."), len(name), name


class Ancestry(NamedTuple):
    facts: tuple[Fact, ...] = ()
    # The members of the public bases that were lost, and of those that were gained.
    lost_members: frozenset[str] = frozenset()
    gained_members: frozenset[str] = frozenset()


class Lineages:
    """Compares ancestry between two surfaces, by the bases' public names."""

    def __init__(self, old: Surface, new: Surface) -> None:
        self._old, self._new = _Side(old), _Side(new)
        self._known: dict[tuple[object, ...], Ancestry] = {}

    def compare(self, old: Scope, new: Scope) -> Ancestry:
        key = (old.bases, new.bases, old.bases_complete, new.bases_complete)
        # Most classes share their bases with others, and have lost or gained none.
        if key in self._known:
            return self._known[key]
        lost, lost_members = self._old.bases_missing_from(self._new, old, new)
        gained, gained_members = self._new.bases_missing_from(self._old, new, old)
        facts = []
        gained = [base for base in gained if not _is_unproven(base, new)]
        if lost and all(_is_unproven(base, old) or self._new.decides(base) for base in lost):
            message = f"no longer derives from {lost[0]}, though isinstance may still accept it"
            facts.append(Fact("unverifiable", message))
            lost = []
        newly_foreign = self._new.third_party(new).keys() - self._old.third_party(old).keys()
        if lost and newly_foreign:
            through = f"unless {min(newly_foreign)} brings it in"
            facts.append(Fact("unverifiable", f"no longer derives from {lost[0]}, {through}"))
        elif lost:
            witness = Witness("assert issubclass(", f", {lost[0]})", Reach.DOTTED)
            message = f"no longer derives from {', '.join(lost)}"
            facts.append(Fact("base-removed", message, before=", ".join(lost), witness=witness))
        if gained and not (lost and newly_foreign):
            names = ", ".join(gained)
            facts.append(Fact("base-added", f"now derives from {names}", after=names))
        ancestry = Ancestry(tuple(facts), lost_members, gained_members)
        if old.bases == new.bases and not facts:
            self._known[key] = ancestry
        return ancestry


def class_facts(old: Scope, new: Scope) -> list[Fact]:
    facts = []
    if old.form is new.form is Form.NAMED_TUPLE and len(old.fields) != len(new.fields):
        message = f"has {len(new.fields)} fields where it had {len(old.fields)}"
        witness = Witness(f"[{', '.join(old.fields)}] = ", reach=Reach.INSTANCE)
        before, after = ", ".join(old.fields), ", ".join(new.fields)
        facts.append(Fact("record-changed", message, None, before, after, witness))
    if old.hashable and new.hashable is False:
        witness = Witness("hash(", ")", Reach.INSTANCE)
        facts.append(Fact("capability-lost", "instances cannot be hashed", witness=witness))
    elif old.runtime_checkable and new.form is Form.PROTOCOL and not new.runtime_checkable:
        witness = Witness("isinstance(value, ", ")", Reach.DOTTED)
        facts.append(Fact("capability-lost", "is no longer runtime-checkable", witness=witness))
    return facts


class _Side:
    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.public_names: dict[str, list[str]] = defaultdict(list)
        for path, scope in surface.items():
            if scope.origin and scope.form is not Form.MODULE:
                self.public_names[scope.origin].append(path)
        self._own_packages = {name.partition(".")[0] for name in (*self.public_names, *surface)}

    def bases_missing_from(
        self, other_side: "_Side", scope: Scope, other: Scope
    ) -> tuple[list[str], frozenset[str]]:
        """The bases of `scope` that callers could test for and `other` lacks, and their members."""
        if not other.bases_complete and other.bases[-1:] != scope.bases[-1:]:
            return [], frozenset()  # The other list was cut short, so it proves nothing.
        held = {
            name
            for origin in (other.origin, *other.bases)
            for name in other_side.public_names.get(origin or "", ())
        }
        other_bases = set(other.bases)
        missing: list[str] = []
        members: set[str] = set()
        implied: set[str] = set()
        for origin in scope.bases:
            names = [name for name in self.public_names.get(origin, ()) if name not in held]
            if not names:
                continue
            base = self.surface[names[0]]
            testable = list(filter(other_side.has_class, names))
            # A base that is gone altogether matters only for the members that went with it.
            if testable or (origin not in other_bases and base.members.keys() - other.members):
                members.update(base.members)
                if origin not in implied:
                    missing.append(min(testable or names, key=by_brevity))
                implied.update(base.bases)
        foreign = [base for base in scope.bases if base not in implied and base not in other_bases]
        missing += self._missing_standard(foreign, other)
        kept = other_side.third_party(other)
        missing += [
            base
            for name, base in self.third_party(scope).items()
            if name not in kept and base in foreign
        ]
        return missing, frozenset(members)

    def has_class(self, path: str) -> bool:
        return path in self.surface and self.surface[path].form is not Form.MODULE

    def decides(self, path: str) -> bool:
        """Whether a class counts others as its heirs by a test of its own."""
        return path in self.surface and self.surface[path].runtime_checkable

    def third_party(self, scope: Scope) -> dict[str, str]:
        """Other distributions' bases, by short name, since their modules are often respelled."""
        return {
            base.rpartition(".")[2]: base
            for base in (scope.bases if scope.open_because else ())
            if not is_stdlib(base) and base.partition(".")[0] not in self._own_packages
        }

    def _missing_standard(self, bases: Iterable[str], other: Scope) -> list[str]:
        own = self._own_packages
        wanted = _standard_classes(base for base in bases if base.partition(".")[0] not in own)
        held = _standard_classes(other.bases) if wanted else []
        missing = [
            cls
            for cls in wanted
            if class_name(cls) not in _SCAFFOLDING
            and not cls.__name__.startswith("_")
            and not any(_derives(base, cls) for base in held)
            and not _conforms(other, cls)
        ]
        nearest = (cls for cls in missing if not any(cls in c.__mro__[1:] for c in missing))
        return list(dict.fromkeys(map(class_name, nearest)))


def _standard_classes(names: Iterable[str]) -> list[type]:
    return [cls for name in names if (cls := find_class(name))]


def _derives(cls: type, base: type) -> bool:
    try:
        return issubclass(cls, base)
    except TypeError:  # A protocol that is not runtime-checkable.
        return base in cls.__mro__


def _is_unproven(name: str, scope: Scope) -> bool:
    """Whether a base goes by special methods alone, and the reader did not record those."""
    base = find_class(name)
    return base is not None and "__subclasshook__" in vars(base) and not _conforms(scope, base)


def _conforms(scope: Scope, base: type) -> bool:
    """Whether `isinstance` accepts the class for its methods alone, as with Iterable."""
    if "__subclasshook__" not in vars(base):
        return False
    return _derives(type("Probe", (), dict.fromkeys(filter(_is_operator, scope.members), id)), base)


def _is_operator(name: str) -> bool:
    return name.startswith("__") and name not in ("__slots__", "__qualname__", "__classcell__")
