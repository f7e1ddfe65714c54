import pytest
from docutils import nodes
from hypothesis import given, settings

from semverguard.changelog.syntax import MARKDOWN, RST
from semverguard.errors import SemverguardError
from tests.changelog import strategies
from tests.changelog.support import folded, notes, parsed_rst, written

KEPT = "# Changelog\n\n## [Unreleased]\n\n## [1.1.0] - 2024-01-05\n\n* Old.\n"


def test_the_section_in_markdown():
    assert written("# Changelog\n\n## 1.2.0\n\n* Faster.\n\n## 1.1.0\n") == (
        "# Changelog\n\n## 1.2.0\n\n* Faster.\n\n"
        "<!-- semverguard start, since 1.1.0 -->\n\n"
        "### API changes\n\n#### Added\n\n* `lib.new`.\n\n"
        "<!-- semverguard end, sum a2a02ec6 -->\n\n## 1.1.0\n"
    )


def test_the_section_in_rst():
    assert written(
        "Version 1.1.0\n-------------\n\n-   Old.\n", syntax=RST, released=["1.2.0"]
    ) == (
        "Version 1.2.0\n-------------\n\n"
        ".. semverguard start, since 1.1.0\n\n"
        "API changes\n~~~~~~~~~~~\n\nAdded\n^^^^^\n\n-   ``lib.new``.\n\n"
        ".. semverguard end, sum a2a02ec6\n\nVersion 1.1.0\n-------------\n\n-   Old.\n"
    )


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("## [1.1.0] - 2024-01-05", "## [1.2.0] - 2025-03-02"),
        ("## [1.1.0] - 2024-01-05 [YANKED]", "## [1.2.0] - 2025-03-02"),
        ("# v1.1.0 (2024/01/05)", "# v1.2.0 (2025/03/02)"),
        ("### Version 1.1 — Owl", "### Version 1.2.0"),
        ("## lib 1.1.0 (5th January, 2024)", "## lib 1.2.0 (2nd March, 2025)"),
        ("## 1.1.0, released Jan 05, 2024", "## 1.2.0, released Mar 02, 2025"),
        ("## 2024-01-05: 1.1.0", "## 2025-03-02: 1.2.0"),
        ("## v1", "## v1.2.0"),
        ("## 0!1.1.0", "## 1.2.0"),
        ("## 1.1.0-rc.1 ##", "## 1.2.0"),
        ("1.1.0 (2024-01-05)\n===", "1.2.0 (2025-03-02)\n=================="),
        ("**1.1.0** (2024-01-05)", "**1.2.0** (2025-03-02)"),
        ("**1.1.0 (2024-01-05)**", "**1.2.0 (2025-03-02)**"),
        ("## [1.1.0](https://x/tag/v1.1.0)", "## [1.2.0](https://x/tag/v1.2.0)"),
        (
            "## [1.1.0](https://x/compare/v1.0..v1.1.0)",
            "## [1.2.0](https://x/compare/v1.1.0..v1.2.0)",
        ),
        ("## [1.1.0](https://x/milestone/3) - 2024-01-05", "## 1.2.0 - 2025-03-02"),
        ("## former 1.1.0\n## former 1.0.0", "## former 1.2.0"),
    ],
)
def test_a_new_heading_looks_like_its_neighbour(model, expected):
    assert folded(written(f"{model}\n")) == f"{expected}\n\n@\n\n{model}\n"


@pytest.mark.parametrize(
    "expected",
    [
        "«# Changelog\n\n## [1.2.0] - 2025-03-02\n\n@\n»",
        "# News\n\nIntro.\n«\n## [1.2.0] - 2025-03-02\n\n@\n»\n[a]: b\n",
        "# News\n\n<!-- insertion marker -->\n«\n## [1.2.0] - 2025-03-02\n\n@\n»",
        "## Unreleased\n\n### Python 3.8 is out\n«\n## [1.2.0] - 2025-03-02\n\n@\n»",
        "## Unreleased\n\n- Soon.\n\n«## 1.2.0\n\n@\n\n»## 1.1.0\n",
        "## 1.3.0\n\n«## 1.2.0\n\n@\n\n»## 1.1.0\n",
        "## 1.4.0\n## 1.3.0\n«\n## 1.2.0\n\n@\n»\n## Older\n",
        "## 1.0.0\n## 1.1.0\n- Oldest first.«\n\n## 1.2.0\n\n@»",
        '«## 1.2.0\n\n@\n\n»<a id="v110"></a>\n\n## 1.1.0\n',
        "```\n## 1.2.0\n```\n<!--\n## 1.2.0\n-->\n> ## 1.2.0\n«\n## 1.2.0\n\n@\n\n»## 1.1.0\n",
        "---\ntitle: v1.2.0\n---\n«\n## 1.2.0\n\n@\n\n»## 1.1.0\n",
        "## other 1.2.0\n«\n## lib 1.2.0\n\n@\n\n»## lib 1.1.0\n",
        "«## 1.2.0\n\n@\n\n»## 1.2.0rc1\n",
        "## 1.2\n\n### 1.2.0\n«\n@\n»\n## 1.1\n",
        "# 1.2.0\n\n### Development\n\n- A.\n«\n@\n»\n---\n\n## 1.1.1\n",
        "## 1.2.0\n\n**Fixes**\n\nText\n[not a link]: but text\n«\n@\n»\n[a]: b\n[c]: d\n",
        "«## [1.2.0]\n\n@\n\n»## [1.1.0]\n\n«[1.2.0]: x/compare/v1.1.0...v1.2.0\n»"
        "[1.1.0]: x/compare/v1.0.0...v1.1.0\n",
        "\ufeff«## 1.2.0\r\n\r\n@\r\n\r\n»## 1.1.0\r\n",
    ],
)
def test_the_place_in_markdown(expected):
    check_place(expected, MARKDOWN)


@pytest.mark.parametrize(
    "expected",
    [
        "«Changelog\n=========\n\n1.2.0 - 2025-03-02\n------------------\n\n@\n»",
        "====\nNews\n====\n\n«1.2.0\n=====\n\n@\n\n».. _v1-1:\n\n1.1.0\n=====\n\nFix\n---\n\nA.\n",
        "«=====\n1.2.0\n=====\n\n@\n\n»=======\n 1.1.0\n=======\n",
        "1.2.0\n-----\n\nA::\n\n  1.1.0\n  -----\n«\n@\n»\n.. _a: http://b\n\n.. older\n",
        "«**1.2.0**\n\n@\n\n»**1.1.0**\n\n- Old.\n",
        "«`1.2.0 <x/v1.2.0>`_\n-------------------\n\n@\n\n»`1.1.0 <x/v1.1.0>`_\n" + "-" * 19,
    ],
)
def test_the_place_in_rst(expected):
    tree = parsed_rst(check_place(expected, RST))
    for section in tree.findall(nodes.section):
        if section[0].astext() == "API changes":
            assert "1.2.0" in section.parent[0].astext()


def check_place(expected, syntax):
    """What stands between « and » is to be added."""
    pieces = expected.replace("»", "«").split("«")
    result = written("".join(pieces[::2]), syntax=syntax)
    assert folded(result) == "".join(pieces)
    return result


def test_unreleased_work():
    assert folded(written(KEPT, notes(None))) == KEPT.replace("d]\n", "d]\n\n@\n")
    assert folded(written("## 1.1.0\n", notes(None))) == "## Unreleased\n\n@\n\n## 1.1.0\n"
    oldest_first = "## 1.0.0\n## 1.1.0\n"
    assert folded(written(oldest_first, notes(None))) == f"{oldest_first}\n## Unreleased\n\n@\n"


@pytest.mark.parametrize("version", [None, "1.2.0.dev0", "1.2.0rc1"])
def test_a_release_that_has_its_number_before_it_is_out(version):
    text = "## 1.2.0\n\nUnreleased\n\n## 1.1.0\n"
    assert folded(written(text, notes(version))) == text.replace("## 1.1", "@\n\n## 1.1")


def test_the_section_moves_from_unreleased_to_the_release():
    assert written(written(KEPT, notes(None))) == written(KEPT)


@pytest.mark.parametrize("text", ["## 1.1.0\n", "# News\n\n## 1.1.0\n", "# News\n"])
@pytest.mark.parametrize("earlier", [None, "1.1.1"])
def test_a_heading_that_we_made_goes_with_its_section(text, earlier):
    assert written(written(text, notes(earlier))) == written(text)


@pytest.mark.parametrize(
    "edit", [("\n\n## 1.1.0", "\n\n- Mine.\n\n## 1.1.0"), ("1.1.1", "1.1.1 Owl")]
)
def test_a_heading_that_people_have_taken_over_stays(edit):
    assert "## 1.1.1" in written(written("## 1.1.0\n", notes("1.1.1")).replace(*edit))


def test_an_earlier_release_leaves_the_unreleased_section_alone():
    text = written(written(KEPT, notes(None)), notes("1.1.0", "1.0.0"))
    assert folded(text).count("@") == 2


def test_a_tagged_release_keeps_its_section_though_another_has_the_same_baseline():
    text = written(KEPT, notes("1.1.1"))
    assert folded(written(text, released=["1.1.0", "1.1.1"])).count("@") == 2


def test_what_people_write_around_the_section_stays():
    text = written(KEPT).replace("## [1.1.0]", "Thanks to all.\n\n## [1.1.0]")
    result = written(text, notes(name="lib.other"))
    assert (folded(result), "lib.new" in result) == (folded(text), False)


def test_what_people_write_within_the_section_is_never_lost():
    text = written(KEPT, notes(None)).replace("`lib.new`.", "`lib.new`, at last.")
    assert written(text, notes(None)) == text
    for other in (notes(None, name="lib.other"), notes("1.2.0")):
        with pytest.raises(SemverguardError, match=r"^CHANGES:5: .*edited by hand"):
            written(text, other)


def test_a_formatter_is_no_editor():
    text = written(KEPT).replace("* `lib.new`.", "-   `lib.new`\n    \\.").replace("\n", "\r\n")
    assert "lib.other" in written(text, notes(name="lib.other"))


def test_a_section_under_a_heading_of_no_release_is_not_taken_for_the_one_above():
    text = "## 1.2.0\n\n" + written("## 1.1.0\n", notes("1.1.0", "1.0.0")).replace("1.1.0", "Owl")
    assert folded(written(text)) == "## 1.2.0\n\n@\n\n## Owl\n\n@\n"


def test_markers_in_an_example_are_not_ours():
    text = "## 1.2.0\n\n```\n<!-- semverguard start -->\nx\n<!-- semverguard end -->\n```\n"
    assert written(text).startswith(text)


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("## 1.2.0\n\n<!-- semverguard start -->\n\nMine.\n", 3, "only one of the markers"),
        ("## 1.2.0\n<!-- semverguard end -->\n", 2, "only one of the markers"),
        ("## 1.2.0\n" + "<!-- semverguard start -->\n<!-- semverguard end -->\n" * 2, 4, "second"),
        ("# News\n<<<<<<< HEAD\n1.2.0\n=======\n>>>>>>> main\n", 2, "merge conflict"),
        ("## 1.2.0\n\n```\ncode\n", 4, "Close any code fence"),
        ("# News\n\n1.1.0 (2024-01-05)\n- Old.\n", 3, "no heading"),
    ],
)
def test_a_file_that_cannot_be_written_safely(text, line, said):
    with pytest.raises(SemverguardError, match=f"^CHANGES:{line}: .*{said}"):
        written(text)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(strategies.texts, strategies.syntaxes, strategies.versions)
def test_writing_only_inserts_and_is_idempotent(text, syntax, version):
    strategies.check_writing(text, syntax, version)
