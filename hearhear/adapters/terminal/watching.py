"""Shows a debate as it happens, and takes the speeches of whoever plays a side."""

from contextlib import aclosing
from pathlib import Path

from hearhear.adapters.terminal.display.keyboard import Keyboard, is_interactive, text_or_file
from hearhear.adapters.terminal.session import Session
from hearhear.bot.app import Bot
from hearhear.bot.debates.previews import SpeechPreview
from hearhear.bot.platform.scope import Place
from hearhear.engine.debate import DebateState
from hearhear.engine.errors import InputError
from hearhear.engine.results.scores import FOR, running_score
from hearhear.engine.state.casting import persona
from hearhear.engine.state.due import due
from hearhear.engine.state.human_turns import awaited
from hearhear.engine.state.log import Entry, Speech, TurnCall
from hearhear.engine.state.order import running_order
from hearhear.i18n import _, ngettext
from hearhear.render import ballot_text
from hearhear.render.chart import sparkline
from hearhear.render.names import format_name, stage_name
from hearhear.render.narration import is_fact_checked, narrate

_COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")


class Watcher:
    def __init__(
        self, session: Session, bot: Bot, place: Place, debate: DebateState, *, takes_turns: bool
    ) -> None:
        self._session, self._screen, self._bot, self._place = session, session.screen, bot, place
        self.debate = debate
        self._takes_turns = takes_turns
        self._speeches_shown = 0
        self._keyboard: Keyboard | None = None

    async def watch(self, after: int = 0) -> DebateState:
        """Until the debate ends, or waits for a speech that cannot be typed here."""
        earlier = running_order(self.debate.plan, self.debate.log)[:after]
        self._speeches_shown = sum(entry.kind == "speech" for entry in earlier)
        self._show_heading(announced=not after)
        async with aclosing(self._bot.follow(self.debate.id, after)) as events:  # type: ignore[type-var]
            async for event in events:
                if isinstance(event, SpeechPreview):
                    self._preview(event)
                    continue
                await self._refresh()
                self._show(event)
                if isinstance(event, TurnCall) and not await self._take_turn(event):
                    break
                self._show_progress()
        self._screen.idle()
        self.debate = await self._bot.find(self._place, self.debate.id)
        self._show_result()
        return self.debate

    async def _refresh(self) -> None:
        log = await self._bot.services.open_debates.require(self.debate.id)
        self.debate = log.now.record.debate()

    def _show_heading(self, *, announced: bool) -> None:
        plan = self.debate.plan
        models = ", ".join(dict.fromkeys(seat.model for seat in plan.seats if not seat.human))
        if not (announced and any(step.returns == "announcement" for step in plan.steps)):
            self._screen.line(plan.topic, "bold")
        named = _("Debate {id}", id=self.debate.id)
        self._screen.line(f"{named} · {format_name(plan.format)} · {models}", "dim")
        if plan.notice:
            self._screen.line(plan.notice, "yellow")
        self._show_progress()

    def _show(self, entry: Entry) -> None:
        if isinstance(entry, Speech):
            self._speeches_shown += 1
            self._speech(entry)
        elif not self._is_the_end(entry) and (said := narrate(self.debate, entry)):
            self._screen.idle()
            self._screen.line()
            self._screen.markdown(said)

    def _is_the_end(self, entry: Entry) -> bool:
        """The halt that ends the run is reported as an error, on standard error."""
        return entry.kind == "halt" and all(
            later.kind != "resumption" for later in self.debate.log[entry.number :]
        )

    def _speech(self, speech: Speech) -> None:
        screen, who = self._screen, persona(self.debate.plan, self.debate.log, speech.seat)
        screen.idle()
        screen.line()
        detail = self._detail(speech.seat, speech.stage)
        if is_fact_checked(self.debate, speech):
            detail += " · " + _("fact-checked")
        screen.speaker(who, detail, self._colour(speech.seat))
        screen.prose(speech.text)
        for number, source in enumerate(speech.sources, 1):
            screen.line(f"[{number}] {source.title}: {source.url}", "dim")

    def _preview(self, partial: SpeechPreview) -> None:
        name = persona(self.debate.plan, self.debate.log, partial.seat).name
        doing = f"{name}  {self._detail(partial.seat, partial.stage)}  {self._count()}"
        self._screen.busy(doing, partial.text, self._colour(partial.seat))

    def _show_progress(self) -> None:
        plan, log = self.debate.plan, self.debate.log
        steps = [step for step in due(plan, log) if step.seat]
        names = ", ".join(dict.fromkeys(persona(plan, log, step.seat).name for step in steps))
        speaking = any(step.returns == "speech" for step in steps)
        doing = f"{names}: {stage_name(steps[0].stage)}" if steps else _("Working")
        self._screen.busy(f"{doing}  {self._count()}" if speaking else doing)

    def _count(self) -> str:
        total = sum(step.returns == "speech" for step in self.debate.plan.steps)
        number = min(self._speeches_shown + 1, total)
        return _("({number} of {total})", number=number, total=total)

    def _detail(self, seat_id: str, stage: str) -> str:
        plan = self.debate.plan
        title, stage = plan.seat(seat_id).shown_title, stage_name(stage)
        is_name = persona(plan, self.debate.log, seat_id).name in (title, plan.seat(seat_id).title)
        return stage if is_name or not title else f"{title} · {stage}"

    def _colour(self, seat_id: str) -> str:
        plan = self.debate.plan
        teams = list(dict.fromkeys(seat.side or seat.id for seat in plan.seats))
        return _COLOURS[teams.index(plan.seat(seat_id).side or seat_id) % len(_COLOURS)]

    async def _take_turn(self, call: TurnCall) -> bool:
        """False if the turn is open and cannot be taken here."""
        while (turn := awaited(self.debate.plan, self.debate.log)) and turn.number == call.number:
            if not self._takes_turns:
                return False
            self._screen.idle()
            self._keyboard = self._keyboard or Keyboard()
            try:
                typed = await self._keyboard.read(_("Your speech, or @FILE") + "> ")
                if typed is None:
                    return False
                speech = {"text": await text_or_file(typed), "id": self.debate.id}
                await self._bot.run("speak", self._session.invocation, speech)
            except InputError as error:
                if not is_interactive():
                    raise
                self._screen.line(error.translated(), "red")
            await self._refresh()
        return True

    def _show_result(self) -> None:
        debate, screen = self.debate, self._screen
        if debate.status != "completed":
            return
        if chart := score_chart(debate):
            screen.line(f"\n{chart}")
        if debate.verdict:
            screen.line()
            screen.markdown(ballot_text.full(debate, lambda _speech: None, workings=False))
        screen.line()
        files = [speech.attachment for speech in debate.speeches if speech.attachment]
        if files and not self._session.as_json:
            self._session.save(f"{debate.id}-{Path(files[-1].name).name}", files[-1].text.encode())
        usage = debate.usage
        calls = ngettext("{count} call", "{count} calls", usage.calls)
        tokens = ngettext("{count} token", "{count} tokens", usage.tokens)
        screen.line(f"{calls}, {tokens}.", "dim")


def score_chart(debate: DebateState) -> str:
    """The running score, one line a series."""
    running = running_score(debate.plan, debate.log)
    if running is None:
        return ""
    labels = {side.id: side.label for side in debate.plan.sides}
    if running.leaning:
        labels[FOR] = _("Running score")
    width = max(len(labels[name]) for name in running.series)
    return "\n".join(
        f"{labels[name]:{width}}  {sparkline(scores)}  {running.latest[name]:.0f}"
        for name, scores in running.series.items()
    )
