"""The API's request bodies."""

import re
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    SecretStr,
    field_validator,
    model_validator,
)

from hearhear.bot.commands.fields import Sentences
from hearhear.engine.errors import InputError
from hearhear.engine.state import options
from hearhear.engine.state.log import Phase
from hearhear.engine.state.options import MAX_SPEECH, Human, Name, Options
from hearhear.i18n import _

TOPICS_LANGUAGE = "auto"
CONFIG_NAMES = {
    "words": "max_argument_words",
    "language": "language",
    "judge": "judge_enabled",
    "fact_check": "include_fact_checks",
    "fact_check_retries": "max_fact_check_retries",
}
"""From an option's name everywhere else to its name in `config`. A request may use either."""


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

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        """Many clients send null, and forms send "", for what the user left alone."""
        if not isinstance(given, dict):
            return given
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()}
        return {
            name: value
            for name, value in given.items()
            if value not in (None, "") or name not in optional
        }


class FromMember(Body):
    member: Name = "web"
    """Any id that tells your users apart. Each has one vote, and keeps the side that they take."""
    name: Name = "You"
    """What the transcript calls them."""


class DebateConfig(Body):
    model_config = ConfigDict(extra="ignore")

    max_fact_check_retries: options.Retries = 2
    """How often a speech that fails its check is written again before the speaker is out."""
    max_argument_words: options.Words | None = None
    """The default is the format's."""
    language: options.Language = TOPICS_LANGUAGE
    """A name or a code. `auto` is the topic's own."""
    include_fact_checks: bool = False
    judge_enabled: bool = True


class NewDebate(FromMember):
    """An option may stand in `config` or beside it. Unknown fields are ignored, bar typos."""

    model_config = ConfigDict(
        extra="ignore",
        json_schema_extra={"examples": [{"topic": "Should cities ban cars downtown?"}]},
    )

    topic: options.Topic
    context: options.Context = ""
    """Material that every speaker reads."""
    config: DebateConfig = DebateConfig()
    format: Name = "quick"
    rounds: options.Rounds | None = None
    style: Name | None = None
    """`formal`, `casual`, `simple`, `expert` or `roast`."""
    difficulty: options.Difficulty | None = None
    """How the models that oppose a person argue."""
    strict_words: bool = False
    """A person's speech that is over its word limit is refused."""
    temperature: options.Temperature | None = None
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
    """The names of two sides, the countries of a summit, or the options of a decision."""
    play: Name | None = None
    """The side for which `member` speaks."""
    mean: options.Mean = "arithmetic"

    @model_validator(mode="before")
    @classmethod
    def _merge_config(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not isinstance(config := given.get("config") or {}, dict):
            return given
        known = [*cls.model_fields, *CONFIG_NAMES, *CONFIG_NAMES.values()]
        pairs = [pair for pair in (*given.items(), *config.items()) if pair[1] is not None]
        # Clients of the debatecore server may send more than it read, and must still work.
        for name in dict(pairs[:100]):
            if name not in known and (meant := get_close_matches(name[:40], known, 1, 0.8)):
                raise InputError(
                    _("There is no such field. Did you mean {field}?", field=meant[0]), name
                )
        options = {CONFIG_NAMES.get(name, name): value for name, value in pairs}
        return options | {"config": options}

    def to_options(self, **overrides: Any) -> Options:
        chosen = self.model_dump(include=set(Options.model_fields))
        chosen |= {name: getattr(self.config, there) for name, there in CONFIG_NAMES.items()}
        if self.config.language.lower() == TOPICS_LANGUAGE:
            chosen["language"] = None
        humans = {self.play: Human(member=self.member, name=self.name)} if self.play else {}
        return Options(**chosen, humans=humans, **overrides)


class ModelChoice(Body):
    model: Name
    """A provider, such as `local` or `openai`, or `provider:name`."""
    api_key: SecretStr | None = Field(None, max_length=4096)
    """Kept in memory only."""
    base_url: str | None = Field(None, max_length=2048)
    """It is sent this request's key, and never one of the server's."""
    reset: bool = False
    """Go back to the address and key in the server's settings, after an earlier switch."""

    @property
    def key(self) -> str | None:
        return self.api_key.get_secret_value() if self.api_key else None


class Vote(FromMember):
    side: Name | None
    """Null takes the vote back."""
    phase: Phase | None = None
    """The default is the debate's `voting`."""


class Question(FromMember):
    question: Sentences


class Text(FromMember):
    text: str = Field(max_length=MAX_SPEECH)


class Choice(FromMember):
    option: Name
    reason: Storable = ""
    owner: Storable = ""
    review: Storable = ""
    """A date as people type it, such as `in 3 months`."""


class Disagreement(FromMember):
    reason: Storable


class ChatMessage(FromMember):
    message: str
    persona: Name | None = None
    conversation: Name | None = None
    """Any id. Messages that share one are remembered together. Without one, a member's are."""
    debate: Name | None = None
    """The id of the debate to talk about, or `none`. By default a persona knows the latest."""
