"""Each API's format for a request, a chunk, the end of a reply and an error."""

import json

from testkit.standins.models.exchange import Rejection, Seen


def _event(data, name=None):
    return (f"event: {name}\n" if name else "") + f"data: {json.dumps(data)}\n\n"


def _text(content):
    return content if isinstance(content, str) else "\n\n".join(part["text"] for part in content)


def _split(messages):
    system = "\n\n".join(_text(m["content"]) for m in messages if m["role"] == "system")
    return system, [(m["role"], _text(m["content"])) for m in messages if m["role"] != "system"]


def _nodes(schema):
    yield schema
    children = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    children += [*schema.get("anyOf", ()), *([schema["items"]] if "items" in schema else ())]
    for child in children:
        yield from _nodes(child)


class OpenAI:
    name = "openai"
    content_type = "text/event-stream"
    ping = ": keep-alive\n\n"

    def key(self, request):
        return request.headers.get("authorization", "").removeprefix("Bearer ")

    def read(self, request, body):
        shape = body.get("response_format", {}).get("json_schema", {})
        for node in _nodes(shape["schema"]) if shape.get("strict") else ():
            closed = node.get("additionalProperties") is False
            whole = set(node.get("required", ())) == set(node.get("properties", ()))
            loose = node.get("type") == "object" and not (closed and whole)
            if loose or ("$ref" in node and len(node) > 1) or "oneOf" in node:
                raise Rejection("bad_request", "Invalid schema for response_format 'reply'.")
        model = request.match_info.get("model") or body["model"]
        limit = body.get("max_completion_tokens") or body.get("max_tokens")
        system, turns = _split(body["messages"])
        temperature = body.get("temperature")
        return Seen(self.name, model, system, turns, shape.get("schema"), limit, temperature, body)

    def _chunk(self, choices, **more):
        head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "m"}
        return _event({**head, "choices": choices, **more})

    def _delta(self, delta, reason=None):
        return self._chunk([{"index": 0, "delta": delta, "finish_reason": reason}])

    def begin(self, seen, tokens):
        return self._delta({"role": "assistant", "content": ""})

    def piece(self, text):
        return self._delta({"content": text})

    def thought(self, text):
        return self._delta({"reasoning_content": text})

    def end(self, seen, how, read, written):
        if how == "refusal":
            return self._delta({"refusal": "I can't help with that."}) + self._delta({}, "stop")
        reason = {"whole": "stop", "cut": "length", "blocked": "content_filter"}.get(how, how)
        text = self._delta({}, reason)
        if seen.body.get("stream_options", {}).get("include_usage"):
            text += self._chunk([], usage=self._usage(read, written))
        return text + "data: [DONE]\n\n"

    def whole(self, seen, text, read, written):
        message = {"role": "assistant", "content": text}
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1,
            "model": seen.model,
            "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            "usage": self._usage(read, written),
        }

    def _usage(self, read, written):
        return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}

    def stream_error(self):
        return _event({"error": {"message": "The server had an error.", "type": "server_error"}})

    def error(self, kind, detail):
        status, code, message = {
            "rate_limit": (429, "rate_limit_exceeded", "Rate limit reached for requests."),
            "no_credit": (429, "insufficient_quota", "You exceeded your current quota."),
            "server_error": (500, None, detail or "The server had an error."),
            "overloaded": (503, None, "The engine is currently overloaded."),
            "bad_key": (401, "invalid_api_key", f"Incorrect API key provided: {detail}."),
            "no_model": (404, "model_not_found", f"The model `{detail}` does not exist."),
            "too_long": (
                400,
                "context_length_exceeded",
                f"This model's maximum context length is {detail} tokens.",
            ),
            "parameter": (400, "unsupported_parameter", f"Unsupported parameter: '{detail}'."),
            "bad_request": (400, None, detail),
        }[kind]
        return status, {"error": {"message": message, "type": "api_error", "code": code}}


class Azure(OpenAI):
    name = "azure"

    def key(self, request):
        if "api-version" not in request.query:
            raise Rejection("bad_request", "Missing api-version.")
        return request.headers.get("api-key", "")

    def begin(self, seen, tokens):
        return self._chunk([], prompt_filter_results=[]) + super().begin(seen, tokens)

    def error(self, kind, detail):
        if kind == "no_model":
            message = "The API deployment for this resource does not exist."
            return 404, {"error": {"code": "DeploymentNotFound", "message": message}}
        return super().error(kind, detail)


class Gemini:
    name = "gemini"
    content_type = "text/event-stream"
    ping = "\n"

    def key(self, request):
        return request.headers.get("x-goog-api-key", "")

    def read(self, request, body):
        config = body.get("generationConfig", {})
        turns = [(turn["role"], _text(turn["parts"])) for turn in body["contents"]]
        if any(role not in ("user", "model") for role, _ in turns):
            raise Rejection("bad_request", "Please use a valid role: user, model.")
        return Seen(
            self.name,
            request.match_info["model"],
            _text(body.get("systemInstruction", {}).get("parts", "")),
            [("assistant" if role == "model" else role, text) for role, text in turns],
            config.get("responseJsonSchema"),
            config.get("maxOutputTokens"),
            config.get("temperature"),
            body,
        )

    def _candidate(self, part):
        return _event({"candidates": [{"content": {"role": "model", "parts": [part]}}]})

    def begin(self, seen, tokens):
        return ""

    def piece(self, text):
        return self._candidate({"text": text})

    def thought(self, text):
        return self._candidate({"text": text, "thought": True})

    def end(self, seen, how, read, written):
        if how == "blocked":
            return _event({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}})
        reason = {"whole": "STOP", "cut": "MAX_TOKENS", "refusal": "SAFETY"}.get(how, how)
        usage = {
            "promptTokenCount": read,
            "candidatesTokenCount": written - written // 3,
            "thoughtsTokenCount": written // 3,
        }
        return _event({"candidates": [{"finishReason": reason}], "usageMetadata": usage})

    def stream_error(self):
        return _event(self.error("overloaded", "")[1])

    def error(self, kind, detail):
        status, name, message = {
            "rate_limit": (429, "RESOURCE_EXHAUSTED", "You exceeded your current quota."),
            "no_credit": (429, "RESOURCE_EXHAUSTED", "Your prepayment credits are depleted."),
            "server_error": (500, "INTERNAL", detail or "An internal error has occurred."),
            "overloaded": (503, "UNAVAILABLE", "The model is overloaded."),
            "bad_key": (400, "INVALID_ARGUMENT", f"API key not valid: {detail}"),
            "no_model": (404, "NOT_FOUND", f"models/{detail} is not found for API version v1."),
            "too_long": (
                400,
                "INVALID_ARGUMENT",
                f"The input token count exceeds the maximum number of tokens allowed ({detail}).",
            ),
            "parameter": (400, "INVALID_ARGUMENT", f'Unknown name "{detail}": Cannot find field.'),
            "bad_request": (400, "INVALID_ARGUMENT", detail),
        }[kind]
        return status, {"error": {"code": status, "message": message, "status": name}}


class Anthropic:
    name = "anthropic"
    content_type = "text/event-stream"
    ping = _event({"type": "ping"}, "ping")

    def key(self, request):
        return request.headers.get("x-api-key") or OpenAI().key(request)

    def read(self, request, body):
        _, turns = _split(body["messages"])
        if "max_tokens" not in body or "anthropic-version" not in request.headers:
            raise Rejection("bad_request", "max_tokens and anthropic-version are required.")
        if json.dumps(body).count('"cache_control":') > 4:
            raise Rejection("bad_request", "A maximum of 4 blocks with cache_control may be given.")
        schema = body.get("output_config", {}).get("format", {}).get("schema")
        for node in _nodes(schema) if schema else ():
            loose = node.get("type") == "object" and node.get("additionalProperties") is not False
            if loose or {"minimum", "maximum", "maxLength", "maxItems"} & set(node):
                raise Rejection("bad_request", "output_config.format.schema: not supported.")
        system, limit = _text(body.get("system", "")), body["max_tokens"]
        temperature = body.get("temperature")
        return Seen(self.name, body["model"], system, turns, schema, limit, temperature, body)

    def _event(self, kind, **data):
        return _event({"type": kind, **data}, kind)

    def begin(self, seen, tokens):
        cached, stored = tokens // 2, tokens // 4
        usage = {"input_tokens": tokens - cached - stored, "cache_read_input_tokens": cached}
        usage["cache_creation_input_tokens"] = stored
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": seen.model}
        message |= {"content": [], "usage": usage | {"output_tokens": 1}}
        block = {"type": "text", "text": ""}
        return self._event("message_start", message=message) + self._event(
            "content_block_start", index=0, content_block=block
        )

    def piece(self, text):
        delta = {"type": "text_delta", "text": text}
        return self._event("content_block_delta", index=0, delta=delta)

    def thought(self, text):
        delta = {"type": "thinking_delta", "thinking": text}
        return self._event("content_block_delta", index=0, delta=delta)

    def end(self, seen, how, read, written):
        reasons = {"whole": "end_turn", "cut": "max_tokens", "blocked": "refusal"}
        delta = {"stop_reason": reasons.get(how, how)}
        return (
            self._event("content_block_stop", index=0)
            + self._event("message_delta", delta=delta, usage={"output_tokens": written})
            + self._event("message_stop")
        )

    def stream_error(self):
        return _event(self.error("overloaded", "")[1], "error")

    def error(self, kind, detail):
        invalid = "invalid_request_error"
        status, name, message = {
            "rate_limit": (429, "rate_limit_error", "This request would exceed your rate limit."),
            "no_credit": (402, "billing_error", "Your credit balance is too low."),
            "server_error": (500, "api_error", detail or "Internal server error"),
            "overloaded": (529, "overloaded_error", "Overloaded"),
            "bad_key": (401, "authentication_error", f"invalid x-api-key {detail}"),
            "no_model": (404, "not_found_error", f"model: {detail}"),
            "too_long": (400, invalid, f"prompt is too long: 999999 tokens > {detail} maximum"),
            "parameter": (400, invalid, f"{detail}: Extra inputs are not permitted"),
            "bad_request": (400, invalid, detail),
        }[kind]
        return status, {"type": "error", "error": {"type": name, "message": message}}


class Ollama:
    name = "ollama"
    content_type = "application/x-ndjson"
    ping = "\n"

    def key(self, request):
        return None

    def read(self, request, body):
        options = body.get("options") or {}
        system, turns = _split(body["messages"])
        limit, temperature = options.get("num_predict"), options.get("temperature")
        schema = body.get("format") or None
        return Seen(self.name, body["model"], system, turns, schema, limit, temperature, body)

    def _line(self, message, **more):
        message = {"role": "assistant", "content": "", **message}
        return json.dumps({"model": "m", "message": message, "done": False, **more}) + "\n"

    def begin(self, seen, tokens):
        return ""

    def piece(self, text):
        return self._line({"content": text})

    def thought(self, text):
        return self._line({"thinking": text})

    def end(self, seen, how, read, written):
        reason = {"cut": "length", "whole": "stop", "refusal": "stop", "blocked": "stop"}.get(
            how, how
        )
        return self._line(
            {}, done=True, done_reason=reason, prompt_eval_count=read, eval_count=written
        )

    def stream_error(self):
        return json.dumps({"error": "model runner has unexpectedly stopped"}) + "\n"

    def error(self, kind, detail):
        status, message = {
            "rate_limit": (429, "too many requests"),
            "no_credit": (402, "payment required"),
            "server_error": (500, detail or "llama runner process has terminated"),
            "overloaded": (503, "server busy, please try again"),
            "bad_key": (401, "unauthorized"),
            "no_model": (404, f"model '{detail}' not found"),
            "too_long": (400, "the input length exceeds the context length"),
            "parameter": (400, f"invalid {detail}"),
            "bad_request": (400, detail),
        }[kind]
        return status, {"error": message}
