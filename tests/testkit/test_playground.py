import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
@pytest.mark.parametrize("platform", ["discord", "slack"])
def test_a_contributor_types_a_command_and_reads_the_thread(platform):
    shown = subprocess.run(
        [sys.executable, "-m", "testkit.standins", platform, "--scripted"],
        input="/debate Cats beat dogs rounds:1\nwait\nreact 👎 bob\npress Export\n/verdict\n",
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    assert shown.count("· Opening**") == shown.count("· Closing**") == 2
    assert "**Con · Closing**" in shown and "🟧 Con 1" in shown and ".md]" in shown
