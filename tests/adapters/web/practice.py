"""A member's round through the API, and a scripted coach for it."""

SPOKEN, DRILL = "Tools come back blunt.", "Rebut one point in a minute."


def coach(seen):
    if "drill" not in (seen.schema or {}).get("properties", {}):
        return None
    point = {"speech": 2, "quote": SPOKEN, "comment": "A real cost."}
    return {
        "worked": [point],
        "dropped": [],
        "rewrite": point | {"better": "A blunt saw is a danger to the next borrower."},
        "advice": "Answer their best point first.",
        "drill": DRILL,
    }


async def played(site, member):
    """Returns the finished debate's path."""
    path = await site.start(play="con", member=member)
    headers = None
    for _ in range(2):
        *_, call = await site.events(path, lambda event: event["event"] == "summons", headers)
        headers = {"Last-Event-ID": call["id"]}
        await site.post(f"{path}/speak", member=member, text=SPOKEN)
    await site.events(path)
    return path
