"""Parses the name after `local:`: a built-in model, a GGUF file, or a GGUF on Hugging Face."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from hearhear.engine.errors import InputError

AUTO = "auto"
CONTEXT_TOKENS = 8192
"""All that the built-in models have, and the default for any other."""


@dataclass(frozen=True)
class BuiltIn:
    name: str
    title: str
    revision: str
    quantization: str

    @property
    def repository(self) -> str:
        return f"HuggingFaceTB/{self.title.replace(' ', '-')}-Instruct"


@dataclass(frozen=True)
class OnDisk:
    path: Path

    @property
    def name(self) -> str:
        return str(self.path)

    @property
    def title(self) -> str:
        return self.path.stem


@dataclass(frozen=True)
class OnHub:
    repository: str
    file: str = ""
    quantization: str = ""

    @property
    def name(self) -> str:
        if self.file:
            return f"{self.repository}/{self.file}"
        return f"{self.repository}:{self.quantization}".rstrip(":")

    @property
    def title(self) -> str:
        return self.repository.partition("/")[2]


Origin = BuiltIn | OnDisk | OnHub

LARGE = BuiltIn("smollm2-1.7b", "SmolLM2 1.7B", "31b70e2e869a7173562077fd711b654946d38674", "Q4_0")
SMALL = BuiltIn("smollm2-360m", "SmolLM2 360M", "a10cc1512eabd3dde888204e902eca88bddb4951", "Q8_0")
TINY = BuiltIn("smollm2-135m", "SmolLM2 135M", "12fd25f77366fa6b3b4b768ec3050bf629380bac", "Q8_0")

_BUILT_IN = re.compile(r"(?:huggingfacetb/)?(?:smollm2[-: ]?)?(1\.7b|360m|135m)(?:-instruct)?")
_SITE = re.compile(r"(?:https?://)?(?:huggingface|hf)\.co/|hf://")
_PART = r"\w[\w.+-]*"
_HUB = re.compile(
    rf"({_PART}/{_PART})(?::(\w+)|(?:/(?:blob|resolve)/main)?/((?:{_PART}/)*{_PART}\.gguf))?",
    re.ASCII,
)


def parse(name: str) -> Origin:
    name = name.strip().strip("\"'")
    if site := _SITE.match(name):
        name = name[site.end() :].partition("?")[0].rstrip("/").removesuffix("/tree/main")
    if size := _BUILT_IN.fullmatch(name.lower()):
        return next(model for model in (LARGE, SMALL, TINY) if model.name.endswith(size[1]))
    # Unlike pathlib's, these two raise nothing for an unknown user or an overlong name.
    path = os.path.expanduser(name)  # noqa: PTH111
    if not site and os.path.isfile(path):  # noqa: PTH113
        return OnDisk(Path(path).absolute())
    hub = _HUB.fullmatch(name)
    if hub and not hub[1].endswith(".gguf"):
        return OnHub(hub[1], file=hub[3] or "", quantization=(hub[2] or "").upper())
    if not site and (name.lower().endswith(".gguf") or Path(path).is_absolute()):
        raise InputError(f"There is no model file at {name}.", "model")
    raise InputError(
        f'There is no embedded model called "{name}": use local:{LARGE.name}, local:{SMALL.name}, '
        "the path of a GGUF file, or local:OWNER/REPOSITORY for a GGUF on Hugging Face.",
        "model",
    )
