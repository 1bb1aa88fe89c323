"""The process that `Bench.apart` starts."""

import asyncio
import gc
import json
import pkgutil
import sys

from hearhear.adapters.terminal import OBJECTS_BETWEEN_COLLECTIONS

if __name__ == "__main__":
    # As in `hearhear serve`, and for the baselines too.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    function = pkgutil.resolve_name(sys.argv[1])
    print(json.dumps(asyncio.run(function(*json.loads(sys.argv[2])))))
