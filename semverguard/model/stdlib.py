"""Telling the standard library's names, alike on whichever Python runs us."""

import builtins
import sys

# Only some supported Pythons have these. Left out, an API reads the same on all of them.
_COME_AND_GONE = """
    aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils imghdr
    imp lib2to3 mailcap msilib nis nntplib ossaudiodev pipes profiling smtpd sndhdr spwd sre_compile
    sre_constants sre_parse sunau telnetlib uu xdrlib
"""
BUILT_IN = frozenset(dir(builtins))
_MODULES = sys.stdlib_module_names.difference(_COME_AND_GONE.split())


def is_stdlib(name: str) -> bool:
    """Whether a dotted name, or a bare built-in one, belongs to the standard library."""
    top, dot, _ = name.partition(".")
    return top in _MODULES if dot else hasattr(builtins, name)
