"""Which of the members that a class lists under a special name are promises."""

from semverguard.model.api import Kind, Member
from semverguard.model.dunders import SUBCLASS_HOOK, is_library_dunder

# Every object can be copied, so a class that gains one of these offers nothing new.
_MEND_COPYING = ("__copy__", "__deepcopy__")


def is_promised(name: str, member: Member) -> bool:
    """The others are listed only to show how a class is derived from, or that a name is there."""
    return name != SUBCLASS_HOOK and not (member.kind is Kind.UNKNOWN and is_library_dunder(name))


def is_offer(name: str, member: Member) -> bool:
    """Whether a class that gains the member can do more."""
    return is_promised(name, member) and name not in _MEND_COPYING
