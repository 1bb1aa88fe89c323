"""Tests each key, model and token, and the database."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from hearhear.adapters.terminal.platforms import configured_platforms
from hearhear.adapters.terminal.session import Session
from hearhear.bot.store import open_store
from hearhear.engine.errors import HearhearError, InputError
from hearhear.engine.formats.catalog import Catalog
from hearhear.providers.apis.endpoints import SERVICES
from hearhear.providers.calls.pool import ModelPool
from hearhear.providers.search import open_search
from hearhear.settings import Settings

Check = Callable[[], Awaitable[str]]
"""Says what it found, or raises a `HearhearError` that holds the remedy."""

_TIMEOUT_SECONDS = 45


async def run_checks(session: Session) -> None:
    models = ModelPool(session.settings, session.screen.download)
    try:
        checks = _checks(session.settings, models)
        passed = [await _report(session, title, check) for title, check in checks.items()]
    finally:
        await models.close()
    if not all(passed):
        failed = passed.count(False)
        raise HearhearError(
            f"{failed} {'check' if failed == 1 else 'checks'} of {len(passed)} failed."
        )


async def _report(session: Session, title: str, check: Check) -> bool:
    session.screen.busy(f"Checking: {title}")
    passed = False
    try:
        found, passed = await check(), True
    except HearhearError as error:
        found = str(error)
    finally:
        session.screen.idle()
    said = f"{'ok  ' if passed else 'FAIL'}  {title}: {found}"
    session.screen.line(session.redactor.redact(said), "" if passed else "red")
    return passed


def _checks(settings: Settings, models: ModelPool) -> dict[str, Check]:
    checks: dict[str, Check] = {
        "Database": partial(_in_time, _database, settings),
        "Formats": partial(_formats, settings),
    }
    for spec in _specs(settings):
        try:
            title = models.resolve(spec)
        except InputError:
            title = spec or ""
        checks[f"Model {title}".strip()] = partial(_model, models, spec)
    if settings.hearhear_search.lower() != "off":
        checks["Search"] = partial(_in_time, _search, settings)
    for name, platform in configured_platforms(settings).items():
        checks[name.title()] = partial(_in_time, platform.check, settings)
    return checks


async def _in_time(check: Callable[[Settings], Awaitable[str]], settings: Settings) -> str:
    """Not for a model, which has deadlines of its own and may have to be downloaded first."""
    try:
        return await asyncio.wait_for(check(settings), _TIMEOUT_SECONDS)
    except TimeoutError:
        problem = f"No answer in {_TIMEOUT_SECONDS} s. Check the address and the network."
        raise HearhearError(problem) from None


def _specs(settings: Settings) -> list[str | None]:
    """Every model that a setting names, and one of each other provider that has a key or a URL."""
    listed = [settings.hearhear_model, settings.hearhear_fallback_model]
    listed += settings.hearhear_allowed_models.split(",")
    named = [spec.strip() for spec in listed if spec and spec.strip() and "*" not in spec]
    covered = {spec.partition(":")[0].lower() for spec in named}
    others = [
        provider
        for provider, service in SERVICES.items()
        if provider not in covered
        and any(getattr(settings, name) for name in (service.key, service.url) if name)
    ]
    return [settings.hearhear_model, *named, *others]


async def _database(settings: Settings) -> str:
    async with open_store(settings.hearhear_database) as store:
        await store.seen_events.first("doctor")
    return f"{settings.hearhear_database} can be read and written."


async def _formats(settings: Settings) -> str:
    catalog = Catalog(settings.hearhear_prompts)
    formats, personas = catalog.formats(), catalog.personas()
    return f"{len(formats)} formats and {len(personas)} personas are sound."


async def _model(models: ModelPool, spec: str | None) -> str:
    info = await models.probe(spec)
    return f"It answers, and has a context of {info.context_tokens:,} tokens. {info.notice}".strip()


async def _search(settings: Settings) -> str:
    search = open_search(settings)
    if not (search and await search.search("debate", 1)):
        raise HearhearError("It finds nothing. Set HEARHEAR_SEARCH to another service, or to off.")
    return f"{settings.hearhear_search} answers."
