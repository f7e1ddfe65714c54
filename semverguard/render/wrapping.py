"""Folding a line to the terminal's width."""

import re

# Quoted text, code and a command to paste stay whole. No line starts with "::", which a CI runner
# would obey.
_COMMAND = r'(?<=: )(?:git|semverguard) [\w -]+"[^"]*"'
_WORD = re.compile(rf'( *)((?:{_COMMAND}|`[^`]*`|"[^"]*"|[^ ]| +(?=::))+)')
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def wrapped(line: str, width: int | None, indent: str) -> str:
    """It breaks only at spaces, so a long name or path may still pass the edge."""
    if width is None or len(line) <= width:
        return line
    pieces, column = [], 0
    for gap, word in _WORD.findall(line.rstrip()):
        length = len(_COLOUR.sub("", word))
        if column > len(indent) and column + len(gap) + length > width:
            pieces.append("\n")
            gap, column = indent, 0
        pieces += gap, word
        column += len(gap) + length
    return "".join(pieces)
