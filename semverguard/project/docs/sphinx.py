"""Sphinx's directives, in reStructuredText and in MyST."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from semverguard.project.docs.mentions import Members, Rendered, Tool

_DIRECTIVE = re.compile(
    r"(?m)^(?P<indent>[ \t]*)(?:\.\. +(?:py:)?(?P<rst>[\w-]+) ?::"
    r"|(?P<fence>[`:]{3,})\{(?:py:)?(?P<myst>[\w-]+)\})"
    r"[ \t]*(?:async +)?~?(?P<name>[\w.]*(?:::[\w.]+)?).*\n?"
)
# In reStructuredText: a comment, a block of code or a literal block, with all that it holds.
_NOT_RUN = re.compile(
    r"(?m)^([ \t]*+)(?:\.\. +(?:code|code-block|sourcecode)::.*|\.\.[ \t]*+(?=\n[ \t]*+\S)"
    r"|\.\. ++(?![\w:-]+ ?::|[_\[|])\S.*|(?!.*\.\. ).*::[ \t]*+)\n(?>[ \t]*+\n|\1[ \t].*\n)*+"
)
_NEXT_SIGNATURE = re.compile(r"[ \t]+([\w.]+)(?:\(.*)?\n")
_OPTION = re.compile(r"[ \t]*:([\w-]+):((?:.*,[ \t]*\n)*.*)\n?")
_ENTRY = re.compile(r"[ \t]*(?:~?([\w.]+)(?:\(.*\))?[ \t]*|:.*|)")
_DEFAULTS = re.compile(r"(?s)autodoc_default_(?:options|flags)\s*=\s*(?:dict\(|[\[{])(.*?)[\]})]")
_DEFAULT = re.compile(r"""([\w-]+)["']?\s*(?:[:=]\s*("[^"]*"|'[^']*'|\w+))?""")
_WHOLE_PACKAGE = re.compile(r"(?m)^[^#\n]*(?:apidoc|autoapi_dirs|autodoc2_packages|\bpdoc\b)")
_HOLDERS = ("class", "exception")
_OBJECTS = ("function", "decorator", "data", "method", "attribute", "property", "type")
_SUMMARY_IMPORTS = "autosummary_imported_members"
_Options = dict[str, str]


class Place(NamedTuple):
    """Whose docstring a text is."""

    module: str = ""
    name: str = ""


_ON_A_PAGE = Place()


def default_options(settings: str) -> _Options:
    """From the text of conf.py."""
    block = _DEFAULTS.search(re.sub("#.*", "", settings))
    pairs = _DEFAULT.findall(block[1]) if block else []
    if re.search(rf"(?m)^{_SUMMARY_IMPORTS} *= *True", settings):
        pairs.append((_SUMMARY_IMPORTS, ""))
    return {
        key: "" if value in ("True", "None") else value.strip("'\"")
        for key, value in pairs
        if value != "False"
    }


def generated(settings: str, page: str) -> Iterator[Rendered]:
    """Where conf.py, or a script that builds the docs, has a page made for every module."""
    if _WHOLE_PACKAGE.search(settings):
        # These tools have settings of their own, so take it that they show all that they can.
        yield Rendered((), page, Members.ALL, has_inherited=True, has_imported=True)


def directives(
    text: str, page: str, defaults: _Options, place: Place = _ON_A_PAGE
) -> Iterator[Rendered]:
    module = place.module
    if page.endswith(".rst"):
        text = _NOT_RUN.sub("", text)
    holders: list[tuple[int, str]] = []  # The classes around this place, each with its depth.
    for match in _DIRECTIVE.finditer(text):
        directive, name = match["rst"] or match["myst"], match["name"].replace("::", ".")
        depth = -len(match["fence"]) if match["fence"] else len(match["indent"])
        # A method may follow its class without being nested in it.
        while holders and holders[-1][0] >= depth + directive.endswith(("method", "attribute")):
            holders.pop()
        # In a method's docstring, a name may be that of another member of the class.
        around = [holders[-1][1]] if holders else [place.name, place.name.rpartition(".")[0]]
        others, end = _further_names(text, match) if name else ([], match.end())
        options, end = _options(text, end)
        prefixes: tuple[str, ...] = (*around, options.get("module", module))
        if directive in ("currentmodule", "module", "automodule"):
            module, prefixes = name, ()
        if directive == "autosummary":
            for entry in _entries(text, end):
                yield _summarised(Rendered(_meanings(entry, prefixes), page), options, defaults)
        elif name and directive in ("automodapi", "automodsumm"):
            yield Rendered((name,), page, Members.ALL, tool=Tool.SPHINX, has_imported=True)
        elif name and directive.startswith("auto"):
            # A plug-in's directive, such as that for pydantic's models, shows members unasked.
            is_plain = directive.removeprefix("auto") in ("module", *_HOLDERS, *_OBJECTS)
            given = (defaults if is_plain else {"members": "", "undoc-members": ""}) | options
            yield _with_members(Rendered(_meanings(name, prefixes), page), given)
        elif name and directive.endswith(("module", *_HOLDERS, *_OBJECTS)):
            yield from (Rendered(_meanings(each, prefixes), page) for each in (name, *others))
        if name and directive.endswith(_HOLDERS):
            holders.append((depth, name))


def _further_names(text: str, directive: re.Match[str]) -> tuple[list[str], int]:
    """One directive may have a signature on each of several lines."""
    names, start = [], directive.end()
    while directive["rst"] and (match := _NEXT_SIGNATURE.match(text, start)):
        if len(match[0]) - len(match[0].lstrip()) <= len(directive["indent"]):
            break
        names.append(match[1])
        start = match.end()
    return names, start


def _options(text: str, start: int) -> tuple[_Options, int]:
    options = {}
    while match := _OPTION.match(text, start):
        options[match[1]], start = match[2].strip(), match.end()
    return options, start


def _entries(text: str, start: int) -> Iterator[str]:
    while (end := text.find("\n", start)) >= 0 and (match := _ENTRY.fullmatch(text, start, end)):
        yield from filter(None, [match[1]])
        start = end + 1


def _meanings(name: str, prefixes: tuple[str, ...]) -> tuple[str, ...]:
    """The prefixes are the classes that it may be in, and then the module."""
    nested = (".".join(filter(None, (prefixes[-1], holder, name))) for holder in prefixes[:-1])
    return tuple(dict.fromkeys([*nested, *(f"{p}.{name}" for p in prefixes if p), name]))


def _summarised(entry: Rendered, options: _Options, defaults: _Options) -> Rendered:
    """A row of a summary. With `:toctree:` it gets a page, which lists the members."""
    if "toctree" not in options:
        return entry
    return entry._replace(
        members=Members.ALL if "undoc-members" in defaults else Members.DESCRIBED,
        has_submodules="recursive" in options,
        tool=Tool.SPHINX,
        has_inherited=True,
        has_imported=_SUMMARY_IMPORTS in defaults or "imported-members" in defaults,
    )


def _with_members(entry: Rendered, options: _Options) -> Rendered:
    def names(option: str) -> list[str]:
        return re.findall(r"\w+", options.get(option, ""))

    def is_on(option: str) -> bool:
        return option in options and f"no-{option}" not in options

    excluded = names("exclude-members")
    shows_all = (is_on("members") and not names("members")) or is_on("inherited-members")
    members = Members.ALL if is_on("undoc-members") else Members.DESCRIBED
    return entry._replace(
        members=members if shows_all else Members.NONE,
        listed=tuple(names("members")),
        is_hidden=frozenset(excluded).__contains__ if excluded else None,
        tool=Tool.SPHINX,
        has_inherited=is_on("inherited-members"),
        has_imported=is_on("imported-members"),
        nested=members,
    )
