"""Users' text as one harmless line."""


def one_line(text: str) -> str:
    """Line breaks become spaces, and control and direction characters are spelled out."""
    if text.isprintable():
        return text
    joined = " ".join(line.strip() for line in text.splitlines())
    return "".join(char if char.isprintable() else _visible(char) for char in joined)


def _visible(char: str) -> str:
    return " " if char.isspace() else ascii(char)[1:-1]
