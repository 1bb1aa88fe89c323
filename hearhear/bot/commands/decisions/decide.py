"""Draw a decision from a thread, and show it for the member to confirm."""

from dataclasses import replace

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.decisions.draft import DecisionDraft
from hearhear.bot.commands.fields import points_at_material
from hearhear.bot.platform.scope import Material
from hearhear.bot.starting.allowance import admit_ask
from hearhear.bot.starting.rules import require_may_start, still_allowed
from hearhear.engine.errors import InputError
from hearhear.engine.state.options import MAX_CONTEXT, Topic
from hearhear.engine.text.untrusted import beginning
from hearhear.engine.values import estimate_tokens
from hearhear.i18n import N_, _, ngettext, pgettext, sentences
from hearhear.render.cards import Card
from hearhear.render.markdown import literal, one_line
from hearhear.render.messages import Button

_NOTHING_TO_READ = N_("Mention me in a thread, or choose “Decide this” in a message's menu.")
_MOST_TOKENS = MAX_CONTEXT // 4


class DecideArguments(Arguments):
    topic: Topic = Field(description="What must be decided.")


@command(
    "Draw a decision from this thread.",
    listed=False,
    in_terminal=False,
    posts_debate=True,
    reads_material=True,
    slow=True,
)
async def decide(context: CommandContext, arguments: DecideArguments) -> Reply:
    from hearhear.engine.planning.planner import room_for_context
    from hearhear.engine.planning.proposal import propose

    services, invocation, channel = context.services, context.invocation, await context.channel()
    scope, member = invocation.scope, invocation.member
    await require_may_start(services, invocation, channel)
    await admit_ask(services, invocation)
    topic = "" if points_at_material(arguments.topic) else arguments.topic
    material = await context.material()
    if not (topic or material.text):
        raise InputError(material.caveat or _(_NOTHING_TO_READ), "topic")
    channel.require_allowed(f"{topic} {material.text}", "thread")
    caller, model = services.caller(scope, member.id), still_allowed(services, scope, channel.model)
    room = min(room_for_context(await caller.prepare(model)), _MOST_TOKENS)
    material = _fitted(material, room * 7 // 8)  # The rest is for the constraints.
    proposal = await propose(topic, material.text, services.catalog, caller, model)
    files = "\n\n".join(material.files)
    draft = DecisionDraft(
        **dict(proposal), files=files, excerpts=tuple(material.messages), thread=material.thread
    )
    this = {"draft": await services.store.drafts.add(scope, member.id, draft.model_dump_json())}
    ready = bool(draft.question) and len(draft.options) > 1
    buttons = (
        *[Button(pgettext("button", "Start"), "confirm", this)] * ready,
        Button(pgettext("button", "Edit"), "revise", this),
    )
    return Reply(card=_card(draft, material, ready=ready), buttons=buttons, lasting=True)


def _fitted(material: Material, room: int) -> Material:
    """Keeps the first message, which asks the question, and the latest, which correct the rest."""
    if estimate_tokens(material.text) <= room:
        return material
    files = [beginning("\n\n".join(material.files), room // 2)] if material.files else []
    shortened = [
        each.model_copy(update={"text": beginning(each.text, room // 3)})
        for each in material.messages
    ]
    left, kept = room - estimate_tokens("".join(files)), []
    for each in [*shortened[:1], *shortened[:0:-1]]:
        if (left := left - estimate_tokens(each.passage) - 1) < 0:
            break
        kept.append(each)
    part = _("The model has room for only the beginning of the longest texts.")
    if len(kept) < len(shortened):
        part = _(
            "The model has room for only the first message and the last {last} of {total}.",
            last=max(len(kept) - 1, 0),
            total=len(shortened),
        )
    caveat = sentences(material.caveat, part)
    return replace(material, files=files, messages=[*kept[:1], *kept[:0:-1]], caveat=caveat)


def _card(draft: DecisionDraft, material: Material, *, ready: bool) -> Card:
    def listed(heading: str, lines: list[str]) -> str:
        return "\n".join([f"**{heading}**", *(f"- {literal(x)}" for x in lines)]) if lines else ""

    return Card.of(
        _("**Is this the decision?**")
        if ready
        else _("**I could not tell what the options are.**"),
        literal(one_line(draft.question, 500)),
        listed(_("Options"), draft.options),
        listed(_("Constraints"), draft.constraints),
        "" if ready else _("Press Edit, and name them."),
        material.caveat and f"⚠️ {material.caveat}",
        footer=ngettext(
            "Drawn from {count} message.", "Drawn from {count} messages.", len(draft.excerpts)
        )
        if draft.excerpts
        else "",
    )
