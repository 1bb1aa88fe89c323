"""What requests may hold."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, field_validator

from hearhear.bot.commands.fields import Sentences
from hearhear.engine.options import (
    MAX_SPEECH,
    Context,
    Human,
    Language,
    Mean,
    Name,
    Options,
    Retries,
    Rounds,
    Temperature,
    Topic,
    Words,
)

TOPICS_LANGUAGE = "auto"


def _storable(value: Any) -> Any:
    """JSON can carry characters that no database or model server takes."""
    if isinstance(value, str) and re.search("[\0\ud800-\udfff]", value):
        raise ValueError("Text may not hold a NUL character or half of a surrogate pair")
    if isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            if isinstance(item, str):
                _storable(item)
    return value


Storable = Annotated[str, AfterValidator(_storable)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    _every_field_is_storable = field_validator("*", mode="before")(_storable)


class FromMember(Body):
    member: Name = "web"
    """Any id that tells your users apart. Each has one vote, and keeps the side that they take."""
    name: Name = "You"
    """What the transcript calls them."""


class Config(Body):
    max_fact_check_retries: Retries = 2
    """How often a speech that fails its check is written again before the speaker is out."""
    max_argument_words: Words | None = None
    """The default is the format's."""
    language: Language | None = TOPICS_LANGUAGE
    """`auto` is the topic's own."""
    include_fact_checks: bool = False
    judge_enabled: bool = True


class NewDebate(FromMember):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"topic": "Should cities ban cars downtown?"}]}
    )

    topic: Topic
    context: Context | None = None
    """Material that every speaker reads."""
    config: Config | None = None
    format: Name = "quick"
    rounds: Rounds | None = None
    temperature: Temperature | None = None
    model: Name | None = None
    """`provider:name`. The default is the server's."""
    judge_models: list[Name] = Field([], max_length=9)
    """More than one makes a panel."""
    seat_models: dict[Name, Name] = {}
    """By seat id."""
    names: dict[Name, Name] = {}
    """Personas' names, by seat id."""
    generate_names: bool = False
    seats: list[Name] = []
    """The countries of a summit, or the options of a decision."""
    play: Name | None = None
    """The side for which `member` speaks."""
    mean: Mean = "arithmetic"

    def options(self, **operators: Any) -> Options:
        config = self.config or Config()
        own = {"topic", "format", "rounds", "temperature", "model", "judge_models", "seat_models"}
        return Options(
            **self.model_dump(include=own | {"names", "generate_names", "seats", "mean"}),
            context=self.context or "",
            words=config.max_argument_words,
            language=None if config.language == TOPICS_LANGUAGE else config.language,
            judge=config.judge_enabled,
            fact_check=config.include_fact_checks,
            fact_check_retries=config.max_fact_check_retries,
            humans={self.play: Human(member=self.member, name=self.name)} if self.play else {},
            **operators,
        )


class ModelChoice(Body):
    model: Name
    """A provider, such as `local` or `openai`, or `provider:name`."""
    api_key: SecretStr | None = Field(None, max_length=4096)
    """Kept in memory only."""
    base_url: str | None = Field(None, max_length=2048)
    """It is sent this request's key, and never one of the server's."""

    @property
    def key(self) -> str | None:
        return self.api_key.get_secret_value() if self.api_key else None


class Vote(FromMember):
    side: Name | None
    """Null takes the vote back."""
    phase: Literal["before", "after"] | None = None
    """The default is the debate's `voting`."""


class Question(Body):
    question: Sentences


class Text(FromMember):
    text: str = Field(max_length=MAX_SPEECH)


class ChatMessage(FromMember):
    message: str
    persona: Name | None = None
    conversation: Name | None = None
    """Any id. Messages that share one are remembered together."""
