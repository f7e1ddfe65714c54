"""Write the generated part of rules.md again, from the catalogue and the default policy."""

from pathlib import Path

from semverguard import load_policy
from semverguard.render.rules import render_rule_reference

MARKER = "<!-- The rest is generated: python docs/update_rules.py -->\n\n"

if __name__ == "__main__":
    page = Path(__file__).with_name("rules.md")
    written, _ = page.read_text(encoding="utf-8").split(MARKER)
    page.write_text(written + MARKER + render_rule_reference(load_policy()), encoding="utf-8")
