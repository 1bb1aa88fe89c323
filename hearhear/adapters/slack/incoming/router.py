"""Runs the command that a member asked for, or opens a form for its missing arguments."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

from hearhear.adapters.slack.api import Json
from hearhear.adapters.slack.incoming import forms
from hearhear.adapters.slack.incoming.answers import answer, send_private
from hearhear.adapters.slack.incoming.markup import with_named_mentions, with_plain_mentions
from hearhear.adapters.slack.incoming.material import Enclosures, names_in, typed_text
from hearhear.adapters.slack.incoming.request import SlackRequest
from hearhear.adapters.slack.platform import SlackPlatform
from hearhear.adapters.slack.setup.slash_names import UMBRELLA, renamed, slash_names
from hearhear.bot.app import Bot
from hearhear.bot.commands import COMMANDS, parser
from hearhear.bot.commands.command import FormContents, Reply
from hearhear.bot.commands.parameters import Trait
from hearhear.bot.commands.suggestions import form_choices
from hearhear.bot.platform.chat_platform import PlatformError
from hearhear.bot.platform.scope import Invocation, Member, Place
from hearhear.engine.errors import HearhearError, InputError
from hearhear.engine.state.options import MAX_TOPIC
from hearhear.i18n import _, in_language, pgettext
from hearhear.render.markdown import error_text, literal, one_line
from hearhear.render.messages import Button, OutgoingMessage

_PROGRESS_NOTE_SECONDS = 4
# Of the three seconds in which a form can be opened.
_LOOKUP_SECONDS = 1.5
_LONGEST_BUTTON = 2000

Refusal = tuple[str | None, str]
"""The field at fault, and what the member is told."""

logger = logging.getLogger(__name__)


class CommandRouter:
    """Each public method ends in an answer or a form, whatever fails."""

    def __init__(self, bot: Bot, platform: SlackPlatform) -> None:
        self._bot, self._platform = bot, platform
        self._names = slash_names(bot.settings.hearhear_slack_commands)

    async def slash(self, request: SlackRequest, slash: str, text: str) -> None:
        async with self._answering(request):
            text = await typed_text(self._platform, request.team, text)
            name = self._resolve_command(slash)
            if name == UMBRELLA:
                word, *rest = parser.unstyled(text).split(maxsplit=1) or ["help"]
                name, text = self._resolve_command(word, umbrella=False), "".join(rest)
            elif name == "debate" and text.count("`") == 2 and text[0] == text[-1] == "`":
                text = text[1:-1]  # Copied from the help, with its code marks.
            await self._run_or_ask(request, name, parser.parse(COMMANDS[name], text))

    async def press(self, request: SlackRequest, button: Button) -> None:
        async with self._answering(request):
            name = self._resolve_command(button.command, umbrella=False, ours_first=True)
            await self._run_or_ask(request, name, button.arguments)

    async def mention(self, request: SlackRequest, text: str, message: Json) -> None:
        async with self._answering(request):
            platform, place = self._platform, request.place
            attached = message.get("files", ())
            text = await typed_text(platform, request.team, text)
            name, arguments = await self._bot.parse_mention(place, request.user, text)
            if attached and name != "speak" and not text.strip():
                raise InputError(_(parser.NOTHING_ASKED))
            # A debate's own thread is known from its log.
            ours = (
                message.get("parent_user_id")
                == (await platform.api.workspace(request.team)).bot_user
            )
            thread = (
                place.thread
                if COMMANDS[name].reads_material and name != "speak" and not ours
                else None
            )
            enclosures = Enclosures(platform, place.scope, attached, None, thread, message["ts"])
            if enclosures:
                await self._run(request, name, arguments, enclosures)
            else:
                await self._run_or_ask(request, name, arguments)

    async def debate_this(self, request: SlackRequest, message: Json) -> None:
        async with self._answering(request):
            topic = await typed_text(self._platform, request.team, message.get("text", ""))
            state = replace(
                _form_state(request, "debate"),
                source=message["ts"],
                source_thread=message.get("thread_ts"),
            )
            await self._open(
                request, state, {"topic": one_line(with_plain_mentions(topic), MAX_TOPIC)}
            )

    async def decide_this(self, request: SlackRequest, message: Json) -> None:
        thread, scope = message.get("thread_ts"), request.place.scope
        if (
            thread != message["ts"]
        ):  # The member is looking at the thread, so the answer goes there.
            request = replace(request, place=Place(scope, thread))
        async with self._answering(request):
            chosen = Enclosures(self._platform, scope, (), message["ts"], thread)
            await self._run(request, "decide", {}, chosen)

    async def submit(
        self,
        request: SlackRequest,
        state: forms.FormState,
        filled: forms.SubmittedForm,
        outcome: "asyncio.Future[Refusal | None]",
    ) -> None:
        """A refusal goes to `outcome` while the form is open, and after that to the member."""
        async with self._answering(request, filled.arguments):
            platform, scope = self._platform, request.place.scope
            thread = state.source_thread if filled.whole_thread else None
            enclosures = Enclosures(platform, scope, filled.files, state.source, thread)
            try:
                arguments = {
                    name: with_named_mentions(text, await names_in(platform, request.team, text))
                    for name, text in forms.arguments(state, filled).items()
                }
                reply = await self._reply(request, state.command, arguments, enclosures)
            except HearhearError as error:
                if outcome.done():
                    raise
                outcome.set_result(
                    (getattr(error, "field", None), self._bot.services.explain(error))
                )
                return
            if not outcome.done():
                outcome.set_result(None)
            await self._answer(request, state.command, reply)

    def _resolve_command(
        self, word: str, *, umbrella: bool = True, ours_first: bool = False
    ) -> str:
        word = word.lower().removeprefix("/")
        ours = {name: name for name in COMMANDS}
        theirs = {slash: name for name, slash in self._names.items()}
        known = theirs | ours if ours_first else ours | theirs
        if word not in known or (known[word] == UMBRELLA and not umbrella):
            raise InputError(
                _("There is no command “{name}”. `/hearhear help` lists them.", name=word[:40])
            )
        return known[word]

    async def _run_or_ask(self, request: SlackRequest, name: str, given: Mapping[str, str]) -> None:
        missing = [p.name for p in COMMANDS[name].parameters if p.required and p.name not in given]
        # A form or a button has little room for what is given already.
        button = Button(pgettext("button", "Fill in a form"), name, given)
        if not missing or len(button.id) > _LONGEST_BUTTON:
            await self._run(request, name, given)
        elif request.trigger:
            await self._open(request, replace(_form_state(request, name), given=dict(given)), {})
        else:
            # Only a command or a button may open a form.
            text = _(
                "`{command}` needs a `{option}`. Type it after the word `{command}`.",
                command=name,
                option=missing[0],
            )
            await self._say(request, Reply(text, buttons=(button,)))

    async def _open(
        self, request: SlackRequest, state: forms.FormState, initial: Mapping[str, str]
    ) -> None:
        command, choices = COMMANDS[state.command], form_choices(self._bot.catalog)
        contents = FormContents(initial, choices)
        if command.prefill:  # Only then are the member's rights awaited: a form must open at once.
            by = await self._invocation(request)
            contents = await self._bot.form_contents(command.name, by, state.given)
        view = forms.form(command, state, contents.choices, contents.values)
        await self._platform.api.call(
            request.team, "views.open", trigger_id=request.trigger, view=view
        )

    async def _run(
        self,
        request: SlackRequest,
        name: str,
        given: Mapping[str, str],
        enclosures: Enclosures | None = None,
    ) -> None:
        await self._answer(request, name, await self._reply(request, name, given, enclosures))

    async def _answer(self, request: SlackRequest, name: str, reply: Reply) -> None:
        await self._say(request, reply, public=COMMANDS[name].public and not reply.private)

    async def _reply(
        self,
        request: SlackRequest,
        name: str,
        given: Mapping[str, str],
        enclosures: Enclosures | None,
    ) -> Reply:
        members = {each.name for each in COMMANDS[name].parameters if Trait.MENTIONS in each.traits}
        arguments = {k: v if k in members else with_plain_mentions(v) for k, v in given.items()}
        if COMMANDS[name].posts_debate:
            await self._platform.directory.enter(request.place.scope)
        material = enclosures.read if enclosures else None
        invocation = replace(await self._invocation(request), material=material)
        return await self._bot.run(name, invocation, arguments)

    async def _invocation(self, request: SlackRequest) -> Invocation:
        scope, directory = request.place.scope, self._platform.directory
        # All at once, so that the three share two calls to Slack.
        member, own, channels = await asyncio.gather(
            directory.member(scope, request.user, request.user_name),
            directory.member_locale(request.team, request.user),
            directory.channel_locale(scope),
        )
        return Invocation(
            request.place,
            member,
            request.key,
            direct=scope.channel.startswith("D"),
            language=own,
            server_language=channels,
        )

    async def _language(self, request: SlackRequest) -> str | None:
        """If Slack is slow to name the member's, a form in another is better than none."""
        by = Invocation(request.place, Member(request.user, request.user_name))
        with suppress(TimeoutError):
            by = await asyncio.wait_for(self._invocation(request), _LOOKUP_SECONDS)
        return await self._bot.language_for(by)

    async def _say(self, request: SlackRequest, reply: Reply, public: bool = False) -> None:
        rename = partial(renamed, names=self._names)
        reply = replace(
            reply, text=rename(reply.text), card=reply.card and reply.card.reworded(rename)
        )
        try:
            await answer(self._platform, request, reply, public=public)
        except PlatformError as error:
            logger.warning("An answer did not reach %s: %s", request.place.scope.channel, error)

    @asynccontextmanager
    async def _answering(
        self, request: SlackRequest, written: Mapping[str, str] | None = None
    ) -> AsyncIterator[None]:
        """Sets the member's language, and tells them of a failure, with what a form had in it."""
        request = replace(request, replaces=False)
        with in_language(await self._language(request)):
            progress = asyncio.create_task(self._send_progress_note(request))
            try:
                yield
            except Exception as error:
                lines = [error_text(self._bot.services.explain(error))]
                if written:
                    lines += ["", _("You wrote:")]
                    lines += (
                        f"- {pgettext('option', k)}: {literal(v)}" for k, v in written.items()
                    )
                await self._say(request, Reply("\n".join(lines)))
            finally:
                progress.cancel()

    async def _send_progress_note(self, request: SlackRequest) -> None:
        """Slack shows no sign that a command is being worked on."""
        await asyncio.sleep(_PROGRESS_NOTE_SECONDS)
        with suppress(PlatformError):
            await send_private(self._platform, request, OutgoingMessage(_("Working on it…")))


def _form_state(request: SlackRequest, command: str) -> forms.FormState:
    place = request.place
    return forms.FormState(command, place.scope.channel, place.thread, request.response_url)
