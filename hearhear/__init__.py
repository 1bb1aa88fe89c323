"""AI personas debate a topic before a fair judge.

    from hearhear import Debate

    debate = Debate("Should cities ban cars downtown?").run()
    print(debate.verdict.winner)

The names in `__all__` are the whole public API. Each is imported when it is first used.
"""

TYPE_CHECKING = False  # Importing `typing` would cost more than all the rest of this file.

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

if TYPE_CHECKING:
    from hearhear.adapters.library.debate import Debate
    from hearhear.adapters.library.events import Narration, Partial
    from hearhear.engine.errors import HearhearError, InputError, ModelError
    from hearhear.engine.results.verdict import Verdict
    from hearhear.engine.state.log import Speech
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'hearhear' has no attribute {name!r}")
        from hearhear.adapters import library

        return getattr(library, name)

    def __dir__():
        return __all__
