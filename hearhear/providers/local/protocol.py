"""Translates our requests for llama.cpp, and its usage and errors back."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hearhear.engine.errors import Misconfigured, ModelError, RetryLater, TooLong
from hearhear.engine.ports import Finish, Request
from hearhear.engine.values import Usage
from hearhear.i18n import _
from hearhear.providers.apis.prompting import chat_messages

# llama.cpp reads a chat template's own marks anywhere in a prompt, so a topic could end its turn.
_TURN_MARK = re.compile(
    r"<(?=[|｜]|/?(?:s|think)>|(?:start|end)_of_turn>)|\[(?=/?(?:INST|SYSTEM_PROMPT)\])"
)
# SmolLM3's template obeys these anywhere in the system message.
_SWITCH = re.compile(r"/(?=think|system_override)")

# Left alone, a small model copies whole sentences from the transcript, or loops.
_AGAINST_REPEATS = {
    "dry_multiplier": 0.8,
    "dry_allowed_length": 3,
    "dry_penalty_last_n": 4096,
    "repeat_penalty": 1.05,
}


def chat_body(request: Request, demonstration: bool) -> dict[str, Any]:
    system = _SWITCH.sub("/ ", request.system)
    messages = chat_messages(replace(request, system=system), schema_sent=True)
    body: dict[str, Any] = {
        "max_tokens": request.max_tokens,
        "stream": True,
        "return_progress": True,
        "chat_template_kwargs": {"enable_thinking": False},
    }
    if request.schema is not None:
        body["response_format"] = {"type": "json_schema", "json_schema": {"schema": request.schema}}
        body["temperature"] = 0.2
    elif demonstration or request.begin:
        body["temperature"] = 0.5
        # Code and revisions, which are not begun for it, have to be copied exactly.
        if request.begin and not any("```" in message["content"] for message in messages):
            body |= _AGAINST_REPEATS
    if begin := beginning(request):
        messages.append({"role": "assistant", "content": begin})
    if request.temperature is not None:
        body["temperature"] = request.temperature
    body["messages"] = [each | {"content": _as_text(each["content"])} for each in messages]
    return body


def beginning(request: Request) -> str:
    """A schema fixes how a reply begins. A space at the end would split the next word's token."""
    return request.begin.rstrip(" ") if request.schema is None else ""


def finish(chunk: Mapping[str, Any]) -> Finish:
    timings = chunk["timings"]
    usage = Usage(
        calls=1,
        input_tokens=timings["cache_n"] + timings["prompt_n"],
        cached_tokens=timings["cache_n"],
        output_tokens=timings["predicted_n"],
    )
    return Finish(usage, cut=chunk["choices"][0]["finish_reason"] == "length")


def failure(error: Mapping[str, Any]) -> ModelError:
    if error.get("type") == "exceed_context_size_error":
        return TooLong(
            _(
                "The embedded model has room for {room} tokens, and this needs {tokens}. "
                "Shorten the context, or choose a larger model.",
                room=error["n_ctx"],
                tokens=error["n_prompt_tokens"],
            )
        )
    kind = Misconfigured if error.get("code") == 400 else RetryLater
    return kind(_("The embedded model failed: {detail}", detail=str(error.get("message"))[:200]))


def _as_text(text: str) -> str:
    return _TURN_MARK.sub(r"\g<0> ", text).encode(errors="replace").decode()
