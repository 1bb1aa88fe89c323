"""The lock file pins every package of every extra and group. This picks parts of it, offline.

`python scripts/lock.py PART...` prints those parts as a requirements file. A part is `base`, an
extra or a dependency group of pyproject.toml.
"""

import re
import sys
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LOCK = ROOT / "requirements.lock"
COMPILE = (
    "uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --generate-hashes"
    " --all-extras --group build --group ci --no-header --output-file requirements.lock"
)


@dataclass(frozen=True)
class Pin:
    name: str
    text: str
    """The version, the marker and the hashes."""
    needed_by: frozenset[str]


def declared(parts: Iterable[str]) -> list[str]:
    """What pyproject.toml asks for in those parts."""
    file = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    lists = {
        "base": file["project"]["dependencies"],
        **file["project"]["optional-dependencies"],
        **file["dependency-groups"],
    }
    found = []
    for item in (item for part in parts for item in lists[part]):
        found += [item] if isinstance(item, str) else declared([item["include-group"]])
    return found


def pins() -> list[Pin]:
    found = []
    for block in re.split(r"\n(?=\w)", LOCK.read_text(encoding="utf-8").strip()):
        text, _, via = block.partition("\n    # via")
        found.append(Pin(name_of(text), text, frozenset(re.findall(r" ([\w.-]+)$", via, re.M))))
    return found


def needed(parts: Iterable[str]) -> list[Pin]:
    """The pins of those parts and of all that they depend on."""
    every = pins()
    names = {name_of(requirement) for requirement in declared(parts)}
    if missing := names - {pin.name for pin in every}:
        sys.exit(f"{LOCK.name} lacks {', '.join(sorted(missing))}. Run ./run lock.")
    while more := {pin.name for pin in every if pin.needed_by & names} - names:
        names |= more
    return [pin for pin in every if pin.name in names]


def as_text(chosen: Iterable[Pin]) -> str:
    return "".join(f"{pin.text}\n" for pin in chosen)


def requirements_txt() -> str:
    header = f"# Generated from {LOCK.name} by `./run lock`. It leaves out the extras.\n"
    return header + as_text(needed(["base"]))


def name_of(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


if __name__ == "__main__":
    sys.stdout.write(as_text(needed(sys.argv[1:])))
