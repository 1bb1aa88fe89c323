"""The embedded model: llama.cpp in a child process, with no key and no server to set up.

Only `worker` and what it imports need the `local` extra; they never load in the bot's process.
"""

from hearhear.providers.local.model import LocalModel, resolve_name

__all__ = ["LocalModel", "resolve_name"]
