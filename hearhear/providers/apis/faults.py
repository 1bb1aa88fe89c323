"""Turns a server's error response into one of our errors, with a one-sentence message."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from hearhear.engine.errors import (
    Misconfigured,
    ModelError,
    OutOfCredit,
    Refused,
    RetryLater,
    TooLong,
)
from hearhear.providers.apis.endpoints import Endpoint
from hearhear.providers.redaction import redact

_LONGEST_MESSAGE = 10_000


class RequestAdjusted(ModelError):
    """The server rejected a parameter, which is now dropped or lowered. Retry at once."""


class TimedOut(RetryLater):
    """The reply stalled, or passed its deadline."""


class UnknownModel(Misconfigured):
    """The server has no model of that name."""


class AboveRateLimit(ModelError):
    """One request is larger than the tokens allowed in a minute, so waiting cannot help."""


@dataclass(frozen=True)
class ErrorReply:
    status: int
    message: str
    code: str = ""
    """The error's machine-readable codes, types and parameter, with spaces between."""
    headers: Mapping[str, str] = field(default_factory=dict)

    def says(self, pattern: str) -> bool:
        return re.search(pattern, f"{self.code} {self.message}", re.IGNORECASE) is not None


def read_error(status: int, body: object, headers: Mapping[str, str] | None = None) -> ErrorReply:
    """Read an error body in any of the shapes that servers use."""
    fields = _fields(body)
    layers = [fields]
    # OpenRouter says "Provider returned error", and passes that error on as text or JSON.
    if isinstance(extra := fields.get("metadata"), dict) and (raw := extra.get("raw")):
        with suppress(ValueError, TypeError, RecursionError):
            raw = json.loads(raw)
        layers.append({"detail": raw} | _fields(raw))
    keys = ("code", "type", "status", "param", "details", "n_ctx")
    codes = " ".join(str(layer[key]) for layer in layers for key in keys if layer.get(key))
    messages = (layer.get("message", layer.get("detail")) for layer in layers)
    message = " ".join(": ".join(map(str, filter(None, messages))).split())
    return ErrorReply(status, message[:_LONGEST_MESSAGE], codes[:_LONGEST_MESSAGE], headers or {})


def _fields(body: object) -> dict[str, object]:
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, dict) and body.get("error"):
        body = body["error"]
    if isinstance(body, dict):
        return {key: value for key, value in body.items() if value}
    text = str(body or "")
    return {"message": "" if text.lstrip().startswith("<") else text}


_NO_CREDIT = r"insufficient[_ ](quota|balance|credit)|credit balance|billing_(error|hard)|depleted"
_TOO_LONG = (
    r"context[_ ](length|size|window)|(prompt|input) is too long|input token count"
    r"|request_too_large|too many tokens"
)
_ABOVE_RATE = r"request too large.{0,300}(tokens per min|TPM)"
_FILTERED = r"content[_ ](filter|policy|management)|invalid_prompt"
_BAD_KEY = r"api[_ -]?key[_ ](not valid|invalid|expired)|(invalid|incorrect)[_ ](x-)?api[_ -]?key"
_NO_MODEL = (
    r"model_not_found|DeploymentNotFound|(invalid|unknown|not a valid) model"
    r"|model\b.{0,200}(not found|does not exist)"
)


def interpret(endpoint: Endpoint, fault: ErrorReply) -> ModelError:
    server, status = endpoint.server, fault.status
    if status == 402 or fault.says(_NO_CREDIT):
        return OutOfCredit(f"{server} says that the account is out of credit: add some, and retry.")
    if status == 401 or fault.says(_BAD_KEY):
        if not endpoint.key:
            return Misconfigured(f"{server} wants a key: set {endpoint.key_source}.")
        return Misconfigured(f"{server} rejected the key: check {endpoint.key_source}.")
    if status == 429 or fault.says(_ABOVE_RATE):
        return _rate_limited(endpoint, fault)
    if status == 413 or fault.says(_TOO_LONG):
        return ContextOverflow(endpoint.spec, _stated_context(fault))
    if fault.says(_FILTERED):
        return refused(endpoint.spec)
    if (status < 500 and fault.says(_NO_MODEL)) or (status == 404 and fault.says("model")):
        return unknown_model(endpoint)
    return _by_status(endpoint, fault)


def _rate_limited(endpoint: Endpoint, fault: ErrorReply) -> ModelError:
    server = endpoint.server
    if fault.says(r"\blimit:? 0\b(?!\.\d)"):
        return OutOfCredit(
            f"{server} gives this account no quota for {endpoint.name}: "
            "turn on billing, or choose another model."
        )
    if fault.says(_ABOVE_RATE):
        stated = re.search(r"Limit:? (\d{1,12})", fault.message.replace(",", ""))
        tokens = f"{int(stated[1]):,}" if stated else "only so many"
        return AboveRateLimit(
            f"{server} allows {tokens} tokens a minute, and this one request is larger: "
            "raise that limit, or set HEARHEAR_CONTEXT_TOKENS below it."
        )
    problem = "is limiting how often it may be called"
    if fault.says("per.?day"):
        problem = "says that a daily quota is used up"
    return RetryLater(f"{server} {problem}{_quoted(endpoint, fault)}.", retry_after(fault))


def _by_status(endpoint: Endpoint, fault: ErrorReply) -> ModelError:
    server, status = endpoint.server, fault.status
    # Status 200 is an error inside a stream that began well.
    if status in (200, 408, 409, 425) or status >= 500:
        return RetryLater(f"{server} failed{_quoted(endpoint, fault)}.", retry_after(fault))
    if status in (404, 405) or status < 400:
        problem = "redirects elsewhere" if status < 400 else "has no model API at that path"
        return Misconfigured(f"{server} {problem}: check {endpoint.url_source}.")
    if status == 403:
        return Misconfigured(
            f"{server} denied access{_quoted(endpoint, fault)}: check {endpoint.key_source}."
        )
    return ModelError(f"{server} rejected the request{_quoted(endpoint, fault)}.")


class ContextOverflow(TooLong):
    """`context_tokens` is the context's real size, where the server stated it."""

    def __init__(self, spec: str, context_tokens: int | None) -> None:
        size = f" of {context_tokens:,} tokens" if context_tokens else ""
        super().__init__(
            f"The prompt does not fit {spec}'s context{size}: shorten it, or choose a larger model."
        )
        self.context_tokens = context_tokens


def refused(spec: str) -> Refused:
    return Refused(f"{spec} or its safety filter declined: reword the topic, or change the model.")


def unknown_model(endpoint: Endpoint, suggestion: str = "") -> UnknownModel:
    remedy = f"did you mean {suggestion}?" if suggestion else "check the name."
    if endpoint.provider == "ollama":
        remedy = f"run `ollama pull {endpoint.name}`, or check the name."
    return UnknownModel(f"{endpoint.server} has no model called {endpoint.name}: {remedy}")


def unreachable(endpoint: Endpoint) -> RetryLater:
    if endpoint.official and endpoint.provider != "ollama":
        return RetryLater(f"{endpoint.server} can't be reached: check the network.")
    return RetryLater(
        f"{endpoint.server} can't be reached: check that it is running, "
        f"and that {endpoint.url_source} is right."
    )


def retry_after(fault: ErrorReply) -> float | None:
    """Seconds to wait: from a header, as a number or a date, or from Gemini's error details."""
    for header, scale in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d{1,12}(\.\d+)?", value := fault.headers.get(header, "").strip()):
            return float(value) * scale
    if value:
        from email.utils import mktime_tz, parsedate_tz

        if date := parsedate_tz(value):
            return max(0, mktime_tz(date) - time.time())
    delay = re.search(r"retryDelay\W+(\d{1,12}(?:\.\d+)?)s", fault.code)
    return float(delay[1]) if delay else None


def highest_limit(fault: ErrorReply) -> int | None:
    """The most tokens that the model may write, if the error is that more were asked for."""
    stated = re.search(
        r"max_(?:completion_)?tokens\b.{0,300}?"
        r"(?:at most|less than or equal to|>|\[1,) *`?(\d{3,9})",
        fault.message,
    )
    return int(stated[1]) if stated else None


def _stated_context(fault: ErrorReply) -> int | None:
    stated = re.search(
        r"(?:context (?:length|size|window) (?:is|of)|context size \(|limit of|allowed \(|tokens >)"
        r" ?(\d{3,9})",
        fault.message.replace(",", ""),
    )
    return int(stated[1]) if stated else None


def _quoted(endpoint: Endpoint, fault: ErrorReply) -> str:
    # Redacted before it is shortened: half a key would no longer be recognised.
    text = redact(fault.message, [endpoint.key])
    text = "".join(filter(str.isprintable, text[:200])).rstrip(".")
    status = "" if fault.status == 200 else f"HTTP {fault.status}"
    detail = ": ".join(filter(None, (status, text)))
    return f" ({detail})" if detail else ""
