"""Debates to store."""

import secrets
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from hearhear.bot.platform.scope import Place, Scope
from hearhear.bot.store.debates import StartLimits
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.planning.planner import make_plan
from hearhear.engine.state.options import Options
from testkit.standins.scripted import scripted_caller

HERE, THERE = Scope("discord", "1", "10"), Scope("discord", "1", "20")
CATALOG = Catalog()


async def planned(topic="Cats beat dogs", scope=HERE, starter="ann", days_ago=0):
    plan = await make_plan(Options(topic=topic, rounds=1), CATALOG, scripted_caller(None))
    created = datetime.now(UTC) - timedelta(days=days_ago)
    return StoredDebate(secrets.token_hex(4), Place(scope), starter, starter.title(), created, plan)


async def stored(store, *arguments, **details):
    record = await planned(*arguments, **details)
    assert await store.debates.create(record, None, StartLimits())
    return record


def followed_by(record, entry):
    numbered = entry.model_copy(update={"number": len(record.log) + 1})
    return replace(record, log=(*record.log, numbered))
