"""Published releases, read from a package index. Nothing is built or installed."""

import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, cast
from urllib.parse import urlsplit

from packaging.utils import canonicalize_name, parse_sdist_filename, parse_wheel_filename
from packaging.version import Version
from unearth import Link
from unearth.auth import MultiDomainBasicAuth
from unearth.collector import LinkCollectError, fetch_page, parse_html_page, parse_json_response
from unearth.fetchers import Fetcher, PyPIClient

from semverguard.errors import NotPublishedError, SemverguardError
from semverguard.releases.request import Readers
from semverguard.trees.archive import read_archive
from semverguard.trees.cache import Cache
from semverguard.trees.tree import Tree
from semverguard.versions import parse_version
from semverguard.wording import quoted, some

MAX_DOWNLOAD_BYTES = 900 * 2**20
_CACHE_BYTES = 2**30
_DEFAULT_INDEX = "https://pypi.org/simple"
_TIMEOUT_SECONDS = 60
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@|\?\S*")


class Release(NamedTuple):
    version: Version
    link: Link


class Index:
    """The files of one project."""

    def __init__(self, project: str, readers: Readers) -> None:
        self._project, self._readers = canonicalize_name(project), readers
        named = os.getenv("PIP_INDEX_URL") or os.getenv("UV_DEFAULT_INDEX") or _DEFAULT_INDEX
        self._url = re.sub(r"^[\w.-]+=", "", named).rstrip("/")  # uv takes `name=url` too.
        with self._asking():
            self._client = PyPIClient(timeout=_TIMEOUT_SECONDS, follow_redirects=True)
            self._client.auth = MultiDomainBasicAuth(prompting=False, index_urls=[self._url])
            self.releases = sorted(self._listed(), key=_preference)
        self.versions = frozenset(release.version for release in self.releases)

    def exactly(self, text: str) -> Release:
        version = parse_version(text)
        if found := [release for release in self.releases if release.version == version]:
            return found[-1]
        known = some([str(each) for each in sorted(self.versions, reverse=True)]) or "none"
        raise SemverguardError(
            f"{self._shown} has no release {quoted(text)} of {self._project}. It has {known}."
        )

    def newest(self, ceiling: Version | None, own: Version | None = None) -> Release:
        """The one that an installer would choose: not yanked, and final if there is such a one."""
        usable = [release for release in self.releases if not release.link.is_yanked]
        usable = [release for release in usable if release.version != own]
        usable = [release for release in usable if not release.version.is_prerelease] or usable
        if not usable:
            raise NotPublishedError(
                f"{self._shown} has no release of {self._project}. Check the project's name and "
                "PIP_INDEX_URL, or pass --first-release."
            )
        below = [release for release in usable if ceiling is None or release.version <= ceiling]
        return (below or usable)[-1]  # With none below, the gate says that the version goes down.

    def read(self, release: Release) -> Tree:
        link = release.link
        hashes = {name: digests[0] for name, digests in (link.hash_option or {}).items()}
        # With no hash, another index may hold other bytes under the same name.
        key = f"{link.filename} {sorted(hashes.items()) or self._shown}"
        cache = Cache(None, _CACHE_BYTES, "published") if self._readers.has_cache else None
        content = cache.get_many("", [key]).get(key) if cache else None
        if content is None:
            with self._asking():
                content = self._download(link)
            for name in hashes.keys() & {"md5", "sha1", "sha224", "sha256", "sha384", "sha512"}:
                if (
                    hashlib.new(name, content, usedforsecurity=False).hexdigest()
                    != hashes[name].lower()
                ):
                    message = f"does not have the {name} hash that {self._shown} gives. Try again."
                    raise SemverguardError(message, link.filename)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, Path(link.filename).name)
            file.write_bytes(content)
            tree = read_archive(file)
        if cache:
            cache.put_many("", {key: content})
        tree.label = f"{self._project}=={release.version}"
        return tree

    @property
    def _shown(self) -> str:
        return _CREDENTIALS.sub("", self._url)

    def _listed(self) -> Iterator[Release]:
        try:
            page = fetch_page(cast("Fetcher", self._client), Link(f"{self._url}/{self._project}/"))
        except LinkCollectError as error:
            if "(404)" in str(error):
                return
            raise
        is_json = "json" in page.content_type.lower()
        for link in (parse_json_response if is_json else parse_html_page)(page):
            parse = parse_wheel_filename if link.is_wheel else parse_sdist_filename
            # Eggs and installers are not read, and a remote page has no say over local files.
            with suppress(ValueError):
                name, version, *_ = parse(link.filename)
                if name == self._project and (
                    not link.is_file or urlsplit(self._url).scheme == "file"
                ):
                    yield Release(Version(version.public), link)

    def _download(self, link: Link) -> bytes:
        content = bytearray()
        with self._client.get_stream(link.url_without_fragment) as response:
            response.raise_for_status()
            total = int(response.headers.get("Content-Length", 0))
            for chunk in response.iter_bytes():
                content += chunk
                if max(total, len(content)) > MAX_DOWNLOAD_BYTES:
                    limit = f"is over the limit of {MAX_DOWNLOAD_BYTES >> 20} MiB"
                    raise SemverguardError(
                        f"{limit}. Unpack it, and give the folder.", link.filename
                    )
                if self._readers.progress and total:
                    self._readers.progress(len(content), total)
        return bytes(content)

    @contextmanager
    def _asking(self) -> Iterator[None]:
        try:
            yield
        except SemverguardError:
            raise
        except Exception as error:  # Each layer of the client has errors of its own.
            cause = _CREDENTIALS.sub("", str(error).partition("\n")[0]) or type(error).__name__
            raise SemverguardError(
                f"could not read {self._project} from {self._shown} ({cause}). Check the network "
                "and PIP_INDEX_URL, or give a wheel's path."
            ) from None


def _preference(release: Release) -> tuple[object, ...]:
    """The best file of a version comes last. The choice does not depend on this machine."""
    link, name = release.link, release.link.filename
    is_pure = name.endswith("-none-any.whl")
    return release.version, not link.is_yanked, link.is_wheel, is_pure, "linux" in name, name
