"""Why a break may not be one. `compare` raises these, and `settle` answers them."""

from enum import StrEnum
from typing import ClassVar

from msgspec import Struct

from semverguard.model.api import Dropped, Location, Member, Open, Signature


class Step(StrEnum):
    """What a user can do to settle a doubt. The values are words of the JSON report."""

    PYTHON = "python"  # Name an environment that has the dependency.
    CONFIRM = "confirm"  # Import both sides.
    WHEELS = "wheels"  # Build both sides, and import those.
    WAIVER = "waiver"  # Only a person can tell.


class _Doubt(Struct, frozen=True):
    """Each kind declares its `step`. A break makes the verdict incomplete if all of its open
    doubts have one. With None it is a note, since such a change is most often harmless."""


class MayInherit(_Doubt, frozen=True):
    """A dependency's class may have the lost name."""

    step: ClassVar[Step] = Step.PYTHON
    base: str


class MayBeServed(_Doubt, frozen=True):
    """A `__getattr__`, a computed name or the like may supply the lost name."""

    step: ClassVar[Step] = Step.CONFIRM
    opening: Open
    is_old: bool  # It stood beside the name's own definition, and has not grown.


class MayHaveServed(_Doubt, frozen=True):
    """A `__getattr__` is gone or takes fewer names, and which it served cannot be read."""

    step: ClassVar[Step] = Step.CONFIRM
    candidates: tuple[str, ...]  # Names that its code suggests. Most may never have existed.


class MayHaveMade(_Doubt, frozen=True):
    """Code that made names as the module was imported is gone, and which they were is unknown."""

    step: ClassVar[None] = None


class MayBeAwaited(_Doubt, frozen=True):
    """A decorator that cannot be followed may run the coroutine, and give its result."""

    step: ClassVar[Step] = Step.WAIVER
    wrapper: str


class MayBeSet(_Doubt, frozen=True):
    """Code that runs later may assign the attribute."""

    by_setattr: bool = False

    @property
    def step(self) -> Step | None:
        return Step.CONFIRM if self.by_setattr else None


class NeverCertain(_Doubt, frozen=True):
    """The lost name may never have existed at run time."""

    by_computed_all: bool = False  # Only a computed `__all__` could tell.

    @property
    def step(self) -> Step | None:
        return Step.CONFIRM if self.by_computed_all else None


class MayBringBase(_Doubt, frozen=True):
    """A dependency's class may itself derive from the lost base."""

    step: ClassVar[Step] = Step.PYTHON
    base: str
    lost: str


class MayBeField(_Doubt, frozen=True):
    """Another project's base may have the record's field, which the reader would not list."""

    step: ClassVar[Step] = Step.PYTHON
    base: str


class MayBeWrapped(_Doubt, frozen=True):
    """A decorator that cannot be followed may keep the old uses working."""

    step: ClassVar[None] = None
    wrapper: str


class MayMeanTheSame(_Doubt, frozen=True):
    """The function may take its new default, None, to mean the old one."""

    step: ClassVar[None] = None
    default: str
    old: Location  # Of the two definitions.
    new: Location


class Unread(_Doubt, frozen=True):
    """A module has changed, and its code cannot be read."""

    step: ClassVar[Step] = Step.WHEELS
    module: str


class MayBeInstalled(_Doubt, frozen=True):
    """The module may not be the dropped requirement's, or another requirement may bring it."""

    step: ClassVar[Step] = Step.PYTHON
    module: str
    dropped: Dropped


class UnreadSubmodule(_Doubt, frozen=True):
    """A git submodule's commit has changed, and one of the two is not at hand."""

    step: ClassVar[Step] = Step.WAIVER
    module: str


class MayBeTaken(_Doubt, frozen=True):
    """Code that cannot be followed helps to build the command, which may still take the word."""

    step: ClassVar[Step] = Step.WAIVER
    command: str


class MayBeForDevelopers(_Doubt, frozen=True):
    """The extra may be one that only those who work on the project install."""

    step: ClassVar[Step] = Step.WAIVER
    extra: str


# The rest come with facts that are made up for the asking. Unless the dependency's class can be
# read and bears them out, they are dropped.


class HandedOver(_Doubt, frozen=True):
    """The class's name now leads to another project's, which may well have the member."""

    step: ClassVar[None] = None
    heir: str


class MayHaveBeenUnhashable(_Doubt, frozen=True):
    step: ClassVar[None] = None
    base: str


class MayBeRespelled(_Doubt, frozen=True):
    """The gained base may be the lost one, under another name."""

    step: ClassVar[None] = None
    base: str


class MayBePassed(_Doubt, frozen=True):
    """Code outside a hook's class may pass its new parameter, which old overrides do not take.

    Its fact is the harmless addition, which stands unless such a call is found.
    """

    step: ClassVar[None] = None
    hook: Member
    was: Signature


Doubt = (
    MayInherit
    | MayBeServed
    | MayHaveServed
    | MayHaveMade
    | MayBeAwaited
    | MayBeSet
    | NeverCertain
    | MayBringBase
    | MayBeField
    | MayBeWrapped
    | MayMeanTheSame
    | Unread
    | MayBeInstalled
    | MayBeForDevelopers
    | UnreadSubmodule
    | MayBeTaken
    | HandedOver
    | MayHaveBeenUnhashable
    | MayBeRespelled
    | MayBePassed
)
