"""Finding, updating and retrying comments, against the mock API."""

import time

import pytest

from semverguard.action.comments import Comment, Thread
from semverguard.action.rest import Api
from tests.action.mock_github import BOT, REPOSITORY, TOKEN, Fault

VISITOR = {"login": "visitor", "type": "User"}
SECONDARY = "You have exceeded a secondary rate limit."


@pytest.fixture
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr(time, "sleep", seconds.append)
    return seconds


@pytest.fixture
def github(empty, waits):
    return empty.github


def publish(github, *texts, token=TOKEN):
    comments = [Comment(str(index), text, True) for index, text in enumerate(texts)]
    return Thread(Api(github.api, token), REPOSITORY, 7, "scope").publish(comments)


def texts(github):
    return [comment["body"].splitlines()[-1] for comment in github.comments]


def test_a_comment_is_found_on_a_later_page_and_left_alone_if_it_is_the_same(github):
    for _ in range(230):
        github.add_comment("Looks good.", VISITOR)
    assert [publish(github, text) for text in ("one", "two", "two")] == [None] * 3
    assert (texts(github)[229:], github.writes) == (["Looks good.", "two"], ["POST", "PATCH"])


@pytest.mark.parametrize("user", [BOT, {"login": "maintainer", "type": "User"}])
def test_someone_elses_copy_of_the_comment_is_not_edited(github, user):
    github.user = user
    publish(github, "copied")
    github.comments[0]["user"] = VISITOR
    github.add_comment(github.comments[0]["body"], None)  # From a deleted account.
    publish(github, "one")
    publish(github, "two")
    assert texts(github) == ["copied", "copied", "two"]


def test_writes_are_a_second_apart(github, waits):
    publish(github, "a", "b", "c")
    assert (texts(github), waits) == (["a", "b", "c"], [1, 1])


@pytest.mark.parametrize(
    ("faults", "expected"),
    [
        ([Fault("POST", 403, SECONDARY, (("retry-after", 17),))], [17]),
        (
            [Fault("GET", 429, "", (("x-ratelimit-remaining", 0), ("x-ratelimit-reset", 1030)))],
            [31],
        ),
        ([Fault("POST", 403, SECONDARY)] * 2, [60, 120]),
        ([Fault("GET", 502), Fault("GET", 503)], [2, 4]),
        ([Fault("POST", 502, after_storing=True)], [2]),
    ],
)
def test_it_retries_after_the_wait_that_github_asks(github, waits, monkeypatch, faults, expected):
    monkeypatch.setattr(time, "time", lambda: 1000)
    github.faults = list(faults)
    assert publish(github, "verdict") is None
    assert (texts(github), waits) == (["verdict"], expected)


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        (Fault("POST", 403, SECONDARY, (("retry-after", 3600),)), []),
        (Fault("POST", 429, SECONDARY, (("retry-after", 0),)), [0, 0, 0]),
        (Fault("GET", 500), [2, 4, 8]),
        (Fault("POST", 422, "Validation Failed"), []),
    ],
)
def test_it_gives_up_with_a_warning(github, waits, fault, expected):
    github.faults = [fault] * 9
    warning = publish(github, "verdict")
    assert f"HTTP {fault.status}: {fault.message}" in warning
    assert "read-only" not in warning
    assert waits == expected


def test_a_bad_token_is_told_but_not_shown(github):
    warning = publish(github, "verdict", token="expired-token")
    assert "Bad credentials" in warning
    assert "expired-token" not in warning


def test_the_token_does_not_follow_a_link_out_of_the_api(github):
    link = f'<{github.url}/api/elsewhere>; rel="next"'
    github.answer = lambda *request: (200, [], {"Link": link})
    assert "not on the API's address" in publish(github, "verdict")
