"""Reports from two pieces of source, and changelogs from text."""

import io
import re

from docutils.core import publish_doctree
from packaging.version import Version

from semverguard.changelog.document import Document
from semverguard.changelog.entries import Entry
from semverguard.changelog.markup import Code
from semverguard.changelog.notes import Notes
from semverguard.changelog.syntax import MARKDOWN
from semverguard.changelog.writer import write_notes
from semverguard.goldens.reader import GoldenReader
from semverguard.policy.classify import classify
from semverguard.policy.load import load_policy
from semverguard.policy.report import Diff, SideSummary
from semverguard.source.reader import SourceReader
from tests.cases import compare, tree_of

_BLOCK = re.compile(
    r"(<!--|\.\.) semverguard start.*?semverguard end, sum \w+(, heading \w+)?( -->)?", re.DOTALL
)


def diff_of(old, new, policy=None):
    """Each side is the text of `lib/__init__.py`, or a mapping of files."""
    sides = [{"lib/__init__.py": side} if isinstance(side, str) else side for side in (old, new)]
    trees = [tree_of(side) for side in sides]
    apis = [side and side.whole for side in SourceReader().read(trees)]
    if not all(apis):
        apis = [GoldenReader().read(tree).api for tree in trees]
    found = classify(compare(*apis).causes, policy or load_policy())
    return Diff(
        project="lib",
        old=SideSummary("v1.1.0", None, "1.1.0"),
        new=SideSummary("HEAD", None, "1.2.0"),
        source="python",
        symbols_checked=1,
        policy="default",
        required=found.required,
        warnings=(),
        changes=found.findings,
    )


def notes(version="1.2.0", baseline="1.1.0", name="lib.new"):
    sections = {"Added": [Entry([Code(name), "."])]}
    return Notes(version and Version(version), Version(baseline), "2025-03-02", sections, "")


def written(text, what=None, syntax=MARKDOWN, released=("1.0.0", "1.1.0")):
    document = Document(text, syntax, "CHANGES", "lib")
    return write_notes(document, what or notes(), set(map(Version, released))).document.text


def folded(text):
    """With @ in the place of each of our sections."""
    return _BLOCK.sub("@", text)


def parsed_rst(text):
    """The document's tree. Any complaint from docutils fails the test."""
    complaints = io.StringIO()
    settings = {"warning_stream": complaints, "doctitle_xform": False}
    tree = publish_doctree(text, settings_overrides=settings)
    assert not complaints.getvalue()
    return tree
