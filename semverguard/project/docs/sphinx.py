"""Sphinx's directives, in reStructuredText and in MyST."""

import re
from collections.abc import Iterator

from semverguard.project.docs.mentions import Members, Rendered

_DIRECTIVE = re.compile(
    r"(?m)^(?P<indent>[ \t]*)(?:\.\. +(?:py:)?(?P<rst>[\w-]+) ?::"
    r"|(?P<fence>[`:]{3,})\{(?:py:)?(?P<myst>[\w-]+)\})"
    r"[ \t]*(?:async +)?~?(?P<name>[\w.]*).*\n?"
)
_OPTION = re.compile(r"[ \t]*:([\w-]+):((?:.*,[ \t]*\n)*.*)\n?")
_ENTRY = re.compile(r"[ \t]*(?:~?([\w.]+)(?:\(.*\))?[ \t]*|:.*|)")
_DEFAULTS = re.compile(r"(?s)autodoc_default_(?:options|flags)\s*=\s*(?:dict\(|[\[{])(.*?)[\]})]")
_DEFAULT = re.compile(r"""([\w-]+)["']?\s*(?:[:=]\s*("[^"]*"|'[^']*'|\w+))?""")
_WHOLE_PACKAGE = re.compile(r"(?m)^[^#\n]*(?:apidoc|autoapi_dirs|autodoc2_packages|\bpdoc\b)")
_HOLDERS = ("class", "exception")
_OBJECTS = ("function", "decorator", "data", "method", "attribute", "property", "type")
_Options = dict[str, str]


def default_options(settings: str) -> _Options:
    """From the text of conf.py."""
    block = _DEFAULTS.search(re.sub("#.*", "", settings))
    pairs = _DEFAULT.findall(block[1]) if block else []
    return {
        key: "" if value in ("True", "None") else value.strip("'\"")
        for key, value in pairs
        if value != "False"
    }


def renders_everything(settings: str) -> bool:
    """Whether conf.py, or a script that builds the docs, has a page made for every module."""
    return _WHOLE_PACKAGE.search(settings) is not None


def directives(text: str, page: str, defaults: _Options) -> Iterator[Rendered]:
    module = ""
    holders: list[tuple[int, str]] = []  # The classes around this place, each with its depth.
    for match in _DIRECTIVE.finditer(text):
        directive, name = match["rst"] or match["myst"], match["name"]
        depth = -len(match["fence"]) if match["fence"] else len(match["indent"])
        # A method may follow its class without being nested in it.
        while holders and holders[-1][0] >= depth + directive.endswith(("method", "attribute")):
            holders.pop()
        prefixes = (*(holder for _, holder in holders[-1:]), module)
        options, end = _options(text, match.end())
        if directive in ("currentmodule", "module", "automodule"):
            module, prefixes = name, ()
        if directive == "autosummary":
            for entry in _entries(text, end):
                is_deep = "recursive" in options
                yield Rendered(
                    _meanings(entry, prefixes), page, Members.DESCRIBED, (), None, is_deep
                )
        elif name and directive in ("automodapi", "automodsumm"):
            yield Rendered((name,), page, Members.ALL)
        elif name and directive.startswith("auto"):
            # A plug-in's directive, such as that for pydantic's models, shows members unasked.
            is_plain = directive.removeprefix("auto") in ("module", *_HOLDERS, *_OBJECTS)
            given = (defaults if is_plain else {"members": "", "undoc-members": ""}) | options
            yield _with_members(Rendered(_meanings(name, prefixes), page), given)
        elif name and directive.endswith(("module", *_HOLDERS, *_OBJECTS)):
            yield Rendered(_meanings(name, prefixes), page)
        if name and directive.endswith(_HOLDERS):
            holders.append((depth, name))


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
    nested = [".".join([*filter(None, prefixes[::-1]), name])]
    return tuple(dict.fromkeys([*nested, *(f"{p}.{name}" for p in prefixes if p), name]))


def _with_members(entry: Rendered, options: _Options) -> Rendered:
    def names(option: str) -> list[str]:
        return re.findall(r"\w+", options.get(option, ""))

    def is_on(option: str) -> bool:
        return option in options and f"no-{option}" not in options

    shows_all = (is_on("members") and not names("members")) or is_on("inherited-members")
    members = Members.ALL if is_on("undoc-members") else Members.DESCRIBED
    return entry._replace(
        members=members if shows_all else Members.NONE,
        listed=tuple(names("members")),
        is_hidden=frozenset(names("exclude-members")).__contains__,
    )
