"""What a console script takes on its command line. As in `api`, `None` means unknown."""

from collections.abc import Mapping

from msgspec import Struct

MANY = 1000  # As a count of words: no limit.


class Option(Struct, frozen=True, omit_defaults=True):
    """An option, with all its spellings, or a positional argument, whose one name is no API."""

    names: tuple[str, ...]
    takes: tuple[int, int] | None = None  # The fewest and the most words. A flag takes (0, 0).
    is_required: bool | None = False  # Of an option. For a positional argument, `takes` says.
    choices: tuple[str, ...] | None = None  # None also where any word will do.
    ignores_case: bool = False
    is_hidden: bool = False  # The help leaves it out.


class Command(Struct, frozen=True, omit_defaults=True):
    options: tuple[Option, ...] = ()
    arguments: tuple[Option, ...] = ()
    commands: "Mapping[str, Command]" = {}
    has_unread_options: bool = False  # Or positional arguments.
    has_unread_commands: bool = False
    needs_command: bool | None = False
    abbreviates: bool = False  # The start of a long option will do, if no other starts so.
    is_hidden: bool = False
    other_name: str = ""  # Its name under earlier releases of the library that parses it.
    defined_at: tuple[str, int] | None = None  # A path and a line. It is no API.


UNREAD = Command(has_unread_options=True, has_unread_commands=True, needs_command=None)
