"""Draws line charts, such as the running score."""

from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import combining, normalize

from hearhear.engine.debate import DebateState
from hearhear.engine.results.scores import running_score
from hearhear.i18n import ENGLISH, Message, _, in_language, number
from hearhear.render.markdown import one_line
from hearhear.render.messages import File

if TYPE_CHECKING:
    from PIL.ImageDraw import ImageDraw

# Drawn at twice the size and scaled down, because Pillow does not smooth lines.
_WIDTH, _HEIGHT = 1600, 840
_LEFT, _TOP, _RIGHT, _BOTTOM = 110, 110, 1180, 720
_TEXT = 32
_BARS = "▁▂▃▄▅▆▇█"
_INK, _GRID = "#24292f", "#d8dee4"
_COLOURS = (
    "#0072b2", "#d55e00", "#009e73", "#b0569a", "#b8860b", "#3fa7d6",
    "#000000", "#882255", "#6b8e23", "#332288", "#777777", "#e0457b",
)  # fmt: skip


class Line(NamedTuple):
    label: str
    values: Mapping[int, float]
    """From 0 to 100, by place along the bottom."""


def score_chart(debate: DebateState) -> File | None:
    """None where no judge scored the debate as it went."""
    score = running_score(debate.plan, debate.log)
    if score is None:
        return None
    lines = [
        Line(
            f"{number(values[-1], 1)}  {'' if score.leaning else _ascii_label(debate, name)}",
            dict(enumerate(values)),
        )
        for name, values in score.series.items()
    ]
    if not score.leaning:
        title = _("Running score: the mean of each side's marks")
        return line_chart("scores.png", title, _("Round"), lines)
    return line_chart("scores.png", _leaning_title(debate), _("Speech"), lines, midline=True)


def _leaning_title(debate: DebateState) -> str:
    first, second = debate.plan.sides[:2]
    if first.stance:
        return _("Running score: 0 is against, 100 is for")
    if (first.label + second.label).isascii():
        return _("Running score: 0 is {low}, 100 is {high}", low=second.label, high=first.label)
    return _("Running score: 100 is for the first side")


def line_chart(
    name: str, title: str, unit: str, lines: Sequence[Line], *, midline: bool = False
) -> File:
    from PIL import Image, ImageDraw, ImageFont

    image = Image.new("RGB", (_WIDTH, _HEIGHT), "white")
    draw = ImageDraw.Draw(image)
    draw.font = ImageFont.load_default(_TEXT)
    steps = 1 + max(max(line.values) for line in lines)
    _draw_axes(draw, drawable(title), drawable(unit), steps, midline)
    heights = _spread([_y(line.values[max(line.values)]) for line in lines])
    for index, line in enumerate(lines):
        colour = _COLOURS[index % len(_COLOURS)]
        points = [(_x(step, steps), _y(value)) for step, value in line.values.items()]
        draw.line(points, fill=colour, width=6, joint="curve")
        for point in points:
            draw.circle(point, 9, fill=colour)
        draw.text((_RIGHT + 24, heights[index]), line.label, colour, anchor="lm")
    picture = BytesIO()
    image.reduce(2).save(picture, "PNG")
    return File(name, picture.getvalue(), "image/png")


def sparkline(values: Iterable[float]) -> str:
    """Values from 0 to 100, as a line of text."""
    return "".join(_BARS[min(int(value * len(_BARS) / 100), len(_BARS) - 1)] for value in values)


def _draw_axes(draw: "ImageDraw", title: str, unit: str, steps: int, midline: bool) -> None:
    draw.text((_LEFT, 50), title, _INK, anchor="lm")
    for value in range(0, 101, 25):
        even = midline and value == 50
        draw.line([(_LEFT, _y(value)), (_RIGHT, _y(value))], _INK if even else _GRID, width=2)
        draw.text((_LEFT - 20, _y(value)), str(value), _INK, anchor="rm")
    for step in range(0, steps, 1 + steps // 16):
        draw.text((_x(step, steps), _BOTTOM + 34), str(step + 1), _INK, anchor="mm")
    draw.text(((_LEFT + _RIGHT) / 2, _BOTTOM + 84), unit, _INK, anchor="mm")


def drawable(text: str) -> str:
    """Pillow's own font draws little but ASCII, so a message in another script is in English."""
    plain = _unaccented(text)
    if plain.isascii():
        return plain
    with in_language(ENGLISH):
        return text.translated() if isinstance(text, Message) else ""


def _unaccented(text: str) -> str:
    decomposed = normalize("NFKD", text.replace("’", "'").replace("ß", "ss"))
    return "".join(character for character in decomposed if not combining(character))


def _ascii_label(debate: DebateState, id: str) -> str:
    side = debate.plan.side(id)
    numbered = _("Side {number}", number=debate.plan.sides.index(side) + 1)
    return one_line(drawable(side.label) or side.country or drawable(numbered), 18)


def _spread(heights: list[float]) -> list[float]:
    """Labels' heights, moved apart where they would overlap."""
    gap = _TEXT + 6
    order = sorted(range(len(heights)), key=heights.__getitem__)
    placed, floor = list(heights), 0.0
    for rank, index in enumerate(order):
        lowest = _BOTTOM - gap * (len(order) - 1 - rank)
        placed[index] = max(floor, min(heights[index], lowest))
        floor = placed[index] + gap
    return placed


def _x(step: int, steps: int) -> float:
    return _LEFT + (_RIGHT - _LEFT) * (step + 0.5) / steps


def _y(value: float) -> float:
    return _BOTTOM - (_BOTTOM - _TOP) * value / 100
