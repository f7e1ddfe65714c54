"""What resolving needs to know of a project, besides its modules."""

from typing import NamedTuple


class BuildFacts(NamedTuple):
    is_built: bool = False  # It is a wheel, so all that a build makes is there.
    has_build_step: bool = True  # Its build may compile or generate modules.
    other_stems: tuple[str, ...] = ()  # Of the files from which a build may make one.
    targets: tuple[str, ...] = ()  # Of its entry points.
    requirements: tuple[str, ...] = ()
    script_modules: tuple[str, ...] = ()  # Those in which its scripts start.
