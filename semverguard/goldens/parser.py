"""One golden file, from bytes to scopes."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple, cast, get_args

from msgspec.structs import replace

from semverguard.goldens import layout, mtypes, protos
from semverguard.goldens import text as texts
from semverguard.goldens.header import Header, read_header
from semverguard.goldens.importable import read_lines
from semverguard.goldens.layout import UnusualLayoutError
from semverguard.goldens.linking import INHERITED_TRAITS, LEADS_TO, Written
from semverguard.goldens.members import ANSWERS, read_member
from semverguard.goldens.schema import MalformedError, Record
from semverguard.goldens.scripts import read_commands
from semverguard.model.api import (
    Distribution,
    Form,
    Member,
    Open,
    Opening,
    Scope,
    TypeParameter,
    Variance,
)
from semverguard.model.scripts import Command

_BODIES = ("tf_module", "tf_class", "tf_proto")
_GROUPS = ("member", "member_method")
_DOTTED_NAME = re.compile(r"[^.\s]++(?>\.[^.\s]++)*+")
_MAX_PATH = 2000
_FIRST_MEMBER = "\n  member"
_MEMBER_END = "\n  }\n"

Entry = tuple[str, Member]


class Golden(NamedTuple):
    path: str
    scopes: dict[str, Scope]  # Its own, and those of nested protos. They have no location yet.
    unlisted_classes: dict[str, Scope]
    text: str
    header: Header | None
    requires_python: str | None
    pasted: bool
    written: Mapping[str, Written] = {}  # In format 2, its scopes are still to be linked.
    distribution: Distribution | None = None
    scripts: Mapping[str, Command] = {}


class _Members(dict[str, Entry]):
    """Members by their text. Most are inherited, and so recur in file after file."""

    def __init__(self, form: Form, extended: bool) -> None:
        self._form = form
        self._extended = extended

    def __missing__(self, block: str) -> Entry:
        entry = self[block] = self.entry(*layout.parse_member(block))
        return entry

    def entry(self, key: str, record: Record) -> Entry:
        member = read_member(record, key == "member_method", self._form, self._extended)
        return record["name"], member


class Parser:
    """Parses goldens, and makes one object of each distinct member."""

    def __init__(self) -> None:
        self._members: dict[tuple[Form, bool], _Members] = {}

    def parse(self, content: bytes) -> Golden:
        """Raises MalformedError, always with a line."""
        text = texts.decode(content)
        header = read_header(text)
        try:
            try:
                return self._golden(text, header, *_split(text))
            except UnusualLayoutError:
                record, clean = _parse_unusual(text)
                return self._golden(clean, header, record, [])._replace(pasted=clean != text)
        except MalformedError as error:
            error.line = error.line or _line_of(error.trail, text)
            raise

    def _golden(
        self, text: str, header: Header | None, record: Record, blocks: list[str]
    ) -> Golden:
        path, key = _identify(record, text)
        outline = texts.Outline(text, key == "tf_proto")
        unlisted: dict[str, Scope] = {}
        if key == "tf_proto":
            if blocks:
                raise UnusualLayoutError
            scopes = _proto_scopes(path, record[key], outline)
        else:
            extended = header is not None and header.dialect == "semverguard"
            scope = self._scope(record[key], key, blocks, extended, texts.Lines(outline, ()))
            if extended and key == "tf_module":
                importable, unlisted = self._importable(path, record[key])
                scope = replace(scope, importable=importable)
            scopes = {path: scope}
        golden = Golden(path, scopes, unlisted, text, header, record.get("requires_python"), False)
        if header is None or header.format < 2 or key == "tf_proto":
            return golden
        written = {path: _written(scopes[path], record[key], record.get("unlisted", False))}
        for inner in record[key].get("importable_member", ()):
            if (home := f"{path}.{inner['name']}") in unlisted:
                written[home] = _written(unlisted[home], inner["tf_class"], True)
        return golden._replace(
            written=written,
            distribution=_distribution(record.get("distribution")),
            scripts=read_commands(record.get("script", [])),
        )

    def _importable(self, path: str, body: Record) -> tuple[dict[str, Member], dict[str, Scope]]:
        members, classes = read_lines(body.get("importable", ())), {}
        for group in ("importable_member", "importable_method"):
            for record in body.get(group, ()):
                member = read_member(record, group == "importable_method", Form.MODULE, True)
                if "tf_class" in record:
                    home = f"{path}.{record['name']}"
                    classes[home] = self._scope(record["tf_class"], "tf_class", [], True, {})
                    member = replace(member, origin=home)
                members[record["name"]] = member
        return members, classes

    def _scope(
        self, body: Record, key: str, blocks: list[str], extended: bool, lines: Mapping[str, int]
    ) -> Scope:
        ancestry = body.get("is_instance", [])
        extras = body if extended else {}
        form = Form[extras["form"]] if "form" in extras else implied_form(key, ancestry)
        if (form, extended) not in self._members:
            self._members[form, extended] = _Members(form, extended)
        known = self._members[form, extended]
        entries = [
            known.entry(group, record) for group in _GROUPS for record in body.get(group, ())
        ]
        origin, *bases = list(map(mtypes.read_type, ancestry)) or [""]
        return Scope(
            form,
            _by_name([*entries, *map(known.__getitem__, blocks)]),
            lines=lines,
            open_because=_open(extras["open_because"]) if extras.get("open_because") else None,
            has_all=extras.get("has_all", False),
            origin=origin or None,
            bases=tuple(
                base for base in dict.fromkeys(bases) if base and base not in ("object", origin)
            ),
            bases_complete=form is Form.MODULE or bases[-1:] == ["object"],
            base_origins=dict(
                line.partition(LEADS_TO)[::2] for line in extras.get("base_origin", ())
            ),
            fields=tuple(extras.get("tuple_field", ())),
            match_args=tuple(extras["match_args"].split()) if "match_args" in extras else None,
            type_parameters=tuple(map(_type_parameter, extras.get("type_parameter", ()))) or None,
            hashable=ANSWERS[extras.get("hashable", implied_answer(form, extended))],
            has_dict=ANSWERS[extras.get("has_dict", implied_answer(form, extended))],
            has_weakref=ANSWERS[extras.get("has_weakref", implied_answer(form, extended))],
            sets_attributes=extras.get("sets_attributes", False),
            runtime_checkable=extras.get("runtime_checkable", False),
        )


def _open(text: str) -> Open:
    """The reason that a golden spells. `OTHER` comes last, and fits any text."""
    shapes = ((how, re.escape(how).replace(r"\{\}", "(.+)")) for how in Opening)
    matches = ((how, re.fullmatch(shape, text, re.DOTALL)) for how, shape in shapes)
    return next(
        (Open(how, "".join(match.groups())) for how, match in matches if match), Open(Opening.OTHER)
    )


def _written(scope: Scope, body: Record, is_unlisted: bool) -> Written:
    aliases = dict(line.partition(LEADS_TO)[::2] for line in body.get("alias", ()))
    stated = frozenset(INHERITED_TRAITS).intersection(body)
    return Written(scope, aliases, frozenset(body.get("without", ())), stated, is_unlisted)


def _distribution(record: Record | None) -> Distribution | None:
    if record is None:
        return None
    extras, entries, typed = (
        None if key in record.get("unknown", ()) else tuple(record.get(key, ()))
        for key in ("extra", "entry_point", "typed")
    )
    return Distribution(
        extras,
        None if entries is None else dict.fromkeys(entries, ""),
        typed,
        name=record.get("project"),
    )


def _type_parameter(text: str) -> TypeParameter:
    variance, _, rest = text.partition(" ")
    if variance not in get_args(Variance):
        raise MalformedError(f"{text!r} is no type_parameter")
    return TypeParameter("T", cast("Variance", variance), bool(rest))


def _proto_scopes(path: str, body: Record, outline: texts.Outline) -> dict[str, Scope]:
    if "descriptor" not in body:
        raise MalformedError("tf_proto has no descriptor")
    return {
        ".".join((path, *trail)): Scope(Form.PROTO, members, lines=texts.Lines(outline, trail))
        for trail, members in protos.read_message(body["descriptor"])
    }


def implied_form(key: str, ancestry: list[str]) -> Form:
    if key == "tf_module":
        return Form.MODULE
    return Form.ENUM if ancestry and mtypes.is_enum(ancestry[0]) else Form.CLASS


def implied_answer(form: Form, extended: bool) -> str:
    return "YES" if extended and form is not Form.MODULE else "UNKNOWN"


def _split(text: str) -> tuple[Record, list[str]]:
    """All but the members, parsed, and the text of each member."""
    start = text.find(_FIRST_MEMBER)
    if start < 0:
        return layout.parse(text), []
    *blocks, end = text[start + 1 :].split(_MEMBER_END)
    if end.strip(" \n") != "}":
        raise UnusualLayoutError
    return layout.parse(text[:start] + "\n}"), blocks


def _parse_unusual(text: str) -> tuple[Record, str]:
    """The record, and the text that gave it: without a web viewer's additions, if need be."""
    with suppress(UnusualLayoutError):
        return layout.parse(text), text
    from semverguard.goldens import authority

    texts.refuse_conflict(text)
    try:
        return authority.parse(text), text
    except MalformedError:
        clean = texts.without_viewer(text)
        if clean == text:
            raise
        return authority.parse(clean), clean


def _identify(record: Record, text: str) -> tuple[str, str]:
    """The path, and the field that holds the body."""
    keys = [key for key in _BODIES if key in record]
    if not text.strip():
        raise MalformedError("the file is empty")
    if len(keys) != 1:
        cause = "there must be exactly one tf_module, tf_class or tf_proto"
        raise MalformedError(cause, texts.line_at(text, len(text.rstrip())))
    path = record.get("path", "")
    if len(path) > _MAX_PATH or not _DOTTED_NAME.fullmatch(path):
        raise MalformedError(f"`path` must be a dotted name of up to {_MAX_PATH} characters")
    return path, keys[0]


def _by_name(entries: list[Entry]) -> dict[str, Member]:
    members = dict(entries)
    if len(members) < len(entries):
        [(name, _)] = Counter(name for name, _ in entries).most_common(1)
        raise MalformedError(f"{name!r} is listed twice", trail=(name,))
    return members


def _line_of(trail: tuple[str, ...], text: str) -> int:
    if not trail:
        return texts.path_line(text)
    lines = texts.Lines(texts.Outline(text, "tf_proto" in text), trail[:-1])
    return lines.get(trail[-1]) or texts.path_line(text)
