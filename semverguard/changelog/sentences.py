"""What a changelog says of one finding."""

import re
from collections.abc import Container, Hashable, Iterable, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from textwrap import shorten

from msgspec.structs import replace

from semverguard.changelog.markup import Code, Line, Span, listed
from semverguard.model.api import CONSTRUCTOR, Form, Kind, Parameter, Role, Signature
from semverguard.model.facts import Change, loses_deprecated_parameter
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.policy.report import Finding, changes_behind, lead_of

_MAX_SIGNATURE = 80  # A longer one shows only what changed.
_MAX_NAMES = 5
_MAX_MESSAGE = 240
_BY_KEYWORD = "Pass the arguments from there on by keyword."
_MIGRATIONS = {
    Phrase.INSERTED: _BY_KEYWORD,
    Phrase.SWAPPED: _BY_KEYWORD,
    Phrase.MOVED: _BY_KEYWORD,
    Phrase.DEFAULT_CHANGED: "To keep the old behaviour, pass the old value.",
    Phrase.UNLOADED: "Import it by name.",
    Phrase.LEFT_ALL: "Import it by name.",
}
# Code as docstrings and warnings mark it: `a`, ``a`` or :func:`~a`.
_QUOTED = re.compile(r"(?::[\w:]{1,30}:)?`{1,2}~?([^`\s][^`]{0,200})`{1,2}")
_HAD_BEEN = " had been deprecated"
_WORD = re.compile(r"[^\W\d_]\w*")
_EMPTY_WORDS = "the this parameter argument keyword is has been now deprecated"
_BARE = (Phrase.ADDED(), Phrase.REMOVED(), Phrase.DEPRECATED())
_NOUNS = {Role.ENUM_VALUE: "Enum member", Role.REQUIRED_KEY: "Key", Role.OPTIONAL_KEY: "Key"}


def subject(finding: Finding) -> Code:
    """The name as a caller writes it. A constructor is its class, called."""
    holder, _, name = finding.symbol.rpartition(".")
    if name == CONSTRUCTOR:
        return Code(f"{holder}()")
    change = lead_of(finding)
    member = change.old or change.new
    return Code(finding.symbol + "()" * (member is not None and member.kind is Kind.FUNCTION))


def clause(findings: Sequence[Finding]) -> Line:
    """What is said of one finding, or of several that differ only in their parameter."""
    said = lead_of(findings[0]).fact.said
    line: Line = []
    for text, slot in said.pieces(said.phrase.plural if findings[1:] else None):
        if slot == "name" and findings[1:]:
            line += listed(Code(finding.parameter or "") for finding in findings)
        else:
            line.append(text if slot is None else Code(_clipped(text)))
    return line


def clause_kind(finding: Finding) -> Hashable:
    """Equal for the findings that one clause can tell, by listing their parameters or options."""
    said = lead_of(finding).fact.said
    if said.phrase is Phrase.WIDENED:
        return said.phrase, said.slot("way")
    if said.phrase is Phrase.OF_COMMAND and said.slot("said") in _BARE:
        return said.slot("kind"), said.slot("command"), said.slot("said")
    return said.phrase.plural or said


def of_command(findings: Sequence[Finding]) -> Line | None:
    """A change to a script's options. It names the script, so the distribution is no subject."""
    saids = [lead_of(finding).fact.said for finding in findings]
    if saids[0].phrase is not Phrase.OF_COMMAND:
        return None
    line: Line = [f"{saids[0].slot('kind')}{'s' if saids[1:] else ''} ".capitalize()]
    line += listed(Code(str(said.slot("word"))) for said in saids)
    rest = saids[0].pieces(" of {command} {said}")
    return line + [text if slot is None else Code(text) for text, slot in rest]


def after_subject(finding: Finding) -> str:
    """What parts a name from its clause: a colon, unless the clause goes on with a verb."""
    return " " if lead_of(finding).fact.said.phrase.follows_name else ": "


def noun(finding: Finding) -> str | None:
    """What came, went or was deprecated. None if there is more than that to say of it."""
    change = lead_of(finding)
    member, said = change.old or change.new, change.fact.said
    if (
        change.form is None
        or (said.slot("said") if said.phrase is Phrase.OF_SCOPE else said) not in _BARE
    ):
        return None
    if member is None:
        return "Module" if change.form is Form.MODULE else "Class"
    if member.kind is Kind.FUNCTION and change.form is not Form.MODULE:
        return "Method"
    if member.kind is Kind.ATTRIBUTE and member.role in _NOUNS:
        return _NOUNS[member.role]
    return member.kind.capitalize()


def with_parameters(finding: Finding) -> Code:
    """A new function as it is called."""
    member = lead_of(finding).new
    if member is None or member.signature is None:
        return subject(finding)
    return Code(finding.symbol + _spelled(_bare(member.signature), set()))


def signatures(finding: Finding) -> tuple[Code, Code] | None:
    """The call before and after, without annotations."""
    change = lead_of(finding)
    if not (change.old and change.old.signature and change.new and change.new.signature):
        return None
    old, new = _bare(change.old.signature), _bare(change.new.signature)
    if old == new:
        return None
    name = finding.symbol.removesuffix(f".{CONSTRUCTOR}").rpartition(".")[2]
    if max(len(str(old)), len(str(new))) <= _MAX_SIGNATURE:
        return Code(f"{name}{old}"), Code(f"{name}{new}")
    telling = _telling(old, new)
    return Code(name + _spelled(old, telling)), Code(name + _spelled(new, telling))


def remarks(finding: Finding, added: Container[str]) -> list[Line]:
    """Whole sentences that help a reader on: where to go instead."""
    change = lead_of(finding)
    said = [_other_names(finding), _successor(change, added)]
    message = _deprecation(change.fact.deprecation or "", finding)
    since = finding.notice and finding.notice.since
    was_warned = loses_deprecated_parameter(change.fact)
    if since or was_warned or finding.rule == Rule.DEPRECATED_MEMBER_REMOVED:
        what = Code(finding.parameter) if was_warned and finding.parameter else "It"
        when = _HAD_BEEN + (f" since {since}" if since else "")
        said.append([what, when, ': "', *message, '"'] if message else [what, when, "."])
    elif message and str(message[0])[:1].islower():  # It could not open a sentence of ours.
        said.append(['"', *message, '"'])
    else:
        said.append(message)
    if change.fact.said.phrase in _MIGRATIONS and finding.level == "major":
        said.append([_MIGRATIONS[change.fact.said.phrase]])
    return [sentence for sentence in said if sentence]


def joined(remarks: Iterable[Line]) -> Line:
    """Each remark once, after a space. Parameters that had the same notice share a sentence."""
    subjects: dict[tuple[Span, ...], list[Span]] = {}
    for first, *rest in dict.fromkeys(map(tuple, remarks)):
        if isinstance(first, Code) and rest and str(rest[0]).startswith(_HAD_BEEN):
            subjects.setdefault(tuple(rest), []).append(first)
        else:
            subjects[first, *rest] = []
    return [span for rest, names in subjects.items() for span in (" ", *listed(names), *rest)]


def _other_names(finding: Finding) -> Line:
    """The names that the finding stands for, unless they only repeat its own in other places."""
    first, *others = changes_behind(finding)
    own = finding.symbol.rpartition(".")[2]
    if finding.rule == Rule.BASE_REMOVED:
        lost = {c.name for c in others if c.follows and c.symbol == f"{finding.symbol}.{c.name}"}
        return ["It loses ", *listed(map(Code, sorted(lost)), _MAX_NAMES), "."] if lost else []
    if first.follows or not first.name:
        return []
    aliases = {c.name: c.symbol for c in reversed(others) if c.name != own and not c.follows}
    names = listed(map(Code, sorted(aliases.values())), _MAX_NAMES)
    return ["Also as ", *names, "."] if names else []


def siblings(finding: Finding) -> list[Code]:
    """The same change in classes that are neither aliases nor heirs of one that is named."""
    changes = [
        change for change in changes_behind(finding) if change.lineage and not change.follows
    ]
    holders = {change.lineage[0] for change in changes}
    roots: dict[str, str] = {}
    for change in changes:
        if holders.isdisjoint(change.lineage[1:]):
            roots.setdefault(change.lineage[0], change.symbol)
    names = dict.fromkeys(name for name in roots.values() if name != finding.symbol)
    return [Code(name.replace(f".{CONSTRUCTOR}", "()")) for name in names]


def _clipped(code: str) -> str:
    return code if len(code) <= _MAX_SIGNATURE else f"{code[:_MAX_SIGNATURE]}..."


def _successor(change: Change, added: Container[str]) -> Line:
    if change.successor is None:
        return []
    if not any(name in added for name in accumulate(change.successor.split("."), "{}.{}".format)):
        return ["Still available as ", Code(change.successor), "."]
    holder, _, name = change.successor.rpartition(".")
    if holder == change.symbol.rpartition(".")[0]:
        return ["Probably renamed to ", Code(name), "."]
    new_home = "Moved to " if change.symbol.endswith(f".{name}") else "Probably renamed to "
    return [new_home, Code(change.successor), "."]


def _deprecation(message: str, finding: Finding) -> Line:
    """Nothing, if the message says no more than that its name is deprecated."""
    own = f"{finding.symbol} {finding.parameter or ''} {_EMPTY_WORDS}"
    if set(_WORD.findall(message.lower())) <= set(_WORD.findall(own.lower())):
        return []
    parts = _QUOTED.split(closed(shorten(message, _MAX_MESSAGE, placeholder=" ...")))
    return [Code(part) if index % 2 else part for index, part in enumerate(parts) if part]


def closed(sentence: str) -> str:
    sentence = sentence.strip()
    return sentence if sentence.endswith((".", "!", "?")) else f"{sentence}."


def _bare(signature: Signature) -> Signature:
    return Signature(tuple(replace(p, annotation=None) for p in signature.parameters))


def _telling(old: Signature, new: Signature) -> set[str]:
    """The parameters that came, went or moved, and the next one where positions count."""
    names = set()
    matcher = SequenceMatcher(None, old.parameters, new.parameters, autojunk=False)
    for action, *bounds in matcher.get_opcodes():
        if action != "equal":
            for signature, (start, end) in zip((old, new), (bounds[:2], bounds[2:]), strict=True):
                names |= {p.name for p in signature.parameters[start:end]}
                names |= {p.name for p in signature.parameters[end : end + 1] if p.takes_position}
    return names


def _spelled(signature: Signature, telling: set[str]) -> str:
    """If it is long, "..." stands for each run of optional parameters that tell nothing."""
    if not telling and len(str(signature)) <= _MAX_SIGNATURE:
        return str(signature)
    kept: list[Parameter] = []
    for parameter in signature.parameters:
        if parameter.name in telling or parameter.default is None:
            kept.append(parameter)
        elif not kept or kept[-1] != Parameter("...", parameter.kind):
            kept.append(Parameter("...", parameter.kind))
    return str(Signature(tuple(kept)))
