"""One comment for each project on a pull request, found again by a hidden first line."""

import hashlib
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from semverguard.action.rest import ATTEMPTS, Api, ApiError, RateLimitError

_Posted = dict[str, Any]


class Comment(NamedTuple):
    project: str  # Its folder.
    text: str
    is_news: bool  # Otherwise it only replaces an earlier comment.


class Thread:
    """A pull request's comments. `scope` tells this use of the Action from the others."""

    def __init__(self, api: Api, repository: str, number: int, scope: str) -> None:
        self._api = api
        self._issues = f"/repos/{repository}/issues"
        self._comments = f"{self._issues}/{number}/comments"
        self._opening = f"<!-- semverguard {_digest(scope)} "

    def publish(self, comments: Sequence[Comment]) -> str | None:
        """Returns a warning if it could not."""

        def update(ours: list[_Posted]) -> None:
            for comment in comments:
                marker = f"{self._opening}{_digest(comment.project)} -->"
                body = f"{marker}\n{comment.text}"
                if earlier := next((c for c in ours if c["body"].startswith(marker)), None):
                    self._edit(earlier, body)
                elif comment.is_news:
                    self._api.write("POST", self._comments, {"body": body})

        return self._with_retries(update)

    def withdraw(self, text: str) -> str | None:
        """Put `text` in place of every earlier verdict, which may no longer be true."""

        def update(ours: list[_Posted]) -> None:
            for earlier in ours:
                self._edit(earlier, f"{earlier['body'].splitlines()[0]}\n{text}")

        return self._with_retries(update)

    def _with_retries(self, update: Callable[[list[_Posted]], None]) -> str | None:
        """Each attempt lists the comments anew, since a POST that failed may have been stored."""
        attempt = 1
        while True:
            try:
                update([c for c in self._api.items(self._comments) if self._is_ours(c)])
            except ApiError as error:
                if not error.is_passing or attempt == ATTEMPTS:
                    return _warning(error)
            except (LookupError, TypeError, AttributeError):
                return _warning(ApiError("the answer has an unexpected shape", 200))
            else:
                return None
            time.sleep(2**attempt)
            attempt += 1

    def _edit(self, earlier: _Posted, body: str) -> None:
        if earlier["body"].strip() != body.strip():
            self._api.write("PATCH", f"{self._issues}/comments/{earlier['id']}", {"body": body})

    def _is_ours(self, comment: _Posted) -> bool:
        """Anyone can copy the marker into a comment, and could then reword our verdict there."""
        if not (comment.get("body") or "").startswith(self._opening):
            return False
        author = comment.get("user") or {}
        return author.get("type") == "Bot" or author.get("login", "") == self._login

    @cached_property
    def _login(self) -> str | None:
        """Whose personal token this is. An app's token, like the job's own, is refused here."""
        try:
            return str(self._api.get("/user")["login"])
        except ApiError as error:
            if error.is_passing or isinstance(error, RateLimitError):
                raise
            return None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogateescape")).hexdigest()[:12]


def _warning(error: ApiError) -> str:
    cure = ""
    if error.status in (403, 404) and not isinstance(error, RateLimitError):
        cure = (
            " The token is read-only on pull requests from forks and Dependabot; "
            "on others, give the job the permission `pull-requests: write`."
        )
    return f"Could not comment ({error}).{cure} The verdict stands, and is in the job's summary."
