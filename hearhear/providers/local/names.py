"""Parses the name after `local:`: a built-in model, a GGUF file, or a GGUF on Hugging Face."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from hearhear.engine.errors import InputError
from hearhear.i18n import _

AUTO = "auto"
CONTEXT_TOKENS = 8192
"""The most that a built-in model is given, and the default for any other."""


@dataclass(frozen=True)
class BuiltIn:
    name: str
    title: str
    repository: str
    revision: str
    quantization: str
    files: tuple[str, ...] = ("tokenizer_config.json", "model.safetensors")
    """The files that hold its chat template and its weights."""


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

SMOLLM3 = BuiltIn(
    "smollm3-3b",
    "SmolLM3 3B",
    "HuggingFaceTB/SmolLM3-3B",
    "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    "Q4_0",
    ("chat_template.jinja", "model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"),
)
LARGE = BuiltIn(
    "smollm2-1.7b",
    "SmolLM2 1.7B",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    "31b70e2e869a7173562077fd711b654946d38674",
    "Q4_0",
)
SMALL = BuiltIn(
    "smollm2-360m",
    "SmolLM2 360M",
    "HuggingFaceTB/SmolLM2-360M-Instruct",
    "a10cc1512eabd3dde888204e902eca88bddb4951",
    "Q8_0",
)
TINY = BuiltIn(
    "smollm2-135m",
    "SmolLM2 135M",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "Q8_0",
)

_BUILT_IN = re.compile(r"(?:huggingfacetb/)?(?:(smollm\d)[-: ]?)?([\d.]+[bm])(?:-instruct)?")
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
    if typed := _BUILT_IN.fullmatch(name.lower()):
        for model in (SMOLLM3, LARGE, SMALL, TINY):
            if model.name.endswith(f"{typed[1] or ''}-{typed[2]}"):
                return model
    # Unlike pathlib's, these two raise nothing for an unknown user or an overlong name.
    path = os.path.expanduser(name)  # noqa: PTH111
    if not site and os.path.isfile(path):  # noqa: PTH113
        return OnDisk(Path(path).absolute())
    hub = _HUB.fullmatch(name)
    if hub and not hub[1].endswith(".gguf"):
        return OnHub(hub[1], file=hub[3] or "", quantization=(hub[2] or "").upper())
    if not site and (name.lower().endswith(".gguf") or Path(path).is_absolute()):
        raise InputError(_("There is no model file at {path}.", path=name), "model")
    raise InputError(
        _(
            'There is no embedded model called "{name}": use {models}, the path of a GGUF '
            "file, or local:OWNER/REPOSITORY for a GGUF on Hugging Face.",
            models=", ".join(f"local:{each.name}" for each in (SMOLLM3, LARGE, SMALL)),
            name=name,
        ),
        "model",
    )
