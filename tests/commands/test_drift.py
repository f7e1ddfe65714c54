"""A release that loosens its own gate."""

import pytest

from tests.commands.test_monorepo import ONE, ROOT, member
from tests.support import pyproject

OLD = {"lib/__init__.py": "def f(): ...\n", "lib/tools.py": "def g(): ...\ndef h(): ...\n"}
NEW = {"lib/tools.py": "def h(): ...\n"}


def project(version, settings=""):
    table = f"[tool.semverguard]\n{settings}" if settings else ""
    return {"pyproject.toml": pyproject(version)["pyproject.toml"] + table}


def warnings(repo, *options):
    return repo.run("check", "--format", "json", *options).json["warnings"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {"semverguard.yaml": "rules: {member-removed: ignore}"}),
        ({}, project("1.0.1", 'private = ["lib.tools"]')),
        ({}, project("1.0.1", 'policy = "a.yaml"') | {"a.yaml": "ignore: [lib.tools]"}),
        ({"semverguard.yaml": "extends: a.yaml", "a.yaml": ""}, {"a.yaml": "ignore: [lib.tools]"}),
    ],
)
def test_it_names_what_the_former_policy_would_have_refused(repo, before, after):
    repo.commit(OLD | project("1.0.0") | before, "v1.0.0")
    repo.commit(NEW | project("1.0.1") | after)
    assert "the policy at v1.0.0 would have refused lib.tools.g (member-removed)." in warnings(repo)
    assert not any("refused" in warning for warning in warnings(repo, "--proposed", "2.0.0"))


def test_a_pull_request_is_told_of_its_break_but_not_of_its_addition(repo):
    repo.commit(OLD | project("1.0.0"), "v1.0.0")
    repo.write(
        {"lib/tools.py": "def h(): ...\ndef i(): ...\n", "semverguard.yaml": "ignore: [lib]"}
    )
    assert warnings(repo, "--base", "main")[1].endswith("refused lib.tools.g (member-removed).")


def test_a_member_is_held_to_the_roots_former_policy(repo):
    repo.commit(ROOT | member("a", "1.0"), "v1.0")
    repo.commit(member("a", "1.1", ONE) | {"semverguard.yaml": "ignore: [a]"})
    assert "would have refused a." in repo.run("check").out


@pytest.mark.parametrize("options", [[], ["--base", "main"], ["--policy", "semverguard.yaml"]])
def test_a_policy_that_means_the_same_gives_no_warning(repo, options):
    shared = {".gitignore": "shared.yaml", "shared.yaml": "rules: {deprecated: patch}"}
    policy = {"semverguard.yaml": "extends: shared.yaml\nignore: [a, b]\n"}
    repo.commit(OLD | project("1.0.0") | shared | policy, "v1.0.0")
    repo.write({"semverguard.yaml": "# Ours\nignore:\n  - b\n  - a\nextends: shared.yaml\n"})
    assert warnings(repo, *options) == []
