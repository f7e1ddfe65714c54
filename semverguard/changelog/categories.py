"""What a project's own kinds of fragment stand for: towncrier's types and scriv's categories."""

import re
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple


class Topic(Enum):
    """Each with the words that say so, in a category's name or title."""

    BREAKING = r"(?<!non )\b(break|(backwards?)?incompat)"
    REMOVED = r"\bremov"
    DEPRECATED = r"\bdeprec"
    ADDED = r"\b(add(s|ed|itions?)?|new)\b|\bfeat"
    # Only changes at large: "Security changes" is no place for a renamed parameter.
    CHANGED = r"^((public|api|behaviou?r(al)?|general|notable) )*(chang\w+|modified)$|^api$"
    IMPROVED = r"^(improve|enhance)\w*$|\benhancement|^non ?breaking|\bcompatible"
    PACKAGING = r"\b(packaging|dependenc|deps\b|requirement)"
    OTHER = r"^(misc|other)"


_NOT_THE_API = re.compile(r"\b(docs?\b|documentation|contributor|tests?\b|vendor)")
# By the section of a changelog, the best fit first.
_FITS = {
    "Added": (Topic.ADDED, Topic.IMPROVED, Topic.CHANGED, Topic.OTHER),
    "Changed": (Topic.CHANGED, Topic.IMPROVED, Topic.ADDED, Topic.OTHER),
    "Deprecated": (Topic.DEPRECATED, Topic.CHANGED, Topic.REMOVED, Topic.OTHER),
    "Removed": (Topic.REMOVED, Topic.CHANGED, Topic.DEPRECATED, Topic.OTHER),
}


class Category(NamedTuple):
    name: str  # As a fragment spells it.
    title: str = ""  # Its heading in the changelog, where that is another text.
    shows_text: bool = True

    @property
    def topics(self) -> set[Topic]:
        # What is in brackets only explains: "Deprecations (removal in the next major release)".
        texts = (text.partition("(")[0].lower() for text in (self.name, self.title))
        wordings = (" ".join(re.findall("[a-z]+", text)) for text in texts)
        return {
            topic
            for words in wordings
            if not _NOT_THE_API.search(words)
            for topic in Topic
            if re.search(topic.value, words)
        }

    @property
    def announces_break(self) -> bool:
        return bool(self.topics & {Topic.BREAKING, Topic.REMOVED})


def category_for(
    categories: Iterable[Category], section: str, is_breaking: bool, is_packaging: bool = False
) -> Category | None:
    """Where an entry of that section belongs. None: every category is about something else."""
    if is_breaking and section == "Removed":
        wanted: tuple[Topic, ...] = (Topic.BREAKING, Topic.REMOVED, Topic.CHANGED)
    elif is_breaking:
        wanted = (Topic.BREAKING, Topic.CHANGED, Topic.REMOVED)
    elif is_packaging:
        wanted = (Topic.PACKAGING, *_FITS[section])
    else:
        wanted = _FITS[section]
    shown = [(each, each.topics) for each in categories if each.shows_text]
    for topic in wanted:
        fitting = [
            (each, topics)
            for each, topics in shown
            if topic in topics
            # What does not break stands among breaks only if the title names its kind too.
            if is_breaking or topic is wanted[0] or Topic.BREAKING not in topics
        ]
        if fitting:
            # "Deprecations" fits better than "Deprecations and removals".
            return min(fitting, key=lambda pair: len(pair[1]))[0]
    return None
