"""Keeping users' text as text in Markdown."""

import re

from semverguard.render.plain import one_line

_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[-+=#]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
# GitHub finds mentions, references and addresses in the text that escapes leave, but not in code.
_LINKED = re.compile(r"(@\w[\w/-]*|#\d+|\b(?:https?://|www\.)[^\s`]*[\w/])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def prose(text: str) -> str:
    parts = _LINKED.split(one_line(text).strip())
    written = ""
    for index, part in enumerate(parts):
        if index % 2 == 0:
            written += _MARKUP.sub(r"\\\g<0>", part).translate(_ENTITIES)
        else:  # Two code spans that touch would run into one.
            written += " " * (index > 1 and not parts[index - 1]) + code(part)
    return _LIST_NUMBER.sub(r"\1\\\2", written)


def code(text: str) -> str:
    """A code span. It is not safe in a table's cell, where `|` ends it."""
    line = one_line(text)
    fence = "`" * (_longest_run(line) + 1)
    padding = " " if "`" in line or not line else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def fenced(text: str, language: str) -> str:
    """A code block, for text of several lines."""
    fence = "`" * max(3, _longest_run(text) + 1)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
