"""A command is written once: a model of its arguments, and a handler that returns a reply.

Each adapter derives its own syntax from the table in `commands`. An argument is a `str`, `int`,
`float`, `bool` or a `Literal` of strings, perhaps optional. The first is the one that people type
without its name.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from hearhear.bot.commands.parameters import Parameter, describe
from hearhear.bot.debates.channel_settings import ChannelSettings
from hearhear.bot.debates.lookup import locate, reads_chat
from hearhear.bot.platform.scope import Invocation, Material
from hearhear.bot.running.dispatch import Dispatcher
from hearhear.bot.services import Services
from hearhear.bot.store.records import StoredDebate
from hearhear.i18n import current_locale, in_language
from hearhear.render.messages import OutgoingMessage


class Arguments(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


Args = TypeVar("Args", bound=Arguments)


@dataclass(frozen=True, kw_only=True)
class Reply(OutgoingMessage):
    """A command's answer, of any length."""

    private: bool = False
    """Keeps even a public command's reply to the one who asked, as for an error."""
    refused: bool = False
    """The command did nothing, and this says why."""
    lasting: bool = False
    """It stays up even where a private answer can only be one that goes away."""
    data: Any = None
    """The same answer for programs, ready for JSON."""
    debate: str | None = None
    """The id of the debate that it concerns."""


@dataclass(frozen=True)
class Choice:
    label: str
    value: str


@dataclass(frozen=True)
class FormContents:
    """What a form opens with, by argument."""

    values: Mapping[str, str] = field(default_factory=dict)
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class CommandContext:
    """What a handler is given, beside its arguments."""

    services: Services
    dispatcher: Dispatcher
    invocation: Invocation
    commands: Mapping[str, "Command[Any]"]

    async def locate(
        self,
        id: str | None,
        *,
        prefer: tuple[str, ...] = (),
        member: str | None = None,
        reading: bool = False,
    ) -> StoredDebate:
        """The debate that the member means. For `reading`, the web page may see chat's too."""
        archive, place = self.services.store.archive, self.invocation.place
        chat = reading and reads_chat(self.services.settings, place.scope)
        return await locate(archive, place, id, prefer=prefer, member=member, include_chat=chat)

    async def channel(self) -> ChannelSettings:
        return await ChannelSettings.of(self.services.store, self.invocation)

    def in_language_of(self, record: StoredDebate | None) -> AbstractContextManager[None]:
        """For a public answer about a debate. A terminal's or a page's one reader keeps theirs."""
        if record is None or not self.invocation.scope.is_chat:
            return nullcontext()
        return in_language(record.plan.audience_language, current_locale())

    async def material(self) -> Material:
        return await self.invocation.material() if self.invocation.material else Material()


Handler = Callable[[CommandContext, Args], Awaitable[Reply]]


@dataclass(frozen=True)
class Command(Generic[Args]):
    name: str
    summary: str
    arguments: type[Args]
    handler: Handler[Args]
    public: bool = False
    """Answers for all to see."""
    confidential: bool = False
    """Nobody else may see its answer, even for a moment."""
    top_level: bool = False
    """Is `/name` in chat; the others are `/hearhear name`."""
    in_terminal: bool = True
    listed: bool = True
    """False for one that is meant only for a button, since Discord lists at most 25."""
    posts_debate: bool = False
    """The adapter first checks that it can post in the channel."""
    needs_threads: bool = False
    """And that it can open threads there."""
    runs_debate: bool = False
    """It may give a debate work to do, which a terminal then watches."""
    slow: bool = False
    """It waits for a model."""
    reads_material: bool = False
    """It reads attached files, and the thread or message that it was sent in answer to."""
    takes_file: str = ""
    """What it wants attached. Its slash command and its form then have a place for a file."""
    form: tuple[str, ...] = ()
    """The arguments that its form leads with. The default is those that are required."""
    prefill: Callable[[CommandContext, Mapping[str, str]], Awaitable[FormContents]] | None = None
    """Fills its form in, from the arguments that the button holds."""
    all_named: bool = False
    """In a terminal, even its first argument needs a flag."""

    @property
    def title(self) -> str:
        """Of its form, in English."""
        return self.name.replace("_", " ").capitalize()

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(describe(name, info) for name, info in self.arguments.model_fields.items())


def command(summary: str, **traits: Any) -> Callable[[Handler[Args]], Command[Args]]:
    """Makes a handler into the command of the same name. `traits` are `Command`'s flags."""
    return lambda handler: Command(
        handler.__name__, summary, handler.__annotations__["arguments"], handler, **traits
    )
