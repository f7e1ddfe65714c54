"""Write again what is generated from the catalogue: most of rules.md, and the schema's rules."""

import json
import re
from pathlib import Path

from semverguard import load_policy
from semverguard.model.rules import RULES
from semverguard.render.rules import render_rule_reference

MARKER = "<!-- The rest is generated: python docs/update_rules.py -->\n\n"
PAGE = Path(__file__).with_name("rules.md")
SCHEMA = Path(__file__).parents[1] / "policies" / "policy.schema.json"


def generated() -> dict[Path, str]:
    written, _ = PAGE.read_text("utf-8").split(MARKER)
    names = ",\n".join(f"        {json.dumps(name)}" for name in RULES)
    listed = re.compile(r'(?<="enum": \[\n)\s*"member-removed",.*?(?=\n\s*\])', re.DOTALL)
    return {
        PAGE: written + MARKER + render_rule_reference(load_policy()),
        SCHEMA: listed.sub(names, SCHEMA.read_text("utf-8")),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
