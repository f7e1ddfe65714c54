"""Symbolic links, followed in the same way at a commit and in the working tree."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from semverguard.trees.tree import Tree

LINK_MODE = "120000"
_MAX_HOPS = 40  # As on Linux.
_MAX_LINKED_FILES = 1_000_000


class Followed(NamedTuple):
    """Shown paths start at the project's root, and real ones at the repository's."""

    files: dict[str, str]  # The real path of each file that a link shows.
    unread: dict[str, str]  # The links that lead to nothing here, as in `Tree.unread`.
    needs: list[tuple[str, str]]  # A shown path, and a real one whose edit would change it.


def follow_links(
    tree: Tree,
    links: Iterable[str],
    files: Collection[str],
    targets: Mapping[str, str],
    unread: Mapping[str, str],
) -> Followed:
    """What the tree's `links` show. The other arguments cover the whole repository."""
    found = Followed({}, {}, [])
    ordered = sorted([*files, *targets, *unread])
    pending = [(link, tree.prefix + link, frozenset[str]()) for link in links]
    while pending:
        shown, link, passed = pending.pop()
        target, hops = _real_path(link, targets)
        if hops:
            found.needs.extend((shown, path) for path in (*hops, target) if path)
        if target is None:
            found.unread[shown] = ""
        elif target in files:
            found.files[shown] = target
        elif holders := [path for path in unread if f"{target}/".startswith(f"{path}/")]:
            found.unread[shown] = unread[holders[0]]
        elif link not in passed and not link.startswith(f"{target}/"):
            # "0" is the character after "/", so these bounds hold the folder's paths.
            first, last = (bisect_left(ordered, target + end) for end in "/0")
            if target and first == last:
                found.unread[shown] = ""
            pending += ((shown + p[len(target) :], p, passed | {link}) for p in ordered[first:last])
            if len(found.files) + len(pending) > len(ordered) + _MAX_LINKED_FILES:
                limit = f"the limit of {_MAX_LINKED_FILES:,} linked files"
                raise tree.error(f"leads past {limit}. Remove some links.", shown)
    return found


def _real_path(path: str, targets: Mapping[str, str]) -> tuple[str | None, list[str]]:
    """Where a path leads, and the links on the way. None if it leaves the repository, or loops."""
    done: list[str] = []
    hops: list[str] = []
    remaining = path.split("/")[::-1]
    while remaining:
        part = remaining.pop()
        place = "/".join([*done, part])
        if part == "..":
            if not done:
                return None, hops
            done.pop()
        elif place in targets:
            hops.append(place)
            if len(hops) > _MAX_HOPS or targets[place].startswith("/"):
                return None, hops
            remaining += targets[place].split("/")[::-1]
        elif part not in ("", "."):
            done.append(part)
    return "/".join(done), hops
