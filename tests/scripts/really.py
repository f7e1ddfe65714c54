"""Running a script's source with the real argparse, click or typer."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

from semverguard.source.reader import SourceReader
from tests.cases import tree_of

PROJECT = '[project]\nname = "lib"\nversion = "1"\nscripts = {tool = "lib._cli:main"}\n'


def api_with(source, **modules):
    files = {f"lib/{name.replace('__', '/')}.py": text for name, text in modules.items()}
    files |= {"pyproject.toml": PROJECT, "lib/__init__.py": "", "lib/_cli.py": source}
    return SourceReader().read([tree_of(files)])[0].listed


def acceptor(source):
    """A function that tells whether the script takes a command line."""
    names = {"__name__": "tool"}
    exec(source, names)

    def accepts(words):
        output = io.StringIO()
        with (
            patch.object(sys, "argv", list(words)),
            redirect_stdout(output),
            redirect_stderr(output),
        ):
            try:
                names["main"]()
            except SystemExit as stop:
                return not stop.code
        return True

    return accepts
