import asyncio
import subprocess
import sys
import time

import pytest
from aiohttp import web

from hearhear.engine.errors import InputError, Misconfigured, ModelError
from hearhear.providers.calls.pool import ModelPool
from hearhear.settings import Settings
from testkit.standins.models import KEY, Fault, ModelStandin
from testkit.standins.scripted import ScriptedModel, scripted_pool
from tests.providers.samples import REQUEST, dead_address, serving, until

OTHER_KEY = "other-key-9876543210"


@pytest.mark.parametrize(
    ("settings", "spec", "full"),
    [
        ({"openai_api_key": "k", "gemini_api_key": "k"}, None, "openai:gpt-5.4-mini"),
        ({"openai_base_url": "http://h/v1", "openai_model": "qwen"}, None, "openai:qwen"),
        ({"anthropic_api_key": "k"}, "", "anthropic:claude-sonnet-5-5"),
        ({"ollama_model": "llama3:8b"}, None, "ollama:llama3:8b"),
        ({"azure_openai_api_key": "k", "azure_openai_chat_deployment_name": "d"}, None, "azure:d"),
        ({"openai_api_key": "k", "hearhear_model": "gemini"}, None, "gemini:gemini-3.8-flash"),
        ({}, " OpenAI : org/Model-1.5 ", "openai:org/Model-1.5"),
    ],
)
def test_a_models_name_is_completed_from_the_settings(settings, spec, full):
    assert ModelPool(Settings(**settings)).resolve(spec) == full


@pytest.mark.parametrize(
    ("settings", "ready"),
    [
        ({}, True),
        ({"gemini_api_key": "k"}, True),
        ({"hearhear_model": "gemini"}, False),
        ({"hearhear_model": "nonsense"}, False),
    ],
)
def test_whether_the_default_is_configured_is_known_without_a_call(settings, ready):
    assert ModelPool(Settings(**settings)).configured() is ready


def test_with_nothing_set_the_embedded_model_is_the_default():
    assert ModelPool(Settings()).resolve(None).startswith("local:")


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("gpt-4o", "write provider:name"),
        ("opnai:gpt", "local, openai, azure, gemini, anthropic, ollama"),
        ("ollama", "set OLLAMA_MODEL"),
        ("gemini:../files", "not a model's name"),
        ("openai:two words", "not a model's name"),
        ("openai:" + "x" * 201, "not a model's name"),
    ],
)
def test_a_name_that_cannot_be_a_model_is_wrong_input(spec, words):
    with pytest.raises(InputError, match=words) as raised:
        ModelPool(Settings()).resolve(spec)
    assert raised.value.field == "model"


@pytest.mark.parametrize(
    ("settings", "spec", "words"),
    [
        ({}, "openai", "OpenAI needs a key: set OPENAI_API_KEY."),
        ({}, "gemini", "Gemini needs a key: set GEMINI_API_KEY."),
        ({}, "anthropic", "Anthropic needs a key: set ANTHROPIC_API_KEY."),
        ({"azure_openai_api_key": "k"}, "azure:d", "set AZURE_OPENAI_ENDPOINT."),
    ],
)
async def test_a_missing_setting_is_named(settings, spec, words):
    with pytest.raises(Misconfigured, match=words):
        await ModelPool(Settings(**settings)).caller().prepare(spec)


@pytest.mark.parametrize(
    ("api", "path"),
    [
        ("openai", "/v1/chat/completions"),
        ("openai", "/v1/"),
        ("azure", "/openai/deployments/d/chat/completions?api-version=1"),
        ("anthropic", "/v1"),
        ("gemini", "/v1beta/"),
        ("ollama", "/v1"),
    ],
)
async def test_an_address_copied_with_too_much_path_works(standin, open_pool, api, path):
    await open_pool().probe(f"{api}:standin", api_key=KEY, base_url=standin.url + path)
    assert standin.requests[0].reply


@pytest.mark.parametrize("url", ["localhost:80", "ftp://h", "http://", "http://h:x", "http://a b"])
async def test_a_base_url_that_is_no_address_is_wrong_input(open_pool, url):
    with pytest.raises(InputError) as raised:
        await open_pool().switch("openai", base_url=url)
    assert raised.value.field == "base_url"


async def test_a_key_pasted_with_quotation_marks_is_wrong_input(open_pool):
    with pytest.raises(InputError, match='Copy "API key" again') as raised:
        await open_pool().probe(None, api_key="“sk-pasted”")
    assert raised.value.field == "api_key"


def test_naming_a_model_imports_no_sdk():
    code = (
        "import sys; from hearhear.providers.calls.pool import ModelPool;"
        "from hearhear.providers.search import open_search; from hearhear.settings import Settings;"
        "ModelPool(Settings()).resolve('openai');"
        "print({'openai', 'anthropic', 'google.genai', 'httpx2', 'genai_prices'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


async def test_switching_changes_the_default_and_hides_the_new_key(standin, open_pool):
    pool = open_pool()
    await pool.caller().prepare("openai:earlier")
    standin.key = OTHER_KEY
    info = await pool.switch("openai:later", api_key=f" {OTHER_KEY}\n")
    assert info.spec == pool.resolve(None) == "openai:later"
    for spec in ("openai:later", "openai:earlier", "openai:new"):
        assert (await pool.caller().write(spec, REQUEST)).text
    assert pool.redact(f"{KEY} {OTHER_KEY}") == "[hidden] [hidden]"


async def test_a_switch_that_fails_changes_nothing(open_pool):
    pool = open_pool()
    with pytest.raises(Misconfigured, match='rejected the key: check "API key"'):
        await pool.switch("openai:other", api_key=OTHER_KEY)
    with dead_address() as url, pytest.raises(ModelError, match="can't be reached"):
        await pool.switch("openai:other", base_url=url)
    assert (await pool.caller().write(pool.resolve(None), REQUEST)).model == "openai:standin"


async def test_a_call_under_way_outlives_a_switch(standin, open_pool):
    pool, release = open_pool(), asyncio.Event()

    async def held(seen):
        await release.wait()

    standin.script = held
    call = asyncio.create_task(pool.caller().write("openai:standin", REQUEST))
    await until(lambda: standin.calls)
    standin.script = None
    await pool.switch("openai:standin", api_key=KEY)
    release.set()
    assert (await call).text and standin.calls == 2


async def test_a_model_that_is_listed_and_cannot_be_called_is_not_switched_to(standin, open_pool):
    pool = open_pool()
    standin.queue(Fault("no_credit"))
    with pytest.raises(ModelError, match="out of credit"):
        await pool.switch("openai:other")
    assert pool.resolve(None) == "openai:standin"


async def test_a_switch_moves_every_model_but_a_caller_from_before_it_only_takes_new_keys(
    standin, open_pool
):
    pool = open_pool()
    earlier = pool.caller(as_of=time.time())
    await pool.caller().prepare("openai:standin")
    standin.key = OTHER_KEY
    await pool.switch("openai:standin", api_key=OTHER_KEY)
    async with ModelStandin(key=None) as other:
        await pool.switch("openai:second", base_url=f"{other.url}/v1")
        await pool.caller().write("openai:standin", REQUEST)
        await earlier.write("openai:second", REQUEST)
    assert [seen.model for seen in other.requests] == ["second", "standin"]
    assert [seen.model for seen in standin.requests] == ["standin", "second"]


async def test_probing_makes_one_small_call_and_changes_nothing(standin, open_pool):
    pool = open_pool()
    standin.rejects, standin.reasoning_tokens = {"max_tokens"}, 500
    assert (await pool.probe("openai:other")).spec == "openai:other"
    assert standin.requests[-1].max_tokens == 16
    assert pool.resolve(None) == "openai:standin"


async def test_probing_finds_what_only_a_call_shows(standin, open_pool):
    standin.key = OTHER_KEY
    standin.queue(Fault("no_credit"), Fault("bad_request", text=f"No: {OTHER_KEY}"))
    with pytest.raises(ModelError, match="out of credit"):
        await open_pool().probe(None, api_key=OTHER_KEY)
    with pytest.raises(ModelError, match=r"No: \[hidden\]"):
        await open_pool().probe(None, api_key=OTHER_KEY)


@pytest.fixture
def stored_secrets(monkeypatch):
    """Everything that an SDK would pick up from the environment by itself."""
    for name in (
        *("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"),
        *("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN", "GEMINI_API_KEY", "GOOGLE_API_KEY"),
        *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OLLAMA_API_KEY"),
    ):
        monkeypatch.setenv(name, "stored-secret")
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "X-Gateway: stored-secret\nAuthorization: Bearer stored-secret")


@pytest.mark.parametrize("given", [None, OTHER_KEY])
async def test_no_stored_key_goes_to_an_address_from_a_request(
    stored_secrets, open_pool, api, given
):
    pool = open_pool(api)
    async with ModelStandin(key=given) as other:
        url = other.url + "/v1" * (api == "openai")
        if api == "azure" and given is None:
            with pytest.raises(Misconfigured, match="needs a key"):
                await pool.switch("azure:standin", base_url=url)
            return
        await pool.probe(f"{api}:standin", api_key=given, base_url=url)
        await pool.switch(f"{api}:standin", api_key=given, base_url=url)
        await pool.caller().write(f"{api}:standin", REQUEST)
        await pool.caller().write(f"{api}:another", REQUEST)
    assert other.calls == 4
    assert "stored-secret" not in str(other.headers) and KEY not in str(other.headers)


async def test_a_key_from_one_request_does_not_go_to_the_next_ones_address(standin, open_pool):
    pool, standin.key = open_pool(), OTHER_KEY
    await pool.switch("openai:standin", api_key=OTHER_KEY)
    async with ModelStandin(key=None) as other:
        await pool.switch("openai:standin", base_url=f"{other.url}/v1")
        await pool.caller().write("openai:standin", REQUEST)
    assert other.calls == 2 and not any("authorization" in sent for sent in other.headers)


async def test_a_redirect_is_not_followed(standin, open_pool, api):
    async def redirect(request):
        return web.Response(status=307, headers={"Location": standin.url + request.path_qs})

    async with serving(redirect) as url:
        with pytest.raises(Misconfigured, match="redirects elsewhere"):
            await open_pool().probe(f"{api}:standin", api_key=KEY, base_url=url)
    assert standin.headers == []


async def test_closing_stops_a_download_and_closes_every_provider():
    class Downloading(ScriptedModel):
        started = False

        async def prepare(self):
            self.started = True
            await asyncio.Event().wait()

    model = Downloading()
    pool = scripted_pool(model)
    waiting = asyncio.create_task(pool.caller().prepare(None))
    await until(lambda: model.started)
    await pool.close()
    await asyncio.wait([waiting])
    assert waiting.cancelled() and model.closed
