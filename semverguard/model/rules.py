"""The catalogue of rules: what each one means. Their levels live in the policies."""

from enum import StrEnum
from typing import Literal, Self

Section = Literal["Added", "Changed", "Deprecated", "Removed"]
_DOUBTFUL = True


class Rule(StrEnum):
    section: Section  # Its heading in a changelog.
    summary: str
    reason: str
    before: str
    after: str
    doubtful: bool  # It says "cannot tell", so it raises a warning whatever its level.

    def __new__(
        cls,
        name: str,
        section: Section,
        summary: str,
        reason: str,
        before: str,
        after: str,
        doubtful: bool = False,
    ) -> Self:
        rule = str.__new__(cls, name)
        rule._value_ = name
        rule.section, rule.summary, rule.reason = section, summary, reason
        rule.before, rule.after, rule.doubtful = before, after, doubtful
        return rule

    MEMBER_REMOVED = (
        "member-removed",
        "Removed",
        "A public module, class, function or attribute is gone.",
        "Importing or using the name raises. Leaving `__all__` counts: star imports lose it.",
        "def load(): ...\ndef save(): ...",
        "def load(): ...",
    )
    DEPRECATED_MEMBER_REMOVED = (
        "deprecated-member-removed",
        "Removed",
        "A name that was marked as deprecated is gone.",
        "It breaks callers like any removal, but they were warned, and a policy may allow for it.",
        "from warnings import deprecated\n@deprecated('Use dump.')\ndef save(): ...",
        "",
    )
    KIND_CHANGED = (
        "kind-changed",
        "Changed",
        "A name is another kind of thing: a method became a property, say.",
        "Code that calls it, reads it, subclasses it or imports it no longer can.",
        "class Blob:\n    def size(self): ...",
        "class Blob:\n    @property\n    def size(self): ...",
    )
    TYPE_CHANGED = (
        "type-changed",
        "Changed",
        "A constant has a value of another type.",
        "Arithmetic, comparisons and methods that suited the old type fail or give other answers.",
        "NEAREST = 1",
        "NEAREST = 'nearest'",
    )
    PARAMETER_REMOVED = (
        "parameter-removed",
        "Changed",
        "A parameter is gone.",
        "Calls that pass it raise TypeError, or hand the value to the next parameter.",
        "def load(path, mode='r'): ...",
        "def load(path): ...",
    )
    PARAMETER_RENAMED = (
        "parameter-renamed",
        "Changed",
        "A parameter that callers can name has another name.",
        "Calls that pass it by keyword fail.",
        "def load(path): ...",
        "def load(file): ...",
    )
    PARAMETER_MOVED = (
        "parameter-moved",
        "Changed",
        "A parameter changed position, or a new one went in before it or before `*args`.",
        "Positional arguments reach another parameter, often without any error.",
        "def copy(source, target): ...",
        "def copy(target, source): ...",
    )
    PARAMETER_ADDED_REQUIRED = (
        "parameter-added-required",
        "Changed",
        "A new parameter has no default.",
        "No existing call passes it.",
        "def load(path): ...",
        "def load(path, mode): ...",
    )
    PARAMETER_MADE_REQUIRED = (
        "parameter-made-required",
        "Changed",
        "A parameter lost its default.",
        "Calls that leave it out raise TypeError.",
        "def load(path, mode='r'): ...",
        "def load(path, mode): ...",
    )
    PARAMETER_KIND_NARROWED = (
        "parameter-kind-narrowed",
        "Changed",
        "A parameter became keyword-only or positional-only.",
        "Calls that pass it the other way fail.",
        "def load(path, mode='r'): ...",
        "def load(path, *, mode='r'): ...",
    )
    PARAMETER_ABSORBED = (
        "parameter-absorbed",
        "Changed",
        "A named parameter is gone, and `**kwargs` takes its keyword.",
        "Positional calls break, and nothing shows that the keyword still has an effect.",
        "def load(path, mode='r', **options): ...",
        "def load(path, **options): ...",
    )
    VARIADIC_REMOVED = (
        "variadic-removed",
        "Changed",
        "`*args` or `**kwargs` is gone.",
        "Calls with extra arguments raise TypeError.",
        "def log(message, **fields): ...",
        "def log(message): ...",
    )
    DEFAULT_CHANGED = (
        "default-changed",
        "Changed",
        "A default went from one plain value to another, or to None over an unchanged body.",
        "Calls that rely on it still run, and do something else.",
        "def connect(timeout=30): ...",
        "def connect(timeout=5): ...",
    )
    BASE_REMOVED = (
        "base-removed",
        "Changed",
        "A class no longer derives from a public, standard-library or exception class.",
        "`isinstance` checks and `except` clauses stop matching, and inherited members go.",
        "class ParseError(ValueError): ...",
        "class ParseError(Exception): ...",
    )
    ABSTRACT_ADDED = (
        "abstract-added",
        "Changed",
        "An abstract class or a protocol demands one more member.",
        "Existing subclasses cannot be instantiated, and existing implementations do not conform.",
        "import abc\nclass Store(abc.ABC):\n    def close(self): ...",
        "import abc\nclass Store(abc.ABC):\n    @abc.abstractmethod\n    def close(self): ...",
    )
    ATTRIBUTE_MADE_READONLY = (
        "attribute-made-readonly",
        "Changed",
        "An attribute can no longer be assigned: it lost its setter, or the class is frozen.",
        "Assignments raise AttributeError.",
        "class Pool:\n    size = 4",
        "class Pool:\n    @property\n    def size(self): ...",
    )
    CALL_STYLE_CHANGED = (
        "call-style-changed",
        "Changed",
        "A call must be made or consumed differently: awaited, entered, or on an instance.",
        "Callers get a coroutine or a context manager in place of the value, or a TypeError.",
        "def load(): ...",
        "async def load(): ...",
    )
    OVERLOAD_REMOVED = (
        "overload-removed",
        "Changed",
        "A form of call that an overload allowed is no longer offered.",
        "Overloads are the real signature of a function that takes `*args`.",
        "from typing import overload\n@overload\ndef span(stop, /): ...\n"
        "@overload\ndef span(start, stop, /): ...\ndef span(*args): ...",
        "from typing import overload\n@overload\ndef span(stop, /): ...\n"
        "@overload\ndef span(*, size): ...\ndef span(*args, size=0): ...",
    )
    RECORD_CHANGED = (
        "record-changed",
        "Changed",
        "A named tuple has another length, or a TypedDict requires another key.",
        "Unpacking the tuple fails, and existing dictionaries no longer fit the type.",
        "from typing import NamedTuple\nclass Result(NamedTuple):\n    code: int",
        "from typing import NamedTuple\nclass Result(NamedTuple):\n    code: int\n"
        "    error: str = ''",
    )
    CAPABILITY_LOST = (
        "capability-lost",
        "Changed",
        "Instances cannot be hashed any more, or a protocol cannot be used with `isinstance`.",
        "Sets, dictionary keys and run-time checks raise TypeError.",
        "class Key: ...",
        "class Key:\n    def __eq__(self, other): ...",
    )
    ENUM_VALUE_CHANGED = (
        "enum-value-changed",
        "Changed",
        "An enum member has another value.",
        "Stored values, and look-ups by value, find another member or none.",
        "import enum\nclass Side(enum.Enum):\n    LEFT = 1",
        "import enum\nclass Side(enum.Enum):\n    LEFT = 2",
    )
    PROTO_FIELD_CHANGED = (
        "proto-field-changed",
        "Changed",
        "A protocol buffer field has another number, type or label, or is new and required.",
        "Serialised messages, and code that fills the field, no longer fit.",
        "optional int32 size = 1;",
        "optional string size = 1;",
    )
    IMPORT_BROKEN = (
        "import-broken",
        "Changed",
        "A public module that could be imported no longer can.",
        "It raises, imports something that does not ship or is no longer required, or needs a "
        "later Python than the metadata admits. It is reported once, at the cause.",
        "import json",
        "import json\nfrom . import codecs",
    )
    SUBMODULE_UNLOADED = (
        "submodule-unloaded",
        "Changed",
        "A package no longer imports a submodule that it imported by name.",
        "Code that imports only the package no longer finds the submodule on it.",
        "from . import shapes",
        "",
    )
    MEMBER_DISABLED = (
        "member-disabled",
        "Removed",
        "A name stays, but every call of it now raises.",
        "It is a removal in all but name. An abstract stub does not count, and nor does an "
        "exception that is a signal and no error, such as `Exit`.",
        "def save(): return True",
        "def save(): raise RuntimeError('Use dump.')",
    )
    HOOK_CHANGED = (
        "hook-changed",
        "Changed",
        "The library passes a new argument to a method that subclasses must supply.",
        "The users' overrides do not take it, although it is optional in the base.",
        "class Probe:\n    def check(self): raise NotImplementedError\n"
        "    def run(self): self.check()",
        "class Probe:\n    def check(self, deep=False): raise NotImplementedError\n"
        "    def run(self): self.check(deep=True)",
    )
    SLOTS_ADDED = (
        "slots-added",
        "Changed",
        "A class has slots now, so that instances lose their `__dict__` or weak references.",
        "`vars()`, `weakref.ref()` and assigning an attribute of one's own raise.",
        "class Node: ...",
        "class Node:\n    __slots__ = ()",
    )
    SUBCLASSING_BROKEN = (
        "subclassing-broken",
        "Changed",
        "`__init_subclass__` now always raises, or needs another class keyword.",
        "The `class` statements of existing subclasses raise.",
        "class Plugin: ...",
        "class Plugin:\n    def __init_subclass__(cls, *, name): ...",
    )
    RESULT_CHANGED = (
        "result-changed",
        "Changed",
        "A function returns a tuple of another length, or a value of another shape.",
        "Code that unpacks or uses the result fails. A corrected annotation alone does not count.",
        "def split(text): return text[0], text[1:]",
        "def split(text): return text[0], text[1:], len(text)",
    )
    EXTRA_REMOVED = (
        "extra-removed",
        "Removed",
        "An extra is gone. One that neither the docs nor the shipped code ask for does not count.",
        "Installers only warn, so users lose its dependencies and fail at run time.",
        '[project.optional-dependencies]\nyaml = ["pyyaml"]',
        "",
    )
    ENTRY_POINT_REMOVED = (
        "entry-point-removed",
        "Removed",
        "A command or plug-in entry point is gone, leads to nothing, or cannot be imported.",
        "Scripts that run the command fail, and hosts no longer find the plug-in.",
        '[project.scripts]\nserve = "lib:main"',
        "",
    )
    COMMAND_REMOVED = (
        "command-removed",
        "Removed",
        "A subcommand of a console script is gone, or has another name.",
        "Shell scripts and CI jobs that run it fail.",
        "@cli.command()\ndef prune(): ...",
        "@cli.command()\ndef tidy(): ...",
    )
    OPTION_REMOVED = (
        "option-removed",
        "Removed",
        "A console script lost an option, one spelling of an option, or a positional argument.",
        "A command line that has it is refused.",
        'parser.add_argument("-q", "--quiet")',
        'parser.add_argument("--quiet")',
    )
    OPTION_MADE_REQUIRED = (
        "option-made-required",
        "Changed",
        "A console script now requires an option, a positional argument or a subcommand.",
        "A command line that lacks it is refused.",
        'parser.add_argument("--out")',
        'parser.add_argument("--out", required=True)',
    )
    OPTION_VALUE_REFUSED = (
        "option-value-refused",
        "Changed",
        "A console script lost a choice, or an option takes another number of values.",
        "A command line that gives the old values is refused.",
        'parser.add_argument("--format", choices=["json", "xml"])',
        'parser.add_argument("--format", choices=["json"])',
    )
    COMMAND_LINE_EXTENDED = (
        "command-line-extended",
        "Added",
        "A console script has a new subcommand, option, argument or choice, or requires less.",
        "A command line that uses it does not run on the previous release.",
        'parser.add_argument("--quiet")',
        'parser.add_argument("-q", "--quiet")',
    )
    MEMBER_ADDED = (
        "member-added",
        "Added",
        "There is a new public name.",
        "Code that uses it does not run on the previous release.",
        "def load(): ...",
        "def load(): ...\ndef save(): ...",
    )
    PARAMETER_ADDED_OPTIONAL = (
        "parameter-added-optional",
        "Added",
        "A new parameter has a default.",
        "Old calls work as before, and new ones can do more.",
        "def load(path): ...",
        "def load(path, mode='r'): ...",
    )
    PARAMETER_MADE_OPTIONAL = (
        "parameter-made-optional",
        "Changed",
        "A parameter gained a default, or a TypedDict's key became optional.",
        "Callers may now leave it out.",
        "def load(path, mode): ...",
        "def load(path, mode='r'): ...",
    )
    PARAMETER_KIND_WIDENED = (
        "parameter-kind-widened",
        "Changed",
        "A keyword-only or positional-only parameter can be passed both ways.",
        "Old calls work as before, and there is a new way to call.",
        "def load(path, *, mode='r'): ...",
        "def load(path, mode='r'): ...",
    )
    VARIADIC_ADDED = (
        "variadic-added",
        "Added",
        "A function takes `*args` or `**kwargs` too.",
        "Calls that raised TypeError are now accepted.",
        "def log(message): ...",
        "def log(message, **fields): ...",
    )
    BASE_ADDED = (
        "base-added",
        "Changed",
        "A class derives from one more public or standard-library class.",
        "More `isinstance` checks and `except` clauses match.",
        "class ParseError(Exception): ...",
        "class ParseError(ValueError): ...",
    )
    ATTRIBUTE_MADE_WRITABLE = (
        "attribute-made-writable",
        "Changed",
        "A read-only attribute can be assigned.",
        "Assignments that raised now work.",
        "class Pool:\n    @property\n    def size(self): ...",
        "class Pool:\n    size = 4",
    )
    CALL_STYLE_WIDENED = (
        "call-style-widened",
        "Changed",
        "A function became a class with the same call, or a method needs no instance any more.",
        "Old calls work as before, and there is a new way to use it.",
        "class Checker:\n    def valid(self, text): ...",
        "class Checker:\n    @staticmethod\n    def valid(text): ...",
    )
    OVERLOAD_ADDED = (
        "overload-added",
        "Added",
        "An overload offers a new form of call.",
        "Calls in that form do not work on the previous release.",
        "from typing import overload\n@overload\ndef span(): ...\n"
        "@overload\ndef span(stop, /): ...\ndef span(*args): ...",
        "from typing import overload\n@overload\ndef span(): ...\n"
        "@overload\ndef span(stop, /): ...\n@overload\ndef span(start, stop, /): ...\n"
        "def span(*args): ...",
    )
    DEPRECATED = (
        "deprecated",
        "Deprecated",
        "A name or a parameter is newly marked as deprecated.",
        "It still works. Semantic Versioning asks for a minor release, so that users take note.",
        "def save(): ...",
        "from warnings import deprecated\n@deprecated('Use dump.')\ndef save(): ...",
    )
    EXCEPTION_CHANGED = (
        "exception-changed",
        "Changed",
        "The same `raise` has another class, which a handler for the old one does not catch.",
        "Callers who handle the error now meet it. Most such errors mark a caller's own mistake.",
        "def load(path):\n    if not path: raise TypeError('No path.')",
        "def load(path):\n    if not path: raise ValueError('No path.')",
    )
    MEMBER_UNLISTED = (
        "member-unlisted",
        "Changed",
        "A module got its first `__all__`, which leaves out a name that can still be imported.",
        "The name is no longer promised, though only star imports lose it today.",
        "def load(): ...\ndef helper(): ...",
        "__all__ = ['load']\ndef load(): ...\ndef helper(): ...",
    )
    ANNOTATION_INCOMPATIBLE = (
        "annotation-incompatible",
        "Changed",
        "A parameter's type is provably narrower, or a result's provably wider.",
        "Callers still run, but their type checks fail.",
        "def load(path: str | bytes): ...",
        "def load(path: str): ...",
    )
    PYTHON_REQUIREMENT_RAISED = (
        "python-requirement-raised",
        "Changed",
        "`requires-python` shuts out a version that it allowed.",
        "Users of that Python cannot upgrade. Installers keep them on the old release.",
        'requires-python = ">=3.9"',
        'requires-python = ">=3.11"',
    )
    TYPING_MARKER_REMOVED = (
        "typing-marker-removed",
        "Removed",
        "A package no longer ships `py.typed`.",
        "The code runs as before, but type checkers no longer read its annotations.",
        "# lib/py.typed is shipped.",
        "# It is not.",
    )
    MADE_FINAL = (
        "made-final",
        "Changed",
        "A class or method is now marked `@final`.",
        "Subclasses still run, but no longer pass a type checker.",
        "class Store: ...",
        "from typing import final\n@final\nclass Store: ...",
    )
    DISTRIBUTION_EXTENDED = (
        "distribution-extended",
        "Added",
        "There is a new extra, entry point or `py.typed`.",
        "It adds nothing to the API itself, and belongs in the changelog.",
        "",
        '[project.scripts]\nserve = "lib:main"',
    )
    REQUIREMENT_CHANGED = (
        "requirement-changed",
        "Changed",
        "A requirement is added, dropped, narrowed or moved to an extra.",
        "The API is the same, but users get other distributions, which may clash with their own.",
        'dependencies = ["pyyaml>=5"]',
        'dependencies = ["pyyaml>=6"]',
    )
    DEFAULT_DEFERRED = (
        "default-deferred",
        "Changed",
        "A default changed to or from None, a sentinel or an expression that cannot be evaluated.",
        "The function most often works out the same value inside, which a signature cannot show.",
        "def connect(timeout=30): ...",
        "def connect(timeout=None): ...",
        _DOUBTFUL,
    )
    VALUE_CHANGED = (
        "value-changed",
        "Changed",
        "A constant has another value of the same type.",
        "Code that uses the name follows along.",
        "MAX_SIZE = 100",
        "MAX_SIZE = 200",
    )
    ANNOTATION_CHANGED = (
        "annotation-changed",
        "Changed",
        "A type annotation changed, in a way that is not provably incompatible.",
        "Nothing changes at run time.",
        "def load(path: str): ...",
        "def load(path: str | bytes): ...",
    )
    SIGNATURE_HIDDEN = (
        "signature-hidden",
        "Changed",
        "A signature became unknown, or bare `*args, **kwargs`.",
        "A wrapper most often forwards everything, but a break behind it would go unseen.",
        "def load(path): ...",
        "def load(*args, **kwargs): ...",
        _DOUBTFUL,
    )
    SIGNATURE_REVEALED = (
        "signature-revealed",
        "Changed",
        "A signature that was unknown, or bare `*args, **kwargs`, is spelled out.",
        "It most often says what was true before, but there is nothing to compare it with.",
        "def load(*args, **kwargs): ...",
        "def load(path): ...",
        _DOUBTFUL,
    )
    UNVERIFIABLE = (
        "unverifiable",
        "Changed",
        "A name is no longer visible, but dynamic code or a third party's class may supply it.",
        "Only running the code could tell.",
        "def load(): ...",
        "from ._plugins import find as _find\ndef __getattr__(name): return _find(name)",
        _DOUBTFUL,
    )
    COVERAGE_LOST = (
        "coverage-lost",
        "Changed",
        "A golden file is gone while its parent still lists the module or class.",
        "The name exists, but what it holds is no longer checked.",
        "lib.pbtxt lists io\nlib.io.pbtxt",
        "lib.pbtxt lists io",
        _DOUBTFUL,
    )


RULES = {rule.value: rule for rule in Rule}
REMOVALS = (Rule.MEMBER_REMOVED, Rule.DEPRECATED_MEMBER_REMOVED)
# Their witness is a command line, and not Python.
OF_SCRIPTS = (
    Rule.COMMAND_REMOVED,
    Rule.OPTION_REMOVED,
    Rule.OPTION_MADE_REQUIRED,
    Rule.OPTION_VALUE_REFUSED,
    Rule.COMMAND_LINE_EXTENDED,
)
# These are told under the distribution's name, which may be a package's too, but concern nothing
# in that package.
OF_DISTRIBUTION = (
    *OF_SCRIPTS,
    Rule.PYTHON_REQUIREMENT_RAISED,
    Rule.EXTRA_REMOVED,
    Rule.ENTRY_POINT_REMOVED,
    Rule.TYPING_MARKER_REMOVED,
    Rule.DISTRIBUTION_EXTENDED,
    Rule.REQUIREMENT_CHANGED,
)
# These concern only those who derive from a class.
FOR_HEIRS = (Rule.ABSTRACT_ADDED, Rule.HOOK_CHANGED, Rule.SUBCLASSING_BROKEN, Rule.MADE_FINAL)
