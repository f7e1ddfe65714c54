"""Namespace packages, in which a library's names stand beside other distributions'."""

from itertools import accumulate

from semverguard.model.api import Api


def is_neighbour(name: str, *releases: Api) -> bool:
    """Whether it lies in a namespace that the library shares, and in no module of its own."""
    if not any(api.shared for api in releases):
        return False
    prefixes = accumulate(name.split("."), "{}.{}".format)
    home = next((each for each in prefixes if all(each not in api.shared for api in releases)), "")
    return "." in home and all(home not in api.modules for api in releases)
