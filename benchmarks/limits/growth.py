"""How much longer each reader of outside text takes at ten times the size."""

import time
import timeit

from testkit.growth import READERS, awkward_units, text_of

SIZE = 2_000
_NOTICEABLE_SECONDS = 0.02


def _seconds(read, text):
    """`timeit` holds off garbage collection, whose pauses would count against the reader."""
    return timeit.timeit(lambda: read(text), timer=time.process_time, number=1)


def worst_growth():
    """The ratio, the reader and the repeated text. Times too short to compare are passed over."""
    found = [(0, "", "")]
    for name, read in READERS.items():
        for unit in awkward_units(seed=1, count=20):
            small, large = text_of(unit, SIZE), text_of(unit, 10 * SIZE)
            if (first := _seconds(read, large)) > _NOTICEABLE_SECONDS:
                best = min(first, _seconds(read, large))
                found.append((best / _seconds(read, small), name, unit))
    return max(found)
