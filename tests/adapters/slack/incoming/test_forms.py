"""Forms, "Debate this" and attached files."""

import pytest

from hearhear.adapters.slack.incoming import forms
from hearhear.adapters.slack.incoming.request import place_of
from hearhear.bot.commands import COMMANDS
from testkit.standins.slack import Form, SlackStandin, blocks
from testkit.standins.slack.state import TEAM
from tests.adapters.slack.debates import TOPIC, held


@pytest.fixture
def options(bot, general):
    async def of_the_latest_debate():
        return (await bot.find(place_of(TEAM, general))).plan.options

    return of_the_latest_debate


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_a_form_that_slack_accepts(name):
    blocks.check_view(forms.form(COMMANDS[name], forms.FormState(name, "C1"), {}, {}))


async def test_a_bare_debate_opens_a_form(slack, options, general):
    form = await slack.slash("/debate", channel=general)
    entered = {"topic": "rounds:9 <b> & c", "rounds": 2, "format": "simple", "context": "Typed."}
    more = {"more": "--temperature 0.5", "files": {"notes.md": "Café.".encode("utf-16")}}
    assert (await slack.submit(form, entered | more)).private
    chosen = await options()
    assert chosen.model_dump(include=set(entered)) == entered | {"context": "Typed.\n\nCafé."}
    assert chosen.temperature == 0.5


async def test_options_typed_without_a_topic_are_kept(slack, options, general):
    form = await slack.slash("/debate rounds:1", channel=general)
    assert "rounds" not in form.inputs
    await slack.submit(form, {"topic": TOPIC})
    assert (await options()).rounds == 1


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"rounds": 11}, "at most 10"),
        ({"more": "temprature:1"}, "Did you mean temperature"),
        ({"more": "temperature:9"}, "at most 2"),
        ({"more": "stray words"}, "name:value"),
    ],
)
async def test_a_mistake_keeps_the_form_open(slack, bot, general, values, cause):
    form = await slack.slash("/debate", channel=general)
    again = await slack.submit(form, {"topic": TOPIC, **values})
    assert isinstance(again, Form)
    assert cause in again.text


async def test_a_refusal_after_the_form_closed_hands_the_words_back(slack, bot, monkeypatch):
    monkeypatch.setattr("hearhear.adapters.slack.incoming.listeners._FORM_SECONDS", 0)
    form = await slack.slash("/debate", channel=slack.channel("den", kind="private"))
    answer = await slack.submit(form, {"topic": TOPIC})
    assert "/invite" in answer.text
    assert TOPIC in answer.text


async def test_a_buttons_form_outlives_a_restart(slack, serving, general):
    async with serving(slack):
        opening, ballot = await held(slack, general)
        form = await slack.press(ballot, "Ask the judge")
    async with serving(slack):
        answer = await slack.submit(form, {"question": "Why?"})
    assert (answer.private, answer.thread) == (False, opening.id)
    assert "Why?" in answer.text


async def test_a_mention_that_lacks_an_argument_offers_the_form(slack, options, general):
    offer = await slack.mention("debate", channel=general)
    await slack.press(offer, "Fill in a form", form={"topic": TOPIC})
    assert (await options()).topic == TOPIC


async def test_a_form_that_came_too_late_says_what_to_do(slack, bot, general):
    slack.patience = 0
    assert "Try again" in (await slack.slash("/debate", channel=general)).text


@pytest.fixture
def discussion(slack, general):
    slack.page_size = 1
    parent = slack.say("Move to <#C1|ops> & Rust?", channel=general, files={"rfc.txt": b"The RFC."})
    slack.say("Too slow.", channel=general, member="bob", thread=parent.id, files={"x.pdf": b"?"})
    return slack.say("It is safer.", channel=general, member="cat", thread=parent.id)


async def test_debate_this_takes_the_whole_thread_and_its_files(slack, options, discussion):
    await slack.submit(await slack.shortcut(discussion))
    chosen = await options()
    assert chosen.topic == "It is safer."
    assert chosen.context == (
        "ann: Move to #ops & Rust?\nThe RFC.\n\n"
        "bob: Too slow.\n(An attachment is left out: x.pdf is not a PDF that I can read. "
        "Save it again, or as text.)\n\n"
        "cat: It is safer."
    )


async def test_debate_this_can_take_one_message(slack, options, discussion):
    await slack.submit(await slack.shortcut(discussion), {"whole_thread": False, "topic": "Safe?"})
    chosen = await options()
    assert (chosen.topic, chosen.context) == ("Safe?", "cat: It is safer.")


async def test_debate_this_can_be_typed_in_a_thread(slack, options, general, discussion):
    await slack.mention("debate this", channel=general, thread=discussion.thread)
    chosen = await options()
    assert chosen.topic == "Move to #ops & Rust?"
    assert "cat: It is safer." in chosen.context
    assert "debate this" not in chosen.context


async def test_a_message_deleted_while_the_form_was_open_is_reported(slack, bot, general):
    message = slack.say(TOPIC, channel=general)
    form = await slack.shortcut(message)
    slack.delete_message(message)
    assert "deleted" in (await slack.submit(form)).text


async def test_a_file_on_a_mention_is_the_context(slack, options, general):
    await slack.mention(f"debate {TOPIC}", channel=general, files={"a.txt": b"\xef\xbb\xbfFacts."})
    assert (await options()).context == "Facts."


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"size": 10**8}, "over the limit of 10 MB"),
        ({"is_external": True}, "not stored in Slack"),
        ({"url_private_download": ""}, "not stored in Slack"),
    ],
)
async def test_a_file_that_cannot_be_used_is_refused_before_it_is_fetched(
    slack, bot, general, monkeypatch, change, cause
):
    upload = slack.upload
    monkeypatch.setattr(slack, "upload", lambda *file: upload(*file) | change)
    answer = await slack.mention(f"debate {TOPIC}", channel=general, files={"a.txt": b"Facts."})
    assert cause in answer.text
    assert slack.calls["download"] == 0


async def test_a_file_from_a_shared_channel_is_looked_up(slack, options, general, monkeypatch):
    def attach_a_stub(message, file):
        message.attached.append({"id": file["id"], "file_access": "check_file_info"})

    monkeypatch.setattr(slack.state, "attach", attach_a_stub)
    await slack.mention(f"debate {TOPIC}", channel=general, files={"a.txt": b"Facts."})
    assert (await options()).context == "Facts."


async def test_the_token_goes_to_no_server_but_slack(slack, bot, general, monkeypatch):
    async with SlackStandin() as elsewhere:
        monkeypatch.setattr(slack, "upload", elsewhere.upload)
        answer = await slack.mention(f"debate {TOPIC}", channel=general, files={"a.txt": b"Facts."})
    assert "not stored in Slack" in answer.text
    assert elsewhere.calls == {}


async def test_options_too_long_for_a_form_get_the_plain_error(slack, bot, general):
    answer = await slack.slash(f"/debate context:{'x' * 3000}", channel=general)
    assert "`topic` is missing" in answer.text


async def test_a_sign_in_page_is_not_taken_for_the_file(slack, bot, general):
    slack.scopes.remove("files:read")
    answer = await slack.mention(f"debate {TOPIC}", channel=general, files={"a.txt": b"Facts."})
    assert "files:read" in answer.text
