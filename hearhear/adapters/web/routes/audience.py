"""Taking part: votes, questions, notes, speeches and decisions."""

from fastapi import APIRouter

from hearhear.adapters.web.bodies import Choice, Disagreement, Question, Text, Vote
from hearhear.adapters.web.context import Found, IdempotencyKey, RequestContext, invocation
from hearhear.adapters.web.views import DebateView, Prose, View, debate_view
from hearhear.engine.debate import Votes
from hearhear.engine.judging.asking import Answer
from hearhear.render.ballot_text import answer_text
from hearhear.render.exports.contents import anchors

router = APIRouter(prefix="/api/v1", tags=["taking part"])


class JudgesAnswer(Prose):
    speeches: list[int]
    """The `number` of each speech that it relies on."""
    covered: bool
    """False if the debate did not go into the question."""


class Asked(Prose):
    """Its `text` and `html` are the answer."""

    name: str
    question: str


class Questions(View):
    questions: list[Asked]


@router.post("/debates/{id}/vote")
async def vote(context: RequestContext, debate: Found, body: Vote) -> Votes:
    """One vote for each member. The latest counts."""
    by = invocation(body.member, body.name)
    reply = await context.run("vote", by, id=debate.id, side=body.side or "none", phase=body.phase)
    return Votes(**reply.data)


@router.post("/debates/{id}/ask")
async def ask(
    context: RequestContext, debate: Found, body: Question, idempotency_key: IdempotencyKey = None
) -> JudgesAnswer:
    """The judge answers from the transcript."""
    by = invocation(body.member, body.name)
    reply = await context.run_once(idempotency_key, "ask", by, id=debate.id, question=body.question)
    answer = Answer(**reply.data)
    text = answer_text(debate, answer, anchors(debate).get)
    return JudgesAnswer.of(text, speeches=list(answer.speeches), covered=answer.covered)


@router.get("/debates/{id}/questions")
async def get_questions(debate: Found) -> Questions:
    """What the judge has been asked and has answered, oldest first."""
    link = anchors(debate).get
    return Questions(
        questions=[
            Asked.of(answer_text(debate, each, link), name=each.name, question=each.question)
            for each in debate.answers
        ]
    )


@router.post("/debates/{id}/note")
async def note(context: RequestContext, debate: Found, body: Text) -> DebateView:
    """Add a fact for the later speakers and the judge. After the ballot, the judge rules again."""
    await context.run("note", invocation(body.member, body.name), id=debate.id, text=body.text)
    return debate_view(await context.find(debate.id))


@router.post("/debates/{id}/speak")
async def speak(
    context: RequestContext, debate: Found, body: Text, idempotency_key: IdempotencyKey = None
) -> DebateView:
    """Give the speech that the debate is `awaiting`."""
    by = invocation(body.member, body.name)
    await context.run_once(idempotency_key, "speak", by, id=debate.id, text=body.text)
    return debate_view(await context.find(debate.id))


@router.post("/debates/{id}/choose")
async def choose(context: RequestContext, debate: Found, body: Choice) -> DebateView:
    """Record the team's decision. A later one supersedes it, and both are in `decisions`."""
    choice = body.model_dump(exclude={"member", "name"})
    await context.run("choose", invocation(body.member, body.name), id=debate.id, **choice)
    return debate_view(await context.find(debate.id))


@router.post("/debates/{id}/disagree")
async def disagree(context: RequestContext, debate: Found, body: Disagreement) -> DebateView:
    """Record a member's dissent from the memo or the decision."""
    by = invocation(body.member, body.name)
    await context.run("disagree", by, id=debate.id, reason=body.reason)
    return debate_view(await context.find(debate.id))
