"""The engine for Python programs: no database, no chat. Import its names from `hearhear`."""

from hearhear.adapters.library.debate import Debate
from hearhear.adapters.library.events import Narration, Partial
from hearhear.engine.errors import HearhearError, InputError, ModelError
from hearhear.engine.results.verdict import Verdict
from hearhear.engine.state.log import Speech

__all__ = [
    "Debate",
    "HearhearError",
    "InputError",
    "ModelError",
    "Narration",
    "Partial",
    "Speech",
    "Verdict",
]
