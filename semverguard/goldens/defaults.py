"""Default values, which TensorFlow's generator records as `str(value)`."""

import ast
import re
import warnings
from functools import lru_cache

_MAX_LITERAL = 10_000  # Longer text is compared as it is spelled.
_WORD = re.compile(r"[A-Za-z_]\w*")
_PYTHON_2_LONG = re.compile(r"""('(?>[^'\\]|\\.)*+'|"(?>[^"\\]|\\.)*+")|\b(\d++)L\b""")
_PYTHON_2_SET = re.compile(r"set\(\[(.*)\]\)")
_FLOAT_CALL = re.compile(r"float\('(-?inf|nan)'\)")
_ENUM = re.compile(r"(_?[A-Z]\w*+\.[A-Z][A-Z0-9_]*+)|<(\w++\.\w++)(?:: .*)?>")
_OBJECT = re.compile(
    r"<(?:class|type|enum|function|built-in|bound method|module) .*>|_?[A-Z]\w*+\(.*\)", re.DOTALL
)
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_MODULE_PATH = re.compile(r"(?<=[<'])(?>\w++\.)++")
_NOT_A_LITERAL = object()


@lru_cache(maxsize=4096)
def read_default(text: str) -> str:
    """The model's spelling of a recorded default."""
    if text in ("None", "True", "False"):
        return text
    if _WORD.fullmatch(text):
        return repr(text)
    if (value := _literal(text)) is not _NOT_A_LITERAL:
        return _stable_repr(value)
    if match := _FLOAT_CALL.fullmatch(text):
        return repr(match[1])
    if match := _ENUM.fullmatch(text):
        return f"<{match[1] or match[2]}>"
    text = _ADDRESS.sub(" instance", text)
    if " instance>" in text or _OBJECT.fullmatch(text):
        # Modules move and Python 2 says "type", but the object stays the same.
        return _MODULE_PATH.sub("", text.replace("<type '", "<class '"))
    return repr(text)


@lru_cache(maxsize=4096)
def write_default(default: str) -> str:
    """What TensorFlow's generator would record, as near as the model knows."""
    if (value := _literal(default)) is not _NOT_A_LITERAL:
        return value if isinstance(value, str) else default
    if match := _FLOAT_CALL.fullmatch(default):
        return match[1]
    if (match := _ENUM.fullmatch(default)) and match[2]:
        return match[2] if _ENUM.fullmatch(match[2]) else default
    return default if read_default(default) == default else f"<{default} instance>"


def _literal(text: str) -> object:
    if len(text) > _MAX_LITERAL or text != text.strip():
        return _NOT_A_LITERAL
    if match := _PYTHON_2_SET.fullmatch(text):
        text = f"{{{match[1]}}}" if match[1] else "set()"
    try:
        with warnings.catch_warnings(action="ignore"):  # Of unknown escapes.
            value = ast.literal_eval(_PYTHON_2_LONG.sub(lambda m: m[1] or m[2], text))
        # A number may be too large to print, or to print as a literal.
        ast.literal_eval(repr(value))
    except (ValueError, TypeError, SyntaxError, OverflowError, MemoryError, RecursionError):
        return _NOT_A_LITERAL
    return value


def _stable_repr(value: object) -> str:
    if isinstance(value, set) and value:
        return "{" + ", ".join(sorted(map(repr, value))) + "}"
    return repr(value)
