import subprocess
import sys

import pytest

from hearhear.adapters.terminal.logs import Redactor

NOISY_PROGRAM = """
import logging, sys, threading, warnings
from hearhear.adapters.terminal.logs import start_logging

secret = sys.argv[1]
start_logging().hide([secret])
library = logging.getLogger("some.library")
library.warning("argument %s", secret)
library.warning("too few %s %s", secret)
library.warning("topic: %s", "Cats\\nERROR forged \\x1b[2J")
warnings.warn(f"warned {secret}")
thread = threading.Thread(target=int, args=[secret])
thread.start()
thread.join()
raise RuntimeError("outer") from ValueError(f"cause {secret}")
"""


def test_no_record_warning_or_traceback_holds_a_secret(pytestconfig):
    command = [sys.executable, "-c", NOISY_PROGRAM, "hunter2hunter2"]
    log = subprocess.run(command, capture_output=True, text=True, cwd=pytestconfig.rootpath).stderr
    assert "hunter2" not in log
    for expected in ("argument [hidden]", "warned [hidden]", "10: '[hidden]'", "cause [hidden]"):
        assert expected in log
    assert "some.library wrote a faulty record" in log
    assert "\n    ERROR forged [2J" in log


@pytest.mark.parametrize(
    "line",
    [
        "POST https://discord.com/api/v10/webhooks/123/s3cr3t-s3cr3t?wait=true",
        "POST /interactions/123/s3cr3t-s3cr3t/callback",
        "https://hooks.slack.com/commands/T1/2/s3cr3t",
        "wss://wss.slack.com/link/?ticket=s3cr3t&app_id=1",
        "{'token': 'xoxb-1234-s3cr3t'}",
        "Authorization: Bearer s3cr3t-s3cr3t",
    ],
)
def test_secrets_that_a_platform_hands_out_are_hidden(line):
    assert "s3cr3t" not in Redactor().redact(line)
