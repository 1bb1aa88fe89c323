"""The `judge` command: rules on transcripts of debates that people held."""

from pathlib import Path

from hearhear.adapters.terminal.debating import follow, halted
from hearhear.adapters.terminal.display.keyboard import Keyboard, is_interactive
from hearhear.adapters.terminal.display.screen import print_json
from hearhear.adapters.terminal.session import Session
from hearhear.adapters.terminal.watching import Watcher
from hearhear.bot.commands.validation import validated
from hearhear.engine.errors import InputError
from hearhear.engine.state.options import Options
from hearhear.engine.state.order import running_order
from hearhear.i18n import _
from hearhear.transcripts import SidesUnclear, Transcript, plan_judging, read_transcripts


async def judge(
    session: Session,
    file: Path,
    topic: str | None,
    pro: tuple[str, ...],
    con: tuple[str, ...],
    judge_models: tuple[str, ...],
    language: str | None,
    format: str | None,
) -> None:
    validated(Options, {"topic": "?" if topic is None else topic, "language": language})
    transcripts = await _read(file, topic, pro, con)
    place = session.invocation.place
    async with session.bot() as bot:
        caller = bot.services.caller(place.scope)
        session.screen.busy(_("Getting the model ready"))
        # All are planned first, so that a fault in the last is found before the first is paid for.
        planned = [
            await plan_judging(
                transcript,
                bot.catalog,
                caller,
                judge_models=judge_models,
                language=language,
                format=format,
            )
            for transcript in transcripts
        ]
        failed = []
        for plan, log in planned:
            adopted = await bot.adopt(session.invocation, plan, log)
            watcher = Watcher(session, bot, place, adopted, takes_turns=False)
            debate = await follow(session, watcher, after=len(running_order(plan, log)))
            if session.as_json:
                print_json(debate.to_json(), one_line=True)
            if debate.status != "completed":
                failed.append(halted(debate))
            session.screen.line()
    for failure in failed[:-1]:
        session.notice(failure.translated())
    if failed:
        raise failed[-1]


async def _read(
    file: Path, topic: str | None, pro: tuple[str, ...], con: tuple[str, ...]
) -> list[Transcript]:
    """Asks for what the file leaves open, where there is someone to ask."""
    while True:
        try:
            return await read_transcripts(file, topic=topic, pro=pro, con=con)
        except SidesUnclear as unclear:
            if pro or con:
                raise
            asked = _("Who of {speakers} is Pro?", speakers=", ".join(unclear.speakers))
            pro = (await _ask(asked, unclear),)
            if len(unclear.speakers) > 2:
                con = (await _ask(_("Who is Con?"), unclear),)


async def _ask(question: str, otherwise: InputError) -> str:
    if is_interactive() and (answer := await Keyboard().read(f"{question} ")):
        return answer
    raise otherwise
