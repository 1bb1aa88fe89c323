"""How replies name a debate and say where it stands."""

from hearhear.bot.delivery.links import speech_links
from hearhear.bot.services import Services
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.due import due
from hearhear.engine.state.human_turns import awaited
from hearhear.engine.state.open_seats import open_seats
from hearhear.render import decisions
from hearhear.render.ballot_text import short_ballot
from hearhear.render.cards import Section
from hearhear.render.markdown import Link, linked, literal, one_line
from hearhear.render.narration import is_invitation, name_of


def title(services: Services, record: StoredDebate, limit: int = 200) -> str:
    platform = services.platforms.get(record.scope.platform)
    address = platform.link(record.home) if platform else None
    return f"**{linked(one_line(record.plan.topic, limit), address)}**"


def listing(services: Services, record: StoredDebate) -> Section:
    """Two lines for a list of debates."""
    debate = record.debate()
    state = debate.status.capitalize()
    if debate.status == "completed" and debate.verdict:
        state = short_ballot(debate, debate.verdict, lambda _: None).headline.replace("**", "")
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
        happened = "was stopped" if debate.status == "stopped" else "failed"
        return f"It {happened}. {literal(debate.halt_reason)} `retry` goes on from there."
    if (call := awaited(plan, record.log)) and is_invitation(debate, call):
        return f"It is waiting for {name_of(debate, call.seat)} to accept."
    if call:
        return f"It is waiting for {name_of(debate, call.seat)}'s {literal(call.stage)}."
    if open_seats(plan, record.log):
        return "It is waiting for members to take their seats."
    steps = due(plan, record.log)
    speeches = [step for step in plan.steps if step.returns == "speech"]
    given = f"{min(len(debate.speeches), len(speeches))} of {len(speeches)} speeches given"
    step = next((step for step in steps if step.returns == "speech"), steps[0] if steps else None)
    stage = literal(step.stage) if step else "next"
    return f"It is still going, and has reached the {stage} stage ({given})."
