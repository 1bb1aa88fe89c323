"""One short call that states the topic as two opposed claims, and prepares the later steps."""

import re
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import create_model

from hearhear.engine.errors import ModelError
from hearhear.engine.planning.side_words import labelled_in
from hearhear.engine.ports import Request, Turn
from hearhear.engine.state.log import Framing
from hearhear.engine.state.plan import TIE, Plan, Side, Step
from hearhear.engine.steps import evidence, names
from hearhear.engine.steps.shared.context import StepContext
from hearhear.engine.steps.shared.forms import StepForm, short
from hearhear.engine.text.languages import language_name
from hearhear.engine.text.prose import with_known_links
from hearhear.engine.text.templates import fill
from hearhear.engine.text.untrusted import beginning, inline, quoted

CONTEXT_TOKENS = 1_000
_LONGEST_LABEL, _LONGEST_TITLE, _LONGEST_CLAIM = 40, 90, 400
_LANGUAGE_NAME = re.compile(r"[A-Z][a-zå]+(?:[ -]\(?[A-Z][a-zå]+\)?){0,2}")
_LANGUAGE = (str, short(30, "The English name of the topic's language."))
_TITLE = (str, short(70, "The topic in a few words."))
_FIELD = (str, short(60, "A field of expertise."))


class Position(StepForm):
    claim: Annotated[str, short(240, "What the side argues, as one plain sentence.")]
    label: Annotated[str, short(30, "What it argues for, in one to three whole words.")]


async def frame(context: StepContext, step: Step) -> None:
    """A debate can be held without it, so a model's failure here stops nothing."""
    plan, saw = context.plan, len(context.log)
    try:
        reply = await context.tools.models.fill(plan.model, _request(plan), _shape(plan))
    except ModelError:
        await context.answer(step, Framing(), saw)
        return
    given = reply.value.model_dump(by_alias=True)
    language = given["language"] if _LANGUAGE_NAME.fullmatch(given["language"]) else ""
    # A debate that was halted has been shown, and perhaps voted on, with its sides as they were.
    shown = any(entry.kind == "halt" for entry in context.log)
    audience = plan.options.language or language or plan.options.fallback_language
    framing = Framing(
        model=reply.model,
        title=_line(given["title"], _LONGEST_TITLE) or _line(plan.topic, _LONGEST_TITLE),
        language=language,
        sides=() if shown else _sides(plan, given, audience),
        names=given.get("names", {}),
        queries=given.get("queries", ()),
        field=_line(given.get("field", ""), _LONGEST_TITLE),
    )
    await context.answer(step, framing, saw)


def _request(plan: Plan) -> Request:
    prompts, options = plan.prompts, plan.options
    parts = [quoted("topic", plan.topic)]
    if options.context:
        parts.append(quoted("context", beginning(options.context, CONTEXT_TOKENS)))
    chosen = inline(language_name(options.language)) if options.language else ""
    asks = [fill(prompts["framing/topic"], language=chosen or prompts["frame/language"])]
    if options.seats:
        parts += [quoted("side", side.label) for side in plan.sides]
    if _open_sides(plan):
        asks.append(prompts["framing/named-sides" if options.seats else "framing/sides"])
    if keys := names.keys_to_name(plan):
        asks.append(fill(prompts["framing/names"], keys=keys))
    asks += [prompts[f"framing/{kind}"] for kind in ("evidence", "field") if _has(plan, kind)]
    turns = (Turn("user", "\n\n".join(parts)),)
    return Request("\n".join(asks), turns, 800, temperature=0, optional=True)


def _shape(plan: Plan) -> type[StepForm]:
    fields: dict[str, Any] = {
        "language": _LANGUAGE,
        "title": _TITLE,
    }
    if _open_sides(plan):
        kind = {} if plan.options.seats else {"kind": Literal["proposition", "choice"]}
        fields |= kind | {"first": Position, "second": Position}
    if names.keys_to_name(plan):
        fields["names"] = names.shape(plan)
    if _has(plan, "evidence"):
        fields["queries"] = evidence.Searches
    if _has(plan, "field"):
        fields["field"] = _FIELD
    return _form(tuple(fields.items()))


@lru_cache(maxsize=64)
def _form(fields: tuple[tuple[str, Any], ...]) -> type[StepForm]:
    """Building a model and its schema takes as long as a call."""
    return create_model("Framing", __base__=StepForm, **dict(fields))


def _has(plan: Plan, kind: str) -> bool:
    return any(step.returns == kind for step in plan.steps)


def _open_sides(plan: Plan) -> bool:
    """Whether the format leaves its sides' claims to the topic."""
    stock = all(side.claim == plan.prompts.get(f"sides/{side.stance}") for side in plan.sides)
    named = bool(plan.options.seats) and [side.id for side in plan.sides] == ["pro", "con"]
    return bool(plan.sides) and (stock or named)


def _sides(plan: Plan, given: dict[str, Any], language: str) -> tuple[Side, ...]:
    """Empty where the reply does not give two sides that differ."""
    if "first" not in given:
        return ()
    claims = [_line(given[key]["claim"], _LONGEST_CLAIM) for key in ("first", "second")]
    labels = [_line(given[key]["label"], _LONGEST_LABEL) for key in ("first", "second")]
    choice = given.get("kind") == "choice"
    # A small model sometimes gives an initial. "C" is a label only if its claim is about C.
    initials = any(
        re.fullmatch("[A-Z]", label) and label not in re.findall(r"\w+", claim)
        for label, claim in zip(labels, claims, strict=True)
    )
    choice = choice and not initials
    if not _differ(claims) or (choice and not _differ(labels)):
        return ()
    sides = []
    for side in plan.sides:
        which = side.stance == "against" or (side.stance is None and side.id == "con")
        changes: dict[str, Any] = {"claim": claims[which]}
        rivals = choice and len(plan.sides) == 2
        changes["stance"] = None if rivals else side.stance
        # A format's own labels, such as Government, stay.
        if rivals and side.stance and (side.english_label or side.label) == side.id.capitalize():
            changes |= {"label": labels[which], "english_label": ""}
        elif side.stance:
            side = labelled_in(language, side)
        sides.append(side.model_copy(update=changes))
    return tuple(sides)


def _differ(texts: list[str]) -> bool:
    first, second = (text.casefold().strip(" .!") for text in texts)
    return first != second and not {first, second} & {"", TIE}


def _line(text: str, limit: int) -> str:
    line = " ".join(with_known_links(text, ()).split())
    return line if len(line) <= limit else f"{line[: limit - 1]}…"
