"""The models that think unasked, and which ways to stop or shorten that each accepts."""

from testkit.standins.models.exchange import Rejection

USUAL_TOKENS, LOW_TOKENS = 6000, 1000

# By model: the values of `thinking.type` that it accepts.
_CLAUDE = {
    "claude-sonnet-5-5": {"adaptive", "between_tools"},
    "claude-sonnet-5-6": {"adaptive"},
}


def capabilities(model):
    """What Anthropic's look-up says of `model`."""
    accepted, known = _CLAUDE.get(model, {"disabled"}), model in _CLAUDE
    kinds = ("adaptive", "between_tools", "disabled", "enabled")
    types = {kind: {"supported": kind in accepted} for kind in kinds}
    return {
        "thinking": {"supported": known, "types": types},
        "effort": {"supported": known, "low": {"supported": known}},
    }


def family(model):
    """What Ollama's look-up says of `model`. A copy under another name keeps its family."""
    return "gptoss" if "oss" in model else "llama"


def thinking_tokens(seen):
    """How much the model thinks before it answers. Rejects a setting that it does not take."""
    if seen.api == "ollama":
        level = seen.body.get("think")
        if family(seen.model) == "gptoss":
            return LOW_TOKENS if level == "low" else USUAL_TOKENS
        if level:
            raise Rejection("bad_request", f'"{seen.model}" does not support thinking')
    if seen.api == "anthropic":
        kind = seen.body.get("thinking", {}).get("type")
        effort = seen.body.get("output_config", {}).get("effort")
        if kind and kind not in _CLAUDE.get(seen.model, {"disabled"}):
            raise Rejection("bad_request", f"thinking.type: {kind} is not supported.")
        if effort and seen.model not in _CLAUDE:
            raise Rejection("bad_request", "This model does not support the effort parameter.")
        if seen.model in _CLAUDE and kind != "between_tools":
            return LOW_TOKENS if effort == "low" else USUAL_TOKENS
    return 0
