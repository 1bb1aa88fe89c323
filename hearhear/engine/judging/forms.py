"""The schemas of a judge's replies.

Every property is required, none is open-ended, and marks are an enum: that is the part of JSON
Schema that OpenAI's strict mode and Anthropic both enforce. Reasons come before marks, so that
a model has thought before it scores.
"""

from functools import lru_cache
from types import GenericAlias
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, create_model

from hearhear.engine.results.headings import ENGLISH
from hearhear.engine.state.plan import TIE

Mark = Literal[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]


def _closed(schema: dict[str, Any]) -> None:
    """A stray key is forbidden to the model, though no reason to refuse its reply."""
    schema["additionalProperties"] = False
    for field in schema["properties"].values():
        field.pop("title", None)


class Form(BaseModel):
    model_config = ConfigDict(defer_build=True, json_schema_extra=_closed)


class Cited(Form):
    speech: int
    quote: str


class AnswerForm(Form):
    covered: bool
    speeches: list[int]
    answer: str


class ShortAnswerForm(AnswerForm):
    """A small model never closes a list or a string that has no limit."""

    speeches: list[int] = Field(json_schema_extra={"maxItems": 3})
    answer: str = Field(json_schema_extra={"maxLength": 500})


class PointsWanted(NamedTuple):
    """Speaker points. They are a range, since a mark between two steps is rounded, not refused."""

    key: str
    speakers: tuple[str, ...]
    lowest: float
    highest: float

    def form(self) -> type[Form]:
        mark = Annotated[float, Field(ge=self.lowest, le=self.highest)]
        return _form(self.key.capitalize(), **dict.fromkeys(self.speakers, mark))


@lru_cache(maxsize=64)
def ballot_form(
    sides: tuple[str, ...],
    speakers: tuple[str, ...],
    translated: bool,
    criteria: tuple[str, ...],
    scale: range,
    points: tuple[PointsWanted, ...] = (),
) -> type[Form]:
    """The arguments come first: the judge follows each to its end before it weighs any."""
    side: Any = Literal[sides]
    result: Any = Literal[(*sides, TIE)]
    clash = _form("Clash", issue=str, quotations=list[Cited], why=str, taken_by=result)
    fate = Literal["answered", "conceded", "ignored"]
    argument = _form(
        "Argument", made_by=side, argument=str, speech=int, quote=str, reply=str, fate=fate
    )
    marks = _form("Marks", strength=str, **dict.fromkeys(criteria, Literal[tuple(scale)]))
    fallacy = _form("Fallacy", made_by=side, name=str, speech=int, quote=str)
    headings = {"headings": _form("Headings", **dict.fromkeys(ENGLISH, str))} if translated else {}
    return _form(
        "Ballot",
        arguments=GenericAlias(list, argument),
        clashes=GenericAlias(list, clash),
        fallacies=GenericAlias(list, fallacy),
        sides=_form("Sides", **dict.fromkeys(sides, marks)),
        **{each.key: each.form() for each in points},
        advice=_form("Advice", **dict.fromkeys(speakers, str)),
        reason=str,
        reason_favours=result,
        **headings,
    )


@lru_cache(maxsize=64)
def points_form(sides: tuple[str, ...]) -> type[Form]:
    """All that a demonstration model is asked for: it would contradict itself in anything more."""
    return _form("Points", **dict.fromkeys(sides, Mark))


@lru_cache(maxsize=64)
def choice_form(sides: tuple[str, ...], reasoned: bool) -> type[Form]:
    return _form("Choice", **({"reason": str} if reasoned else {}), better_side=Literal[sides])


def _form(title: str, /, **fields: Any) -> type[Form]:
    required: dict[str, Any] = {name: (kind, ...) for name, kind in fields.items()}
    return create_model(title, __base__=Form, **required)
