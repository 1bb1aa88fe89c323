import io
import time

from hearhear.adapters.terminal.display.colour import ColourScreen
from hearhear.adapters.terminal.display.screen import Screen


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_piped_download_reports_each_tenth_on_standard_error(capsys):
    out = io.StringIO()
    screen = Screen(out)
    for done in range(1001):
        screen.download("Downloading it", done, 1000)
    assert capsys.readouterr().err.splitlines() == [
        f"Downloading it: {share}%" for share in range(0, 101, 10)
    ]
    assert out.getvalue() == ""


def test_a_download_on_a_terminal_draws_a_bar(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    terminal = Terminal()
    screen = ColourScreen(terminal)
    screen.busy("Getting ready")
    screen.download("Downloading it", 42, 100)
    deadline = time.monotonic() + 60
    while "42%" not in terminal.getvalue() and time.monotonic() < deadline:
        time.sleep(0.02)
    screen.idle()
    assert all(part in terminal.getvalue() for part in ("Downloading it", "42%"))
