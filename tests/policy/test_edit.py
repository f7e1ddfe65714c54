import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semverguard.errors import SemverguardError
from semverguard.policy.edit import with_waivers
from semverguard.policy.load import load_policy

ENTRY = {"symbol": "lib.new", "rule": "member-removed", "reason": "No use."}
ADDED = '  - symbol: lib.new\n    rule: member-removed\n    reason: "No use."\n'
FLOW = "{symbol: lib.old, rule: member-removed, reason: Old}"
BLOCK = "symbol: lib.old\n{0}rule: member-removed\n{0}reason: Old"
LISTED = "waivers:\n  - " + BLOCK.format("    ")


def edited(text, entry=ENTRY):
    return with_waivers(text.encode(), "p.yaml", [entry]).decode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "waivers:\n" + ADDED),
        ("# Only this", "# Only this\nwaivers:\n" + ADDED),
        ("ignore: [a]  # é\n# End\n", "ignore: [a]  # é\n# End\n\nwaivers:\n" + ADDED),
        ("Waivers:  # Few\nignore: []\n", f"Waivers:  # Few\n{ADDED}ignore: []\n"),
        ("waivers: []  # Few\n", "waivers:  # Few\n" + ADDED),
        (
            LISTED + "  # Why\n\n# Next\nignore: []",
            f"{LISTED}  # Why\n{ADDED}\n# Next\nignore: []",
        ),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_comments_line_ends_and_the_byte_order_mark_stay(before, after, newline, mark):
    newline = newline if "\n" in before else "\n"
    assert edited(mark + before.replace("\n", newline)) == mark + after.replace("\n", newline)


@pytest.mark.parametrize(
    "text",
    [
        "---\n# C\n",
        "---\nignore: [a] # C\n...\n",
        "  ignore: [a] # C\n",
        "{} # C",
        "{ignore: [a],} # C",
        "{waivers: } # C",
        "waivers: ~ # C",
        "waivers:\t[]\t# C",
        "waivers: [ # C\n  ]\n",
        f'{{"waivers": [{FLOW}]}} # C',
        f"waivers: [\n  {FLOW}, # C\n]\n",
        f"waivers: {FLOW} # C\n",
        f"waivers:\n  - {FLOW} # C",
        "waivers:\n- " + BLOCK.format("  ") + " # C\nignore: []\n",
        "waivers:\n  " + BLOCK.format("  ") + " # C\nignore: []\n",
        "waivers:\r  " + BLOCK.format("  ").replace("\n", "\r") + " # C",
        LISTED.replace("Old", "| # C\n      Old\n\n      still\n\n") + "ignore: []\n",
        LISTED.replace("Old", "> # C\n      Old"),
    ],
)
def test_every_layout_gets_its_waiver(text, tmp_path):
    (tmp_path / "p.yaml").write_bytes(edited(text).encode())
    symbols = [waiver.symbol for waiver in load_policy(tmp_path / "p.yaml").waivers]
    assert symbols == ["lib.old"] * ("lib.old" in text) + ["lib.new"]
    assert "# C" in edited(text)


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.text(min_size=1).map(str.strip).filter(bool) | st.sampled_from(["null", "NULL", "~"]))
def test_any_reason_is_one_line_of_the_file(reason):
    # with_waivers reads its result back, and raises unless the reason is the same.
    assert len(edited("", ENTRY | {"reason": reason}).splitlines()) == 4


def test_what_cannot_be_edited_safely_is_refused():
    with pytest.raises(SemverguardError, match="not UTF-8"):
        with_waivers("ignore: []".encode("utf-16"), "p.yaml", [ENTRY])
    with pytest.raises(SemverguardError, match="waivers cannot be added"):
        edited("ignore: []\n---\n")
