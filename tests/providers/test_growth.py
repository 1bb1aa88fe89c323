"""Nothing that reads a model's or a server's text slows down faster than the text grows.

The texts are so long that quadratic work would run into the tests' time-out.
"""

import json
import random

import pytest

from hearhear.providers.apis.endpoints import Endpoint
from hearhear.providers.apis.faults import highest_limit, interpret, read_error
from hearhear.providers.redaction import redact
from hearhear.providers.replies.parsing import read_shape
from hearhear.providers.replies.reasoning import opens_unmarked, preview_of, without_reasoning
from tests.providers.samples import MARK, Mark

pytestmark = pytest.mark.timeout(30)

SIZE = 1_000_000


def repeated(start, unit, size=SIZE):
    return start + unit * (size // len(unit))


def mixes(words, seed, count=12):
    """Seeded pairs of a beginning and a unit to repeat after it."""
    rng = random.Random(seed)
    return [
        tuple("".join(rng.choices(words, k=rng.randint(1, 4))) for _ in range(2))
        for _ in range(count)
    ]


TAGS = ["<think>", "</think>", "<think a=", "[THINK]", "<|channel|>", "final", "<response>"]
TAGS += ["`", "```\n", "\n", " ", "{", '"', "<", "<|end|>"]


@pytest.mark.parametrize(
    ("start", "unit"),
    [
        ("", "a<think></think>"),
        ("", "`<think>` "),
        ("```\n", "<think>```"),
        ("`", "<think></think>"),
        ('{"a": "', "<think>"),
        ("", "<response>"),
        *mixes(TAGS, 1),
    ],
)
def test_reasoning_is_removed_in_linear_time(start, unit):
    text = repeated(start, unit, SIZE // 2)
    assert len(without_reasoning(text, in_json=True)) <= len(text)
    assert len(preview_of(text)) <= len(text)
    opens_unmarked(text)


JSON = [*"{}[]:,\"'“” \n\\", "/*", "*/", "//", "a", "1"]


@pytest.mark.parametrize(
    ("start", "unit"),
    [
        ("", "{/*"),
        ("", "{//"),
        ('{"a": "', '"/*'),
        ("{a: '", "'\n//"),
        ("", "{a} {a: ...} "),
        *mixes(JSON, 2),
        *((f'{{"a": {start}', unit) for start, unit in mixes(JSON, 3)),
    ],
)
def test_text_that_is_not_json_is_refused_in_linear_time(start, unit):
    with pytest.raises(ValueError, match=r"\w+ \w+"):
        read_shape(repeated(start, unit, SIZE // 3), Mark, Mark.model_json_schema())


def test_many_different_answers_are_refused_in_linear_time():
    reply = " ".join(json.dumps(MARK | {"why": str(number)}) for number in range(30_000))
    with pytest.raises(ValueError, match="several different answers"):
        read_shape(reply, Mark, Mark.model_json_schema())


ERRORS = ["max_tokens ", "model ", "sk-", "://", "a:", "*", "limit ", "request too large", " ", "9"]


@pytest.mark.parametrize(("start", "unit"), [("", "max_tokens "), ("", "sk-"), *mixes(ERRORS, 4)])
def test_an_error_is_read_in_linear_time(start, unit):
    text = repeated(start, unit)
    fault = read_error(400, {"message": text, "code": text, "metadata": {"raw": text}})
    assert len(str(interpret(Endpoint("openai", "m", "http://host", ""), fault))) < 400
    highest_limit(fault)
    assert redact(text, ["a-long-secret"])
