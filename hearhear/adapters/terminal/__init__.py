"""The `hearhear` command."""

import gc
import sys

# Python's own 700 spends a tenth of an SDK's import on looking for cycles.
OBJECTS_BETWEEN_COLLECTIONS = 20_000


def main() -> None:
    try:
        # Imports make much that lasts and no garbage, so collecting meanwhile only costs time.
        gc.disable()
        from hearhear.adapters.terminal.cli import run

        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()
        status = run(sys.argv[1:])
        gc.freeze()  # The system frees everything at once, and sooner.
        sys.exit(status)
    except KeyboardInterrupt:
        sys.exit(130)
