import subprocess
import sys
from pathlib import Path

from tests.support import run

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_bundled_goldens_are_fresh():
    assert run(EXAMPLES / "tidetable", "snapshot", "--check").code == 0


def test_the_demo_shows_a_refusal():
    demo = EXAMPLES / "demo.py"
    done = subprocess.run([sys.executable, demo], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    for said in ("goldens", "start was inserted before hours", "FAIL", "Release 2.0.0"):
        assert said in done.stdout
