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
from hearhear.i18n import N_, _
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
        return OutOfCredit(
            _(
                "{server} says that the account is out of credit: add some, and retry.",
                server=server,
            )
        )
    if status == 401 or fault.says(_BAD_KEY):
        if not endpoint.key:
            return Misconfigured(
                _(
                    "{server} wants a key: set {setting}.",
                    setting=endpoint.key_source,
                    server=server,
                )
            )
        return Misconfigured(
            _(
                "{server} rejected the key: check {setting}.",
                setting=endpoint.key_source,
                server=server,
            )
        )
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
            _(
                "{server} gives this account no quota for {model}: turn on billing, or choose "
                "another model.",
                model=endpoint.name,
                server=server,
            )
        )
    if fault.says(_ABOVE_RATE):
        stated = re.search(r"Limit:? (\d{1,12})", fault.message.replace(",", ""))
        if not stated:
            return AboveRateLimit(
                _(
                    "{server} allows only so many tokens a minute, and this one request is "
                    "larger: raise that limit, or set HEARHEAR_CONTEXT_TOKENS below it.",
                    server=server,
                )
            )
        return AboveRateLimit(
            _(
                "{server} allows {tokens} tokens a minute, and this one request is larger: "
                "raise that limit, or set HEARHEAR_CONTEXT_TOKENS below it.",
                tokens=int(stated[1]),
                server=server,
            )
        )
    # Translators: {detail} is empty, or a space and the server's own words in brackets.
    problem = N_("{server} is limiting how often it may be called{detail}.")
    if fault.says("per.?day"):
        problem = N_("{server} says that a daily quota is used up{detail}.")
    return RetryLater(
        _(problem, server=server, detail=_quoted(endpoint, fault)), retry_after(fault)
    )


def _by_status(endpoint: Endpoint, fault: ErrorReply) -> ModelError:
    server, status = endpoint.server, fault.status
    # Status 200 is an error inside a stream that began well.
    if status in (200, 408, 409, 425) or status >= 500:
        return RetryLater(
            _("{server} failed{detail}.", detail=_quoted(endpoint, fault), server=server),
            retry_after(fault),
        )
    if status < 400:
        return Misconfigured(
            _(
                "{server} redirects elsewhere: check {setting}.",
                setting=endpoint.url_source,
                server=server,
            )
        )
    if status in (404, 405):
        return Misconfigured(
            _(
                "{server} has no model API at that path: check {setting}.",
                setting=endpoint.url_source,
                server=server,
            )
        )
    if status == 403:
        return Misconfigured(
            _(
                "{server} denied access{detail}: check {setting}.",
                detail=_quoted(endpoint, fault),
                setting=endpoint.key_source,
                server=server,
            )
        )
    return ModelError(
        _("{server} rejected the request{detail}.", detail=_quoted(endpoint, fault), server=server)
    )


class ContextOverflow(TooLong):
    """`context_tokens` is the context's real size, where the server stated it."""

    def __init__(self, spec: str, context_tokens: int | None) -> None:
        message = N_(
            "The prompt does not fit {model}'s context: shorten it, or choose a larger model."
        )
        if context_tokens:
            message = N_(
                "The prompt does not fit {model}'s context of {tokens} tokens: shorten it, or "
                "choose a larger model."
            )
        super().__init__(_(message, model=spec, tokens=context_tokens))
        self.context_tokens = context_tokens


def refused(spec: str) -> Refused:
    return Refused(
        _(
            "{model} or its safety filter declined: reword the topic, or change the model.",
            model=spec,
        )
    )


def unknown_model(endpoint: Endpoint, suggestion: str = "") -> UnknownModel:
    if endpoint.provider == "ollama":
        message = N_(
            "{server} has no model called {model}: run `ollama pull {model}`, or check the name."
        )
    elif suggestion:
        message = N_("{server} has no model called {model}: did you mean {other}?")
    else:
        message = N_("{server} has no model called {model}: check the name.")
    return UnknownModel(_(message, server=endpoint.server, model=endpoint.name, other=suggestion))


def unreachable(endpoint: Endpoint) -> RetryLater:
    if endpoint.official and endpoint.provider != "ollama":
        return RetryLater(
            _("{server} can't be reached: check the network.", server=endpoint.server)
        )
    return RetryLater(
        _(
            "{server} can't be reached: check that it is running, and that {setting} is right.",
            server=endpoint.server,
            setting=endpoint.url_source,
        )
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
