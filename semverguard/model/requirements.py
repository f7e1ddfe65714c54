"""What a release's requirements come to, on each Python and platform that it admits."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from semverguard.model.stdlib import MINORS

_PLATFORMS = {
    "linux": ("Linux", "posix", "x86_64"),
    "darwin": ("Darwin", "posix", "arm64"),
    "win32": ("Windows", "nt", "AMD64"),
}

ByName = dict[str, list[Requirement]]


class Machine(NamedTuple):
    python: str
    platform: str

    def installs(self, requirement: Requirement, extra: str = "") -> bool:
        """No marker is left to the machine that runs us."""
        if requirement.marker is None:
            return True
        system, family, processor = _PLATFORMS[self.platform]
        facts = {
            "python_version": self.python,
            "python_full_version": f"{self.python}.99",
            "implementation_version": f"{self.python}.99",
            "implementation_name": "cpython",
            "platform_python_implementation": "CPython",
            "sys_platform": self.platform,
            "platform_system": system,
            "os_name": family,
            "platform_machine": processor,
            "platform_release": "99",
            "platform_version": "99",
            "extra": extra,
        }
        try:
            return requirement.marker.evaluate(facts)
        except (ValueError, KeyError):  # It compares what cannot be compared.
            return True


def admitted_minors(requires_python: str | None) -> list[int]:
    with suppress(InvalidSpecifier):
        admitted = SpecifierSet(requires_python or "")
        return [m for m in MINORS if f"3.{m}.99" in admitted or f"3.{m}.0" in admitted]
    return list(MINORS)


def machines(requires_python: str | None) -> list[Machine]:
    minors = admitted_minors(requires_python)
    return [Machine(f"3.{minor}", platform) for platform in _PLATFORMS for minor in minors]


def by_name(texts: Iterable[str]) -> ByName:
    """Under their canonical names. One name may have a line for each Python or platform."""
    found = defaultdict(list)
    for text in texts:
        with suppress(InvalidRequirement):
            requirement = Requirement(text)
            found[str(canonicalize_name(requirement.name))].append(requirement)
    return dict(found)


def only_under(
    these: list[Requirement], those: list[Requirement], on: list[Machine]
) -> list[Machine]:
    """The machines that get a distribution by `these` lines, and not by `those`."""
    return [m for m in on if any(map(m.installs, these)) and not any(map(m.installs, those))]
