"""Remembers the addresses and keys that requests have put in place of the settings'."""

import math
import time
from contextlib import suppress
from dataclasses import replace

from hearhear.engine.errors import Misconfigured
from hearhear.providers.apis.endpoints import Endpoint, endpoint_for
from hearhear.settings import Settings


class Switches:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._made: list[tuple[float, Endpoint]] = []

    def add(self, endpoint: Endpoint) -> None:
        self._made.append((time.time(), endpoint))

    def latest(self, provider: str, until: float = math.inf) -> Endpoint | None:
        made = (each for at, each in reversed(self._made) if at <= until)
        return next((each for each in made if each.provider == provider), None)

    def endpoint(self, spec: str, as_of: float | None = None) -> Endpoint:
        """The address in use at that time, with the newest key that was given for it."""
        provider, _, name = spec.partition(":")
        newest = self.latest(provider)
        if newest is None:
            return endpoint_for(spec, self._settings)
        if as_of is not None:
            with suppress(Misconfigured):  # The settings alone gave it no address or key.
                then = self.latest(provider, as_of) or endpoint_for(spec, self._settings)
                keyed = (each for _, each in reversed(self._made) if each.key)
                there = (
                    each for each in keyed if (each.provider, each.url) == (provider, then.url)
                )
                newest = next(there, then)
        return replace(newest, name=name)
