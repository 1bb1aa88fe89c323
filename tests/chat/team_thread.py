"""A team's thread about its job queue."""

from testkit.documents import pdf

OPENING = "Postgres or Redis for the job queue? We can pay $1,200 a month."
WORRY = "I would hate to be paged for one more database."


def team_thread(chat, channel, messages=60):
    """Returns its first message, and the one that has the PDF."""
    first = chat.say(OPENING, channel=channel, member="priya")
    if chat.platform == "discord":
        chat.thread(channel, under=first)
    here = {"channel": channel, "thread": first.id}
    chat.say(WORRY, member="priya", **here)
    files = {"load.pdf": pdf("The load test answered in 40 ms.")}
    with_pdf = chat.say("Here is the load test.", member="bob", files=files, **here)
    for number in range(messages - 3):
        chat.say(f"Remark {'x' * number} ends here.", member=("ann", "bob")[number % 2], **here)
    return first, with_pdf


async def decide_this(chat, message, member="ann"):
    choose = chat.menu if chat.platform == "discord" else chat.shortcut
    return await choose(message, "Decide this", member=member)
