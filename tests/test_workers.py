import os
import sys

import pytest

from semverguard.changelog import credits, suspects
from semverguard.commands import pairs
from semverguard.workers import at_once, free_cores, in_shares, in_turns

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are for Linux")


@pytest.fixture
def cores(monkeypatch):
    return lambda count: monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(count))


def test_the_first_job_runs_here_and_none_starts_more_workers(cores):
    cores(3)
    results = in_shares(lambda items: (os.getpid(), free_cores(), list(items)), range(7), 2)
    assert [result[1:] for result in results] == [(1, [0, 1]), (1, [2, 3]), (1, [4, 5, 6])]
    assert [pid == os.getpid() for pid, *_ in results] == [True, False, False]
    assert free_cores() == 3


def test_the_job_of_a_worker_that_dies_is_done_here():
    here = os.getpid()
    assert at_once([lambda: 1, lambda: 2 if os.getpid() == here else os._exit(9)]) == [1, 2]


@pytest.mark.parametrize("size", [0, 1, 256, 700])
def test_each_item_is_taken_in_its_turn(size):
    assert in_turns(str, range(size), 3) == list(map(str, range(size)))


def test_the_items_of_a_worker_that_dies_are_done_here():
    here, (died, dying) = os.getpid(), os.pipe()

    def job(item):
        if os.getpid() != here:
            os.write(dying, b"..")
            os._exit(9)
        if not waited:
            waited.append(os.read(died, 1))
        return -item

    waited = []
    assert in_turns(job, range(5), 2) == [0, -1, -2, -3, -4]


def test_jobs_are_done_here_where_no_process_may_start(monkeypatch):
    def refuse():
        raise PermissionError

    monkeypatch.setattr(os, "fork", refuse)
    assert at_once([os.getpid, os.getpid]) == [os.getpid()] * 2


def test_an_error_in_a_worker_is_raised_here_and_printed_nowhere(capfd):
    with pytest.raises(ZeroDivisionError):
        at_once([lambda: 1, lambda: 1 / 0])
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "command",
    [
        ("history", "--format", "json"),
        ("changelog", "--all"),
        ("changelog", "--from", "v1.0.0", "--to", "v1.8.0"),
    ],
)
def test_workers_change_no_result(repo, cores, monkeypatch, command):
    for minor in range(9):
        text = "".join(f"def f{n}(a={n}): ...\n" for n in range(minor // 2, minor + 1))
        repo.commit({"lib/__init__.py": "print 1" if minor in (3, 5) else text}, f"v1.{minor}.0")
    monkeypatch.setattr(pairs, "_RELEASES_IN_A_ROW", 2)
    monkeypatch.setattr(credits, "_COMMITS_PER_WORKER", 1)
    monkeypatch.setattr(suspects, "_EDITS_PER_WORKER", 1)
    cores(1)
    alone = repo.run(*command)
    cores(3)
    assert repo.run(*command) == alone
    assert "f8" in alone.out
