from tests.adapters.web.site import DEBATES
from tests.analyst import analyst


async def test_a_decision_is_made_and_kept_through_the_api(site, model):
    model.script = analyst()
    await site.debate()
    debate = await site.debate(format="decision", context="We can pay $1,200.")
    path = f"{DEBATES}/{debate['id']}"
    assert (debate["memo"]["recommendation"], debate["voting"]) == ("PostgreSQL", None)
    assert debate["memo"]["reason"][:12] in debate["speeches"][-1]["text"]
    assert [each["traced"] for each in debate["memo"]["figures"]] == [True, False, False]

    assert (await site.http.post(f"{path}/choose", json={"option": "Kafka"})).status_code == 422
    await site.http.post(f"{path}/disagree", json={"reason": "It bloats", "name": "Bo"})
    choice = {"option": "redis", "reason": "Speed", "review": "2099-03-15"}
    decided = (await site.http.post(f"{path}/choose", json=choice)).json()
    assert [(each["option"], each["review"]) for each in decided["decisions"]] == [
        ("Redis", "2099-03-15T12:00:00Z")
    ]
    assert [each["by"] for each in decided["dissents"]] == ["Bo"]
    listed = (await site.http.get(DEBATES, params={"decisions": True})).json()["debates"]
    assert [each["id"] for each in listed] == [debate["id"]]

    for kind in ("md", "html", "txt"):
        text = (await site.http.get(f"{path}/export", params={"as": kind})).text
        first_speech = text.index(debate["speeches"][0]["text"][:40])
        assert max(text.index("chose Redis"), text.index("Vacuum it nightly")) < first_speech
    record = (await site.http.get(f"{path}/export", params={"as": "adr"})).text
    assert [line for line in record.splitlines() if line.startswith("## ")] == [
        "## Context and Problem Statement", "## Decision Drivers", "## Considered Options",
        "## Decision Outcome", "## Pros and Cons of the Options", "## More Information",
    ]  # fmt: skip
