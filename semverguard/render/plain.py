"""Users' text as one harmless line."""


def one_line(text: str) -> str:
    """Line breaks become spaces, and control and direction characters are spelled out."""
    if not text.isprintable():
        joined = " ".join(line.strip() for line in text.splitlines())
        text = "".join(char if char.isprintable() else _visible(char) for char in joined)
    return text.replace("##[", "## [")  # CI runners obey this mark anywhere in a line of the log.


def _visible(char: str) -> str:
    return " " if char.isspace() else ascii(char)[1:-1]
