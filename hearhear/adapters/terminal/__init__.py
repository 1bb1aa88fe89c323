"""The `hearhear` command."""

import gc
import sys

# Debates make many objects and almost no cycles, so looking for cycles as often as Python does
# (every 700) takes a tenth of a busy process's time and frees next to nothing.
OBJECTS_BETWEEN_COLLECTIONS = 100_000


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
