import pytest

from hearhear.providers.replies.reasoning import preview_of, without_reasoning


@pytest.mark.parametrize(
    "reply",
    [
        "<think>SECRET</think>\n\nTrams win.",
        "  <Think>SECRET\n```\n</Think >Trams win.",
        "<thinking>SECRET <think>SECRET</think> SECRET</thinking>Trams win.",
        "<think>SECRET <think>SECRET</think> SECRET</think>Trams win.",
        "Trams <reasoning>SECRET</reasoning>win.<think>SECRET",
        "<think></think><think>SECRET</think>Trams win.",
    ],
)
def test_reasoning_is_removed_from_the_whole_reply(reply):
    assert without_reasoning(reply) == "Trams win."


@pytest.mark.parametrize(
    "reply",
    [
        "<think>SECRET</think>\n\nTrams win.",
        "<THINKING >SECRET `a` <b></THINKING>Trams <think>SECRET</think>win.",
        "<think>SECRET <think>SECRET</think> SECRET</think>Trams win.",
    ],
)
def test_no_preview_shows_reasoning_or_a_piece_of_its_tag(reply):
    assert all("Trams win.".startswith(preview_of(reply[:n])) for n in range(len(reply) + 1))


@pytest.mark.parametrize(
    "speech",
    [
        "I think 2 < 3, and <b>so</b> does a <thinker>.",
        "Models write `<think>` and then `</think>`.",
        'Strip it:\n```python\ntext.split("</think>")[-1]\n```\nDone.',
    ],
)
def test_a_speech_that_only_mentions_a_tag_is_left_alone(speech):
    assert without_reasoning(speech) == preview_of(speech) == speech


def test_a_closing_tag_alone_takes_all_before_it():
    reply = "SECRET, it's `odd.\n</think>Trams win."
    assert without_reasoning(reply) == "Trams win."
    previews = (preview_of(reply[:n], unmarked=True) for n in range(len(reply) + 1))
    assert all("Trams win.".startswith(preview) for preview in previews)


ANALYSIS = "<|channel|>analysis<|message|>SECRET<|end|><|start|>assistant"
FINAL = "<|channel|>final<|message|>Trams win."


@pytest.mark.parametrize(
    "reply",
    [
        "<|channel>thought\nSECRET\n<channel|>Trams win.",
        ANALYSIS + FINAL,
        f"<|start|>assistant{ANALYSIS}<|channel|>commentary<|message|>SECRET{FINAL}<|return|>",
        FINAL.replace("final", "final <|constrain|>json") + "<|end|>",
        "[THINK]SECRET[/THINK]Trams win.",
        '<think type="deep" id="1">SECRET</think>Trams win.',
        'Trams win.\n<think type="afterthought">SECRET',
        "<seed:think>SECRET</seed:think>Trams win.",
        "<|START_THINKING|>SECRET<|END_THINKING|><|START_RESPONSE|>Trams win.<|END_RESPONSE|>",
        "<response>Trams win.</response>",
        "<think>SECRET</think>\n<answer>\nTrams win.\n</answer>\nSECRET",
        '<Response lang="en"><final_answer>Trams win.',
        "Trams win.</response>\n<|im_end|>",
    ],
)
def test_each_models_markup_reaches_neither_the_speech_nor_a_preview(reply):
    assert without_reasoning(reply) == "Trams win."
    previews = {preview_of(reply[:n]).rstrip() for n in range(len(reply) + 1)}
    assert all("Trams win.".startswith(preview) for preview in previews)


@pytest.mark.parametrize("reply", [ANALYSIS, "[THINK]Hm", "<|channel>thought", '<think a="b">Hm'])
def test_reasoning_that_never_ends_leaves_nothing(reply):
    assert without_reasoning(reply) == ""


@pytest.mark.parametrize(
    "speech",
    [
        "Try a <thought experiment> and [think] again [1].",
        "Mistral writes `[THINK]`, and gpt-oss `<|channel|>analysis`.",
        "The server sends <response>ok</response> back.",
    ],
)
def test_words_that_only_look_like_markup_stay(speech):
    assert without_reasoning(speech) == preview_of(speech) == speech
