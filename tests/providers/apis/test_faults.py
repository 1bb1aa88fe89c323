import json
import time
from email.utils import formatdate

import pytest

from hearhear.engine.errors import Misconfigured, ModelError, OutOfCredit, Refused, RetryLater
from hearhear.providers.apis.endpoints import Endpoint
from hearhear.providers.apis.faults import ContextOverflow, interpret, read_error, retry_after
from hearhear.providers.redaction import redact

ENDPOINT = Endpoint("openai", "m", "http://user:hunter22@host:8000/private/v1", "key-12345")


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [
        (400, {"error": {"message": "Your credit balance is too low."}}, OutOfCredit),
        (429, {"error": "Too many tokens per minute; the context window is fine."}, RetryLater),
        (400, {"error": {"code": "content_filter", "message": "Filtered."}}, Refused),
        (400, [{"error": {"message": "API key not valid."}}], Misconfigured),
        (403, {"detail": "Not in your region."}, Misconfigured),
        (404, "404 page not found", Misconfigured),
        (502, "<html>Bad gateway</html>", RetryLater),
        (503, {"error": {"message": "Loading model: file not found yet"}}, RetryLater),
        (422, {"detail": [{"msg": "Field required"}]}, ModelError),
        (418, None, ModelError),
    ],
)
def test_an_error_response_becomes_one_line_without_the_addresss_secrets(status, body, kind):
    error = interpret(ENDPOINT, read_error(status, body))
    assert type(error) is kind
    assert not any(part in str(error) for part in ("\n", "<html", "hunter22", "private"))


@pytest.mark.parametrize(
    ("message", "tokens"),
    [
        ("This model's maximum context length is 8,192 tokens, but you sent 9000.", 8192),
        ("request (910 tokens) exceeds the available context size (512 tokens)", 512),
        ("Input tokens exceed the configured limit of 272000 tokens (context_length)", 272_000),
        ("the input length exceeds the context length", None),
    ],
)
def test_an_overflow_tells_the_real_size(message, tokens):
    error = interpret(ENDPOINT, read_error(400, {"message": message}))
    assert isinstance(error, ContextOverflow) and error.context_tokens == tokens


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "7"}, 7),
        ({"retry-after": "7", "retry-after-ms": "250"}, 0.25),
        ({"retry-after": "Mon, 01 Jan 2001 00:00:00 GMT"}, 0),
        *(({"retry-after": junk}, None) for junk in ("", "soon", "-3", "nan", "inf")),
    ],
)
def test_retry_after_is_read_in_each_form(headers, seconds):
    assert retry_after(read_error(429, "", headers)) == seconds


def test_retry_after_may_be_a_date():
    headers = {"retry-after": formatdate(time.time() + 3600, usegmt=True)}
    assert 3400 < retry_after(read_error(429, "", headers)) <= 3600


def test_a_key_is_hidden_also_when_escaped_or_starred_out():
    text = "a+b/c=1234 a%2Bb%2Fc%3D1234 sk-proj-ab*****wxyz postgresql://me:pw@db ollama"
    hidden = "[hidden] [hidden] [hidden] postgresql://[hidden]@db ollama"
    assert redact(text, ["a+b/c=1234", "ollama", ""]) == hidden


def from_openrouter(raw):
    return {"error": {"message": "Provider returned error", "metadata": {"raw": raw}}}


@pytest.mark.parametrize(
    ("status", "raw", "kind", "words"),
    [
        (400, "Roles must alternate", ModelError, "Roles must alternate"),
        (502, {"error": {"message": "No GPU is free"}}, RetryLater, "No GPU is free"),
        (429, "m is temporarily rate-limited upstream", RetryLater, "rate-limited upstream"),
        (400, '{"error": {"code": "context_length_exceeded"}}', ContextOverflow, "does not fit"),
        (400, json.dumps({"message": "Bad key-12345"}), ModelError, "error: Bad [hidden]"),
        (400, '{"fault": "Odd shape"}', ModelError, "Odd shape"),
    ],
)
def test_a_gateways_error_tells_the_cause_behind_it(status, raw, kind, words):
    error = interpret(ENDPOINT, read_error(status, from_openrouter(raw)))
    assert type(error) is kind and words in str(error)


TOO_LARGE = "Request too large for m on tokens per min (TPM): Limit 30000, Requested 31538."


@pytest.mark.parametrize(
    ("status", "message", "words"),
    [
        (
            429,
            "Quota exceeded for metric: free_tier_requests, limit: 0, model: m",
            "no quota for m",
        ),
        (429, "Rate limit reached on requests per min. Limit: 0 / min.", "no quota for m"),
        (429, TOO_LARGE, "30,000 tokens a minute"),
        (413, TOO_LARGE.replace("min ", "minute "), "30,000 tokens a minute"),
    ],
)
def test_a_quota_that_no_wait_can_cure_is_named_and_final(status, message, words):
    error = interpret(ENDPOINT, read_error(status, {"message": message}))
    assert not isinstance(error, RetryLater | ContextOverflow) and words in str(error)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"message": "Quota exceeded, limit: 0.5 a second"}, "limiting"),
        ({"message": "On tokens per min (TPM): Limit 6000, Used 5000, Requested 2000"}, "limiting"),
        ({"message": "Quota", "details": [{"quotaId": "RequestsPerDayPerModel"}]}, "daily quota"),
    ],
)
def test_a_quota_that_a_wait_can_cure_is_tried_again(body, words):
    error = interpret(ENDPOINT, read_error(429, body))
    assert type(error) is RetryLater and words in str(error)


def test_a_delay_that_is_no_real_number_is_ignored():
    assert retry_after(read_error(429, {"details": [{"retryDelay": "9" * 400 + "s"}]})) is None
