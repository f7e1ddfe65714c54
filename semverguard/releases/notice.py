"""How long a removed name or parameter had been deprecated, by the earlier release tags."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial

from packaging.version import Version

from semverguard.errors import SemverguardError
from semverguard.model.api import Api, members_along
from semverguard.policy.report import Notice
from semverguard.releases.apis import read_like
from semverguard.releases.request import Request
from semverguard.releases.side import FETCH_ALL, at_commit
from semverguard.releases.tags import Tag
from semverguard.versions import series_of, spell

# Looking further back than the policy asks only serves to say "since".
_EXTRA_RELEASES = 10


class DeprecationHistory:
    """Reads each earlier release only when some name is still deprecated in the one after it."""

    def __init__(self, request: Request, old: Api, version: Version) -> None:
        self._request = request
        self._old = old
        self._version = version
        self._needed = request.policy.notice
        firsts: dict[tuple[int, int, int], Tag] = {}
        for tag in request.tags.finals:
            if tag.version <= version:
                firsts.setdefault(series_of(tag.version), tag)
        self._tags = list(firsts.values())[::-1][: self._needed + _EXTRA_RELEASES]
        # A wheel, say, may be a release that has no tag.
        self._is_untagged = series_of(version) not in firsts and not version.is_prerelease
        self._apis: dict[Tag, Api | None] = {}

    def notice(self, symbol: str, parameter: str | None = None) -> Notice:
        has_it = partial(is_deprecated, symbol=symbol, parameter=parameter)
        if not has_it(self._old):
            return Notice(None, 0, self._needed)
        since, releases = self._version, int(self._is_untagged)
        for tag in self._tags:
            api = self._api(tag, needed=releases < self._needed)
            if api is None or not has_it(api):
                since = self._first_patch(tag, has_it, since) if api else since
                break
            since, releases = tag.version, releases + 1
        else:
            if releases < self._needed and self._request.repository.is_shallow:
                raise SemverguardError(
                    f"this shallow clone cannot tell since when {symbol} is deprecated. {FETCH_ALL}"
                )
        return Notice(spell(since), releases, self._needed)

    def _first_patch(self, first: Tag, is_marked: Callable[[Api], bool], later: Version) -> Version:
        """The patch release after `first` that deprecated the name, if any did before `later`."""

        def has_it(tag: Tag) -> bool:
            api = self._api(tag, needed=False)
            return api is not None and is_marked(api)

        patches = [
            tag
            for tag in self._request.tags.finals
            if series_of(tag.version) == series_of(first.version) and tag.version < later
        ]
        if not patches or not has_it(patches[-1]):
            return later
        return patches[bisect_left(patches, True, key=has_it)].version

    def _api(self, tag: Tag, needed: bool) -> Api | None:
        if tag not in self._apis:
            try:
                side = at_commit(self._request, tag.commit, tag.name)
                self._apis[tag] = read_like(self._request, side)
            except SemverguardError:
                if needed:
                    raise
                return None
        return self._apis[tag]


def is_deprecated(api: Api, symbol: str, parameter: str | None = None) -> bool:
    """Whether the name, or a class or module that holds it, is marked on any surface.

    With a parameter, only that parameter's own warning counts.
    """
    if parameter:
        members = (members_along(each, symbol).get(symbol) for each in api.surfaces.values())
        return any(parameter in dict(each.deprecated_parameters) for each in members if each)
    holder, _, name = symbol.rpartition(".")
    while holder:
        for surface in (*api.surfaces.values(), api.eclipsed):
            member = surface[holder].members.get(name) if holder in surface else None
            if member and member.deprecation is not None:
                return True
        holder, _, name = holder.rpartition(".")
    return False
