"""What a debate's requests cost in input tokens, under each provider's rules for its cache.

Under all of them only an answered call fills the cache, a hit costs a tenth, and calls with
different schemas share nothing.
"""

import random
from dataclasses import dataclass
from os.path import commonprefix

from testkit.standins.replies import count_tokens, sentence

HIT = 0.1


@dataclass(frozen=True)
class Automatic:
    """Any prefix is cached, for nothing, from `least` tokens on and in steps of `step`."""

    least: int = 0
    step: int = 1

    def bill(self, calls):
        total = 0
        for call in calls:
            pairs = ([call.prompt, each.prompt] for each in _before(call, calls))
            prefixes = map(commonprefix, pairs)
            hit = count_tokens(max(prefixes, key=len, default="")) // self.step * self.step
            total += count_tokens(call.prompt) - (1 - HIT) * hit * (hit >= self.least)
        return total


@dataclass(frozen=True)
class Breakpoints:
    """A prefix is cached where a request marks it, at a price, and four at most in a call."""

    mark: str
    least: int
    looks_back: int
    """Parts before a mark at which a hit is looked for too."""
    write: float = 1.25

    def bill(self, calls):
        total = 0
        for call in calls:
            cached = {each for other in _before(call, calls) for each in self._marked(other)[-4:]}
            marked = self._marked(call)
            tried = [
                each[: len(each) - back] for each in marked for back in range(self.looks_back + 1)
            ]
            hit = max((_tokens(each) for each in tried if each in cached), default=0)
            written = max(map(_tokens, marked), default=0) - hit
            total += count_tokens(call.prompt) - (1 - HIT) * hit + (self.write - 1) * written
        return total

    def _marked(self, call):
        contents = (each["content"] for each in call.body["messages"] if each["role"] != "system")
        parts = [part for content in contents for part in content]
        texts = (call.system, *(part["text"] for part in parts))
        prefixes = (texts[: n + 2] for n, part in enumerate(parts) if self.mark in part)
        return [each for each in prefixes if _tokens(each) >= self.least]


PROVIDERS = {
    "Anthropic": ("anthropic:standin", Breakpoints("cache_control", 4096, looks_back=20)),
    "OpenAI from GPT-5.6": ("azure:gpt-5.6", Breakpoints("prompt_cache_breakpoint", 1024, 0)),
    "earlier OpenAI models": ("openai:standin", Automatic(1024, step=128)),
    "Gemini": ("gemini:standin", Automatic(4096)),
}
"""The model that gets that provider's requests from a stand-in, and its rules."""


def uncached(calls):
    return sum(count_tokens(call.prompt) for call in calls)


def long_context(tokens):
    """It names a persona, as a document may."""
    rng = random.Random(1)
    text = " ".join(sentence(rng) for _ in range(tokens // 20))
    return f"Ada and Basil wrote this. {text}"[: 4 * tokens]


def _before(call, calls):
    return [each for each in calls if each.schema == call.schema and each.ended <= call.started]


def _tokens(texts):
    return count_tokens("\n\n".join(texts))
