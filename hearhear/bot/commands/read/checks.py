"""What the fact checker and the protocol officer found."""

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.debates.debate_log import Snapshot
from hearhear.engine.debate import DebateState
from hearhear.engine.state.log import Check, Finding
from hearhear.render.markdown import linked, literal, one_line
from hearhear.render.narration import name_of

_RESULTS = {"supported": "✅ Supported", "false": "❌ False", "unverified": "❔ Could not verify"}
_OUTCOMES = {"passed": "passed", "failed": "failed", "unavailable": "could not be checked"}


@command("Show the claims that were checked, and what was found.")
async def checks(context: CommandContext, arguments: DebateIdArguments) -> Reply:
    record = await context.locate(arguments.id, reading=True)
    made = [entry for entry in Snapshot(record).order if isinstance(entry, Check)]
    sections = [_check(record.debate(), check) for check in made]
    none = ["No speech of it has been checked. Ask for `fact_check` when you start a debate."]
    text = "\n\n".join([title(context.services, record), *(sections or none)])
    return Reply(text, data=[check.model_dump(mode="json") for check in made], debate=record.id)


def _check(debate: DebateState, check: Check) -> str:
    heading = f"**{name_of(debate, check.seat)}, {literal(check.stage)}** ({check.check}): "
    outcome = f"{_OUTCOMES[check.outcome]}. {literal(check.reason)}".rstrip()
    return "\n".join([heading + outcome, *map(_finding, check.findings)])


def _finding(finding: Finding) -> str:
    sources = " ".join(linked(one_line(each.title, 60), each.url) for each in finding.sources)
    said = literal(one_line(f"{finding.claim} — {finding.reason}".removesuffix(" — "), 600))
    return f"- {_RESULTS[finding.result]}: {said} {sources}".rstrip()
