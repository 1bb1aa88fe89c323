import json

from testkit.standins.models import KEY, Fault, ModelStandin
from testkit.standins.scripted import ScriptedModel
from tests.adapters.web.site import DEBATES, open_site

NEW_KEY = "sk-another-fedcba9876543210"


async def test_the_model_is_switched_with_no_restart_and_its_key_stays_in_memory(site, tmp_path):
    async with ModelStandin(key=NEW_KEY) as other:
        choice = {"model": "openai:second", "api_key": NEW_KEY, "base_url": f"{other.url}/v1"}
        assert (await site.post("/set_model", **choice))["model"] == "openai:second"
        debate = await site.debate()
    assert other.calls == 1 + 7
    assert {speech["model"] for speech in debate["speeches"]} == {"openai:second"}
    assert NEW_KEY not in json.dumps([debate, await site.get("/api/v1/model")])
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("hearhear.db*") if file.is_file())
    assert b"openai:second" in stored and NEW_KEY.encode() not in stored


async def test_a_provider_and_a_key_are_enough(site, model):
    model.key = NEW_KEY
    await site.post("/set_model", model="openai", api_key=NEW_KEY)
    assert (await site.debate())["status"] == "completed"


async def test_health_says_when_the_model_lacks_its_key(model):
    settings = model.settings("azure", azure_openai_api_key=None)
    async with open_site(settings) as site:
        assert (await site.get("/health"))["model_configured"] is False
        assert "AZURE_OPENAI_API_KEY" in (await site.post(DEBATES, 502, topic="Tea?"))["detail"]
        await site.post("/set_model", model="azure:standin", api_key=KEY)
        assert (await site.get("/health"))["model_configured"] is True


async def test_local_alone_means_the_embedded_default(site, model):
    spec, embedded = site.bot.models.resolve("local"), ScriptedModel(notice="A demonstration.")
    site.bot.models.register(spec, embedded)  # In place of a download.
    assert await site.post("/set_model", model="local") == {
        "model": spec,
        "notice": embedded.info.notice,
    }
    assert (await site.debate())["notice"] == "A demonstration."
    assert (len(embedded.requests), model.calls) == (6, 0)


async def test_a_stored_key_never_goes_to_an_address_that_a_request_supplied(site, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)  # Where the SDK itself would look for one.
    async with ModelStandin(key=None) as other:
        for path in ("/api/v1/model/test", "/set_model"):
            await site.post(path, model="openai:standin", base_url=f"{other.url}/v1")
        await site.debate()
        await site.debate(model="openai:third")
    assert other.calls == 2 + 7 + 7
    assert KEY not in json.dumps(other.headers)


async def test_a_wrong_key_is_refused_unspoken_and_changes_nothing(site):
    for path in ("/api/v1/model/test", "/set_model"):
        refusal = await site.post(path, 422, model="openai:second", api_key=NEW_KEY)
        assert "key" in refusal["detail"][0]["msg"]
        assert NEW_KEY not in json.dumps(refusal)
    assert (await site.debate())["speeches"][0]["model"] == "openai:standin"


async def test_a_malformed_request_does_not_echo_the_key(site):
    for body in ({"api_key": NEW_KEY}, {"model": "openai", "apikey": NEW_KEY}, [NEW_KEY]):
        answer = await site.http.post("/set_model", json=body)
        assert (answer.status_code, NEW_KEY in answer.text) == (422, False)


async def test_testing_a_connection_makes_one_call_and_changes_nothing(site, model):
    assert (await site.post("/api/v1/model/test", model="openai:second"))[
        "model"
    ] == "openai:second"
    assert (model.calls, (await site.get("/api/v1/model"))["model"]) == (1, "openai:standin")


async def test_a_model_that_fails_in_mid_debate_is_a_502_and_retry_goes_on(site, model):
    model.queue(None, Fault("no_credit"))
    failed = await site.post(DEBATES, 502, topic="Tea?")
    assert "credit" in failed["detail"]
    path = f"{DEBATES}/{failed['debate_id']}"
    await site.post(f"{path}/retry")
    assert (await site.events(path))[-1]["data"]["status"] == "completed"
    assert (len((await site.get(path))["messages"]), model.calls) == (4, 8)


async def test_every_format_tells_a_form_what_to_offer(site):
    formats = {each["name"]: each for each in (await site.get("/api/v1/formats"))["formats"]}
    standard, summit = formats["standard"], formats["summit"]
    assert [seat["id"] for seat in standard["seats"]] == ["pro", "con", "judge"]
    assert (standard["rounds"], formats["quick"]["rounds"]) == (3, None)
    assert (summit["needs_seats"], summit["sides"]) == (True, [])
