"""The command lines of the scripts that two releases both have."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from semverguard.model.api import Api, Location
from semverguard.model.doubts import MayBeTaken
from semverguard.model.facts import Change, Fact
from semverguard.model.phrases import Phrase, Said
from semverguard.model.rules import Rule
from semverguard.model.scripts import MANY, UNREAD, Command, Option
from semverguard.model.uses import Run


def script_changes(old: Api, new: Api, symbol: str, package: str) -> Iterator[Change]:
    for name, before in old.scripts.items():
        if name in new.scripts and before != UNREAD:
            for fact, at in _Pair(before, new.scripts[name], name, (name,), False).facts():
                yield Change(fact, symbol, location=at, package=package)


class _Pair(NamedTuple):
    old: Command
    new: Command
    path: str  # As in "tool sync".
    start: tuple[str, ...]  # The words that lead to it, with what the commands above require.
    is_hidden: bool

    def facts(self) -> Iterator[tuple[Fact, Location | None]]:
        old, new = self.old, self.new
        # The same word may now be a subcommand where it was a positional argument, or the reverse.
        if (old.arguments and new.commands and not old.commands and not new.arguments) or (
            old.commands and new.arguments and not new.commands and not old.arguments
        ):
            new = replace(new, has_unread_options=True, has_unread_commands=True, arguments=())
            new = replace(new, needs_command=None)
        pair = self._replace(new=new)
        at = Location(*new.defined_at) if new.defined_at else None
        unseen = []
        for fact in (*pair._commands(), *pair._options(), *pair._arguments()):
            if (fact.rule is Rule.COMMAND_REMOVED and new.has_unread_commands) or (
                fact.rule is Rule.OPTION_REMOVED and new.has_unread_options
            ):
                unseen.append(fact)
            else:
                yield fact, at
        if unseen:
            names = ", ".join(str(fact.said.slot("word")) for fact in unseen)
            said = Phrase.COMMAND_UNREAD(command=self.path, names=names)
            suspected = replace(unseen[0], doubts=(MayBeTaken(self.path),))
            yield Fact(Rule.UNVERIFIABLE, said, _key(self.path), suspected=suspected), at
        for name, before in old.commands.items():
            if (after := _namesake(name, before, new)) and before != UNREAD:
                start = (*self.start, *_words(old), name)
                is_hidden = self.is_hidden or before.is_hidden
                inner = _Pair(before, after, f"{self.path} {name}", start, is_hidden)
                yield from inner.facts()

    def _fact(
        self, rule: Rule, kind: str, word: str, said: Said, run: Run | None = None, detail: str = ""
    ) -> Fact:
        whole = Phrase.OF_COMMAND(kind=kind, word=word, command=self.path, said=said)
        return Fact(rule, whole, _key(f"{self.path} {word}", detail), breaks=run)

    def _added(self, kind: str, word: str) -> Fact:
        return self._fact(Rule.COMMAND_LINE_EXTENDED, kind, word, Phrase.ADDED())

    def _run(self, option: Option | None = None, words: Sequence[str] = ()) -> Run:
        line = (*self.start, *_words(self.old, option, words), *_rest(self.old))
        return Run(line, self.is_hidden or bool(option and option.is_hidden))

    def _commands(self) -> Iterator[Fact]:
        old, new = self.old, self.new
        for name, before in old.commands.items():
            if not _namesake(name, before, new):
                line = (*self.start, *_words(old), name, *_words(before), *_rest(before))
                run = Run(line, self.is_hidden or before.is_hidden)
                yield self._fact(Rule.COMMAND_REMOVED, "command", name, Phrase.REMOVED(), run)
        if new.has_unread_commands or not old.has_unread_commands:  # Else it may only have shown.
            for name, after in new.commands.items():
                if not _namesake(name, after, old):
                    yield self._added("command", name)
        if new.needs_command and old.needs_command is False:
            said = Phrase.NEEDS_COMMAND(command=self.path)
            yield Fact(Rule.OPTION_MADE_REQUIRED, said, _key(self.path), breaks=self._run())

    def _options(self) -> Iterator[Fact]:
        old, new = self.old, self.new
        now = {name: option for option in new.options for name in option.names}
        then = {name: option for option in old.options for name in option.names}
        kept = set()
        for before in old.options:
            found = {name: now.get(name) or _abbreviated(name, new) for name in before.names}
            lost = [name for name, after in found.items() if after is None]
            heirs = {after: name for name, after in sorted(found.items(), reverse=True) if after}
            for name in lost if heirs else [_longest(before)]:  # One finding, if it went whole.
                run = self._run(before, [name, *_values(before)])
                yield self._fact(Rule.OPTION_REMOVED, "option", name, Phrase.REMOVED(), run)
            for after, name in heirs.items():
                kept.add(after)
                yield from self._option(before, after, name)
        for after in new.options:
            fresh = [name for name in after.names if name not in then]
            if after not in kept and after.is_required and not old.has_unread_options:
                said, name = Phrase.ADDED_AS_REQUIRED(), _longest(after)
                yield self._fact(Rule.OPTION_MADE_REQUIRED, "option", name, said, self._run())
            elif fresh and (new.has_unread_options or not old.has_unread_options):
                yield self._added("option", max(fresh, key=len))

    def _option(self, before: Option, after: Option, name: str) -> Iterator[Fact]:
        if after.is_required and before.is_required is False:
            said = Phrase.NOW_REQUIRED()
            yield self._fact(Rule.OPTION_MADE_REQUIRED, "option", name, said, self._run())
        elif before.is_required and after.is_required is False:
            yield self._fact(Rule.COMMAND_LINE_EXTENDED, "option", name, Phrase.NOW_OPTIONAL())
        if before.takes and after.takes:
            (fewest, most), (least, limit) = before.takes, after.takes
            if fewest < least or most > limit:
                count = fewest if fewest < least else max(fewest, limit + 1)
                run = self._run(before, [name, *_values(before, count)])
                said = Phrase.COUNT_REFUSED(count="1 value" if count == 1 else f"{count} values")
                yield self._fact(Rule.OPTION_VALUE_REFUSED, "option", name, said, run)
        yield from self._choices("option", before, after, name, [name])

    def _choices(
        self, kind: str, before: Option, after: Option, name: str, lead: Sequence[str]
    ) -> Iterator[Fact]:
        if before.choices is None or after.choices is None:
            return
        for choice in _lacking(before.choices, after):
            run = self._run(before, [*lead, *[choice] * len(_values(before))])
            said = Phrase.CHOICE_LOST(choice=choice)
            yield self._fact(Rule.OPTION_VALUE_REFUSED, kind, name, said, run, choice)
        for choice in _lacking(after.choices, before):
            said = Phrase.CHOICE_GAINED(choice=choice)
            yield self._fact(Rule.COMMAND_LINE_EXTENDED, kind, name, said, None, choice)

    def _arguments(self) -> Iterator[Fact]:
        """Positional arguments count by place, since nobody types their names."""
        old, new = self.old.arguments, self.new.arguments
        then, now = ([each.takes for each in side if each.takes] for side in (old, new))
        if len(then) < len(old) or len(now) < len(new):
            return
        fewest, most, least, limit = (
            min(sum(takes[end] for takes in side), MANY) for side in (then, now) for end in (0, 1)
        )
        is_old_whole = not self.old.has_unread_options
        if most > limit:
            name = _odd_one(old, new)
            words = _positionals(old, max(fewest, limit + 1))
            run = Run((*self.start, *_words(replace(self.old, arguments=())), *words))
            run = Run((*run.words, *_rest(self.old)), self.is_hidden)
            said = Phrase.REMOVED() if len(new) < len(old) else Phrase.TAKES_FEWER()
            yield self._fact(Rule.OPTION_REMOVED, "argument", name, said, run)
        if least > fewest and is_old_whole:
            said, name = Phrase.NOW_REQUIRED(), _odd_one([e for e in new if _fewest(e)], old)
            yield self._fact(Rule.OPTION_MADE_REQUIRED, "argument", name, said, self._run())
        elif limit > most and is_old_whole:
            yield self._added("argument", _odd_one(new, old))
        elif least < fewest and len(old) == len(new):
            said, name = Phrase.NOW_OPTIONAL(), _odd_one([e for e in old if _fewest(e)], new)
            yield self._fact(Rule.COMMAND_LINE_EXTENDED, "argument", name, said)
        is_aligned = len(old) == len(new) or all(a.names == b.names for a, b in zip(old, new))  # noqa: B905
        for before, after in zip(old, new, strict=False) if is_aligned else ():
            yield from self._choices("argument", before, after, before.names[0], [])


def _key(path: str, choice: str = "") -> str:
    """As in `tool/sync/--format=xml`. A policy's patterns hold neither spaces nor commas."""
    return re.sub(r"[\s,]", "/", f"{path}={choice}" if choice else path)


def _namesake(name: str, command: Command, parent: Command) -> Command | None:
    found = parent.commands.get(name) or parent.commands.get(command.other_name)
    return found or next((c for c in parent.commands.values() if c.other_name == name), None)


def _abbreviated(name: str, command: Command) -> Option | None:
    if not command.abbreviates or len(name) <= len("--"):
        return None
    found = [each for each in command.options for full in each.names if full.startswith(name)]
    return found[0] if len(found) == 1 else None


def _lacking(choices: Sequence[str], option: Option) -> list[str]:
    fold = str.casefold if option.ignores_case else str
    taken = set(map(fold, option.choices or ()))
    return [choice for choice in dict.fromkeys(choices) if fold(choice) not in taken]


def _odd_one(arguments: Sequence[Option], others: Sequence[Option]) -> str:
    same = {(each.names, each.takes) for each in others}
    odd = [each for each in arguments if (each.names, each.takes) not in same]
    return (odd or arguments)[-1].names[0]


def _longest(option: Option) -> str:
    return max(option.names, key=len)


def _fewest(option: Option) -> int:
    return option.takes[0] if option.takes else 1


def _values(option: Option, count: int | None = None) -> list[str]:
    """The word "1" suits a number, a name and a path alike."""
    usual = max(_fewest(option), option.takes != (0, 0))
    return [(option.choices or ("1",))[0]] * (usual if count is None else count)


def _positionals(arguments: Sequence[Option], count: int) -> list[str]:
    spare, words = count - sum(map(_fewest, arguments)), []
    for each in arguments:
        extra = min(spare, each.takes[1] - each.takes[0]) if each.takes else 0
        words += _values(each, _fewest(each) + extra)
        spare -= extra
    return words


def _words(command: Command, used: Option | None = None, given: Sequence[str] = ()) -> list[str]:
    """The least that the command takes, with `given` for the option or argument `used`."""
    first: list[str] = []
    last: list[str] = []  # An option with no fixed count would swallow the positional arguments.
    for each in command.options:
        if each is used or each.is_required:
            words = first if each.takes and each.takes[0] == each.takes[1] else last
            words += given if each is used else [_longest(each), *_values(each)]
    place = next((at for at, each in enumerate(command.arguments) if each is used), -1)
    for at, each in enumerate(command.arguments):
        first += given if at == place else _values(each, None if at < place else _fewest(each))
    return first + last


def _rest(command: Command) -> list[str]:
    """A subcommand, if one is needed."""
    if command.needs_command is False or not command.commands:
        return []
    name, inner = next(iter(command.commands.items()))
    return [name, *_words(inner), *_rest(inner)]
