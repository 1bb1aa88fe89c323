"""What the fact checker and the protocol officer found."""

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.debates.debate_log import Snapshot
from hearhear.engine.debate import DebateState
from hearhear.engine.state.log import Check, Finding
from hearhear.i18n import N_, _, sentences
from hearhear.render.markdown import linked, literal, one_line
from hearhear.render.names import stage_name
from hearhear.render.narration import name_of

_RESULTS = {
    "supported": N_("✅ Supported"),
    "false": N_("❌ False"),
    "unverified": N_("❔ Could not verify"),
}
_OUTCOMES = {
    ("facts", "passed"): N_("**{name}, {stage}** (facts): passed."),
    ("facts", "failed"): N_("**{name}, {stage}** (facts): failed."),
    ("facts", "unavailable"): N_("**{name}, {stage}** (facts): could not be checked."),
    ("protocol", "passed"): N_("**{name}, {stage}** (protocol): passed."),
    ("protocol", "failed"): N_("**{name}, {stage}** (protocol): failed."),
    ("protocol", "unavailable"): N_("**{name}, {stage}** (protocol): could not be checked."),
}


@command("Show the claims that were checked, and what was found.")
async def checks(context: CommandContext, arguments: DebateIdArguments) -> Reply:
    record = await context.locate(arguments.id, reading=True)
    made = [entry for entry in Snapshot(record).order if isinstance(entry, Check)]
    sections = [_check(record.debate(), check) for check in made]
    none = [_("No speech of it has been checked. Ask for `fact_check` when you start a debate.")]
    text = "\n\n".join([title(context.services, record), *(sections or none)])
    return Reply(text, data=[check.model_dump(mode="json") for check in made], debate=record.id)


def _check(debate: DebateState, check: Check) -> str:
    name, stage = name_of(debate, check.seat), literal(stage_name(check.stage))
    outcome = _(_OUTCOMES[check.check, check.outcome], name=name, stage=stage)
    return "\n".join([sentences(outcome, literal(check.reason)), *map(_finding, check.findings)])


def _finding(finding: Finding) -> str:
    sources = " ".join(linked(one_line(each.title, 60), each.url) for each in finding.sources)
    said = literal(one_line(f"{finding.claim} — {finding.reason}".removesuffix(" — "), 600))
    result = _(_RESULTS[finding.result])
    return f"- {result}: {said} {sources}".rstrip()
