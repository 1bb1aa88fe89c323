"""Schemathesis looks for a request that the API answers with a 5xx, or against its own schema."""

import os
import sys
from pathlib import Path

import httpx2
import pytest

from testkit.standins.models import ModelStandin
from tests.adapters.web.process import output_of, served
from tests.adapters.web.site import DEBATES, TOPIC

ROOT = Path(__file__).parents[3]


@pytest.mark.slow
@pytest.mark.timeout(1200)
async def test_no_generated_request_is_answered_with_a_server_error():
    async with (
        ModelStandin(key=None, record=False) as model,
        served([sys.executable, "-m", "hearhear"], os.environ | model.env) as address,
        httpx2.AsyncClient(base_url=address, timeout=120) as http,
    ):
        bodies = [{}, {"format": "judged"}, {"play": "pro"}, {"format": "refine"}]
        started = [await http.post(DEBATES, json={"topic": TOPIC} | body) for body in bodies]
        report = await output_of(
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{address}/openapi.json"),
            *("--checks", "not_a_server_error,status_code_conformance,response_schema_conformance"),
            *("--phases", "examples,coverage,fuzzing", "--max-examples", "30", "--seed", "6"),
            *("--exclude-path-regex", "/files/"),  # Each request there starts a process.
            *("--request-timeout", "120", "--suppress-health-check", "all", "--no-color"),
            env=os.environ
            | {
                "PYTHONPATH": str(ROOT),
                "SCHEMATHESIS_HOOKS": "tests.adapters.web.schema_hooks",
                "STANDIN_URL": model.url,
                "DEBATE_IDS": " ".join(answer.json()["id"] for answer in started),
            },
        )
        print(report)
        held = (await http.get(DEBATES, params={"limit": 100})).json()["debates"]
    assert len(held) > len(bodies) + 5  # Generated requests got as far as the engine.
