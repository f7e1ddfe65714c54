import io

import pytest

from semverguard.cli import output


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "quiet_seconds", "is_drawn"),
    [(Terminal, 0, True), (Terminal, 3600, False), (io.StringIO, 0, False)],
)
def test_progress_is_for_long_work_on_a_terminal(monkeypatch, stream, quiet_seconds, is_drawn):
    screen = stream()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setattr(output, "_QUIET_SECONDS", quiet_seconds)
    with output.progress("Reading") as advance:
        for done in range(5) if advance else ():
            advance(done, 4)
    assert ("50%" in screen.getvalue(), screen.getvalue() != "") == (is_drawn, is_drawn)
