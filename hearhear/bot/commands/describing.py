"""How replies name a debate and say where it stands."""

from hearhear.bot.delivery.links import speech_links
from hearhear.bot.services import Services
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.due import due
from hearhear.engine.state.human_turns import awaited
from hearhear.engine.state.open_seats import open_seats
from hearhear.i18n import _, sentences
from hearhear.render import decisions
from hearhear.render.ballot_text import short_ballot
from hearhear.render.cards import Section
from hearhear.render.markdown import Link, linked, literal, one_line
from hearhear.render.names import stage_name, status_name
from hearhear.render.narration import is_invitation, name_of


def title(services: Services, record: StoredDebate, limit: int = 200) -> str:
    platform = services.platforms.get(record.scope.platform)
    address = platform.link(record.home) if platform else None
    return f"**{linked(one_line(record.plan.topic, limit), address)}**"


def listing(services: Services, record: StoredDebate) -> Section:
    """Two lines for a list of debates."""
    debate = record.debate()
    state = status_name(debate.status).capitalize()
    if debate.status == "completed" and debate.verdict:
        state = short_ballot(debate, debate.verdict, lambda number: None).headline.replace("**", "")
    elif debate.status == "completed" and debate.plan.decides:
        state = decisions.outcome(debate).replace("**", "")
    text = f"{title(services, record, 80)}\n{state} · `{record.id}` ·"
    return Section(text, time=record.created_at)


async def links(services: Services, record: StoredDebate) -> Link:
    platform = services.platforms.get(record.scope.platform)
    posts = await services.store.posts.of(record.id) if platform else ()
    return speech_links(record, posts, platform)


def progress_text(record: StoredDebate) -> str:
    """Why there is no result yet."""
    debate, plan = record.debate(), record.plan
    if debate.halt_reason is not None:
        happened = _("It was stopped.") if debate.status == "stopped" else _("It failed.")
        return sentences(happened, literal(_(debate.halt_reason)), _("`retry` goes on from there."))
    if (call := awaited(plan, record.log)) and is_invitation(debate, call):
        return _("It is waiting for {name} to accept.", name=name_of(debate, call.seat))
    if call:
        return _(
            "It is waiting for {name}'s {stage}.",
            name=name_of(debate, call.seat),
            stage=literal(stage_name(call.stage)),
        )
    if open_seats(plan, record.log):
        return _("It is waiting for members to take their seats.")
    steps = due(plan, record.log)
    speeches = [step for step in plan.steps if step.returns == "speech"]
    step = next((step for step in steps if step.returns == "speech"), steps[0] if steps else None)
    if step is None:
        return _("It is still going.")
    return _(
        "It is still going, and has reached the {stage} stage ({given} of {total} speeches given).",
        stage=literal(stage_name(step.stage)),
        given=min(len(debate.speeches), len(speeches)),
        total=len(speeches),
    )
