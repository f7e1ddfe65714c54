"""A symbol, a default or a waiver's reason stays text, from the repository to every format."""

import json
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from tests.action.hosting import library
from tests.action.runner import commands_in
from tests.support import GOLDEN, golden, pyproject

HOSTILE = (
    "START ``` `a` | b | <script>c</script> </details> <!-- @name #12 [d](e) %0A ##[error]f"
    "\n::error::g\r\n```\n# h\nEOF\nverdict=pass\r::error::i END"
)
SHOWN = ("START", "`a` | b | <script>c</script> </details> <!--", "@name", "::error::g", "END")
OUR_TAGS = {"h2", "h3", "h4", "p", "strong", "ul", "li", "code", "pre", "details", "summary"}


def in_a_symbol():
    extra = f"  member {{\n    name: {json.dumps(HOSTILE)}\n    mtype: \"<type 'int'>\"\n  }}\n}}\n"
    new = golden("load")
    return {GOLDEN: new[GOLDEN].removesuffix("}\n") + extra}, new


def in_a_default():
    return library("load(mode='r')"), library(f"load(mode={HOSTILE!r})")


def in_a_reason():
    waiver = {"symbol": "lib.save", "rule": "member-removed", "reason": HOSTILE}
    policy = {"semverguard.yaml": json.dumps({"waivers": [waiver]})}
    return library("load", "save", "gone") | policy, library("load")


class Page(HTMLParser):
    """Markdown as a reader sees it."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.text, self.outside_code, self._open = [], "", "", []
        self.feed(MarkdownIt("commonmark").enable("table").render(markdown))
        assert self._open == []

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self._open.append(tag)

    def handle_endtag(self, tag):
        assert self._open.pop() == tag

    def handle_data(self, data):
        self.text += data
        self.outside_code += "" if "code" in self._open else data


def assert_shown(text, parts=SHOWN):
    assert [part for part in parts if part not in text] == []


@pytest.mark.parametrize("place", [in_a_symbol, in_a_default, in_a_reason])
def test_hostile_text_stays_text_in_every_format(empty, place):
    old, new = place()
    empty.origin.commit(old | pyproject("1.0.0"), "v1.0.0")
    empty.pull_request(new | pyproject("1.1.0"))
    run = empty.run()
    forms = ("text", "json", "markdown", "github", "sarif")
    printed = {form: empty.workspace.run("check", "--format", form).out for form in forms}
    printed["changelog"] = empty.workspace.run("changelog", "--no-commits").out

    # Whatever is printed may end up in a job's log.
    for form in printed.keys() - {"github"}:
        assert commands_in(printed[form]) == [], form
    assert_shown(printed["text"])
    for log in (printed["github"], run.log):
        commands = commands_in(log)
        assert all("title" in command.properties for command in commands)
        assert [command.name for command in commands].count("error") == 2
        assert_shown(" ".join(command.data for command in commands))

    for report in (json.loads(printed["json"]), run.report):
        change = report["changes"][-1]
        held = (
            change["waiver"]["reason"] if change["waiver"] else change["symbol"] + change["message"]
        )
        assert_shown(held)
    assert_shown(json.loads(printed["sarif"])["runs"][0]["results"][-1]["message"]["text"])

    assert (run.code, run.outputs["verdict"]) == (1, "fail")
    pages = (printed["markdown"], printed["changelog"], empty.comment, run.summary)
    for markdown in (*pages, run.outputs["changelog"]):
        page = Page(markdown)
        assert set(page.tags) <= OUR_TAGS
        is_cut = place is in_a_default and markdown.startswith("## [1.1.0]")  # A long default.
        assert_shown(page.text, SHOWN[:3] if is_cut else SHOWN)
        assert "@name" not in page.outside_code
        assert "#12" not in page.outside_code
