"""From an Api to goldens. The same Api gives the same bytes, wherever it was defined."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from semverguard.errors import SemverguardError
from semverguard.goldens import layout, mtypes
from semverguard.goldens.discovery import SUFFIX
from semverguard.goldens.header import Header
from semverguard.goldens.importable import Homes
from semverguard.goldens.members import ANSWERS, token_for, write_member
from semverguard.goldens.parser import implied_form, implied_hashable
from semverguard.goldens.schema import Record
from semverguard.model.api import Api, Form, Kind, Member, Role, Scope

_MAX_STEM = 200  # File systems allow 255 bytes.


def write_goldens(api: Api, header: Header, with_importable: bool = True) -> dict[str, str]:
    """The text of each golden, by file name."""
    [surface] = api.surfaces.values()
    writer = _Writer(extended=header.dialect == "semverguard")
    homes = Homes(surface) if with_importable and writer.extended else None
    files = {}
    for path in sorted(surface):
        body = writer.body(path, surface[path])
        if homes:
            body |= writer.importable(path, homes, api.definitions)
        record: Record = {"path": path, _key(surface[path]): body}
        is_top = path.rpartition(".")[0] not in surface
        if is_top and writer.extended and api.requires_python:
            record["requires_python"] = api.requires_python
        comments = header if is_top else Header(header.method, header.dialect)
        files[file_name(path)] = str(comments) + "".join(layout.lines(record))
    return files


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


class _Writer:
    def __init__(self, extended: bool) -> None:
        self.extended = extended
        self._texts: dict[tuple[str, Member, Form, str, str], str] = {}

    def body(self, path: str, scope: Scope, indent: str = "    ") -> Record:
        ancestry = [] if scope.form is Form.MODULE else list(_ancestry(path, scope))
        body: Record = {"is_instance": ancestry, "member": [], "member_method": []}
        form = implied_form(_key(scope), ancestry)
        if self.extended:
            body |= _extras(scope, form)
            form = scope.form
        for name, member in sorted(scope.members.items()):
            owner = scope.origin or path if member.role is Role.ENUM_VALUE else ""
            group = "member_method" if member.kind is Kind.FUNCTION else "member"
            body[group].append(self._member(name, member, form, owner.rpartition(".")[2], indent))
        return body

    def importable(self, path: str, homes: Homes, classes: Mapping[str, Scope]) -> Record:
        body: Record = {"importable": [], "importable_member": [], "importable_method": []}
        for name, member in homes.importable(path):
            if member is None:
                body["importable"].append(name)
                continue
            record = write_member(name, member, Form.MODULE, "", extended=True)
            with suppress(SemverguardError):  # A broken file outside the API blocks nothing.
                if member.kind is Kind.CLASS and (scope := classes.get(member.origin or "")):
                    record["tf_class"] = self.body(f"{path}.{name}", scope, "        ")
            is_method = member.kind is Kind.FUNCTION
            body["importable_method" if is_method else "importable_member"].append(record)
        return body

    def _member(self, name: str, member: Member, form: Form, owner: str, indent: str) -> str:
        key = (name, member, form, owner, indent)
        if (text := self._texts.get(key)) is None:
            record = write_member(name, member, form, owner, self.extended)
            text = self._texts[key] = "".join(layout.lines(record, "Member", indent))
        return text


def _key(scope: Scope) -> str:
    return "tf_module" if scope.form is Form.MODULE else "tf_class"


def _ancestry(path: str, scope: Scope) -> Iterator[str]:
    origin = scope.origin or path
    yield f"<enum '{origin}'>" if scope.form is Form.ENUM else mtypes.write_type(origin)
    yield from map(mtypes.write_type, scope.bases)
    if scope.bases_complete:
        yield mtypes.write_type("object")


def _extras(scope: Scope, form: Form) -> Record:
    hashable = token_for(scope.hashable, ANSWERS)
    extras = {
        "form": scope.form is not form and scope.form.name,
        "open_because": scope.open_because and str(scope.open_because),
        "has_all": scope.has_all,
        "tuple_field": scope.fields,
        "hashable": hashable != implied_hashable(scope.form, extended=True) and hashable,
        "runtime_checkable": scope.runtime_checkable,
        "sets_attributes": scope.sets_attributes,
    }
    return {key: value for key, value in extras.items() if value}
