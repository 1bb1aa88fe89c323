import pytest

from hearhear.adapters.slack.incoming.markup import as_typed, with_plain_mentions


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("Is a &lt; b &amp;&amp; b &gt; c?", "Is a < b && b > c?"),
        ("&amp;lt;", "&lt;"),
        ("Read <https://a.example/?x=1&amp;y=2>", "Read https://a.example/?x=1&y=2"),
        ("Buy <http://a.example|a.example>", "Buy a.example"),
        ("<https://a.example|the study> errs", "the study (https://a.example) errs"),
        ("<mailto:a@b.example|a@b.example>", "a@b.example"),
        ("<@U1> or <@U2|bob> in <#C1|general>", "@Ann or @bob in #general"),
        ("<!channel> <!here|here> <!subteam^S1|@ops>", "@channel @here @ops"),
        (":cat: beats :+1::skin-tone-3:", "🐱 beats 👍"),
        (":our_logo: model:ollama:a:b", ":our_logo: model:ollama:a:b"),
    ],
)
def test_the_composers_markup_is_undone(sent, typed):
    assert with_plain_mentions(as_typed(sent, {"U1": "Ann"})) == typed
