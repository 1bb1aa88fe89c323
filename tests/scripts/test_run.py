"""`./run` in a copy of the checkout, with the real installer."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_an_interrupted_set_up_is_finished_by_the_next_run(pytestconfig, tmp_path):
    root, copy = pytestconfig.rootpath, tmp_path / "a checkout"
    for folder in ("hearhear", "scripts"):
        shutil.copytree(root / folder, copy / folder)
    for file in ("run", "pyproject.toml", "requirements.lock", "README.md", "LICENSE"):
        shutil.copy(root / file, copy)
    command = [copy / "run", "formats", "--json"]
    options = {"env": {**os.environ, "PYTHON": sys.executable}, "text": True}

    first = subprocess.Popen(command, start_new_session=True, **options)
    while not any(copy.glob(".cache/venv/lib/*/site-packages/a*.dist-info")):
        assert first.poll() is None
        time.sleep(0.005)
    os.killpg(first.pid, signal.SIGKILL)
    first.wait()

    second = subprocess.run(command, capture_output=True, **options)
    assert second.returncode == 0, second.stderr
    assert "standard" in [each["name"] for each in json.loads(second.stdout)]
    third = subprocess.run(command, capture_output=True, **options)
    assert (third.stdout, third.stderr) == (second.stdout, "")


def test_an_old_python_is_refused_with_the_remedy(pytestconfig):
    env = {**os.environ, "PYTHON": "false"}
    ran = subprocess.run([pytestconfig.rootpath / "run", "test"], env=env, capture_output=True)
    assert ran.returncode == 1
    assert b"Python 3.11 or later" in ran.stderr
