"""Fragments, as the real towncrier builds them, and the changelog of a monorepo."""

import re
import subprocess
import sys

import pytest

from semverguard.changelog.blocks import checksum
from semverguard.changelog.categories import Category, category_for
from tests.support import pyproject

INIT = "lib/__init__.py"
NEWS = '[tool.towncrier]\nname = "lib"\nfilename = "NEWS.md"\n'
IN_NEWS = NEWS + 'directory = "news"\n'
WORKSPACE = '[tool.uv.workspace]\nmembers = ["one", "two", "same"]\n'
# As a large project has them: most titles say "change", and two say "removal".
MANY = [
    Category("contrib", "Contributor-facing changes"),
    Category("doc", "Improved documentation"),
    Category("deprecation", "Deprecations (removal in next major release)"),
    Category("breaking", "Removals and backward incompatible breaking changes"),
    Category("feature", "New features"),
    Category("improvement", "Improvements in existing functionality"),
    Category("packaging", "Packaging updates"),
    Category("misc", "Miscellaneous internal changes"),
]
TITLED = [
    Category("a", "Non-breaking changes"),
    Category("b", "Deprecations and removals"),
    Category("c", "Deprecations"),
    Category("d", "Backward-incompatible changes"),
    Category("e", "New"),
]
UNRELATED = [
    Category("feature"),
    Category("deprecation"),
    Category("security", "Security changes"),
    Category("safe", "Backward-compatible changes"),
    Category("breaking", shows_text=False),
    Category("misc"),
]


def types(*names):
    return "".join(f'[[tool.towncrier.type]]\nname = "{name}"\n' for name in names)


def sections(*paths):
    return "".join(f'[[tool.towncrier.section]]\nname = "{p}"\npath = "{p}"\n' for p in paths)


def release(repo, settings, old, new, version="2.0.0"):
    def project(number):
        return {"pyproject.toml": pyproject(number)["pyproject.toml"] + settings}

    repo.commit(old | project("1.0.0"), "v1.0.0")
    repo.write(new | project(version))


def built(repo, *options):
    """What towncrier makes, as the entries under each path of headings."""
    command = [sys.executable, "-m", "towncrier", "build", "--draft", "--version", "2", *options]
    text = subprocess.run(command, cwd=repo.path, check=True, capture_output=True, text=True).stdout
    above, found = {}, {}
    for line in text.splitlines():
        if heading := re.match(r"(#+) (.*)", line):
            depth = len(heading[1])
            above = {at: title for at, title in above.items() if at < depth} | {depth: heading[2]}
        elif line.startswith("- "):
            found.setdefault("/".join(list(above.values())[1:]), []).append(line[2:])
    return {place: sorted(entries) for place, entries in found.items()}


def texts(repo, pattern):
    return sorted(path.read_text().strip() for path in repo.path.glob(pattern))


@pytest.mark.parametrize(
    ("categories", "section", "is_breaking", "name"),
    [
        (MANY, "Removed", True, "breaking"),
        (MANY, "Changed", True, "breaking"),
        (MANY, "Changed", False, "improvement"),
        (MANY, "Added", False, "feature"),
        (MANY, "Deprecated", False, "deprecation"),
        (TITLED, "Changed", True, "d"),
        (TITLED, "Changed", False, "a"),
        (TITLED, "Removed", False, "b"),
        (TITLED, "Deprecated", False, "c"),
        (TITLED, "Added", False, "e"),
        (UNRELATED, "Removed", True, None),
        (UNRELATED, "Changed", True, None),
        ([Category("removal", "Breaking changes")], "Deprecated", False, None),
        ([Category("Removed"), Category("Changed")], "Changed", True, "Changed"),
    ],
)
def test_a_category_is_matched_by_its_name_or_title(categories, section, is_breaking, name):
    found = category_for(categories, section, is_breaking)
    assert (found and found.name) == name


def test_requirements_go_with_packaging():
    assert category_for(MANY, "Changed", False, is_packaging=True).name == "packaging"


def test_a_fragment_says_what_happened_and_why(repo):
    old = {INIT: "class Widget: ...\ndef f(x): ...\ndef g(x: int): ..."}
    new = {INIT: "def f(): ...\ndef g(x: object): ...\ndef h(): ..."}
    release(repo, IN_NEWS + types("Deprecations", "Features", "Breaking"), old, new, "1.1.0")
    repo.run("check", "--waive", "Unused")
    repo.run("changelog", "--write")
    assert built(repo) == {
        "Breaking": [
            "**Breaking:** Removed class `lib.Widget`. Unused.",
            "**Breaking:** `lib.f()`: parameter `x` removed. Unused.",
        ],
        "Features": ["Added function `lib.h()`.", "Changed the type annotations of `lib.g()`."],
    }


def test_a_break_that_no_type_fits_is_an_error_and_nothing_is_written(repo):
    release(repo, IN_NEWS + types("Features", "Fixes"), {INIT: "A = 1"}, {INIT: "B = []"})
    result = repo.run("changelog", "--write")
    assert (result.code, "Breaking changes" in result.err) == (2, True)
    assert not texts(repo, "news/*")


def test_another_change_that_no_type_fits_is_said_to_be_left_out(repo):
    release(repo, IN_NEWS + types("Breaking", "Fixes"), {INIT: ""}, {INIT: "B = 1"})
    assert "Left out 1 change" in repo.run("changelog", "--write").err
    assert not texts(repo, "news/*")


def test_scriv_gets_a_heading_of_ours_where_none_of_its_own_fits(repo):
    settings = '[tool.scriv]\nformat = "md"\ncategories = ["Fixed", "New"]\n'
    release(repo, settings, {INIT: "def f(): ..."}, {INIT: "B = 1"})
    repo.run("changelog", "--write")
    [text] = texts(repo, "changelog.d/*")
    assert re.findall("### (.*)", text) == ["Removed", "New"]


@pytest.mark.parametrize("folder", ['package = "lib"\n', 'directory = "news"\n', ""])
def test_each_entry_goes_to_the_section_of_its_package(repo, folder):
    files = (INIT, "lib/web/__init__.py", "lib/web/http.py", "lib/webby.py")
    old, new = dict.fromkeys(files, ""), {path: f"A{at} = {at}" for at, path in enumerate(files)}
    release(repo, NEWS + folder + sections("web", "web/http", ""), old, new)
    repo.run("changelog", "--write")
    found = {place: re.findall(r"A\d", "".join(each)) for place, each in built(repo).items()}
    assert found == {"web/Features": ["A1"], "web/http/Features": ["A2"], "Features": ["A0", "A3"]}


@pytest.mark.parametrize(
    ("settings", "folder"),
    [(NEWS, "newsfragments"), (IN_NEWS + sections("web", ""), "news/web")],
)
def test_our_stored_fragments_are_replaced_unless_they_were_edited(repo, settings, folder):
    release(repo, settings, {INIT: ""}, {INIT: "def f(): ...\nclass C: ..."})
    stored = {"Function `lib.f()`.": "Function `lib.f()`.", "Class `lib.C`.": "A fine new class."}
    repo.write(
        {f"{folder}/+semverguard-{checksum(was)}.feature.md": now for was, now in stored.items()}
    )
    repo.run("changelog", "--write")
    assert texts(repo, "**/+semverguard-*") == ["A fine new class.", "Added function `lib.f()`."]


def monorepo(repo, files, *tags, versions=("1.1.0", "1.1.0")):
    def member(name, version, code):
        return {
            f"{name}/pyproject.toml": pyproject(version, name)["pyproject.toml"],
            f"{name}/{name}/__init__.py": code,
        }

    files = {"pyproject.toml": WORKSPACE} | files
    for name in ("one", "two", "same"):
        files |= member(name, "1.0.0", "")
    repo.commit(files, *tags or ["v1.0.0"])
    repo.write(member("one", versions[0], "A = 1") | member("two", versions[1], "B = 1"))
    repo.write(member("same", versions[0], ""))


def outline(repo):
    return re.findall(r"(?m)^#{2,3} [\w. ]*\w|`.*`", (repo.path / "CHANGELOG.md").read_text())


def test_a_member_with_no_change_gets_no_changelog(repo):
    monorepo(repo, {})
    assert "same: no API changes" in repo.run("changelog", "--write").err
    assert sorted(path.parent.name for path in repo.path.glob("**/CHANGELOG.md")) == ["one", "two"]
    assert "same" not in repo.run("changelog").out


def test_members_share_the_roots_changelog_and_keep_each_others_sections(repo):
    monorepo(repo, {"CHANGELOG.md": "# Changelog\n\n## 1.0.0\n\n- First.\n"})
    repo.run("changelog", "--write")
    repo.write({"one/one/__init__.py": "C = 1"})
    repo.run("changelog", "--write")
    assert outline(repo) == [
        *("## 1.1.0", "### API changes in one", "`one.C`"),
        *("### API changes in two", "`two.B`", "## 1.0.0"),
    ]
    assert not texts(repo, "*/CHANGELOG.md")


def test_members_with_their_own_versions_get_headings_that_name_them(repo):
    files = {"CHANGELOG.md": "# Changelog\n\n## two 1.1.0\n\n- Soon.\n\n## 1.1.0\n\n- Old.\n"}
    monorepo(repo, files, "one-1.0.0", "two-1.0.0", "same-1.0.0")
    for _ in range(2):
        assert repo.run("changelog", "--write").code == 0
        assert outline(repo) == [
            *("## one 1.1.0", "### API changes in one", "`one.A`"),
            *("## two 1.1.0", "### API changes in two", "`two.B`", "## 1.1.0"),
        ]


def test_members_share_the_roots_towncrier(repo):
    monorepo(repo, {"pyproject.toml": WORKSPACE + IN_NEWS + sections("", "two")})
    repo.run("changelog", "--write")
    repo.write({"one/one/__init__.py": "C = 1"})
    repo.run("changelog", "--write")
    assert built(repo) == {
        "Features": ["Added attribute `one.C`."],
        "two/Features": ["Added attribute `two.B`."],
    }


def test_a_member_with_its_own_folder_for_the_roots_towncrier_uses_that(repo):
    monorepo(repo, {"pyproject.toml": WORKSPACE + IN_NEWS, "one/news/.gitignore": ""})
    repo.run("changelog", "--write")
    options = ("--config", "pyproject.toml", "--dir", "one")
    assert built(repo, *options) == {"Features": ["Added attribute `one.A`."]}


@pytest.mark.parametrize(
    ("link", "ending"),
    [("PR {issue}", r"\. \(PR 7\)"), ("https://bugs.example/{issue}", r"\. \(#7, \w+\)")],
)
def test_a_pull_requests_number_names_its_fragments(repo, link, ending):
    release(repo, f'{IN_NEWS}issue_format = "{link}"\n', {INIT: ""}, {INIT: "A = 1\ndef f(): ..."})
    repo.commit({"news/7.feature.md": "Theirs."}, message="Add two (#7)")
    repo.run("changelog", "--write")
    assert "already up to date" in repo.run("changelog", "--write").err
    attribute, function, theirs = built(repo)["Features"]
    assert re.fullmatch(f"Added attribute `lib.A`{ending}", attribute)
    assert re.fullmatch(rf"Added function `lib.f\(\)`{ending}", function)
    assert theirs.startswith("Theirs.")
