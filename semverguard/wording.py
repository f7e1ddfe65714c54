"""Phrases that messages share."""

from collections.abc import Collection, Sequence


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Sequence[str], limit: int = 3) -> str:
    """The first few names, and how many more there are."""
    rest = len(names) - limit
    return ", ".join(names[:limit]) + (f" and {rest:,} more" if rest > 0 else "")


def quoted(text: str, limit: int = 60) -> str:
    return f'"{text}"' if len(text) <= limit else f'"{text[:limit]}..."'


def unknown(noun: str, word: str, known: Collection[str]) -> str:
    """The complaint about a word that is not among the `known`, with the likeliest cure."""
    from difflib import get_close_matches

    if close := get_close_matches(word[:100].lower(), known, n=1):
        cure = f'Did you mean "{close[0]}"?'
    elif noun == "rule":
        cure = "`semverguard explain` lists the rules."
    else:
        cure = f"Use one of: {', '.join(known)}."
    return f"unknown {noun} {quoted(word)}. {cure}"
