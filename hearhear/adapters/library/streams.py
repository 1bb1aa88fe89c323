"""Lets an async generator be read with `async for`, or with `for` even in a notebook."""

import asyncio
import queue
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from contextlib import aclosing, suppress
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Stream(Generic[Item]):
    def __init__(self, source: Callable[[], AsyncGenerator[Item, None]]) -> None:
        self._source = source

    def __aiter__(self) -> AsyncIterator[Item]:
        return self._source()

    def __iter__(self) -> Iterator[Item]:
        # A notebook's own thread already has a running loop, so ours gets another thread.
        items: queue.SimpleQueue[tuple[Item] | BaseException | None] = queue.SimpleQueue()

        async def relay() -> None:
            async with aclosing(self._source()) as source:
                async for item in source:
                    items.put((item,))

        runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        loop = runner.get_loop()
        relaying = loop.create_task(relay())

        def work() -> None:
            try:
                with runner:
                    loop.run_until_complete(relaying)
            except BaseException as error:
                items.put(error)
            else:
                items.put(None)

        thread = threading.Thread(target=work, name="hearhear", daemon=True)
        thread.start()
        try:
            while isinstance(got := items.get(), tuple):
                yield got[0]
            if got is not None:
                raise got
        finally:
            # On `break` or Ctrl-C, calls in flight end here and cost nothing more.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(relaying.cancel)
            thread.join()
