"""The embedded model: llama.cpp in a child process, with no key and no server to set up.

Only `worker` and what it imports need the `local` extra; they never load in the bot's process.
"""
