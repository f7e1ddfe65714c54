"""Changelogs made of the pieces that people use, in any order, and what must hold of each."""

import re
from collections import Counter
from contextlib import suppress

from hypothesis import strategies as st

from semverguard.changelog.syntax import MARKDOWN, RST
from semverguard.errors import SemverguardError
from tests.changelog.support import notes, written

PIECES = [
    *("", "", "", " ", "Some text.", "- An entry", "*   Another", "  more", "\tcode", "> # 1.2.0"),
    *("# Changelog", "## Unreleased", "## [1.2.0] - 2025-01-01", "## 1.1.0 (1st May, 2024)"),
    *("### Fixed", "# v1.0.0", "###### 1.1.0", "## [1.1.0](https://x/compare/v1.0.0...v1.1.0)"),
    *("## [1.1.0]", "[1.1.0]: https://x/tag/1.1.0", "[a]:", "**1.1.0**", "**Unreleased**"),
    *("Title\n=====", "1.2.0\n-----", "1.1.0\n~~~~~", "=====\n1.0.0\n=====", "Unreleased\n----"),
    *("---", "===", "```", "~~~", "<!--", "-->", "<details>", "<pre>", "Example::", ".. note::"),
    *(".. _label:", '<a id="x"></a>', "<!-- insertion marker -->", ".. start", "caf\udce9\x0c"),
]
texts = st.builds(
    lambda bom, lines, last: bom + "".join(a.replace("\n", b) + b for a, b in lines) + last,
    st.sampled_from(["", "\ufeff"]),
    st.sampled_from([["\n"], ["\r\n"], ["\n", "\r\n", "\r"]]).flatmap(
        lambda ends: st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(ends)))
    ),
    st.sampled_from(["", "", *PIECES]),
)
syntaxes = st.sampled_from([MARKDOWN, RST])
versions = st.sampled_from(["1.2.0", "1.1.0", "1.0.5", "0.1", "2.0.0rc1", "1.2.0.dev1", None])


def check_writing(text, syntax, version):
    """Either a located error, or a stable result that is the text with our lines put in."""
    try:
        once = written(text, notes(version), syntax)
    except SemverguardError as error:
        assert error.path and error.line
        return False
    assert written(once, notes(version), syntax) == once
    assert written(written(text, notes(version, name="x"), syntax), notes(version), syntax) == once
    with suppress(SemverguardError):
        later = written(written(text, notes(None), syntax), notes(version), syntax)
        assert later.count("semverguard start") == 1
        assert not Counter(text.strip("\ufeff").split()) - Counter(later.strip("\ufeff").split())
    assert _is_one_insertion(text, once) or _is_one_insertion(text, _without_new_link(text, once))
    return True


def _is_one_insertion(text, result):
    start = next((at for at, (a, b) in enumerate(zip(text, result, strict=False)) if a != b), None)
    return "semverguard end" in result and (start is None or result.endswith(text[start:]))


def _without_new_link(text, result):
    for link in re.findall(r"\[[\w.!]+\]: \S+", result):
        if link not in text:
            return re.sub(rf"{re.escape(link)}(\r\n?|\n)|(\r\n?|\n){re.escape(link)}\Z", "", result)
    return result
