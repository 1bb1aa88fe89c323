"""The ballot beside the members' vote."""

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.describing import links, progress_text, title
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.services import Services
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.debate import DebateState
from hearhear.engine.state.order import conclusions
from hearhear.render import ballot_text
from hearhear.render.debate_messages import buttons
from hearhear.render.markdown import counted, linked, literal, one_line
from hearhear.render.narration import tally

_CONCLUSION_CHARACTERS = 1200


@command("Show the ballot beside the members' vote.", public=True, top_level=True)
async def verdict(context: CommandContext, arguments: DebateIdArguments) -> Reply:
    # A terminal's latest debate is the one meant, even while it is unfinished.
    services = context.services
    prefer = ("completed",) if context.invocation.scope.is_chat else ()
    record = await context.locate(arguments.id, prefer=prefer, reading=True)
    debate = record.debate(await services.voting.recount(record))
    ended, sections = record.concluded(), [title(services, record)]
    if ended:
        sections += [await _result(services, ended), vote_text(debate)]
    if debate.status != "completed":
        sections.append(
            f"{'A note asked for a new ruling. ' if ended else ''}{progress_text(record)}"
        )
    return Reply(
        "\n\n".join(filter(None, sections)),
        buttons=buttons(debate) if ended else (),
        private=not ended,
        data=debate.to_json(),
        debate=record.id,
    )


async def _result(services: Services, record: StoredDebate) -> str:
    debate, link = record.debate(), await links(services, record)
    if debate.verdict:
        return ballot_text.brief(debate, link)
    lines = []
    for speech in conclusions(record.plan, record.log):
        address = link(speech.number)
        long = address and len(speech.text) > _CONCLUSION_CHARACTERS
        text = literal(one_line(speech.text, _CONCLUSION_CHARACTERS // 3)) if long else speech.text
        lines.append(f"{linked(f'{speech.speaker}, {speech.stage}', address)}:\n{text}")
    return "\n\n".join(lines) or "It has ended. It had no judge."


def vote_text(debate: DebateState) -> str:
    if not debate.plan.votable:
        return ""
    before, after = debate.votes.before, debate.votes.after
    lines = [f"**Members' vote:** {tally(debate, after)}"]
    if before:
        lines.append(f"Before the debate: {tally(debate, before)}")
    if debate.votes.incomplete:
        return "\n".join([*lines, "This count is incomplete: I could not read all the reactions."])
    # A swing that decided the debate was taken when its vote closed, and the result has it.
    decided = debate.verdict is not None and debate.verdict.decided_by == "swing"
    if before and after and not decided:
        gains = {
            side.label: _share(after, side.id) - _share(before, side.id)
            for side in debate.plan.sides
        }
        side = max(gains, key=gains.__getitem__)
        points = round(gains[side])
        lines.append(
            f"Swing: {counted(points, 'point')} to {literal(side)}" if points else "No swing"
        )
    return "\n".join(lines)


def _share(votes: dict[str, int], side: str) -> float:
    return 100 * votes.get(side, 0) / sum(votes.values())
