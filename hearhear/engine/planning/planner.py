"""Turns options into a plan, and refuses what could not work before any model is paid."""

import re
from collections.abc import Collection, Iterator, Sequence

from hearhear.engine.errors import InputError
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.formats.schema import Format
from hearhear.engine.planning.proposal import draw_options
from hearhear.engine.planning.seating import AssignedSeat, persona_of, role_of, seat_everyone
from hearhear.engine.planning.sides import make_sides, rivals_named, takes_two_names
from hearhear.engine.planning.step_graph import (
    ANSWER,
    MAX_CALLS,
    QUESTION,
    build_steps,
    count_calls,
    prompt_of,
    too_many_calls,
)
from hearhear.engine.ports import Caller, ModelInfo
from hearhear.engine.state.options import Options
from hearhear.engine.state.plan import DecidedBy, Plan, Rubric, SpeakerScale, Step
from hearhear.engine.values import estimate_tokens
from hearhear.i18n import _, in_language, ngettext, pgettext

MAX_VOTABLE_SIDES = 10
"""Votes in chat are the number emoji."""

_MOST_OPEN_SEATS = 12
"""Each is a button."""

_WORKING_TOKENS = 2_500
"""What a model needs beside the context: the rules, a summary, the last speeches and a reply."""


async def make_plan(
    options: Options, catalog: Catalog, caller: Caller, *, held: bool = False
) -> Plan:
    """`held` is for a debate that people have held already, on sides of their own."""
    format = catalog.format(options.format)
    seats = options.seats or await _seats_in_topic(format, options, catalog, caller)
    excerpts = options.excerpts if format.decides else ()
    options = options.model_copy(update={"seats": seats, "excerpts": excerpts})
    sides = make_sides(format, options, catalog)
    if len(options.extra_seats) + len(options.judge_models) > MAX_CALLS:
        raise too_many_calls(len(options.extra_seats) + len(options.judge_models))
    with in_language(options.audience_language):
        placed = seat_everyone(format, sides, options, catalog.personas())
    rounds = (options.rounds or format.rounds) if format.repeats else 1
    words = options.words or format.words
    steps = build_steps(format, placed, options, rounds, words)
    if (calls := count_calls(steps, len(sides))) > MAX_CALLS:
        raise too_many_calls(calls)
    _require_steps(format, options, steps, rounds)
    prompts = _prompts(format, steps, catalog)
    if level := options.difficulty:
        prompts[f"difficulty/{level}"] = catalog.role(f"difficulty/{level}")
    if options.style:
        options = options.model_copy(update={"style": catalog.style(options.style)})
        prompts[f"styles/{options.style}"] = catalog.role(f"styles/{options.style}")

    models = await _prepare(placed, options, caller)
    for model in models.values():
        _require_room(options, model)
    # The first seat's model writes summaries and searches where no seat uses the debate's own.
    default = models.get("") or models[placed[0].seat.model]
    if any(model.demonstration for model in models.values()):
        from hearhear.engine.demo import claims, small_models

        # Such a model cannot frame a topic, so a rule finds the sides of "Tabs or spaces?".
        rivals = claims.alternatives(options.topic) if takes_two_names(format) else ()
        if default.demonstration and rivals and not (options.seats or held):
            return await make_plan(options.model_copy(update={"seats": rivals}), catalog, caller)
        prompts |= catalog.roles_in("small") | {"frame/claim": "", "frame/person": ""}
        speakers = (each.seat for each in placed if each.table.id not in format.judges)
        if not options.words and any(models[seat.model].demonstration for seat in speakers):
            words = small_models.speech_words(words)
        steps = build_steps(
            format, placed, options, rounds, words, framing=not default.demonstration
        )
    checker = models.get(options.judge_models[0], default) if options.judge_models else default
    with in_language(options.audience_language):
        notices = [model.shown_notice for model in models.values() if model.notice]
        if options.difficulty and default.demonstration:
            notices += [_("A demonstration model has one level, so `difficulty` changes nothing.")]
        notices += _ignored_options(options, format, steps, used=models.keys())
    return Plan(
        options=options,
        format=format.name,
        sides=sides,
        seats=tuple(each.changed(model=models[each.seat.model].spec).seat for each in placed),
        steps=steps,
        prompts=prompts,
        notice="\n".join(dict.fromkeys(notices)),
        moderator=persona_of(format.moderator, catalog.personas()),
        votable=2 <= len(sides) <= MAX_VOTABLE_SIDES,
        decided_by=_decided_by(steps),
        scale=format.scale,
        rounds=rounds,
        words=words,
        model=default.spec,
        checker=checker.spec,
        rubric=Rubric(**dict(format.ballot)) if format.ballot else Rubric(),
        speaker_scale=format.speaker_points and SpeakerScale(**dict(format.speaker_points)),
        version=2,
    )


def _require_steps(format: Format, options: Options, steps: Sequence[Step], rounds: int) -> None:
    if not any(step.returns == "speech" for step in steps):
        raise InputError(
            ngettext(
                "Nobody would speak in {count} round of {format}. Add rounds.",
                "Nobody would speak in {count} rounds of {format}. Add rounds.",
                rounds,
                format=pgettext("format", format.name),
            ),
            "rounds",
        )
    sided = [seat.id for seat in format.seats if seat.side or seat.each_side]
    concluding = any(set(sided) & set(table.seats) for table in format.steps if table.concludes)
    if options.open_seats and (concluding or not 0 < len(sided) <= _MOST_OPEN_SEATS):
        raise InputError(
            _(
                "The {format} format has no seats to offer. Choose one with teams, such as "
                "public-forum.",
                format=pgettext("format", format.name),
            ),
            "open_seats",
        )
    if options.no_ties and not any(step.returns == "ballot" for step in steps):
        raise InputError(
            _(
                "This debate needs a winner, and no judge writes a ballot in {format}. Choose "
                "a format with a ballot, such as standard.",
                format=pgettext("format", format.name),
            ),
            "format",
        )


async def _seats_in_topic(
    format: Format, options: Options, catalog: Catalog, caller: Caller
) -> tuple[str, ...]:
    if format.sides_from and format.sides_from.kind == "options":
        return await draw_options(options, catalog, caller)
    return rivals_named(options.topic, options.humans) if takes_two_names(format) else ()


async def _prepare(
    placed: Sequence[AssignedSeat], options: Options, caller: Caller
) -> dict[str, ModelInfo]:
    """By the name that the seats use. A default that no seat uses is never loaded."""
    names = [each.seat.model for each in placed] + ([""] if options.model else [])
    if options.fact_check:
        names += options.judge_models[:1]
    return {name: await caller.prepare(name or options.model) for name in dict.fromkeys(names)}


def room_for_context(model: ModelInfo) -> int:
    """In tokens."""
    room = max(model.context_tokens - _WORKING_TOKENS, model.context_tokens // 8)
    return min(room, model.context_tokens * 3 // 4)


def _require_room(options: Options, model: ModelInfo) -> None:
    tokens, room = estimate_tokens(options.context), room_for_context(model)
    if tokens > room:
        raise InputError(
            _(
                "The context has {characters} characters, and {model} has room for about "
                "{room}. Shorten it, or choose a model with a larger context.",
                characters=len(options.context),
                model=model.spec,
                room=len(options.context) * room // tokens,
            ),
            "context",
        )


def _ignored_options(
    options: Options, format: Format, steps: Sequence[Step], used: Collection[str]
) -> Iterator[str]:
    """Notices, not errors, so that one set of options serves every format."""
    scored = any(step.returns == "score" for step in steps)
    checked = any("facts" in step.checks for step in steps)
    sided = bool(format.fixed_sides or format.sides_from)

    def chosen(name: str) -> bool:
        return bool(getattr(options, name) != Options.model_fields[name].default)

    if chosen("rounds") and not format.repeats:
        yield _(
            "The {format} format has a fixed run of speeches, so `rounds` changes nothing.",
            format=pgettext("format", format.name),
        )
    if chosen("difficulty") and not sided:
        yield _("Nobody takes a side here, so `difficulty` changes nothing.")
    if chosen("mean") and not scored:
        yield _("No judge scores this debate as it goes, so `mean` changes nothing.")
    if chosen("fact_check_retries") and not checked:
        yield _("The fact check is off, so `fact_check_retries` changes nothing.")
    if _rests_on_links(options.topic) or _rests_on_links(options.context):
        yield _(
            "I don't open links, so only the address is read. Paste the text, or attach a file."
        )
    for model in options.judge_models:
        if model not in used:
            yield _("{model} is not used: this debate has no judge's seat for it.", model=model)


def _rests_on_links(text: str) -> bool:
    """Unlike a document that cites its sources, a text with few words beside each link."""
    words, links = re.subn(r"(?i)(?:https?://|www\.)\S+", "", text)
    return len(words) < 150 * links


def _prompts(format: Format, steps: Sequence[Step], catalog: Catalog) -> dict[str, str]:
    prompts = catalog.roles_in("judge") | catalog.roles_in("frame") | catalog.roles_in("sides")
    abilities = {step.returns for step in steps} | {name for s in steps for name in s.checks}
    for ability in sorted(abilities) + ["decision"] * format.decides:
        prompts |= catalog.roles_in(ability)
    for seat in format.seats:
        prompts[role_of(seat)] = seat.instruction or catalog.role(role_of(seat))
    for table in format.steps:
        if key := prompt_of(format, table):
            prompts[key] = table.instruction or catalog.role(key)
        if table.questions:
            prompts |= {name: catalog.role(name) for name in (QUESTION, ANSWER)}
    return prompts


def _decided_by(steps: Sequence[Step]) -> DecidedBy:
    if sum(step.returns == "tally" for step in steps) == 2:
        return "swing"
    kinds = {step.returns for step in steps}
    return "ballot" if "ballot" in kinds else "scores" if "score" in kinds else "none"
