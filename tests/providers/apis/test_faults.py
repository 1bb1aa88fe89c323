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
