"""Telling the extras that users install from those for working on the project."""

from functools import cached_property

from packaging.utils import canonicalize_name

from semverguard.model.requirements import by_name
from semverguard.project.docs.extras import documented_extras, extras_asked_for
from semverguard.project.files import Project
from semverguard.project.selection import table
from semverguard.source.importable import Source
from semverguard.source.install.packages import is_imported
from semverguard.source.resolve.exports import is_named_like_a_test


class ExtrasInUse:
    """The evidence on one side. `later` is the side that may have made groups of its extras."""

    def __init__(self, source: Source, later: Source) -> None:
        self._source, self._offers = source, source.listed.distribution
        groups = table(Project(later.tree).setting("dependency-groups"))
        self._groups: set[str] = set(map(canonicalize_name, groups))

    def is_for_users(self, extra: str) -> bool:
        if extra in (self._documented or ()) or extra in self._in_messages:
            return True
        is_group = extra in self._groups
        own = self._requirements(extra)
        imported = sum(is_imported(name, self._source, self._shipped) for name in own)
        # An extra for the tests also lists the optional dependencies that they try out.
        if imported and imported >= (len(own) if is_group else len(own) / 2):
            return True
        # Silence is evidence only where there are docs, and a list to hold the code against.
        is_known = self._documented is not None and extra in self._offers.by_extra
        return not (is_group or is_known)

    def _requirements(self, extra: str) -> set[str]:
        """What it adds to every installation. `all = ["lib[yaml]"]` has what `yaml` has."""
        names: set[str] = set()
        extras = [extra]
        for each in extras:
            for name, lines in by_name(self._offers.by_extra.get(each, ())).items():
                if name == self._offers.name:
                    inner = {canonicalize_name(other) for line in lines for other in line.extras}
                    extras += inner.difference(extras)
                else:
                    names.add(name)
        return names - by_name(self._offers.requirements or ()).keys()

    @cached_property
    def _documented(self) -> set[str] | None:
        return documented_extras(Project(self._source.tree))

    @cached_property
    def _in_messages(self) -> set[str]:
        """As in `raise ImportError("Install lib[yaml].")`."""
        texts = (text for _, text in self._source.tree.read_many(self._shipped))
        lines = (line for text in texts for line in text.splitlines() if b"install" in line.lower())
        said = b"\n".join(lines).decode("utf-8", "replace")
        return set(extras_asked_for(said, self._offers.name))

    @cached_property
    def _shipped(self) -> list[str]:
        """Without tests, and without plug-ins: their host is there before they are loaded."""
        plugins = tuple(
            f"/{target.partition(':')[0].replace('.', '/')}.py"
            for key, target in (self._offers.entry_points or {}).items()
            if not key.startswith(("console_scripts ", "gui_scripts "))
        )
        return [
            path
            for path in self._source.paths
            if path.endswith(".py")
            and not f"/{path}".endswith(plugins)
            and not is_named_like_a_test(path.removesuffix(".py").replace("/", "."))
        ]
