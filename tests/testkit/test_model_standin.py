"""Other tests and the benchmarks rely on these properties of the stand-in."""

import asyncio
import json
import random
import sys
from pathlib import Path

import httpx2
import jsonschema
import pytest

from hearhear.providers.calls.pool import ModelPool
from hearhear.settings import Settings
from testkit.standins.replies import default_reply, instance
from tests.providers.samples import REQUEST, Mark

TREE = {"type": "object", "properties": {"next": {"anyOf": [{"$ref": "#"}, {"type": "null"}]}}}


@pytest.mark.parametrize(
    "schema",
    [
        Mark.model_json_schema(),
        TREE,
        {},
        {"type": "integer", "exclusiveMinimum": 3, "maximum": 20, "multipleOf": 5},
        {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1},
        {"type": ["integer", "null"], "maximum": -4},
        {"type": "string", "minLength": 200, "maxLength": 210},
        {"type": "string", "pattern": r"^(S|E)\d{2}-[^\sa-z]+$", "maxLength": 8},
        {"type": "array", "prefixItems": [{"const": 1}, {"type": "boolean"}], "maxItems": 2},
        {"type": "array", "items": {"enum": list("abc")}, "minItems": 3, "uniqueItems": True},
        {"type": "object", "additionalProperties": {"type": "integer"}, "minProperties": 2},
        {"allOf": [{"properties": {"a": {"type": "null"}}}], "required": ["a", "b"]},
    ],
)
def test_default_json_fits_the_schema(schema):
    validator = jsonschema.Draft202012Validator(schema)
    for seed in range(20):
        validator.validate(instance(schema, random.Random(seed)))


def test_default_speeches_end_whole_and_share_few_phrases():
    speeches = [default_reply(f"Prompt {number}", characters=900) for number in range(40)]
    assert all(840 < len(speech) <= 900 and speech.endswith(".") for speech in speeches)
    phrases = [set(zip(*(s.split()[n:] for n in range(3)), strict=False)) for s in speeches]
    assert max(len(a & b) / len(a) for a in phrases for b in phrases if a is not b) < 0.1


async def test_the_standin_runs_as_its_own_process():
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "testkit.standins.models", "--characters", "900"),
        cwd=Path(__file__).parents[2],
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        served = json.loads(await process.stdout.readline())
        pool = ModelPool(Settings(**{name.lower(): v for name, v in served["env"].items()}))
        assert len((await pool.caller().write("openai:standin", REQUEST)).text) > 840
        await pool.close()
        async with httpx2.AsyncClient() as client:
            assert (await client.get(f"{served['url']}/stats")).json()["calls"] == 1
    finally:
        process.terminate()
        await process.wait()
