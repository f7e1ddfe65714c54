"""The names that a docs builder would render. A test holds this against the real builders."""

from collections.abc import Iterator

from semverguard.model.api import Doc, Form, Kind, Scope
from semverguard.project.docs import mkdocs, sphinx
from semverguard.project.docs.mentions import Members, Mentions, Rendered, Tool
from semverguard.project.docs.names import Name, Names, is_within
from semverguard.project.docs.sources import Sources


class Reference:
    def __init__(self, mentions: Mentions, names: Names, sources: Sources) -> None:
        self._mentions, self._names, self._sources = mentions, names, sources
        self.shown: dict[str, tuple[Name, str]] = {}  # By key, each with its first page.
        self.scopes: set[Scope] = set()  # The modules and classes among them.
        self.excluded: set[str] = set()  # The keys of the members that a page asks to leave out.
        self._opened: set[tuple[Scope, Rendered]] = set()
        self._with_docstring: dict[str, Rendered] = {}  # By key. It grows, and keeps its order.
        entries, done = mentions.rendered, 0
        while entries:  # A docstring that is rendered may render more names.
            for entry in entries:
                for name in self._named_by(entry):
                    self._show(name, entry)
            fresh, done = list(self._with_docstring)[done:], len(self._with_docstring)
            entries = list(self._entries_in_docstrings(fresh))

    def _entries_in_docstrings(self, keys: list[str]) -> Iterator[Rendered]:
        for key, module, text in self._sources.docstrings(keys):
            entry = self._with_docstring[key]
            if entry.tool is Tool.MKDOCSTRINGS:
                yield from mkdocs.blocks(text, entry.page, self._mentions.site)
            else:
                place = sphinx.Place(module, key[len(module) + 1 :])
                yield from sphinx.directives(text, entry.page, self._mentions.defaults, place)

    def _named_by(self, entry: Rendered) -> list[Name]:
        names = self._names
        if not entry.names:
            return [Name(path, None) for path in names.scopes if names.is_module(path)]
        for dotted in entry.names:
            last = dotted.rpartition(".")[2]
            ends = (way[-1] for way in names.walk(dotted))
            if found := [name for name in ends if name.path.rpartition(".")[2] == last]:
                return found
        # A module may import what it shows without making it public.
        return names.by_last.get(entry.names[-1].rpartition(".")[2], [])

    def _show(self, name: Name, entry: Rendered) -> None:
        key, scope = self._names.key(name), self._names.scope(name)
        self.shown.setdefault(key, (name, entry.page))
        if entry.tool is not Tool.NONE:
            self._with_docstring.setdefault(key, entry)
        options = entry._replace(names=(), page="")
        if scope is None or (scope, options) in self._opened:
            return
        self._opened.add((scope, options))
        self.scopes.add(scope)
        inner = entry._replace(listed=(), members=entry.nested or entry.members)
        for word, member in scope.members.items():
            held = Name(f"{name.path}.{word}", member)
            if word in entry.listed:
                self._show(held, inner)
            elif entry.is_hidden and entry.is_hidden(word):
                self.excluded.add(self._names.key(held))
            elif self._is_shown(held, scope, entry):
                self._show(held, inner)

    def _is_shown(self, name: Name, scope: Scope, entry: Rendered) -> bool:
        holder, _, word = name.path.rpartition(".")
        member = scope.members[word]
        if member.kind is Kind.MODULE:
            return entry.has_submodules and is_within(member, holder)
        if entry.members is Members.NONE:
            return False
        if member.origin and not self._belongs(member.origin, scope, holder, entry):
            return False
        is_constant = scope.form is Form.MODULE and member.type and not member.annotation
        if is_constant and entry.tool is Tool.SPHINX and not scope.has_all:
            return member.doc is not Doc.NONE  # Even `:undoc-members:` leaves out the others.
        return entry.members is Members.ALL or self._is_described(name, scope, entry.tool)

    def _belongs(self, origin: str, scope: Scope, path: str, entry: Rendered) -> bool:
        """What is imported or inherited is left out, unless the page asks for it."""
        home, here = origin.rpartition(".")[0], scope.origin or path
        if home == here:
            return True
        if scope.form is not Form.MODULE:
            return entry.has_inherited or home not in scope.bases
        if scope.has_all or entry.has_imported:
            return True
        if home in self._names.definitions and home.rpartition(".")[0] == here:
            return True  # `parse = Parser.parse` is no import.
        return entry.tool is Tool.SPHINX and self._sources.is_adopted(origin, here)

    def _is_described(self, name: Name, scope: Scope, tool: Tool) -> bool:
        if self._names.has_docstring(scope, name.path.rpartition(".")[2]):
            return True
        inner = self._names.scope(name)
        if inner is None or inner.form is Form.MODULE:
            return False
        if tool is Tool.SPHINX:
            return self._names.gets_docstring(inner)
        # mkdocstrings shows a class with no docstring for the sake of its members.
        is_shown = (self._names.has_docstring(inner, word) for word in inner.members)
        return tool is Tool.MKDOCSTRINGS and any(is_shown)
