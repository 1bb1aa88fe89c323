"""A country's profile: read from the cache, or built from search and a model, and then cached."""

import asyncio
import contextlib
import json
import logging
import uuid
from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, ValidationError, create_model, model_validator

from hearhear.engine.errors import InputError, UnreadableReply
from hearhear.engine.formats.toml_files import choose_in_english
from hearhear.engine.ports import Request, Turn
from hearhear.engine.state.log import Memo
from hearhear.engine.state.plan import Step
from hearhear.engine.steps.evidence import look_up
from hearhear.engine.steps.shared import prompting
from hearhear.engine.steps.shared.context import StepContext
from hearhear.engine.steps.shared.forms import StepForm, short
from hearhear.engine.text.decoding import read_text
from hearhear.engine.text.templates import fill
from hearhear.engine.values import Frozen, Source
from hearhear.i18n import _

FIELDS = {
    "government": "Its form of government, and who sets foreign policy.",
    "economy": "Its size, chief industries, trade partners and energy.",
    "alliances": "Its alliances, blocs and closest partners.",
    "interests": "Its lasting national interests.",
    "positions": "Its standing positions on climate, trade, security and rights.",
    "red_lines": "What it will not accept.",
    "diplomatic_style": "How its diplomats speak and bargain.",
}
_NO_ANSWER = ("", "unknown", "n/a", "null", "not available")
"""Not "none", which is the truth about a neutral country's alliances."""
_SEARCHES = ("government", "economy", "foreign relations")


class Profile(Frozen):
    """Stored as JSON, which people edit. A field left empty is filled in again."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    country: str = ""
    government: str = ""
    economy: str = ""
    alliances: str = ""
    interests: str = ""
    positions: str = ""
    red_lines: str = ""
    diplomatic_style: str = ""
    as_of: date | None = None
    rests_on: Literal["its sources", "the model's own knowledge"] = "the model's own knowledge"
    model: str = ""
    sources: tuple[Source, ...] = ()

    @property
    def lacking(self) -> tuple[str, ...]:
        return tuple(key for key in FIELDS if getattr(self, key).lower().strip(".") in _NO_ANSWER)

    def text(self) -> str:
        lines = [f"{key.replace('_', ' ').capitalize()}: {getattr(self, key)}" for key in FIELDS]
        dated = f" is dated {self.as_of} and" if self.as_of else ""
        return "\n".join([*lines, f"This profile{dated} rests on {self.rests_on}."])


async def brief_delegate(context: StepContext, step: Step) -> None:
    plan, saw = context.plan, len(context.log)
    seat = plan.seat(step.seat)
    side = plan.side(seat.side or "")
    folder, profile = context.tools.profiles, None

    def path(folder: Path, demonstration: bool) -> Path:
        """Kept apart, so that a better model is never briefed by a demonstration."""
        return folder / ("demonstration" if demonstration else "") / f"{side.country}.json"

    if folder:
        model = await context.tools.models.prepare(seat.model)
        paths = [path(folder, False), path(folder, model.demonstration)]
        profile = await asyncio.to_thread(_read_first, paths)
    if profile is None or profile.lacking:
        name = side.english_label or side.label
        profile, demonstration = await _build(context, seat.model, name, profile)
        if folder:
            await asyncio.to_thread(_write, path(folder, demonstration), profile)
    memo = Memo(seat=seat.id, stage=step.stage, text=profile.text(), model=profile.model or None)
    await context.answer(step, memo, saw)


async def _build(
    context: StepContext, model: str, country: str, begun: Profile | None
) -> tuple[Profile, bool]:
    """The whole profile, and whether a demonstration model had a hand in it."""
    plan, demonstration = context.plan, False
    profile = begun or Profile(country=country, as_of=datetime.now(UTC).date())
    if begun is None and plan.options.search:
        sources = await look_up(context, [f"{country} {word}" for word in _SEARCHES], most=6)
        if sources:
            profile = profile.model_copy(update={"sources": sources, "rests_on": "its sources"})
    for prompt in ("profile/complete",) if begun else ("profile/build", "profile/complete"):
        if not profile.lacking:
            break
        found = [prompting.numbered(profile.sources)] if profile.sources else []
        ask = fill(plan.prompts[prompt], country=country, fields=", ".join(profile.lacking))
        turns = tuple(Turn("user", text) for text in (*found, ask))
        request = Request(fill(plan.prompts["profile/rules"]), turns, 1_000)
        reply = await context.tools.models.fill(model, request, _shape(profile.lacking))
        profile = profile.model_copy(update={**reply.value.model_dump(), "model": reply.model})
        demonstration |= reply.demonstration
    if profile.lacking:
        raise UnreadableReply(
            _(
                "{model} gave no {keys} for the profile of {country}. Retry, or use another model.",
                keys=", ".join(profile.lacking),
                model=model,
                country=country,
            )
        )
    return profile, demonstration


@lru_cache(maxsize=32)
def _shape(keys: tuple[str, ...]) -> type[StepForm]:
    fields: dict[str, Any] = {key: (str, short(280, FIELDS[key])) for key in keys}
    return create_model("Profile", __base__=_PartialProfile, **fields)


class _PartialProfile(StepForm):
    """A field that is left out is asked for again by itself, so it does not void the rest."""

    @model_validator(mode="before")
    @classmethod
    def _blank_where_absent(cls, given: Any) -> Any:
        if not isinstance(given, dict) or given.keys().isdisjoint(cls.model_fields):
            return given
        return {key: _as_text(given.get(key)) for key in cls.model_fields}


def _as_text(value: Any) -> Any:
    return "; ".join(map(str, value)) if isinstance(value, list) else value or ""


def _read_first(paths: Sequence[Path]) -> Profile | None:
    return next((_read(path) for path in paths if path.is_file()), None)


def _read(path: Path) -> Profile:
    try:
        given = json.loads(read_text(path).strip() or "{}")
        if isinstance(given, dict):
            given = {key: value for key, value in given.items() if value is not None}
            given |= {key: _as_text(given.get(key)) for key in FIELDS}
        return Profile.model_validate(given)
    except json.JSONDecodeError as error:
        fault = f", line {error.lineno}: {error.msg}. JSON allows no comment, and no last comma."
    except ValidationError as error:
        first = error.errors()[0]
        key = str(first["loc"][0]) if first["loc"] else "the whole file"
        fault = f", `{key}`: {first['msg']}."
        if first["type"] == "extra_forbidden":
            fault = (
                f", `{key}`: There is no such key. {choose_in_english(key, Profile.model_fields)}"
            )
        elif key == "as_of":
            fault = f", `{key}`: Write the date as year-month-day, such as 2026-01-31."
    raise InputError(f"{path}{fault} Mend the file, or delete it to have it rebuilt; then retry.")


def _write(path: Path, profile: Profile) -> None:
    unfinished = path.with_suffix(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished.write_text(profile.model_dump_json(indent=2) + "\n", encoding="utf-8")
        unfinished.replace(path)
    except OSError as error:
        logging.getLogger(__name__).warning("The profile %s was not cached: %s", path, error)
        with contextlib.suppress(OSError):
            unfinished.unlink()
