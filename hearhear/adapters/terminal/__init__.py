"""The `hearhear` command."""

import gc
import sys


def main() -> None:
    try:
        # Imports make much that lasts and no garbage, so collecting meanwhile only costs time.
        gc.disable()
        from hearhear.adapters.terminal.cli import run

        gc.freeze()
        gc.enable()
        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
