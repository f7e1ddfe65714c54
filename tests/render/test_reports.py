import copy
import json
import pickle
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from semverguard import Report, check, load_policy
from semverguard.changelog.formats import render_notes
from semverguard.changelog.notes import notes_on
from semverguard.model.facts import Change, Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.uses import Call
from semverguard.policy.classify import classify
from semverguard.policy.report import SideSummary
from semverguard.render.escape import code, prose
from semverguard.render.json import render_json
from semverguard.render.markdown import render_markdown
from semverguard.render.rules import render_rule_reference
from semverguard.render.text import render_text
from tests.policy.support import cause, policy

AWKWARD = "`a` | <script>x</script> @name #12 [l](u) *b* \x1b[31m\u202e\n::error::x\n# h"
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def report(causes, rules=None):
    found = classify(causes, rules or load_policy())
    return Report(
        project="lib",
        old=SideSummary("v1.0.0", None, "1.0.0"),
        new=SideSummary("HEAD", None, "1.1.0"),
        source="python",
        symbols_checked=1412,
        policy="default",
        required=found.required,
        warnings=found.warnings,
        changes=found.findings,
        verdict="fail",
        bump="minor",
        next_version="2.0.0",
        reason="Too small.",
        advice=("Release 2.0.0.",),
    )


class Page(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.text, self.outside_code = [], "", ""
        self._is_code = False
        self.feed(MARKDOWN.render(markdown))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self._is_code = tag == "code"

    def handle_endtag(self, tag):
        self._is_code = False

    def handle_data(self, data):
        self.text += data
        self.outside_code += "" if self._is_code else data


def test_the_text_report():
    causes = [
        cause("member-added", "lib.A.new", "lib.B.new"),
        cause("member-removed", "lib.old"),
        (Change(Fact(Rule.MEMBER_REMOVED, Phrase.REMOVED(), breaks=Call()), "lib.save"),),
    ]
    waiver = policy("waivers: [{symbol: lib.old, rule: member-removed, reason: Never worked.}]")
    assert render_text(report(causes, waiver)) == (
        "lib v1.0.0 -> HEAD (1.1.0)   python, 1,412 symbols, policy default\n\n"
        "major  lib.save   removed   [member-removed]\n"
        "       breaks: lib.save()\n\n"
        "minor  lib.A.new   added (and 1 more name)   [member-added]\n\n"
        "waived lib.old   removed   [member-removed]\n"
        "       major, accepted: Never worked.\n\n"
        "FAIL   Too small.\n"
        "       Release 2.0.0.\n"
    )


@pytest.mark.parametrize("render", [render_text, render_markdown])
def test_a_long_list_is_summarised_without_losing_its_odd_one_out(render):
    causes = [cause("member-removed", f"lib.A.n{number:03}") for number in range(200)]
    long = report([*causes, cause("kind-changed", "lib.z.z")])
    short, whole = render(long), render(long, everything=True)
    assert "lib.z.z" in short
    assert f"and {200 - short.count('lib.A.n')} more" in short
    assert whole.count("lib.A.n") == 200


@pytest.fixture
def awkward():
    waiver = {"symbol": "lib.w", "rule": "member-removed", "reason": AWKWARD}
    said = Phrase.DEFAULT_CHANGED(name="a", old=AWKWARD, new="1")
    change = Change(Fact(Rule.DEFAULT_CHANGED, said, breaks=Call((AWKWARD,))), f"lib.{AWKWARD}")
    causes = [(change,), cause("member-removed", "lib.w"), cause("unverifiable", AWKWARD)]
    return report(causes, policy(json.dumps({"waivers": [waiver]})))


def test_users_text_stays_text_in_a_terminal_and_in_json(awkward):
    lines = render_text(awkward).splitlines()
    assert all(line.isprintable() and not line.strip().startswith("::") for line in lines)
    assert json.loads(render_json(awkward))["changes"][0]["message"].count(AWKWARD) == 1


@pytest.mark.parametrize("render", [render_markdown, lambda one: render_notes(notes_on(one))])
def test_users_text_stays_text_in_markdown(awkward, render):
    page = Page(render(awkward))
    assert set(page.tags) <= {"h2", "h3", "p", "strong", "ul", "li", "code"}
    assert "<script>x</script> @name #12 [l](u) *b*" in page.text
    assert "@name" not in page.outside_code
    assert "#12" not in page.outside_code


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@example("123. a")
@example("1)")
@given(st.text("`*_[]()<>&;#@!|~\\-+=.1a ", min_size=1).filter(str.strip))
def test_escaped_text_reads_as_it_was_typed(text):
    for escaped in (prose(text), code(text)):
        page = Page(escaped)
        assert set(page.tags) <= {"p", "code"}
        assert "".join(page.text.split()) == "".join(text.split())


def test_the_rules_page_is_current():
    page = (Path(__file__).parents[2] / "docs/rules.md").read_text(encoding="utf-8")
    assert page.endswith(render_rule_reference(load_policy())), "Run: python docs/update_rules.py"


def test_text_says_the_same_of_several_parameters_once(repo):
    repo.commit({"lib.py": "def f(a, b=1, c=2): ...\ndef g(a, b=1): ..."}, "v1.0.0")
    repo.commit({"lib.py": "def f(a): ...\ndef g(a): ..."})
    out = repo.run("check").out
    assert "lib.f   parameters b and c removed" in out
    assert "lib.g   parameter b removed" in out
    assert ("go on taking each of them," in out, "go on taking `b`," in out) == (True, True)
    assert "3 changes need" in out
    assert repo.run("check", "--all").out.count("[parameter-removed]") == 3


@pytest.mark.parametrize("form", ["text", "markdown", "github", "sarif"])
def test_a_removal_names_its_likely_successor(repo, form):
    repo.commit({"lib/__init__.py": "def load_file(path, mode='r'): ..."}, "v1.0.0")
    repo.commit({"lib/__init__.py": "def load_files(path, mode='r'): ..."})
    shown = repo.run("check", "--proposed", "minor", "--format", form).out
    assert "probably now: lib.load_files" in shown.lower().replace("`", "")


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda r: pickle.loads(pickle.dumps(r))]
)
def test_a_copy_of_a_report_is_equal_and_renders_alike(repo, clone):
    repo.commit(
        {"lib.py": "def load_file(a: int): ...\nclass K:\n def f(self, a=1): ..."}, "v1.0.0"
    )
    repo.commit({"lib.py": "def load_files(a: int): ...\nclass K:\n def f(self): ..."})
    original = check(repo.path)
    assert clone(original) == original
    assert "_changes" not in render_json(original) + repr(original)
    for render in (render_text, render_json, lambda one: render_notes(notes_on(one))):
        assert render(clone(original)) == render(original)
