"""Splits a stream's bytes into lines.

httpx2's `aiter_lines` also breaks at characters such as U+0085, which JSON may hold.
"""


class LineSplitter:
    def __init__(self) -> None:
        self._unfinished: list[bytes] = []
        self._after_return = False

    def ended_by(self, read: bytes) -> list[bytes]:
        # A read may end between the two bytes of one line ending.
        fresh = read.removeprefix(b"\n") if self._after_return else read
        self._after_return = read.endswith(b"\r")
        lines = fresh.splitlines()
        rest = lines.pop() if lines and not fresh.endswith((b"\n", b"\r")) else None
        if lines and self._unfinished:
            lines[0] = b"".join([*self._unfinished, lines[0]])
            self._unfinished.clear()
        if rest:
            self._unfinished.append(rest)
        return lines
