"""Which of the members that a class lists under a special name are promises."""

from semverguard.model.api import Form, Kind, Scope
from semverguard.model.dunders import SUBCLASS_HOOK, is_library_dunder

# Every object can be copied, so a class that gains one of these offers nothing new.
_MEND_COPYING = ("__copy__", "__deepcopy__")


def is_promised(name: str, scope: Scope) -> bool:
    """The others are listed only to show how a class is derived from, or that a name is there."""
    if scope.form is Form.MODULE:
        return True
    is_data = is_library_dunder(name) and scope.members[name].kind is Kind.UNKNOWN
    return name != SUBCLASS_HOOK and not is_data


def is_offer(name: str, scope: Scope) -> bool:
    """Whether a class that gains the member can do more."""
    return is_promised(name, scope) and name not in _MEND_COPYING
