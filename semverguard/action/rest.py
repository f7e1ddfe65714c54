"""As much of GitHub's REST API as the Action needs: paging, and patience with its rate limits."""

import json
import re
import time
from collections.abc import Iterator
from email.message import Message
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

ATTEMPTS = 4
_TIMEOUT_SECONDS = 30
_LONGEST_WAIT_SECONDS = 300  # In all. A comment is not worth an hour of a runner's time.
_BLIND_WAIT_SECONDS = 60  # GitHub's advice for a limit that names no time.
_SECONDS_BETWEEN_WRITES = 1
_MAX_PAGES = 100
_NEXT_PAGE = re.compile(r'<([^>]+)>;\s*rel="next"')


class ApiError(Exception):
    """`status` is None where no answer came."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status

    @property
    def is_passing(self) -> bool:
        return self.status is None or self.status >= 500


class RateLimitError(ApiError):
    """The limit lasts longer than we wait."""


class Api:
    def __init__(self, root: str, token: str | None) -> None:
        self._root = root.rstrip("/")
        self._token = token
        self._waited = 0.0
        self._has_written = False

    def get(self, path: str) -> Any:
        return self._send("GET", self._root + path)[0]

    def items(self, path: str) -> Iterator[Any]:
        url = f"{self._root}{path}?per_page=100"
        for _ in range(_MAX_PAGES):
            page, headers = self._send("GET", url)
            if not (isinstance(page, list) and all(isinstance(item, dict) for item in page)):
                raise ApiError("the answer is no list of comments", 200)
            yield from page
            link = _NEXT_PAGE.search(headers.get("Link", ""))
            if link is None:
                return
            url = link[1]
            if not url.startswith(f"{self._root}/"):  # The token goes nowhere else.
                raise ApiError("the next page is not on the API's address", 200)
        raise ApiError(f"there are more than {_MAX_PAGES} pages", 200)

    def write(self, method: str, path: str, body: dict[str, str]) -> None:
        if self._has_written:
            time.sleep(_SECONDS_BETWEEN_WRITES)
        self._has_written = True
        self._send(method, self._root + path, json.dumps(body).encode())

    def _send(self, method: str, url: str, body: bytes | None = None) -> tuple[Any, Message]:
        headers = {
            "Accept": "application/vnd.github+json",
            "Content-Type": "application/json",
            "User-Agent": "semverguard",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        request = Request(url, body, headers, method=method)
        if self._token:  # A public repository can be read without one.
            request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        attempt = 0
        while True:
            try:
                with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                    return json.load(response), response.headers
            except HTTPError as error:
                self._wait_or_raise(error, attempt)
            except (OSError, HTTPException, ValueError, RecursionError) as error:
                raise ApiError(f"no usable answer: {error}") from error
            attempt += 1

    def _wait_or_raise(self, error: HTTPError, attempt: int) -> None:
        with error:
            told = _explanation(error)
        wait = _wait_asked(error, told, attempt)
        if wait is None:
            raise ApiError(f"HTTP {error.code}: {told}", error.code)
        self._waited += wait
        if attempt + 1 == ATTEMPTS or self._waited > _LONGEST_WAIT_SECONDS:
            raise RateLimitError(f"HTTP {error.code}: {told}", error.code)
        time.sleep(wait)


def _explanation(error: HTTPError) -> str:
    try:
        return str(json.load(error)["message"])
    except (OSError, HTTPException, ValueError, LookupError, TypeError):
        return error.reason


def _wait_asked(error: HTTPError, told: str, attempt: int) -> float | None:
    """The seconds until a rate limit ends, by GitHub's documented rules. None for other errors."""
    if error.code not in (403, 429):
        return None
    if (seconds := error.headers.get("Retry-After", "")).isdecimal():
        return int(seconds)
    reset = error.headers.get("X-RateLimit-Reset", "")
    if error.headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():
        return max(int(reset) - time.time(), 0) + 1
    if error.code == 429 or "rate limit" in told.lower():
        return _BLIND_WAIT_SECONDS * 2.0**attempt
    return None
