"""Why a break may not be one. `compare` raises these, and `settle` answers them."""

from msgspec import Struct

from semverguard.model.api import Open


class _Doubt(Struct, frozen=True):
    pass


class MayInherit(_Doubt, frozen=True):
    """A dependency's class may have the lost name."""

    base: str


class MayBeServed(_Doubt, frozen=True):
    """A `__getattr__`, a computed name or the like may supply the lost name."""

    opening: Open
    is_old: bool  # It stood beside the name's own definition, and has not grown.


class MayBeSet(_Doubt, frozen=True):
    """Code that runs later may assign the attribute."""

    by_setattr: bool = False


class NeverCertain(_Doubt, frozen=True):
    """The lost name may never have existed at run time."""


class MayBringBase(_Doubt, frozen=True):
    """A dependency's class may itself derive from the lost base."""

    base: str
    lost: str


class MayBeField(_Doubt, frozen=True):
    """Another project's base may have the record's field, which the reader would not list."""

    base: str


class MayBeWrapped(_Doubt, frozen=True):
    """A decorator that cannot be followed may keep the old uses working."""

    wrapper: str


class Unread(_Doubt, frozen=True):
    """A module has changed, and its code cannot be read."""

    module: str


# The rest come with facts that are made up for the asking. Unless the dependency's class can be
# read and bears them out, they are dropped.


class HandedOver(_Doubt, frozen=True):
    """The class's name now leads to another project's, which may well have the member."""

    heir: str


class MayHaveBeenUnhashable(_Doubt, frozen=True):
    base: str


class MayBeRespelled(_Doubt, frozen=True):
    """The gained base may be the lost one, under another name."""

    base: str


Doubt = (
    MayInherit
    | MayBeServed
    | MayBeSet
    | NeverCertain
    | MayBringBase
    | MayBeField
    | MayBeWrapped
    | Unread
    | HandedOver
    | MayHaveBeenUnhashable
    | MayBeRespelled
)
