"""From an Api to goldens. The same Api gives the same bytes, wherever it was defined."""

import hashlib
import re
from collections.abc import Iterator

from msgspec.structs import replace

from semverguard.goldens import layout
from semverguard.goldens.discovery import SUFFIX
from semverguard.goldens.flat import ancestry, flat_records, group_of, key_of
from semverguard.goldens.header import Header
from semverguard.goldens.homes import ClassHomes, by_prominence
from semverguard.goldens.importable import Homes
from semverguard.goldens.linking import INHERITED_TRAITS, LEADS_TO, PLAIN_CLASS, inherited
from semverguard.goldens.members import ANSWERS, token_for, write_member
from semverguard.goldens.schema import Record
from semverguard.goldens.scripts import write_command
from semverguard.model.api import (
    Api,
    Distribution,
    Doc,
    Form,
    Kind,
    Member,
    Open,
    Opening,
    Role,
    Scope,
    Signature,
)
from semverguard.model.types import Named, Type, Variable, rebuilt

_MAX_STEM = 200  # File systems allow 255 bytes.
# A reader finds these without being told their module.
_WELL_KNOWN = ("typing.", "collections.abc.", "builtins.")


def write_goldens(api: Api, header: Header, with_importable: bool = True) -> dict[str, str]:
    """The text of each golden, by file name."""
    [surface] = api.surfaces.values()
    is_flat = header.dialect == "tensorflow"
    files = {}
    for record in flat_records(surface) if is_flat else _Writer(api, with_importable).records():
        path = record["path"]
        is_top = path.rpartition(".")[0] not in surface and "unlisted" not in record
        if is_top and not is_flat:
            record |= _whole(api)
        comments = header if is_top else Header(header.method, header.dialect)
        files[file_name(path)] = str(comments) + "".join(layout.lines(record))
    return dict(sorted(files.items()))


def file_name(path: str) -> str:
    """TensorFlow's naming, extended so that no file system takes two paths for one."""

    def escape(match: re.Match[str]) -> str:
        if "A" <= match[0] <= "Z":
            return "-" + match[0].lower()
        return "".join(f"%{byte:02x}" for byte in match[0].encode())

    stem = re.sub(r"[^a-z0-9_.]", escape, path)
    if len(stem) > _MAX_STEM:
        stem = f"{stem[:_MAX_STEM]}~{hashlib.sha256(path.encode()).hexdigest()[:16]}"
    return stem + SUFFIX


def _whole(api: Api) -> Record:
    offers = api.distribution
    lists = {"extra": offers.extras, "entry_point": offers.entry_points, "typed": offers.typed}
    listed: Record = {key: sorted(items) for key, items in lists.items() if items}
    listed["unknown"] = [key for key, items in lists.items() if items is None]
    if offers.name:
        listed["project"] = offers.name
    record = {
        "requires_python": api.requires_python,
        "distribution": offers != Distribution() and listed,
        "script": [write_command(*each) for each in sorted(api.scripts.items())],
    }
    return {key: value for key, value in record.items() if value}


class _Writer:
    """Each definition once. An heir names its bases, and an alias its target."""

    def __init__(self, api: Api, with_importable: bool) -> None:
        [self._surface] = api.surfaces.values()
        self._definitions = api.definitions
        self._classes = ClassHomes(api)
        self._importable = Homes(self._surface) if with_importable else None
        self._modules = {path: s for path, s in self._surface.items() if s.form is Form.MODULE}
        self._recorded: dict[Member, Member] = {}
        self._members: dict[str, dict[str, Member]] = {}
        self._homes: dict[tuple[str | None, Member], str] = {}
        names = [
            (f"{path}.{name}", m)
            for path, s in self._modules.items()
            for name, m in s.members.items()
            if m.origin and m.kind not in (Kind.MODULE, Kind.UNKNOWN)
        ]
        for path, member in sorted(names, key=lambda pair: by_prominence(pair[0], pair[1].origin)):
            self._homes.setdefault((member.origin, self._plain(member)), path)

    def records(self) -> Iterator[Record]:
        for path, scope in self._modules.items():
            yield {"path": path, key_of(scope): self._module(path, scope)}
        for home, scope in self._classes.scopes.items():
            record = {"path": home, key_of(scope): self._class(home, scope)}
            yield record | {"unlisted": True} if home in self._classes.unlisted else record

    def _module(self, path: str, scope: Scope) -> Record:
        members, aliases = {}, []
        for name, member in sorted(scope.members.items()):
            symbol = f"{path}.{name}"
            home = self._homes.get((member.origin, self._plain(member)), symbol)
            is_class_elsewhere = (
                member.kind is Kind.CLASS and self._classes.of_member(symbol, member) != home
            )
            if home == symbol or is_class_elsewhere:
                members[name] = self._member(symbol, member)
            else:
                aliases.append(f"{name}{LEADS_TO}{home}")
        traits = {"open_because": self._traits(scope)["open_because"], "has_all": scope.has_all}
        body = self._listing(path, members, Form.MODULE) | {"alias": aliases}
        body |= {key: value for key, value in traits.items() if value}
        return body | self._importables(path)

    def _class(self, home: str, scope: Scope) -> Record:
        classes = self._classes
        named = (
            classes.of(base) or ("" if classes.is_own(base) else base)
            for base in classes.direct_bases(scope)
        )
        bases = tuple(base for base in named if base and base != home)
        parents = [base for base in bases if base in classes.scopes]
        given = inherited(self._all_members(base, classes.scopes[base]) for base in parents)
        members = self._all_members(home, scope)
        own = {
            name: self._member(f"{home}.{name}", scope.members[name])
            for name in members
            if given.get(name) != members[name]
        }
        usual = self._traits(classes.scopes[parents[0]] if parents else PLAIN_CLASS)
        body = {key: value for key, value in self._traits(scope).items() if value != usual[key]}
        body |= {
            "is_instance": ancestry(home, scope, bases),
            "without": sorted(given.keys() - members),
            "tuple_field": scope.fields,
            "base_origin": sorted(map(LEADS_TO.join, scope.base_origins.items())),
            "type_parameter": [
                each.variance + " optional" * each.has_default
                for each in scope.type_parameters or ()
            ],
        }
        if scope.form not in (Form.CLASS, Form.ENUM):
            body["form"] = scope.form.name
        if scope.runtime_checkable:
            body["runtime_checkable"] = True
        if scope.match_args is not None:
            body["match_args"] = " ".join(scope.match_args)
        return body | self._listing(home, own, scope.form)

    def _all_members(self, home: str, scope: Scope) -> dict[str, Member]:
        """As they read back, so that what is inherited can be told by equality."""
        if home not in self._members:
            self._members[home] = {
                name: replace(
                    self._plain(member), origin=self._classes.of_member(f"{home}.{name}", member)
                )
                if member.kind is Kind.CLASS
                else self._plain(member)
                for name, member in scope.members.items()
            }
        return self._members[home]

    def _traits(self, scope: Scope) -> Record:
        why = scope.open_because
        if (
            why
            and why.subject
            and why.how not in (Opening.FOREIGN_BASE, Opening.OTHER)
            and (why.how is not Opening.STAR_IMPORT or self._classes.is_own(why.subject))
        ):
            why = Open(why.how, "a module" if why.how is Opening.STAR_IMPORT else "its code")
        answers = (scope.hashable, scope.has_dict, scope.has_weakref)
        values = (str(why or ""), *(token_for(a, ANSWERS) for a in answers), scope.sets_attributes)
        return dict(zip(INHERITED_TRAITS, values, strict=True))

    def _listing(self, path: str, members: dict[str, Member], form: Form) -> Record:
        body: Record = {"member": [], "member_method": []}
        for name, member in sorted(members.items()):
            body[group_of(member)].append(
                write_member(name, member, form, path.rpartition(".")[2], True)
            )
        return body

    def _importables(self, path: str) -> Record:
        body: Record = {"importable": [], "importable_member": [], "importable_method": []}
        for name, member in self._importable.importable(path) if self._importable else ():
            if member is None:
                body["importable"].append(name)
                continue
            written = self._member(f"{path}.{name}", member)
            record = write_member(name, written, Form.MODULE, "", extended=True)
            is_unrecorded = member.kind is Kind.CLASS and not written.origin
            if is_unrecorded and (scope := self._definitions.get(member.origin or "")):
                record["tf_class"] = self._class(f"{path}.{name}", scope)
            body[
                "importable_method" if member.kind is Kind.FUNCTION else "importable_member"
            ].append(record)
        return body

    def _member(self, symbol: str, member: Member) -> Member:
        """With the golden that it leads to as its origin, unless that is the one of its name."""
        target = self._classes.of_member(symbol, member) if member.kind is Kind.CLASS else None
        if (
            member.kind is Kind.MODULE
            and member.role is not Role.ORDINARY
            and member.origin in self._modules
        ):
            target = member.origin
        return replace(self._plain(member), origin=None if target == symbol else target)

    def _plain(self, member: Member) -> Member:
        """Only what is recorded, with no private name in it."""
        if member not in self._recorded:
            self._recorded[member] = replace(
                member,
                signature=member.signature and self._signature(member.signature),
                overloads=tuple(map(self._signature, member.overloads)),
                annotation=self._type(member.annotation),
                gives=self._classes.of(member.gives),
                doc=Doc.PRIVATE if member.doc is Doc.PRIVATE else Doc.UNKNOWN,
                body=None,
                origin=None,
                location=None,
            )
        return self._recorded[member]

    def _signature(self, signature: Signature) -> Signature:
        parameters = (replace(p, annotation=self._type(p.annotation)) for p in signature.parameters)
        return Signature(tuple(parameters), self._type(signature.returns))

    def _type(self, annotation: Type | None) -> Type | None:
        def spelled(part: Named | Variable) -> Type:
            if isinstance(part, Variable):
                return Variable()
            if self._classes.is_own(part.origin):
                return Named("_Private" if part.name[0] == "_" else part.name, "", part.arguments)
            is_told = part.origin.endswith(f".{part.name}") and not part.origin.startswith(
                _WELL_KNOWN
            )
            return Named(part.origin if is_told else part.name, "", part.arguments)

        return annotation and rebuilt(annotation, spelled)
