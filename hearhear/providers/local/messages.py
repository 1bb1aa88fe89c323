"""What the bot and its worker tell each other, as one line of JSON each."""

from pathlib import Path
from typing import Literal

from hearhear.engine.values import Frozen


class Order(Frozen):
    name: str
    models: Path
    key: str
    context: int
    threads: int | None


class Report(Frozen):
    kind: Literal["progress", "ready", "failed"]
    text: str
    """What is being done, the name of the model that is ready, or what went wrong."""
    done: int = 0
    total: int | None = None
    address: str = ""
