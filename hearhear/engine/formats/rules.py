"""Checks a parsed format for mistakes, such as unknown names or steps out of order."""

import re
from collections.abc import Collection, Iterator, Sequence

from hearhear.engine.formats.schema import Format, SeatTable, SideTable, StepTable
from hearhear.engine.formats.toml_files import KeyPath, choose_in_english
from hearhear.engine.state.plan import TIE
from hearhear.engine.text.templates import placeholders

SEAT_VALUES = frozenset({"title", "side", "stage", "round", "rounds", "words"})
"""The placeholders that a role or a step's instruction may use."""

Mistakes = Iterator[tuple[KeyPath, str]]


def mistakes(format: Format, roles: Collection[str], personas: Collection[str]) -> Mistakes:
    yield from _ids("sides", format.sides)
    yield from _ids("seats", format.seats)
    yield from _sides(format)
    yield from _marking(format)
    if isinstance(format.moderator, str):
        yield from _known(("moderator",), "persona", format.moderator, personas)
    for n, seat in enumerate(format.seats):
        yield from _seat(format, ("seats", n), seat, personas)
        yield from _wording(("seats", n), "role", seat.role, seat.instruction, roles)
    for n, step in enumerate(format.steps):
        yield from _step(format, ("steps", n), step)
        yield from _wording(("steps", n), "prompt", step.prompt, step.instruction, roles)
    yield from _sequence(format.steps)
    yield from _examinations(format.steps)
    busy = format.judges.union(*(step.seats for step in format.steps))
    for n, seat in enumerate(format.seats):
        if seat.id not in busy:
            yield ("seats", n), f'This seat takes no step. Add "{seat.id}" to one, or remove it.'


def stray_placeholder(template: str, allowed: Collection[str]) -> str | None:
    for name in sorted(placeholders(template).difference(allowed)):
        return f"{{{{ {name[:60]} }}}} is not a placeholder. {choose_in_english(name, allowed)}"
    for name in re.findall(r"(?<!\{)\{ ?(\w+) ?\}", template):
        if name in allowed:
            return f"{{{name}}} needs two braces: {{{{ {name} }}}}."
    if re.search(r"\{%-? *(?:if|for|set|include)\b", template):
        return "{% is not understood: a prompt has no conditions or loops. Write it out."
    return None


def _known(place: KeyPath, kind: str, name: str, names: Collection[str]) -> Mistakes:
    if name not in names:
        yield place, f'There is no {kind} "{name}". {choose_in_english(name, names)}'


def _ids(key: str, tables: Sequence[SideTable | SeatTable]) -> Mistakes:
    taken = {TIE}
    for n, table in enumerate(tables):
        if table.id in taken:
            yield (key, n, "id"), f'"{table.id}" is taken. Choose another id.'
        taken.add(table.id)


def _marking(format: Format) -> Mistakes:
    rubric, points = format.ballot, format.speaker_points
    for key, scale in (("ballot", rubric), ("speaker_points", points)):
        if scale and scale.lowest >= scale.highest:
            yield (key, "lowest"), "This must be below `highest`."
    if rubric and "strength" in rubric.criteria:
        yield ("ballot", "criteria"), '"strength" is taken. Choose another name.'
    if rubric and points:
        yield ("speaker_points",), "There is a [ballot] too. Remove one of the two."
    if points and points.reply_stage:
        stages = [step.stage for step in format.steps]
        yield from _known(("speaker_points", "reply_stage"), "stage", points.reply_stage, stages)


def _sides(format: Format) -> Mistakes:
    each_side = any(seat.each_side for seat in format.seats)
    if named := format.sides_from:
        if format.sides:
            yield ("sides_from",), "The sides are also listed. Remove this, or the [[sides]]."
        if named.least > named.most:
            yield ("sides_from",), "`least` is above `most`. Exchange them."
        if not each_side:
            yield ("sides_from",), "These sides have no seat. Give a seat `each_side = true`."
    for n, side in enumerate(format.sides):
        if not side.claim and not side.stance:
            yield ("sides", n), "This side argues nothing. Give it a `claim` or a `stance`."
    known = {side.id for side in format.fixed_sides}
    seated = {seat.side for seat in format.seats if seat.side}
    if not each_side and seated < known:
        empty = min(known - seated)
        yield ("seats",), f'The side "{empty}" has no seat. Give a seat `side = "{empty}"`.'
    if format.scale == "leaning" and [s.stance for s in format.fixed_sides] != ["for", "against"]:
        yield ("scale",), 'A leaning needs two sides, one for and then one against. Use "merit".'


def _seat(format: Format, place: KeyPath, seat: SeatTable, personas: Collection[str]) -> Mistakes:
    if seat.side and seat.each_side:
        yield (*place, "side"), "The seat also has `each_side`. Remove one of the two."
    if seat.side:
        yield from _known((*place, "side"), "side", seat.side, [s.id for s in format.fixed_sides])
    if isinstance(seat.persona, str):
        yield from _known((*place, "persona"), "persona", seat.persona, personas)
    if seat.id in format.judges and (seat.side or seat.each_side):
        yield place, "A judge cannot be on a side. Remove its `side`, or let another seat judge."


def _wording(
    place: KeyPath, key: str, file: str | None, text: str, roles: Collection[str]
) -> Mistakes:
    if file and text:
        yield (*place, key), f"There is an `instruction` too. Remove it, or `{key}`."
    if file:
        yield from _known((*place, key), "role", file, roles)
    if stray := stray_placeholder(text, SEAT_VALUES):
        yield (*place, "instruction"), stray


def _step(format: Format, place: KeyPath, step: StepTable) -> Mistakes:
    seats = {seat.id: seat for seat in format.seats}
    for key, names in (("seats", step.seats), ("scored_by", step.scored_by)):
        for name in names:
            yield from _known((*place, key), "seat", name, seats)
    speakers = [seats[name] for name in step.seats if name in seats]
    speech, vote = step.returns == "speech", step.returns == "vote"
    contest = format.sides_from or len(format.fixed_sides) >= 2
    countries = format.sides_from and format.sides_from.kind == "countries"
    rules: tuple[tuple[object, str, str], ...] = (
        (not step.seats and not vote, "seats", 'Nobody takes this step. Add seats = ["…"].'),
        (step.seats and vote, "seats", "It is the members who vote. Remove `seats`."),
        (len(set(step.seats)) < len(step.seats), "seats", "A seat is named twice. Add a step."),
        (
            step.returns in ("speech", "memo", "field") and not (step.prompt or step.instruction),
            "instruction",
            "The seats are not told what to do. Add an `instruction`, or a `prompt`.",
        ),
        (
            step.returns in ("ballot", "vote", "strategy") and not contest,
            "returns",
            'This needs two sides. Give one seat side = "pro" and another side = "con".',
        ),
        (
            step.returns == "profile" and not (countries and all(s.each_side for s in speakers)),
            "returns",
            "Only a country has a profile. Use `sides_from`, and seats with `each_side`.",
        ),
        (
            step.scored_by and not all(seat.side or seat.each_side for seat in speakers),
            "scored_by",
            "Only a seat with a side is scored. Move the other seats to a step of their own.",
        ),
        (
            not speech and (step.scored_by or step.checks or step.concludes or step.code),
            "returns",
            "`scored_by`, `checks`, `concludes` and `code` are for speeches. Remove them.",
        ),
        (
            step.decides and not (step.concludes and contest and len(step.seats) == 1),
            "decides",
            "A decision memo needs `concludes = true`, one seat, and two sides or more.",
        ),
        (step.concludes and step.checks, "checks", "A conclusion is not checked. Remove this."),
        (
            step.repeat and (step.concludes or step.returns in ("ballot", "vote")),
            "repeat",
            "A ballot, a vote or a conclusion happens once. Remove this.",
        ),
        (
            not step.repeat and (step.from_round, step.every) != (1, 1),
            "repeat",
            "`from_round` and `every` are for steps that repeat. Add repeat = true.",
        ),
    )
    yield from (((*place, key), message) for broken, key, message in rules if broken)


def _sequence(steps: Sequence[StepTable]) -> Mistakes:
    repeating = [n for n, step in enumerate(steps) if step.repeat]
    for n in range(min(repeating, default=0), max(repeating, default=0)):
        if not steps[n].repeat:
            yield ("steps", n), "This is among steps that repeat. Move it, or add repeat = true."
    spoken = [n for n, step in enumerate(steps) if step.returns == "speech"]
    if not spoken:
        yield ("steps",), "Nobody speaks. Add a step that returns a speech."
        return
    argued = max((n for n in spoken if not steps[n].concludes), default=spoken[0])
    taken = set()
    for n, step in enumerate(steps):
        early_vote = step.returns == "vote" and n < spoken[0]
        if n < argued and not early_vote and (step.concludes or step.returns in ("ballot", "vote")):
            yield ("steps", n), "The debate is not over here. Move this after the last speech."
        if step.returns in ("ballot", "vote") and (step.returns, early_vote) in taken:
            yield ("steps", n), f"This is a second {step.returns}. Merge it with the first."
        taken.add((step.returns, early_vote))


def _examinations(steps: Sequence[StepTable]) -> Mistakes:
    for n in (n for n, step in enumerate(steps) if step.questions):
        pair = steps[n : n + 2]
        plain = all(s.returns == "speech" and not (s.concludes or s.scored_by) for s in pair)
        in_step = len({(s.repeat, s.from_round, s.every) for s in pair}) == 1
        if pair[-1].questions or not plain or not in_step or any(len(s.seats) != 1 for s in pair):
            yield (
                ("steps", n, "questions"),
                "The next step must answer these, in the same rounds. Each of the two is one "
                "seat's speech, which is not scored and does not conclude.",
            )
