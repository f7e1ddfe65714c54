"""Hold semverguard's and griffe's reports on real releases against the releases themselves.

Each release in libraries.toml is installed from its wheel (this needs `uv`), and both tools
compare each with the next, semverguard in a git repository. The judge shares no code with
either tool. It imports both releases in subprocesses that may not use the network.

Precision. Every major finding, and every breakage of griffe's, is checked by its rule: the name is
gone or left `__all__`, `inspect.signature` shows that very change, the defaults are unequal, and so
on. It is true, false, or unjudgeable: the module does not import here, or run time does not show
enough. Instance attributes are looked for on an instance where a call without arguments makes one,
and otherwise in the bytecode of the methods of the class and its bases; the evidence says which.
Precision is true / (true + false). Findings in test modules are set aside, and so are griffe's
changed attribute values and annotations, which semverguard does not call major.

Recall. Public is what `__all__` lists, or else a name without an underscore that the module defines
or that a package imports from its own distribution; so are modules, and the members that classes
get from the distribution. Tests, type variables and underscore modules are not. Each such name
that vanished counts once for each public path, but not beneath a vanished parent. It is reported if
it is a removal's symbol, among its other names, or beneath it. griffe names definitions, so it is
credited with every alias and subclass that shares one, and its findings may hold under any of them.

Limits. The judge sees one Python on one platform, so it calls a finding about another's branch
false. It trusts `inspect.signature`, and cannot see an old argument that a decorator still accepts.

Installs, run-time facts and griffe's results are kept in the system's temporary folder.
"""

import argparse
import os
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from .releases import libraries
from .study import Study, study
from .tools import TOOLS


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.accuracy",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    names = [library.name for library in libraries()]
    parser.add_argument("--set", choices=("core", "wider", "all"), default="core")
    parser.add_argument(
        "--only", action="append", choices=names, metavar="NAME", help="a library, of any set"
    )
    parser.add_argument("--tool", action="append", choices=TOOLS, help="run this tool alone")
    parser.add_argument(
        "--show",
        action="append",
        choices=TOOLS,
        help="whose false findings and missed names to print (default: semverguard's)",
    )
    parser.add_argument("--verbose", action="store_true", help="print true and unjudgeable too")
    return parser.parse_args()


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} ({part} of {whole})" if whole else "none"


def _column(count: Counter[str]) -> dict[str, object]:
    names = count["reported"] + count["unverifiable"] + count["missed"]
    return {
        "Findings that are true": _share(count["true"], count["true"] + count["false"]),
        "False findings": count["false"],
        "Unjudgeable findings": count["unjudgeable"],
        "Set aside: findings in tests": count["in tests"],
        "Set aside: attribute value changed": count["value-changed"],
        "Set aside: annotation changed": count["annotation-changed"],
        "Vanished names reported as major": _share(count["reported"], names),
        "Vanished names listed only as unverifiable": count["unverifiable"],
        "Vanished definitions in the report, under any name": _share(
            count["definition reported"], count["definition"]
        ),
        "Missed names": count["missed"],
        "Pairs with no report (their names count as missed)": count["no report"],
    }


def _print_totals(total: Study, tools: list[str], library_count: int) -> None:
    facts = total.counts["releases"]
    print(
        f"\n{facts['pairs']} pairs of {library_count} libraries on Python {sys.version.split()[0]}."
        f" {facts['failed']} of {facts['modules']} public modules did not import.\n"
    )
    columns = [_column(total.counts[tool]) for tool in tools]
    print(f"| | {' | '.join(tools)} |\n|---|{'---:|' * len(tools)}")
    for row in columns[0]:
        print(f"| {row} | {' | '.join(str(column[row]) for column in columns)} |")


def main() -> None:
    options = _options()
    tools = options.tool or ["semverguard", "griffe"]
    chosen = [
        library
        for library in libraries()
        if (library.name in options.only if options.only else options.set in (library.set, "all"))
    ]
    total = Study()
    with ThreadPoolExecutor(min(2, os.cpu_count() or 1)) as pool:
        for result in pool.map(partial(study, tools=tools), chosen):
            for note in result.notes:
                wanted = options.verbose or note.outcome not in ("true", "unjudgeable")
                if wanted and note.tool in (options.show or tools[:1]):
                    print(f"{note.outcome.upper()} {note.tool} {note.text}", flush=True)
            for name, count in result.counts.items():
                total.counts[name].update(count)
    _print_totals(total, tools, len(chosen))


if __name__ == "__main__":
    main()
