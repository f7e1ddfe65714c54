"""How code is laid out and commented changes no report. Only directives count."""

import ast
import io
import random
import re
import tokenize
from pathlib import Path

import pytest

from tests.cases import changes_in, parameters

CASES = [
    each
    for folder in ("source", "rules")
    for each in parameters(Path(__file__).parents[1] / folder / "cases")
    if any(name.endswith((".py", ".pyi")) for name in each.values[0].old)
]
DIRECTIVE = re.compile(r"#:|# *type: *ignore")
# `{0}` is any name in the case, such as one that the release has lost.
REMARKS = [
    "we never setattr(self, name, value), nor setattr(cls, {0}, value) or setattr({0}, key, 1)",
    "self.__dict__.update(options) and vars(self).update(options)",
    "globals().update(table), exec(code) and sys.modules[__name__] = other",
    "globals()['{0}'] = 1",
    "the global {0}",
    "module.__getattr__ = find and module.__all__.append(name) and __all__ += more",
    "importlib.import_module(name) or __import__(__name__)",
    "'{0}' is deprecated, so warnings.warn('{0}_', DeprecationWarning)",
    "values['{0}'] = values.pop('other') keeps an alias",
    "class {0}: pass, with f(**kwargs), kwargs, **options and **kw",
    "{0}.shade = 1",
]
DEFINITIONS = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def with_comments(text, chance, remark):
    lines = text.splitlines()
    ends = (tokenize.NEWLINE, tokenize.NL)
    for token in tokens_of(text):
        row = token.start[0] - 1
        if token.type in ends and row < len(lines) and chance.random() < 0.7:
            lines[row] += chance.choice(["  # ", "\n# ", "\n        # "]) + remark()
    return "\n".join([f"# {remark()}", *lines, ""])


def with_docstrings(text, chance, remark):
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, DEFINITIONS) and ast.get_docstring(node) is None:
            node.body.insert(0, ast.Expr(ast.Constant(f"Notes.\n\n  {remark()}\n  {remark()}\n")))
    return ast.unparse(tree)


def unparsed(text, chance, remark):
    return ast.unparse(ast.parse(text))


def with_gaps(text, chance, remark):
    """Any two tokens may stand apart, and in brackets on different lines."""
    pieces, depth, indents, is_first = [], 0, 0, True
    for token in tokens_of(ast.unparse(ast.parse(text))):
        indents += (token.type == tokenize.INDENT) - (token.type == tokenize.DEDENT)
        if token.type == tokenize.NEWLINE:
            pieces.append("\n")
            is_first = True
        elif token.string.strip():
            gaps = [" ", "\n", f" # {remark()}\n"] if depth else [" ", "\t", " \\\n"]
            pieces += "\t" * indents if is_first else chance.choice(gaps), token.string
            depth += (token.string in "([{") - (token.string in ")]}")
            is_first = False
    return "".join(pieces)


def with_semicolons(text, chance, remark):
    """Simple statements share a line, also with the heading above them."""

    def join(node):
        for field in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, field, None), list):
                joined = []
                for each in block:
                    if hasattr(each, "body") or hasattr(each, "cases"):
                        joined.append(each)
                    elif joined and isinstance(joined[-1], ast.Expr):
                        joined[-1].value.id += f"; {ast.unparse(each)}"
                    else:
                        joined.append(ast.Expr(ast.Name(ast.unparse(each))))
                setattr(node, field, joined)

    tree = ast.parse(text)
    for node in list(ast.walk(tree)):
        join(node)
    return ast.unparse(tree)


def with_other_quotes(text, chance, remark):
    """Strings get triple quotes, and names get brackets."""

    class Respeller(ast.NodeTransformer):
        def visit_Constant(self, node):
            is_word = isinstance(node.value, str) and re.fullmatch(r"[\w. ]+", node.value)
            return ast.Name(f'r"""{node.value}"""') if is_word else node

        def visit_Name(self, node):
            return ast.Name(f"({node.id})") if isinstance(node.ctx, ast.Load) else node

        def visit_JoinedStr(self, node):
            return node

        visit_match_case = visit_JoinedStr

    return ast.unparse(Respeller().visit(ast.parse(text)))


def with_other_line_ends(text, chance, remark):
    return "\ufeff" + text.replace("\n", chance.choice(["\r\n", "\r"]))


EDITS = [
    with_comments,
    with_docstrings,
    unparsed,
    with_gaps,
    with_semicolons,
    with_other_quotes,
    with_other_line_ends,
]


def tokens_of(text):
    """An f-string is one token, on any Python."""
    lines, opened = text.splitlines(keepends=True), []
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        kind = tokenize.tok_name[token.type]
        if kind.endswith("STRING_START"):
            opened.append(token.start)
        elif kind.endswith("STRING_END"):
            (row, column), (last_row, last_column) = opened.pop(), token.end
            spanned = "".join([*lines[row - 1 : last_row - 1], lines[last_row - 1][:last_column]])
            if not opened:
                yield token._replace(string=spanned[column:])
        elif not opened:
            yield token


def edited(files, edit, chance, names):
    def remark():
        return chance.choice(REMARKS).format(chance.choice(names))

    result = dict(files)
    for name, text in files.items():
        if name.endswith((".py", ".pyi")) and not DIRECTIVE.search(text):
            try:
                before = ast.dump(ast.parse(text))
            except SyntaxError:
                continue
            result[name] = edit(text, chance, remark)
            is_same_code = ast.dump(ast.parse(result[name].encode())) == before
            assert is_same_code or edit is with_docstrings, result[name]
    return result


@pytest.mark.parametrize("case", CASES)
def test_no_report_depends_on_layout_comments_or_docstrings(case):
    chance = random.Random(case.title)
    lost = re.findall(r"\.(\w+)", " ".join(case.changes))
    names = lost or re.findall(r"\b[A-Za-z]\w*", " ".join(case.old.values())) or ["name"]
    # Each side gets an edit of its own, so that what is unchanged in the case now looks changed.
    edits = chance.sample([*EDITS, with_comments], len(EDITS) + 1)
    for first, second in zip(edits[::2], edits[1::2], strict=True):
        old, new = edited(case.old, first, chance, names), edited(case.new, second, chance, names)
        found = changes_in(case._replace(old=old, new=new))
        assert found == case.changes, (first.__name__, second.__name__, old, new)
