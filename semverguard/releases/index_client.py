"""Asking package indexes. No URL and no library's message gets out of here: they hold secrets."""

import logging
import re
import ssl
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from typing import cast
from urllib.parse import unquote, urlsplit

from unearth import Link
from unearth.auth import MultiDomainBasicAuth
from unearth.collector import (
    IndexPage,
    LinkCollectError,
    fetch_page,
    parse_html_page,
    parse_json_response,
)
from unearth.fetchers import Fetcher, PyPIClient

from semverguard.errors import SemverguardError
from semverguard.releases.index_settings import Location

MAX_DOWNLOAD_BYTES = 900 * 2**20
_TIMEOUT_SECONDS = 60
_STATUS = re.compile(r"(?:Client|Server) Error\((\d{3})\)")


class File(Link):
    @property
    def filename(self) -> str:
        """unearth's own cuts the path at "@", as that of a git URL."""
        return unquote(self.parsed.path).rpartition("/")[2]


class Client:
    """Reads the files of one project."""

    def __init__(
        self, project: str, locations: Sequence[Location], cert: str | None, trusted: Sequence[str]
    ) -> None:
        self._project = project
        # Each index gets its own credentials alone, even where two share a host.
        self._logins = {
            each: MultiDomainBasicAuth(prompting=False, index_urls=[each.url]) for each in locations
        }
        with self._asking(locations[0]):
            context = ssl.create_default_context(cafile=cert) if cert else True
            self._client = PyPIClient(
                timeout=_TIMEOUT_SECONDS,
                follow_redirects=True,
                verify=context,
                trusted_hosts=trusted,
            )

    def files(self, location: Location) -> list[File]:
        """Empty where the index says that it has no such project."""
        with self._asking(location):
            self._client.auth = self._logins[location]
            url = urlsplit(location.url)
            if not location.is_flat:
                url = url._replace(path=f"{url.path.rstrip('/')}/{self._project}/")
            if "@" in url.netloc and url.password is None:  # A token in the place of a user.
                url = url._replace(netloc=":@".join(url.netloc.rsplit("@", 1)))
            page = File(url.geturl())
            links = _in_folder(location, page) if page.is_file else self._on_page(location, page)
            return [File(x.url, yank_reason=x.yank_reason, hashes=x.hashes) for x in links]

    def download(
        self, location: Location, file: File, progress: Callable[[int, int], None] | None
    ) -> bytes:
        content = bytearray()
        with self._asking(location):
            self._client.auth = self._logins[location]
            with self._client.get_stream(file.url_without_fragment) as response:
                response.raise_for_status()
                total = int(response.headers.get("Content-Length", 0))
                for chunk in response.iter_bytes():
                    content += chunk
                    if max(total, len(content)) > MAX_DOWNLOAD_BYTES:
                        limit = f"is over the limit of {MAX_DOWNLOAD_BYTES >> 20} MiB"
                        cure = "Unpack it, and give the folder."
                        raise SemverguardError(f"{limit}. {cure}", file.filename)
                    if progress and total:
                        progress(len(content), total)
        return bytes(content)

    def _on_page(self, location: Location, link: Link) -> list[Link]:
        try:
            page = fetch_page(cast("Fetcher", self._client), link)
        except LinkCollectError as error:
            status = _status(error)
            # PyTorch's index answers 403 for every project that it lacks.
            is_pytorch = status == HTTPStatus.FORBIDDEN and location.host == "download.pytorch.org"
            if is_pytorch or str(status) in ("404", *location.absent_codes):
                return []
            raise
        parse = parse_json_response if "json" in page.content_type.lower() else parse_html_page
        # A remote page has no say over local files.
        return [each for each in parse(page) if not each.is_file]

    @contextmanager
    def _asking(self, location: Location) -> Iterator[None]:
        disabled = logging.root.manager.disable
        logging.disable()  # The libraries log whole URLs.
        try:
            yield
        except SemverguardError:
            raise
        except Exception as error:  # Each layer of the client has errors of its own.
            raise SemverguardError(
                f"could not read {self._project} from {location}: {_cause(error)}. "
                "Check the network and that setting, or give a wheel's path."
            ) from None
        finally:
            logging.disable(disabled)


def _in_folder(location: Location, link: Link) -> list[Link]:
    path = link.file_path
    if location.is_default:
        Link(location.url).file_path.stat()  # An extra folder may be absent, but not the main one.
    page = path / "index.html" if path.is_dir() else path
    if page.is_file():
        listing = IndexPage(Link(page.as_uri()), page.read_bytes(), None, "text/html")
        return list(parse_html_page(listing))
    return [Link(file.as_uri()) for file in path.iterdir()] if path.is_dir() else []


def _status(error: BaseException) -> int | None:
    if found := _STATUS.match(str(error)):
        return int(found[1])
    return getattr(getattr(error, "response", None), "status_code", None)


def _cause(error: BaseException) -> str:
    """What went wrong, in words that cannot hold a part of a URL."""
    if status := _status(error):
        return f"it answered HTTP {status}"
    if isinstance(error, LinkCollectError):
        return "its answer is not a page of an index"
    inner: BaseException | None = error
    while inner:
        if isinstance(inner, ssl.SSLCertVerificationError):
            return "its certificate is not trusted"
        if isinstance(inner, OSError) and inner.strerror:
            return inner.strerror
        inner = inner.__cause__ or inner.__context__
    return type(error).__name__
