import gc
from collections import Counter

import pytest

from semverguard.commands.pairs import check_pairs
from semverguard.errors import SemverguardError
from semverguard.goldens.reader import GoldenReader
from semverguard.model.api import Api
from semverguard.releases.readers import Readers
from semverguard.releases.request import Options, Request
from semverguard.source.resolve.surface import SurfaceBuilder
from semverguard.trees.committed import GitTree
from tests.support import golden, pyproject

PYTHON_2 = {"lib/__init__.py": "def a():\n    print 'a'\n"}


def source(*names):
    return {"lib/__init__.py": "".join(f"def {name}(): ...\n" for name in names)}


def walk(repo, **options):
    return list(check_pairs(Request.at(repo.path, Options(**options), Readers(cache=False))))


def baselines(repo):
    return [(each.tag.name, each.report and each.report.old.ref) for each in walk(repo)]


@pytest.fixture
def release_on(repo, monkeypatch):
    def release(date, files, tag):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{date}T12:00:00+0000")
        repo.commit(files, tag)

    return release


def test_releases_come_in_the_order_of_their_versions(repo):
    for tag in ("v1.2.0", "v1.9.0", "v1.10.0"):
        repo.commit(source("a"), tag)
    assert baselines(repo) == [("v1.2.0", None), ("v1.9.0", "v1.2.0"), ("v1.10.0", "v1.9.0")]


def test_a_pre_release_stands_in_only_until_its_release_is_out(repo):
    for tag in ("v1.0.0", "v1.1.0rc1", "v1.1.0", "v1.2.0a1", "v2.0.0b1", "v2.0.0rc1"):
        repo.commit(source("a"), tag)
    assert baselines(repo) == [
        ("v1.0.0", None),
        ("v1.1.0", "v1.0.0"),
        ("v1.2.0a1", "v1.1.0"),
        ("v2.0.0rc1", "v1.1.0"),
    ]


def test_a_project_with_pre_releases_alone_has_a_history(repo):
    repo.commit(source("a"), "v0.41b0")
    repo.commit(source("a"), "v0.42b0")
    assert baselines(repo) == [("v0.41b0", None), ("v0.42b0", "v0.41b0")]


def test_a_version_is_listed_once_however_many_tags_it_has(repo):
    repo.commit(source("a"), "v1.0.0", "1.0.0")
    repo.commit(source("a"), "v1.1.0.post1")
    repo.commit(source("a"), "v1.2.0", "v1")
    assert [str(each.tag.version) for each in walk(repo)] == ["1.0.0", "1.1.0.post1", "1.2.0"]


@pytest.mark.parametrize(
    ("date", "baseline", "verdict"),
    [("2024-03-01", "v1.0.0", "pass"), ("2024-01-15", "v1.0.1", "fail")],
)
def test_a_backport_is_a_baseline_only_if_it_was_out(repo, release_on, date, baseline, verdict):
    release_on("2024-01-01", source("a"), "v1.0.0")
    release_on("2024-02-01", source("a", "b"), "v1.1.0")
    repo.git("checkout", "-q", "-b", "maintenance", "v1.0.0")
    release_on(date, source("a", "backported"), "v1.0.1")
    _, backport, later = walk(repo)
    assert (backport.date, backport.report.old.ref) == (date, "v1.0.0")
    assert (later.report.old.ref, later.report.verdict) == (baseline, verdict)


def test_an_ancestor_is_a_baseline_whatever_its_clock_said(repo, release_on):
    release_on("2024-01-01", source("a"), "v1.0.0")
    release_on("2031-01-01", source("a"), "v1.1.0")
    release_on("2024-03-01", source("a"), "v1.2.0")
    assert baselines(repo)[-1] == ("v1.2.0", "v1.1.0")


def test_an_annotated_tag_has_the_date_of_its_commit(repo, release_on, monkeypatch):
    release_on("2024-01-01", source("a"), "other")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2025-05-05T12:00:00+0000")
    repo.git("tag", "-a", "-m", "Late", "v1.0.0")
    assert [each.date for each in walk(repo)] == ["2024-01-01"]


def test_unreadable_releases_are_told_and_bridged(repo):
    repo.commit({"README": "Soon."}, "v0.1.0")
    repo.commit(PYTHON_2, "v0.2.0")
    repo.commit(source("a", "b"), "v1.0.0")
    repo.commit(PYTHON_2, "v1.1.0")
    repo.commit(source("a"), "v1.2.0")
    empty, old, first, broken, last = walk(repo)
    assert "no Python package in v0.1.0" in empty.problem
    assert old.problem.startswith("lib/__init__.py:2: (in v0.2.0) cannot be parsed")
    assert (first.problem, first.report, first.api.symbol_count) == (None, None, 3)
    assert (broken.api, broken.report) == (None, None)
    assert (last.report.old.ref, last.report.verdict) == ("v1.0.0", "fail")
    assert "v1.1.0 cannot be read, so the baseline is v1.0.0." in last.report.warnings


def test_a_module_that_does_not_parse_leaves_its_releases_judged(repo):
    repo.commit({**source("a", "b"), "lib/io.py": "", "lib/old.py": "print 'a'"}, "v1.0.0")
    repo.commit({"lib/io.py": "def f(:"}, "v1.1.0")
    repo.commit(source("a"), "v1.2.0")
    first, *later = walk(repo)
    assert (first.problem, first.api is not None) == (None, True)
    assert [[(str(f.rule), f.symbol) for f in each.report.changes] for each in later] == [
        [("import-broken", "lib.io")],
        [("member-removed", "lib.b")],
    ]


def test_a_release_that_cannot_be_compared_is_still_the_next_baseline(repo):
    repo.commit(source("a"), "v1.0.0")
    repo.commit({"lib/__init__.py": None, **golden("a")}, "v1.1.0")
    repo.commit(golden("a", "b"), "v1.2.0")
    _, switch, last = walk(repo)
    assert "v1.1.0 has goldens but v1.0.0 has none" in switch.problem
    assert last.report.old.ref == "v1.1.0"


def test_releases_from_before_the_named_goldens_are_read_from_source(repo):
    repo.commit(source("a"), "v1.0.0")
    repo.commit(source("a", "b"), "v1.1.0")
    repo.commit(golden("a", "b"), "v1.2.0")
    repo.commit(golden("a"), "v1.3.0")
    reports = [each.report for each in walk(repo, goldens="api/golden")[1:]]
    assert [report.source for report in reports] == ["python", "python", "goldens"]
    assert all(each.problem for each in walk(repo, goldens="api/misspelt"))


def test_a_bad_policy_is_an_error_and_no_problem_of_a_release(repo):
    repo.commit(source("a"), "v1.0.0")
    with pytest.raises(SemverguardError, match="nonesuch"):
        walk(repo, policy="nonesuch")


def counted(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(1) or original(*given))
    return calls


@pytest.mark.parametrize("kind", ["goldens", "source"])
def test_each_blob_and_each_api_is_read_once(repo, monkeypatch, kind):
    def module(index, version):
        if kind == "source":
            return {f"lib/m{index}.py": f"def f{index}_{version}(): ...\n"}
        text = (
            f'path: "lib.m{index}"\ntf_module {{\n  member {{\n    name: "x{version}"\n  }}\n}}\n'
        )
        return {f"api/golden/lib.m{index}.pbtxt": text}

    repo.write(pyproject("1.0.0") | (source("a") if kind == "source" else golden("a")))
    for index in range(20):
        repo.write(module(index, 0))
    for minor in range(5):
        repo.commit(module(minor, minor), f"v1.{minor}.0")
    reads, read_many = Counter(), GitTree.read_many

    def counting(tree, paths):
        for path, content in read_many(tree, paths):
            reads[tree.content_id(path)] += 1
            yield path, content

    monkeypatch.setattr(GitTree, "read_many", counting)
    reader = (SurfaceBuilder, "build") if kind == "source" else (GoldenReader, "read")
    apis = counted(monkeypatch, *reader)
    assert [each.report.verdict for each in walk(repo)[1:]] == ["fail"] * 4
    assert (len(reads), set(reads.values()), len(apis)) == (1 + 21 + 4, {1}, 5)


def test_past_releases_are_let_go(repo):
    for minor in range(8):
        repo.commit(source(f"f{minor}"), f"v1.{minor}.0")

    def live_apis():
        gc.collect()
        return sum(type(each) is Api for each in gc.get_objects())

    start = live_apis()
    assert max(live_apis() for _ in check_pairs(Request.at(repo.path))) - start <= 3


def test_progress_counts_the_releases(repo):
    repo.commit(PYTHON_2, "v1.0.0")
    repo.commit(source("a"), "v1.1.0")
    steps = []
    list(check_pairs(Request.at(repo.path), lambda *step: steps.append(step)))
    assert steps == [(1, 2), (2, 2)]
