from hearhear.bot.commands.conversation import Speaker, converse
from hearhear.bot.store.chats import Exchange
from hearhear.engine.formats.catalog import Catalog
from testkit.standins.scripted import ScriptedModel, scripted_caller


async def test_chat_keeps_the_latest_exchanges_that_fit_the_models_context():
    model = ScriptedModel(context_tokens=2048)
    earlier = [
        Exchange("1", "Ann", f"Question {n}.", "hearhear", "Well. " * 60) for n in range(100)
    ]
    asked = Exchange("1", "Ann", "And now?", "hearhear", "")
    await converse(scripted_caller(model), None, Catalog(), Speaker(), earlier, asked)
    (prompt,) = model.prompts
    assert "Question 99." in prompt and "Question 50." not in prompt
    assert prompt.endswith("Ann: And now?")
