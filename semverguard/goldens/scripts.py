"""A script's command line as a golden records it, and back."""

from semverguard.goldens.schema import MalformedError, Record
from semverguard.model.scripts import MANY, Command, Option

_ANSWERS = {"YES": True, "NO": False, "UNKNOWN": None}
_TOKENS = {value: token for token, value in _ANSWERS.items()}


def write_command(word: str, command: Command) -> Record:
    record = {
        "word": word,
        "other_word": command.other_name,
        "hidden": command.is_hidden,
        "abbreviates": command.abbreviates,
        "unread_options": command.has_unread_options,
        "unread_commands": command.has_unread_commands,
        "needs_command": command.needs_command is not False and _TOKENS[command.needs_command],
        "option": list(map(_write_option, command.options)),
        "argument": list(map(_write_option, command.arguments)),
        "command": [write_command(*each) for each in command.commands.items()],
    }
    return {key: value for key, value in record.items() if value}


def _write_option(option: Option) -> Record:
    counts = ("*" if count >= MANY else str(count) for count in option.takes or ())
    record = {
        "word": option.names,
        "takes": "..".join(dict.fromkeys(counts)),
        "required": option.is_required is not False and _TOKENS[option.is_required],
        "choice": sorted(option.choices or ()),
        "ignores_case": option.ignores_case,
        "hidden": option.is_hidden,
    }
    return {key: value for key, value in record.items() if value}


def read_commands(records: list[Record]) -> dict[str, Command]:
    return {
        each.get("word", ""): Command(
            tuple(map(_read_option, each.get("option", ()))),
            tuple(map(_read_option, each.get("argument", ()))),
            read_commands(each.get("command", [])),
            each.get("unread_options", False),
            each.get("unread_commands", False),
            _ANSWERS[each.get("needs_command", "NO")],
            each.get("abbreviates", False),
            each.get("hidden", False),
            each.get("other_word", ""),
        )
        for each in records
    }


def _read_option(record: Record) -> Option:
    if "word" not in record:
        raise MalformedError("an option or argument has no word")
    takes = None
    if "takes" in record:
        counts = record["takes"].replace("*", str(MANY)).split("..")
        if not all(count.isdecimal() and len(count) <= len(str(MANY)) for count in counts):
            raise MalformedError(f"{record['takes']!r} is no count of words")
        takes = int(counts[0]), int(counts[-1])
    return Option(
        tuple(record["word"]),
        takes,
        _ANSWERS[record.get("required", "NO")],
        tuple(record.get("choice", ())) or None,
        record.get("ignores_case", False),
        record.get("hidden", False),
    )
