import ast
import os
import re
import subprocess
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from testkit.standins.models import ModelStandin
from tests.adapters.web.process import output_of, served
from tests.docs.examples import examples

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SERVER = re.compile(r"(?:http://)?(?:127\.0\.0\.1|localhost):8000")

# The real ./run would install packages first; tests/scripts covers that.
RUN = """#!/bin/sh
case $1 in
    test | lint | docs | lock) echo "Mark this block as not run." >&2; exit 1 ;;
    python) exec "$@" ;;
    *) exec hearhear "$@" ;;
esac
"""


def examples_in(page):
    return list(examples(page.read_text("utf-8")))


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def test_only_a_mark_with_a_reason_keeps_a_block_from_running():
    page = """
```python
1
```
<!-- not run: needs an account -->
```sh
2
```
<!-- not run: -->
```sh
3
```
<!-- file: a.toml -->
```toml
4
```
1. In a list:
   ```console
   $ 5
   its output
   ```
"""
    found = list(examples(page))
    assert [example.code.strip() for example in found if example.runs] == ["1", "3", "5"]
    assert found[3].file == "a.toml"


@each(PAGES)
def test_even_the_examples_that_cannot_run_here_parse(page):
    for example in examples_in(page):
        if example.language == "python":
            compile(example.code, page.name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        elif example.language == "shell":
            subprocess.run(["bash", "-n"], input=example.code, text=True, check=True)


@pytest.mark.slow
@pytest.mark.timeout(900)
@each([page for page in PAGES if any(example.runs for example in examples_in(page))])
async def test_the_examples_run(page, tmp_path):
    found = examples_in(page)
    for example in found:
        elsewhere = example.runs and re.search(r"\w+://\S+", SERVER.sub("", example.code))
        assert not elsewhere, f"Line {example.line} names {elsewhere[0]}: mark it as not run."
    (tmp_path / "run").write_text(RUN)
    (tmp_path / "run").chmod(0o755)
    async with AsyncExitStack() as stack:
        env = environment(await stack.enter_async_context(ModelStandin(key=None)))
        address = ""
        if any(example.runs and SERVER.search(example.code) for example in found):
            address = await stack.enter_async_context(served(["hearhear"], env))
        for example in found:
            code = SERVER.sub(address, example.code)
            if example.file:
                (tmp_path / example.file).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / example.file).write_text(code, "utf-8")
            elif example.runs and example.language == "python":
                await output_of(sys.executable, "-c", code, env=env)
            elif example.runs:
                await output_of("bash", "-e", "-o", "pipefail", "-c", code, env=env)


def environment(model):
    """Every provider is the stand-in. So is the proxy, which refuses all else."""
    env = dict(os.environ)
    for api in ("azure", "gemini", "anthropic", "ollama", "openai"):
        env |= model.env_for(api)
    for name in ("http_proxy", "https_proxy", "all_proxy", "hf_endpoint"):
        env |= dict.fromkeys((name, name.upper()), model.url)
    return env | {
        **dict.fromkeys(("AZURE_OPENAI_CHAT_DEPLOYMENT_NAME", "OLLAMA_MODEL"), "standin"),
        **dict.fromkeys(("no_proxy", "NO_PROXY"), "127.0.0.1"),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}",
        "PYTHONPATH": str(ROOT),
    }
