import json
from datetime import UTC, datetime

import pytest

from hearhear.engine.state.log import Resumption
from hearhear.engine.steps.profiles import FIELDS
from hearhear.engine.values import Source
from testkit.standins.scripted import ScriptedModel
from tests.engine.harness import Harness, asks_for, well_behaved


async def summit(folder, model=well_behaved, search=None):
    tools = {"profiles": folder, "search": search}
    options = {"format": "summit", "rounds": 1, "seats": ("DE", "Kenya"), "search": bool(search)}
    return await Harness.held(model, tools=tools, **options)


def saved(folder):
    return json.loads((folder / "DE.json").read_text(encoding="utf-8"))


async def test_a_profile_is_built_once_and_says_what_it_rests_on(tmp_path):
    first, second = await summit(tmp_path), await summit(tmp_path)

    assert (len(first.prompts("Write the brief")), len(second.prompts("the brief"))) == (2, 0)
    assert saved(tmp_path)["rests_on"] == "the model's own knowledge"
    assert saved(tmp_path)["as_of"] <= datetime.now(UTC).date().isoformat()


async def test_a_profile_built_from_search_carries_its_sources(tmp_path):
    class Atlas:
        async def search(self, query, limit):
            return [Source(title=query, url=f"https://atlas.test/{len(query)}", snippet="Facts.")]

    harness = await summit(tmp_path, search=Atlas())

    assert (
        "Germany economy (https://atlas.test/15): Facts." in harness.prompts("brief for Germany")[0]
    )
    assert (saved(tmp_path)["rests_on"], len(saved(tmp_path)["sources"])) == ("its sources", 3)


async def test_only_the_fields_that_are_lacking_are_asked_for_again(tmp_path):
    def script(request):
        if asks_for(request, "government"):
            return dict.fromkeys(list(FIELDS)[:-1], "Known.") | {"economy": "Unknown."}
        return well_behaved(request)

    harness = await summit(tmp_path, script)

    assert len(harness.prompts("still lacks: economy, diplomatic_style.")) == 2
    assert saved(tmp_path)["government"] == "Known."
    assert len(saved(tmp_path)["diplomatic_style"]) > 10


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
async def test_a_users_edit_reaches_that_delegate_alone(tmp_path, encoding):
    await summit(tmp_path)
    edited = saved(tmp_path) | {"red_lines": ["No tariff on Käse", "No vetoes"]}
    (tmp_path / "DE.json").write_text(json.dumps(edited, ensure_ascii=False), encoding=encoding)
    harness = await summit(tmp_path)

    told = [prompt for prompt in harness.model.prompts if "No tariff on Käse; No vetoes" in prompt]
    assert told == harness.prompts("the delegate of Germany") != []


@pytest.mark.parametrize(
    ("text", "place"), [('{\n"a": ,}', "line 2"), ('{"econmy": "x"}', "`econmy`")]
)
async def test_a_spoilt_profile_is_reported_and_not_overwritten(tmp_path, text, place):
    (tmp_path / "DE.json").write_text(text)
    harness = await summit(tmp_path)

    assert harness.status == "failed"
    assert f"DE.json, {place}" in harness.log[-1].reason
    assert (tmp_path / "DE.json").read_text() == text
    (tmp_path / "DE.json").unlink()
    await harness.add(Resumption())
    await harness.run()
    assert harness.status == "completed"


async def test_a_demonstration_models_profile_never_briefs_a_better_model(tmp_path):
    await summit(tmp_path, ScriptedModel(well_behaved, demonstration=True))

    assert (tmp_path / "demonstration" / "DE.json").exists()
    assert len((await summit(tmp_path)).prompts("Write the brief")) == 2


async def test_a_cache_that_cannot_be_written_does_not_stop_the_summit(tmp_path):
    (tmp_path / "file").touch()

    assert (await summit(tmp_path / "file")).status == "completed"
